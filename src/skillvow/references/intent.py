"""Whether a name that no skill has is meant as a skill.

Prose is full of slashes and hyphens, and a false alarm costs more than a miss, so this asks for evidence.
"""

import re
from collections import Counter
from functools import cached_property

from skillvow.core import paths
from skillvow.core.markdown import Markdown
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.table import BUNDLED, COMMANDS, HOSTED
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.mentions import Form
from skillvow.references.paths import is_template
from skillvow.references.surfaces import other_names

_CERTAIN = ("uri", "list", "key")
_BY_NAME = ("called", "tool", "list")
"""The forms that say "skill", and so cannot mean a plugin of the same name."""
_SURE_PLACEHOLDER = r"(?:my|your|example)(?:-.*)?|(?:skill-)?(?:id|name)"
_PLACEHOLDER = (
    r"(?:.*:)?(?:(?:my|your|some|another|example|sample|foo)(?:-.*)?|(?:new|other|the|this|target|source)(?:-skill)?"
    r"|(?:(?:skill|command|agent|plugin|tool)-)?(?:name|id|slug|xxx|[a-z\d])|skills?|(?:slash-)?commands?|cmd|bar|baz|xyz"
    r"|\d+|.*[A-Z_].*)"
)
_FOLDERS = "api app bin build dev dist docs etc home lib mnt opt proc public root src sys tests tmp usr var workspace"
_RUN = r"\b(?:run|runs|running|rerun|invoke|invokes|invoking|type|launch)\W{1,6}$"
_ROUTE = (
    r"\b(?:routes?|endpoints?|pages?|urls?|paths?|api|get|post|put|folders?|director\w+|redirects?|visit|http|flags?)\b"
)
_USE = r"\b(?:uses?|invokes?|loads?|runs?|see|defers? to)(?: the)? \W{0,2}$"
_ADJECTIVE = r"^(?:sub|meta|non|per|multi|cross|third)-|-(?:specific|level|only|in|wide|local|side|like|class|\w+ed)$"
_READ = r".*\b(?:read|load|follow|see|consult|open|refer to)\b([^.;]*)$"
_MADE = r"\b(?:creat|writ|add|generat|sav|install|cop[iy]|scaffold)"
_EXAMPLE = r"e\.g\.|\b(?:for example|for instance|such as)\b"
_NO_CLAIM_BEFORE = rf"(?:{_EXAMPLE}|\bcreates?\b)[^.]{{0,80}}$|\b(?:not|no|without)\b[^.,;]{{0,30}}$"
_NO_CLAIM_AFTER = r"^.{0,12}or similar|\b(?:install (?:it|that)|if (?:it is )?(?:installed|available)|planned|coming soon)|^\W*skill\b.{0,30}\b(?:optional|installed)"


def around(markdown: Markdown, reference: Reference) -> tuple[str, str]:
    """The text before and after the name on its line, in lower case."""
    text, end = markdown.text, reference.offset + len(reference.name)
    before = text[max(reference.offset - 200, 0) : reference.offset].rpartition("\n")[2]
    return before.lower(), text[end : end + 200].partition("\n")[0].lower()


