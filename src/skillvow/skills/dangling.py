"""References to skills that do not exist, or that the model may not invoke.

Prose is full of slashes and hyphens, so an unknown name is reported only on evidence that it is meant as a skill.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.core.text import did_you_mean, slips
from skillvow.skills.catalog import Catalog
from skillvow.skills.graph import Graph, Reference
from skillvow.skills.hosts import BUILT_IN, CLAUDE
from skillvow.skills.links import is_template
from skillvow.skills.surfaces import other_names

_PLACEHOLDER = (
    r"(?:.*:)?(?:(?:my|your|some|other|another|new|old|example|sample|foo|the|this|target|source)(?:-.*)?"
    r"|(?:.*-)?(?:name|id|slug|xxx|[a-z])|skills?(?:-\d)?|commands?|slash-commands?|cmd|bar|baz|xyz|\d.*|.*[A-Z_].*)"
)
_FOLDERS = frozenset(
    ("api", "app", "bin", "dev", "docs", "etc", "home", "lib", "mnt", "opt", "proc", "root", "src")
) | {*("sys", "tmp", "usr", "var", "workspace", "public", "tests", "build", "dist")}
_RUN = r"(?i)\b(?:run|runs|running|rerun|invoke|invokes|invoking|type|launch)\W{1,6}$"
_READ = r"(?i)\b(?:read|load|follow|see|consult|open|refer to)\b[^.;]*$"
_NO_CLAIM = (
    r"(?i)(?:e\.g\.|for example|such as|\bcreates?\b|\b(?:not|no|without)\b[^.,;—]*)[^.]{0,80}\0|\0.{0,12}or similar|"
    r"\0.*\b(?:[Ii]nstall (?:it|that)|if (?:it is )?(?:installed|available)|planned|coming soon)"
)
"""Words around a name, whose place is the zero byte, that show that the writer does not claim it exists here."""
_MADE = r"(?i)\b(?:creat|writ|add|generat|sav|install|cop|scaffold|example|e\.g\.|such as|for instance|if )"


def unknown_skill(
    catalog: Catalog, name: str, path: str, line: int, skill: str | None = None, verb: str = "invokes"
) -> Finding:
    message = f"{verb} skill '{name}', which does not exist{did_you_mean(name, catalog.names, 0.85)}"
    return finding("unknown-skill-invoked", path, line, message, skill=skill, subject=name)


def dangling(graph: Graph, former: Collection[str]) -> Iterator[Finding]:
    """`former` holds names that a page, the ledger or an earlier commit shows to have been skills."""
    catalog, reader = graph.catalog, _Reader(graph)
    for plugin in catalog.plugins:
        for shipment in plugin.shipments:
            name = paths.name(shipment.written.removesuffix("SKILL.md").rstrip("/"))
            if shipment.folder is None and not catalog.is_external(name):
                message = f"ships {shipment.written}, which does not exist"
                line = plugin.manifest.line(*shipment.where)
                yield finding("unknown-skill-invoked", plugin.manifest.path, line, message, subject=name)
    by_name: dict[str, list[Reference]] = defaultdict(list)
    for reference in graph.unresolved:
        by_name[reference.wanted].append(reference)
    for name, references in by_name.items():
        for reference, certain in reader.meant(name, references, name in former):
            line = reference.line or reader.markdown(reference).line(reference.offset)
            caller = reference.caller.id if reference.caller else None
            if reference.form == "path" and name in catalog.names:
                message = f"{reference.name} does not exist; did you mean {catalog.resolve(name)[0].path}?"
                yield finding("unknown-skill-invoked", reference.path, line, message, skill=caller, subject=name)
            elif certain:
                yield unknown_skill(catalog, name, reference.path, line, caller)
            else:
                message = f"mentions skill '{name}', which does not exist{reader.hint(name)}"
                yield finding("unknown-skill-mentioned", reference.path, line, message, skill=caller, subject=name)


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.catalog = graph, graph.catalog
        self.others = (
            other_names(self.catalog, graph.surfaces) | BUILT_IN | {plugin.name for plugin in self.catalog.plugins}
        )
        self._hints: dict[str, str] = {}

    def markdown(self, reference: Reference) -> Markdown:
        return self.catalog.snapshot.markdown(reference.path)

    def hint(self, name: str) -> str:
        if name not in self._hints:
            self._hints[name] = did_you_mean(name, self.catalog.names, 0.85)
        return self._hints[name]

    def around(self, reference: Reference) -> tuple[str, str]:
        """The text before and after the name, on its line."""
        text, end = self.markdown(reference).text, reference.offset + len(reference.name)
        before = text[max(reference.offset - 200, 0) : reference.offset].rpartition("\n")[2]
        return before, text[end : end + 200].partition("\n")[0]

    def meant(self, name: str, references: list[Reference], was_one: bool) -> list[tuple[Reference, bool]]:
        """The references that mean a skill, each with whether that is certain."""
        loose = [r for r in references if r.form not in ("uri", "list", "key", "path")]
        certain = [
            r for r in references if r.form in ("uri", "list", "key") or (r.form == "path" and self.is_followed(r))
        ]
        if self.is_other(name):
            loose, certain = [], [r for r in certain if r.form != "list"]
        if not was_one:
            # One plain mention shows what the name means, and the rest are then read in its light.
            plain = [r for r in loose if self.is_plain(r)]
            spreads = "-" in name and any(r.form == "slash" for r in plain)
            loose = (
                [r for r in plain if r.form != "slash"] + [r for r in loose if r.form == "slash"] if spreads else plain
            )
        if not (loose or certain) or self.catalog.is_external(name):
            return []
        if not was_one and re.fullmatch(_PLACEHOLDER, name):
            loose = []
            certain = [
                r for r in certain if not re.fullmatch(r"(?:my|your|example)(?:-.*)?|(?:skill-)?(?:id|name)", name)
            ]
        return [(r, True) for r in certain] + [(r, was_one) for r in loose]

    def is_other(self, name: str) -> bool:
        scope, _, bare = name.rpartition(":")
        foreign = bool(scope) and all(plugin.name != scope for plugin in self.catalog.plugins)
        return foreign or name in self.others or name in _FOLDERS or (bool(scope) and bare in self.others)

    def is_shown(self, reference: Reference) -> bool:
        """Whether it stands in a sample of a skill's output."""
        caller = reference.caller
        folders = [file.folder for file in caller.files if paths.within(reference.path, file.folder)] if caller else []
        return bool(folders) and is_template(reference.path, folders[0])

    def is_followed(self, reference: Reference) -> bool:
        """Whether the path of a SKILL.md is a link, an import, or something that the reader is told to read."""
        before, _ = self.around(reference)
        places = self.graph.places(reference.name, reference.path)
        snapshot = self.catalog.snapshot
        written = re.sub(r"^\$\{?CLAUDE_\w+\}?/", "", reference.name)
        if re.search(r"[<>{}\[\]$*~…]|\.\.\.|^/|path/to", written) or self.is_shown(reference):
            return False
        if any(map(snapshot.exists, places)):
            return False
        if self.graph.surfaces.get(reference.path) != "recipe":
            region = self.markdown(reference).region(reference.offset)
            if region in ("block", "comment"):
                return False
            if region == "prose" and before.endswith(("](", "@", "](<")):
                return not snapshot.ignored(places)
        if reference.caller and not any(snapshot.is_folder(paths.parent(paths.parent(place))) for place in places):
            return False  # a skill speaks of its user's repository
        return bool(re.search(_READ, before)) and not re.search(_MADE, before) and not snapshot.ignored(places)

    def is_plain(self, reference: Reference) -> bool:
        """Whether this one mention shows that the name is meant as a skill."""
        form, name = reference.form, reference.name
        before, after = self.around(reference)
        if form == "term":
            plain = "kill" in before + after and self.is_near(name)
            plain = plain or self.is_among_skills(reference, before)
        elif form in ("slash", "dollar"):
            plain = self.is_command(reference, before[:-1], after)
        elif form == "install":
            plain = self.is_near(name)
        else:
            plain = not re.search(r"(?i)\b(?:an?|each|every|any|new|named|called) \W*$", before)
        if not plain or self.is_shown(reference) or re.search(_NO_CLAIM, f"{before}\0{after}"):
            return False
        recipe = self.graph.surfaces.get(reference.path) == "recipe"
        return not recipe and self.markdown(reference).region(reference.offset) in ("prose", "span")

    def is_command(self, reference: Reference, before: str, after: str) -> bool:
        name, marked = reference.name, before.endswith(("`", "**"))
        if re.match(r"[`*]* skill\b", after) or re.search(r"(?i)\bskill:?\W{1,4}$", before):
            return marked or "-" in name
        told_to_run = bool(re.search(_RUN, before))
        if (marked or told_to_run) and (":" in name or self.is_near(name)):
            return True
        if reference.form not in self.house_styles or (reference.form == "dollar" and "-" not in name):
            return False
        if "-" not in name:
            return marked and told_to_run
        line = self.markdown(reference).line(reference.offset)
        return told_to_run or (marked and (reference.path, line, reference.form) in self.lines_with_skills)

    def is_near(self, name: str) -> bool:
        names = self.by_edge.get(name[:3], []) + self.by_edge.get(name[-3:], [])
        return len(name) >= 5 and any(slips(name, known) for known in names)

    def is_among_skills(self, reference: Reference, before: str) -> bool:
        """Whether it opens an item of a list of skills, in which most other items open with a real one."""
        if len(before) > 16 or not re.fullmatch(r"\s*(?:[-*+|]|\d+\.) ?[`*]+", before):
            return False
        markdown = self.markdown(reference)
        line = markdown.line(reference.offset)
        near = sum((reference.path, line + step, "term") in self.lines_with_skills for step in (-2, -1, 1, 2))
        if near < 2:
            return False
        heading = markdown.text.rfind("\n#", max(reference.offset - 5000, 0), reference.offset)
        return heading >= 0 and "skill" in markdown.text[heading + 1 : heading + 80].partition("\n")[0].lower()

    @cached_property
    def by_edge(self) -> dict[str, list[str]]:
        """Names by their first and last letters, of which one slip leaves at least one alone."""
        edges = defaultdict(list)
        for name in self.catalog.names:
            edges[name[:3]].append(name)
            edges[name[-3:]].append(name)
        return edges

    @cached_property
    def lines_with_skills(self) -> set[tuple[str, int, str]]:
        return {(reference.path, reference.line, reference.form) for reference in self.graph.references}

    @cached_property
    def house_styles(self) -> set[str]:
        """The forms in which this repository writes its skills."""
        return {reference.form for reference in self.graph.references if reference.target is not reference.caller}


