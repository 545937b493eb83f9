"""Who references which skill, and which skills are therefore used."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.references.mentions import Form, Mention, mentions
from skillvow.references.paths import expand
from skillvow.references.surfaces import describes, find_surfaces
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import Skill, SkillFile

_PREFIX: dict[Form, str] = {"uri": "skill://", "slash": "/", "dollar": "$"}


class Reference(Struct, frozen=True):
    path: str
    line: int
    name: str
    """As written, without the marks around it. A path for the form `path`."""
    form: Form
    caller: Skill | None
    """The skill whose file holds it, or None on an invocation surface."""
    target: Skill | None
    offset: int = -1
    """Of the name in the file's text."""

    @property
    def text(self) -> str:
        return f"Skill({self.name})" if self.form == "tool" else _PREFIX.get(self.form, "") + self.name

    @property
    def wanted(self) -> str:
        """The id that it asks for."""
        return paths.name(paths.parent(self.name)) if self.form == "path" else self.name


class ReferenceGraph:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.surfaces = find_surfaces(catalog)
        self.references: list[Reference] = []
        self.unresolved: list[Reference] = []
        """Names that no skill has. Most are not meant as one."""
        self.errors: list[SkillvowError] = []
        self._plugins = {plugin.name for plugin in catalog.plugins}
        for path in self.surfaces:
            self._scan(path, None)
        for skill, file, path in self.pages:
            if not file.advisory and not describes(path) and path not in self.surfaces and not file.error:
                self._scan(path, skill)
        self._manifests()

    @cached_property
    def pages(self) -> list[tuple[Skill, SkillFile, str]]:
        """Each skill's Markdown files, without a mirror's file that repeats the original's."""
        return [
            (skill, file, path)
            for skill in self.catalog.skills
            for file in skill.files
            for path in self.catalog.files_of(file)
            if path.endswith(".md") and not self._repeats(path, file, skill)
        ]

    def _repeats(self, path: str, file: SkillFile, skill: Skill) -> bool:
        snapshot, original = self.catalog.snapshot, skill.folder + path[len(file.folder) :]
        if path in snapshot.listing.links:
            return True
        try:
            return file is not skill.files[0] and snapshot.read(path) == snapshot.read(original)
        except SkillvowError:
            return False

    def _scan(self, path: str, caller: Skill | None) -> None:
        try:
            for reference in self.read(path, caller):
                (self.references if reference.target else self.unresolved).append(reference)
        except SkillvowError as error:
            self.errors.append(error)

    def read(self, path: str, caller: Skill | None) -> Iterator[Reference]:
        """The references in one file. One with no target has no line yet, since few of them will need one."""
        markdown = self.catalog.snapshot.markdown(path)
        kind = self.surfaces.get(path)
        listed = _listed_skills(markdown.text, path) if kind == "agent" else ()
        seen = set()
        for offset, name, form in (*listed, *mentions(markdown.text, self._plugins)):
            if offset in seen or (form == "word" and "-" not in name and name not in self.catalog.names):
                continue
            seen.add(offset)
            targets = self._at_path(name, path, caller) if form == "path" else self._named(name, path)
            if targets and not _is_something_else(markdown, offset, name, form, kind == "recipe"):
                line = markdown.line(offset)
                yield from (Reference(path, line, name, form, caller, target, offset) for target in targets)
            elif not targets:
                yield Reference(path, 0, name, form, caller, None, offset)

    def declare(self, name: str, path: str, line: int) -> None:
        """Take in a name that can only mean a skill, such as a trigger table's key."""
        targets = self._named(name, path)
        self.references += [Reference(path, line, name, "key", None, target) for target in targets]
        if not targets:
            self.unresolved.append(Reference(path, line, name, "key", None, None))

    def _named(self, name: str, path: str) -> list[Skill]:
        found = self.catalog.resolve(name, path)
        if found or ":" not in name:
            return found
        scope, _, bare = name.rpartition(":")
        return self.catalog.resolve(bare, path) if scope in self._plugins else []

    def places(self, written: str, path: str) -> list[str]:
        """Where a path that `path` mentions may lead."""
        if (expanded := expand(self.catalog, written, path)) is not None:
            return [expanded]
        return [paths.join(start, written.lstrip("/")) for start in paths.ancestors(path)]

    def _at_path(self, written: str, path: str, caller: Skill | None) -> list[Skill]:
        catalog = self.catalog
        for place in self.places(written, path):
            if skill := catalog.by_path.get(place) or catalog.by_path.get(catalog.snapshot.resolve(place) or ""):
                return [skill]
        namesakes = catalog.resolve(paths.name(paths.parent(written)), path)
        if caller or re.search(r"^[~$<{/]|(?:^|/)\.\w", written):  # a skill names its peers as they are installed
            return namesakes
        tail = "/" + re.sub(r"^(?:\.\.?/)+", "", written)
        return [skill for skill in namesakes if any(f"/{copy.path}".endswith(tail) for copy in skill.copies)]

    def _manifests(self) -> None:
        if self.catalog.config.used.manifests:
            for skill in self.catalog.skills:
                shipped = {
                    plugin.manifest.path: (plugin, s) for copy in skill.copies for plugin, s in copy.shipped[::-1]
                }
                for path, (plugin, entry) in shipped.items():
                    line = plugin.manifest.line(*entry.where)
                    self.references.append(Reference(path, line, entry.written, "list", None, skill))

    @cached_property
    def callers(self) -> dict[Skill, list[Reference]]:
        """The references to each skill, one per line, without its mentions of itself."""
        callers: dict[Skill, dict[tuple[str, int], Reference]] = defaultdict(dict)
        for reference in self.references:
            if reference.target and reference.target is not reference.caller:
                callers[reference.target].setdefault((reference.path, reference.line), reference)
        return {skill: [by_place[place] for place in sorted(by_place)] for skill, by_place in callers.items()}

    @cached_property
    def calls(self) -> dict[Skill | None, set[Skill]]:
        """The skills that each skill references. Under None, those that a surface does."""
        calls = defaultdict(set)
        for target, references in self.callers.items():
            for reference in references:
                calls[reference.caller].add(target)
        return dict(calls)

    @cached_property
    def used(self) -> set[Skill]:
        used: set[Skill] = set()
        todo = list(self.calls.get(None, ()))
        while todo:
            if (skill := todo.pop()) not in used:
                used.add(skill)
                todo += self.calls.get(skill, ())
        return used