class Intent:
    def __init__(self, graph: ReferenceGraph) -> None:
        self.graph, self.catalog = graph, graph.catalog
        self._plugins = {plugin.name for plugin in self.catalog.plugins}
        commands = other_names(self.catalog, graph.surfaces) | BUNDLED
        shipping = {plugin.name for skill in self.catalog.skills for copy in skill.copies for plugin, _ in copy.shipped}
        self._others, self._empty_plugins = commands | self._plugins, self._plugins - shipping - commands

    def meant(self, name: str, references: list[Reference], was_one: bool) -> list[tuple[Reference, bool]]:
        """Those of one name's references that mean a skill, each with whether that is certain."""
        certain = [r for r in references if r.form in _CERTAIN or (r.form == "path" and self._is_followed(r))]
        loose = [r for r in references if r.form not in (*_CERTAIN, "path")]
        scope, _, bare = name.rpartition(":")
        is_all_of_a_plugin = bare in self._empty_plugins and any(r.form in _BY_NAME for r in references)
        if (bare in self._others and not is_all_of_a_plugin) or (scope and scope not in self._plugins):
            loose, certain = [], [r for r in certain if r.form != "list"]
        if name in COMMANDS or (not was_one and name in _FOLDERS.split()):
            loose = [r for r in loose if r.form not in ("slash", "dollar")]
        if not was_one and (name in HOSTED or any(self._is_called_external(r) for r in loose if r.form == "called")):
            loose, certain = [], [r for r in certain if r.form != "path"]
        if not was_one:
            loose = self._shown(name, loose, bool(certain))
            loose = [r for r in loose if not re.fullmatch(_PLACEHOLDER, name)]
            certain = [r for r in certain if r.form == "key" or not re.fullmatch(_SURE_PLACEHOLDER, name)]
        found = [(r, True) for r in certain] + [(r, was_one) for r in loose]
        return found if found and not self.catalog.is_external(name) else []

    def _shown(self, name: str, loose: list[Reference], is_invoked: bool) -> list[Reference]:
        """The plain mentions. They show what a hyphenated name means, and the rest are then read in their light."""
        is_plain = self._is_claim if "-" in name and name in self._just_deleted else self._is_plain
        plain = list(filter(is_plain, loose))
        if "-" not in name or not (plain or is_invoked):
            return plain
        shown = set(plain)
        if any(r.form == "slash" for r in plain):
            shown.update(r for r in loose if r.form == "slash")
        if is_invoked or sum(r.form != "term" for r in plain) > 1:
            shown.update(r for r in loose if r.form == "term" and self._is_claim(r))
        return [r for r in loose if r in shown]

    def _markdown(self, reference: Reference) -> Markdown:
        return self.catalog.snapshot.markdown(reference.path)

    def _is_called_external(self, reference: Reference) -> bool:
        before, _ = around(self._markdown(reference), reference)
        return before.rstrip("`* ").removesuffix(" skill").endswith(("external", "third-party", "built-in"))

    def _is_in_a_sample(self, reference: Reference) -> bool:
        caller = reference.caller
        folders = [file.folder for file in caller.files if paths.within(reference.path, file.folder)] if caller else []
        return bool(folders) and is_template(reference.path, folders[0])

    def _is_followed(self, reference: Reference) -> bool:
        """Whether the path of a SKILL.md is a link, an import, or something that the reader is told to read."""
        snapshot, markdown = self.catalog.snapshot, self._markdown(reference)
        before, _ = around(markdown, reference)
        places = self.graph.places(reference.name, reference.path)
        written = re.sub(r"^\$\{?CLAUDE_\w+\}?/", "", reference.name)
        if (
            re.search(r"[<>{}\[\]$*~…]|\.\.\.|^/|path/to", written)
            or any(map(snapshot.exists, places))
            or self._is_in_a_sample(reference)
        ):
            return False
        region = "span" if self.graph.surfaces.get(reference.path) == "recipe" else markdown.region(reference.offset)
        if region == "prose" and before.endswith(("](", "@", "](<")):
            return not snapshot.ignored(places)
        if reference.caller and not any(snapshot.is_folder(paths.parent(paths.parent(place))) for place in places):
            return False  # a skill speaks of its user's repository
        told = re.match(_READ, before) if region in ("prose", "span") and not re.search(_EXAMPLE, before) else None
        return told is not None and not re.search(_MADE, told[1]) and not snapshot.ignored(places)

    def _is_plain(self, reference: Reference) -> bool:
        """Whether this one mention shows that the name is meant as a skill."""
        form, name, markdown = reference.form, reference.name, self._markdown(reference)
        before, after = around(markdown, reference)
        if form == "term":
            is_misspelt = "skill" in before + after and self._is_near(name)
            plain = is_misspelt or self._is_in_a_list_of_skills(reference, before)
        elif form == "word":
            plain = bool(re.search(_USE, before)) and not re.search(_ADJECTIVE, name)
        elif form in ("slash", "dollar"):
            plain = self._is_command(reference, before[:-1], after)
        elif form == "install":
            plain = self._is_near(name)
        else:
            plain = not re.search(r"\b(?:an?|each|every|any|new|named|called) \W*$", before)
        return plain and self._is_claim(reference)

    def _is_claim(self, reference: Reference) -> bool:
        """Whether the text says that the thing exists, unlike a sample, an example or a denial."""
        markdown = self._markdown(reference)
        before, after = around(markdown, reference)
        if self._is_in_a_sample(reference) or re.search(_NO_CLAIM_BEFORE, before) or re.search(_NO_CLAIM_AFTER, after):
            return False
        is_recipe = self.graph.surfaces.get(reference.path) == "recipe"
        return not is_recipe and markdown.region(reference.offset) in ("prose", "span")

    def _is_command(self, reference: Reference, before: str, after: str) -> bool:
        name, marked = reference.name, before.endswith(("`", "**"))
        if before.endswith(("'s `", "’s `")) or (before.endswith("`") and before.count("`") % 2 == 0):
            return False  # another tool's command, or a slash for "or" after a code span
        if re.match(r"[`*]* skill\b", after) or ("skill" in before and re.search(r"\bskill:?\W{1,4}$", before)):
            return marked or "-" in name
        told_to_run = bool(re.search(_RUN, before[-20:]))
        if (
            not told_to_run
            and (marked or "-" in name)
            and re.search(_ROUTE, f"{before[-80:]} {after[:40]}")
            and ":" not in name
        ):
            return False
        if (marked or told_to_run) and (":" in name or self._is_near(name)):
            return True
        if reference.form not in self._styles or (reference.form == "dollar" and "-" not in name):
            return False
        if told_to_run:
            return marked or "-" in name
        opens_item = bool(re.fullmatch(r"\s*(?:[-*+|]|\d+\.) ?[`*]*", before))
        if (
            not (marked or opens_item)
            or self._unknown_on_line[reference.path, self._markdown(reference).line(reference.offset)] > 1
        ):
            return False
        if self._balance[reference.path, reference.form] < 0:
            return False  # most slashes in this file are something else, such as the paths of a site
        return ("-" in name and marked) or (opens_item and self._skills_beside(reference) > 0)

    def _is_near(self, name: str) -> bool:
        return len(name) >= 5 and any(is_one_typo_apart(name, known) for known in self.catalog.names_near(name))

    def _skills_beside(self, reference: Reference) -> int:
        """How many of the four lines around it name a real skill in the same form."""
        line = self._markdown(reference).line(reference.offset)
        return sum((reference.path, line + step, reference.form) in self._lines_with_skills for step in (-2, -1, 1, 2))

    def _is_in_a_list_of_skills(self, reference: Reference, before: str) -> bool:
        if (
            len(before) > 16
            or not re.fullmatch(r"\s*(?:[-*+|]|\d+\.) ?[`*]+", before)
            or not (beside := self._skills_beside(reference))
        ):
            return False
        text = self._markdown(reference).text
        heading = text.rfind("\n#", max(reference.offset - 5000, 0), reference.offset)
        title = text[heading + 1 : heading + 80].partition("\n")[0].lower() if heading >= 0 else ""
        return "related skills" in title or ("skill" in title and beside > 1)

    @cached_property
    def _just_deleted(self) -> set[str]:
        """The skills that git tracks and the work tree no longer has."""
        snapshot = self.catalog.snapshot
        tracked = (path for path in snapshot.listing.tracked or () if path.endswith("/SKILL.md"))
        return {paths.name(paths.parent(path)) for path in tracked if not snapshot.exists(path)}

    @cached_property
    def _lines_with_skills(self) -> set[tuple[str, int, str]]:
        return {(reference.path, reference.line, reference.form) for reference in self.graph.references}

    @cached_property
    def _unknown(self) -> list[Reference]:
        """The references that name neither a skill nor anything else that we know."""
        return [r for r in self.graph.unresolved if r.name not in self._others and r.name not in COMMANDS]

    @cached_property
    def _unknown_on_line(self) -> Counter[tuple[str, int]]:
        """How many different unknown slash names each line has. Several together are mostly routes."""
        slashes = (r for r in self._unknown if r.form == "slash")
        return Counter(
            (path, line) for path, line, _ in {(r.path, self._markdown(r).line(r.offset), r.name) for r in slashes}
        )

    @cached_property
    def _styles(self) -> set[str]:
        """The forms in which this repository writes its skills."""
        return {reference.form for reference in self.graph.references if reference.target is not reference.caller}

    @cached_property
    def _balance(self) -> Counter[tuple[str, Form]]:
        """For each file and form, how many more of its names are skills than are unknown."""
        known = {(r.path, r.form, r.name) for r in self.graph.references}
        unknown = {(r.path, r.form, r.name) for r in self._unknown}
        balance = Counter((path, form) for path, form, _ in known)
        balance.subtract((path, form) for path, form, _ in unknown)
        return balance