def not_invocable(graph: Graph) -> Iterator[Finding]:
    for target, references in graph.callers.items():
        if not target.front.flag("disable-model-invocation") or not any(CLAUDE in f.hosts for f in target.files):
            continue
        for reference in references:
            if reference.caller and _tells_model(graph.catalog.snapshot.markdown(reference.path), reference):
                message = f"tells the model to invoke '{target.id}', which sets `disable-model-invocation`"
                caller = reference.caller.id
                yield finding(
                    "skill-not-invocable", reference.path, reference.line, message, skill=caller, subject=target.id
                )


def _tells_model(markdown: Markdown, reference: Reference) -> bool:
    start = markdown.text.rfind("\n", 0, reference.offset) + 1
    before = markdown.text[max(start, reference.offset - 200) : reference.offset]
    line = before + markdown.text[reference.offset : reference.offset + 200].partition("\n")[0]
    if reference.form == "path" or re.search(
        r"(?i)\b(?:user|suggest|recommend|ask|tell|not|never|cannot)\b|n't", before
    ):
        return False
    verb = r"invoke|call" if reference.form == "slash" else r"invoke|call|use|run|load|follow"
    told = (
        reference.form == "tool"
        or "Skill tool" in line
        or re.search(rf"(?i)\b(?:{verb})\b(?: the)?\W*(?:skill\W*)?$", before)
    )
    return bool(told) and markdown.region(reference.offset) != "block"