def _listed_skills(text: str, path: str) -> Iterator[Mention]:
    """The names under `skills:` in an agent's frontmatter."""
    if not (key := re.search(r"\nskills:", text)) or key.start() >= (frontmatter := read_frontmatter(text, path)).body:
        return
    value, at = frontmatter.data.get("skills"), key.end()
    for item in value if isinstance(value, list) else re.split(r"[,\s]+", value) if isinstance(value, str) else []:
        if isinstance(item, str) and item and (at := text.find(item, at)) >= 0:
            name = paths.name(item.removesuffix("/SKILL.md").rstrip("/"))
            yield at + item.rfind(name), name, "list"
            at += len(item)


def _is_something_else(markdown: Markdown, offset: int, name: str, form: Form, in_recipe: bool) -> bool:
    """Whether a one-word name that a skill happens to have is here a variable, a route or plain English."""
    if "-" in name or ":" in name:
        return False
    before = markdown.text[max(offset - 12, 0) : offset]
    if form == "dollar":
        return in_recipe or markdown.region(offset) == "block"
    if form == "slash":
        return bool(re.search(r"(?:GET|POST|PUT|PATCH|DELETE|cd|ls) +[`\"']?/$|\([\"']/$|\]\(/$", before))
    return form == "word" and not re.search(r"(?i)\b(?:the|invoke|use|load) (?:\*\*)?$", before)
