"""Who references which skill, and which skills are therefore used."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain

from msgspec import Struct

from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.markdown import Markdown, require_parsable
from skillvow.references.layout import Tables
from skillvow.references.links import parsable_markdown
from skillvow.references.mentions import Form, Mention, bare_names, mentions, names_in_cells
from skillvow.references.page_index import PageIndex
from skillvow.references.paths import expand
from skillvow.references.surfaces import describes
from skillvow.references.wording import titles_skills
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
        if self.form == "tool":
            return f"Skill({self.name})"
        return _PREFIX.get(self.form, "") + self.name

    @property
    def wanted(self) -> str:
        """The id that it asks for."""
        return paths.name(paths.parent(self.name)) if self.form == "path" else self.name

    def around(self, markdown: Markdown) -> tuple[str, str]:
        """The text before and after the name on its line, in lower case."""
        end = self.offset + len(self.name)
        before = markdown.text[max(self.offset - 200, 0) : self.offset].rpartition("\n")[2]
        after = markdown.text[end : end + 200].partition("\n")[0]
        return before.lower(), after.lower()


class ReferenceGraph:
    def __init__(self, index: PageIndex) -> None:
        catalog = index.catalog
        self.catalog = catalog
        self.surfaces = index.surfaces
        self.pages = index.pages
        self.references: list[Reference] = []
        self.unresolved: list[Reference] = []
        """Names that no skill has. Most are not meant as one."""
        self.errors: list[SkillvowError] = []
        for path in self.surfaces:
            self._scan(path, None)
        for skill, file, path in self.pages:
            if self._can_invoke(file, path):
                self._scan(path, skill)
        if catalog.config.used.manifests:
            self._add_manifest_entries()

    def _can_invoke(self, file: SkillFile, path: str) -> bool:
        """Whether the names in a page count as calls by its skill."""
        if file.advisory or file.error:
            return False
        return not describes(path) and path not in self.surfaces

    def _scan(self, path: str, caller: Skill | None) -> None:
        try:
            for reference in self.read(path, caller):
                if reference.target:
                    self.references.append(reference)
                else:
                    self.unresolved.append(reference)
        except SkillvowError as error:
            self.errors.append(error)

    def read(self, path: str, caller: Skill | None) -> Iterator[Reference]:
        """The references in one file. One with no target has line 0, because few of those are ever reported."""
        markdown = self.catalog.snapshot.markdown(path)
        if path.lower().endswith((".md", ".mdx", ".mdc")):
            require_parsable(markdown.text, path)
        in_recipe = self.surfaces.get(path) == "recipe"
        for mention in self._mentions(markdown.text, path):
            name = mention.name
            form = mention.form
            targets = self._skills_at(name, path, caller) if form == "path" else self._skills_named(name, path)
            if not targets:
                yield _unresolved(path, mention, caller)
            elif not _is_coincidence(markdown, mention, in_recipe=in_recipe):
                line = markdown.line(mention.offset)
                for target in targets:
                    yield Reference(
                        path=path, line=line, name=name, form=form, caller=caller, target=target, offset=mention.offset
                    )

    def _mentions(self, text: str, path: str) -> Iterable[Mention]:
        """The first mention at each offset, without plain English such as "a useful skill"."""
        listed = _listed_skills(text, path) if self.surfaces.get(path) == "agent" else ()
        by_offset: dict[int, Mention] = {}
        for count, mention in enumerate(chain(listed, mentions(text, self.catalog.plugin_names))):
            if count == limits.MENTIONS:
                raise TooLargeError(f"has more names of skills than the limit of {limits.MENTIONS:,}", path)
            is_english = mention.form == "word" and "-" not in mention.name and mention.name not in self.catalog.names
            if not is_english:
                by_offset.setdefault(mention.offset, mention)
        return by_offset.values()

    def lost_words(self, earlier: "ReferenceGraph") -> Iterator[Reference]:
        """Each "the brew skill" that named a skill before, is still written, and now reads as plain English."""
        words = (each for each in earlier.references if each.form == "word" and "-" not in each.name)
        lost = {(each.path, each.name) for each in words if each.name not in self.catalog.names}
        for path in sorted({path for path, _ in lost}):
            try:
                markdown = self.catalog.snapshot.markdown(path)
                require_parsable(markdown.text, path)
            except SkillvowError:
                continue  # it is gone, or `errors` has it
            caller = self.catalog.owner(path)
            for mention in mentions(markdown.text, ()):
                is_lost = mention.form == "word" and (path, mention.name) in lost
                if is_lost and not _is_coincidence(markdown, mention, in_recipe=False):
                    yield _unresolved(path, mention, caller)

    def bare_references(self, lost_names: Collection[str]) -> Iterator[Reference]:
        """Each "use sort-mail" with one of these names, or `sort` in a column of skills, in a SKILL.md or on a surface."""
        if not lost_names:
            return
        known = {(each.path, each.offset) for each in self.unresolved if each.name in lost_names}
        callers: dict[str, Skill | None] = dict.fromkeys(self.surfaces)
        callers |= {
            path: skill for skill, file, path in self.pages if path == file.path and self._can_invoke(file, path)
        }
        for path, caller in callers.items():
            markdown = parsable_markdown(self.catalog, path)
            if markdown is None:
                continue
            for mention in chain(bare_names(markdown.text), self._in_columns_of_skills(path, markdown, lost_names)):
                if mention.name in lost_names and (path, mention.offset) not in known:
                    yield _unresolved(path, mention, caller)

    def _in_columns_of_skills(self, path: str, markdown: Markdown, names: Collection[str]) -> Iterator[Mention]:
        """A column of skills has that title, and holds one that exists."""
        cells = list(names_in_cells(markdown.text))
        lost = [cell for cell in cells if cell.name in names and "-" not in cell.name]
        if not lost:
            return
        tables = Tables(markdown)
        columns = {tables.column_at(cell.offset) for cell in cells if self._skills_named(cell.name, path)}
        for cell in lost:
            column = tables.column_at(cell.offset)
            if column and column in columns and titles_skills(column.title):
                yield cell

    def is_named_by_others(self, skill: Skill) -> bool:
        return any(reference.caller is not skill for reference in self.callers.get(skill, ()))

    def declare(self, name: str, path: str, line: int) -> None:
        """Add a name that can only mean a skill, such as a trigger table's key."""
        targets = self._skills_named(name, path)
        for target in targets:
            self.references.append(Reference(path=path, line=line, name=name, form="key", caller=None, target=target))
        if not targets:
            self.unresolved.append(Reference(path=path, line=line, name=name, form="key", caller=None, target=None))

    def _skills_named(self, name: str, path: str) -> list[Skill]:
        skills = self.catalog.resolve(name, path)
        if skills or ":" not in name:
            return skills
        plugin, _, bare_name = name.rpartition(":")
        return self.catalog.resolve(bare_name, path) if plugin in self.catalog.plugin_names else []

    def places(self, written: str, path: str) -> list[str]:
        """The repository paths that `written` may mean in the file at `path`, nearest first."""
        expanded = expand(self.catalog, written, path)
        if expanded is not None:
            return [expanded]
        return [paths.join(folder, written.lstrip("/")) for folder in paths.ancestors(path)]

    def _skills_at(self, written: str, path: str, caller: Skill | None) -> list[Skill]:
        """The skills that the path of a SKILL.md means."""
        catalog = self.catalog
        for place in self.places(written, path):
            skill = catalog.by_path.get(place) or catalog.by_path.get(catalog.snapshot.resolve(place) or "")
            if skill:
                return [skill]
        namesakes = catalog.resolve(paths.name(paths.parent(written)), path)
        # A skill, or a path such as ~/.claude/skills/a/SKILL.md, says where a skill is once installed.
        if caller or re.search(r"^[~$<{/]|(?:^|/)\.\w", written):
            return namesakes
        suffix = "/" + paths.without_leading_dots(written)
        return [skill for skill in namesakes if any(f"/{copy.path}".endswith(suffix) for copy in skill.copies)]

    def _add_manifest_entries(self) -> None:
        """Count each manifest that ships a skill as one reference to it."""
        for skill in self.catalog.skills:
            by_manifest = {}
            for copy in skill.copies:
                for plugin, entry in reversed(copy.shipped):  # so that a manifest's first entry wins
                    by_manifest[plugin.manifest.path] = (plugin.manifest, entry)
            for path, (manifest, entry) in by_manifest.items():
                line = manifest.line(*entry.where)
                self.references.append(
                    Reference(path=path, line=line, name=entry.written, form="list", caller=None, target=skill)
                )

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
        """The skills that each skill references. Those that a surface references are under the key None."""
        calls = defaultdict(set)
        for target, references in self.callers.items():
            for reference in references:
                calls[reference.caller].add(target)
        return dict(calls)

    @cached_property
    def used(self) -> set[Skill]:
        """The skills that a surface reaches, directly or through other skills."""
        return self.reached_from(self.calls.get(None, ()))

    def reached_from(self, skills: Iterable[Skill]) -> set[Skill]:
        """These skills, and those that they reference, directly or not."""
        used: set[Skill] = set()
        pending = list(skills)
        while pending:
            skill = pending.pop()
            if skill not in used:
                used.add(skill)
                pending += self.calls.get(skill, ())
        return used


def _unresolved(path: str, mention: Mention, caller: Skill | None) -> Reference:
    return Reference(
        path=path, line=0, name=mention.name, form=mention.form, caller=caller, target=None, offset=mention.offset
    )


def _listed_skills(text: str, path: str) -> Iterator[Mention]:
    """The names under `skills:` in an agent's frontmatter."""
    key = re.search(r"\nskills:", text)
    if not key:
        return
    frontmatter = read_frontmatter(text, path)
    if key.start() >= frontmatter.body:
        return
    offset = key.end()
    for item in _list_items(frontmatter.data.get("skills")):
        start = text.find(item, offset)
        if start < 0:
            continue  # it is written with a YAML escape
        name = paths.name(item.removesuffix("/SKILL.md").rstrip("/"))
        yield Mention(start + item.rfind(name), name, "list")
        offset = start + len(item)


def _list_items(value: object) -> list[str]:
    """The names in a YAML list, or in a string such as "a, b"."""
    if isinstance(value, str):
        value = re.split(r"[,\s]+", value)
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str) and item]


def _is_coincidence(markdown: Markdown, mention: Mention, *, in_recipe: bool) -> bool:
    """Whether a one-word name that a skill happens to have is here a variable, a route or plain English."""
    if "-" in mention.name or ":" in mention.name:
        return False
    if mention.form == "dollar":
        return in_recipe or markdown.region(mention.offset) == "block"
    before = markdown.text[max(mention.offset - 12, 0) : mention.offset]
    if mention.form == "slash":
        return bool(re.search(r"(?:GET|POST|PUT|PATCH|DELETE|cd|ls) +[`\"']?/$|\([\"']/$|\]\(/$", before))
    if mention.form == "word":
        return not re.search(r"(?i)\b(?:the|invoke|use|load) (?:\*\*)?$", before)
    return False
