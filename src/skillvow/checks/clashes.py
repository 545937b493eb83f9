"""Faults between skills: one name twice, mirrors that drifted, and a listing that does not fit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core.findings import Finding, finding
from skillvow.hosts.behaviour import Effect
from skillvow.hosts.table import BY_FOLDER, Host
from skillvow.project import Project
from skillvow.skills.catalog import Catalog
from skillvow.skills.entry_size import entry_size
from skillvow.skills.loading import loading
from skillvow.skills.manifests import Plugin
from skillvow.skills.model import Skill, SkillCopy, SkillFile
from skillvow.skills.sameness import without_plugin_prefixes

_HOST_WORDS = ("Claude Code", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "Claude", "Codex", "Gemini", *BY_FOLDER)
_HOST_FEATURE = (
    r"\b(?:Claude|Codex|Gemini|Copilot|Cursor|OpenCode|AskUserQuestion|TodoWrite|subagent_type)\b|\$ARGUMENTS"
)
_MIN_OWN_LINES = 5
_MAX_STUB_LENGTH = 1000
_HOST_VARIABLE = r"\$\{?CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)"

_EntrySizes = dict[Skill, int]
"""The characters that each skill takes in a host's listing."""


class _Namesake(Struct, frozen=True):
    skill: Skill
    file: SkillFile


class _BodyLine(Struct, frozen=True):
    text: str
    number: int


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        yield from _drifted_mirrors(skill, project.catalog.plugins)
    yield from _duplicate_names(project.catalog)
    yield from _listing_overflows(project.catalog)


def _duplicate_names(catalog: Catalog) -> Iterator[Finding]:
    by_folder_and_name: dict[tuple[str, str], list[_Namesake]] = defaultdict(list)
    for skill in catalog.skills:
        for file in skill.files:
            name = file.frontmatter.text("name")
            if name and not file.advisory:
                by_folder_and_name[_name_space(catalog, skill, file), name].append(_Namesake(skill, file))
    for (_, name), namesakes in by_folder_and_name.items():
        # The skill whose folder has the name keeps it.
        first, *others = sorted(namesakes, key=lambda namesake: namesake.skill.name != name)
        for other in others:
            message = f"claims the name '{name}', as {first.file.path} does"
            line = other.file.frontmatter.document.line("name")
            yield finding("duplicate-name", other.file.path, line, message, skill=other.skill.id, subject=name)


def _name_space(catalog: Catalog, skill: Skill, file: SkillFile) -> str:
    """The folder in which the file's name must be unique: that of the skill above it, or its folder of skills."""
    parent_skill = catalog.owner(file.folder) if file.folder else None
    if parent_skill and parent_skill.folder:
        return parent_skill.folder
    return skill.first_copy_of(file).skills_dir


def _drifted_mirrors(skill: Skill, plugins: list[Plugin]) -> Iterator[Finding]:
    files = [file for file in skill.files if not file.advisory and not file.error]
    if len(files) < 2:
        return
    original, *mirrors = files
    for mirror in mirrors:
        line = _first_difference(mirror, original, plugins)
        if line is not None and not _points_to(mirror, original) and not _points_to(original, mirror):
            found = finding("mirror-differs", mirror.path, line, f"differs from {original.path} here", skill=skill.id)
            yield replace(found, level="note") if _are_meant_to_differ(mirror, original) else found


def _are_meant_to_differ(mirror: SkillFile, original: SkillFile) -> bool:
    """Whether each is written for its own host or folder, or they have too little in common to be copies."""
    ours = {_without_folders(line.text) for line in _body_lines(mirror)}
    theirs = {_without_folders(line.text) for line in _body_lines(original)}
    differing = ours ^ theirs
    if not differing or min(len(ours - theirs), len(theirs - ours)) > max(len(ours & theirs), _MIN_OWN_LINES):
        return True
    hosts_named = [Counter(re.findall(_HOST_FEATURE, "\n".join(lines))) for lines in (ours, theirs)]
    return hosts_named[0] != hosts_named[1]


def _points_to(stub: SkillFile, file: SkillFile) -> bool:
    """Whether `stub` is short and names the path of `file`, as in "Read `.agents/skills/a/SKILL.md`"."""
    if len(stub.body) > _MAX_STUB_LENGTH:
        return False
    return bool(re.search(rf"(?<![\w.-]){re.escape(file.path)}", stub.body))


def _first_difference(mirror: SkillFile, original: SkillFile, plugins: list[Plugin]) -> int | None:
    """The first line of the mirror's body that differs, or its last line if it ends early."""
    if mirror.body == original.body:
        return None
    number = 1
    for ours, theirs in zip_longest(_body_lines(mirror), _body_lines(original), fillvalue=_BodyLine("", 0)):
        number = ours.number or number
        if not _say_the_same(ours.text, theirs.text, plugins):
            return number
    return None


def _say_the_same(ours: str, theirs: str, plugins: list[Plugin]) -> bool:
    """A copy may reach a bundled file through a host's variable, where the other spells out its folder."""
    if ours == theirs:
        return True
    if re.search(_HOST_VARIABLE, ours + theirs):
        ours = _without_folders(ours)
        theirs = _without_folders(theirs)
    return _without_hosts(ours, plugins) == _without_hosts(theirs, plugins)


def _without_folders(line: str) -> str:
    """The line with only the last name of each path, and no double quotes.

    >>> _without_folders('Run `bun "${CLAUDE_SKILL_DIR}"/lib/tide.ts`.')
    'Run `bun tide.ts`.'
    """
    return re.sub(r"(?<![^\s`(])[^\s`(]*/", "", line.replace('"', ""))


def _body_lines(file: SkillFile) -> Iterator[_BodyLine]:
    """The body's lines, without spacing and comments."""
    first_number = file.markdown.text.count("\n", 0, file.frontmatter.body) + 1
    for number, line in enumerate(file.body.split("\n"), first_number):
        text = line.strip()
        is_comment = text.startswith("<!--") and text.endswith("-->")
        if text and not is_comment:
            yield _BodyLine(text, number)


def _without_hosts(line: str, plugins: list[Plugin]) -> str:
    """A mirror may name its own host or plugin, so "Read CLAUDE.md" and "Read AGENTS.md" count as the same line."""
    line = without_plugin_prefixes(line, plugins)
    for word in _HOST_WORDS:
        line = line.replace(word, "\0")
    return line


def _listing_overflows(catalog: Catalog) -> Iterator[Finding]:
    """At most one finding per host, for its largest listing."""
    for host, listings in _listings(catalog).items():
        source = max(listings, key=lambda source: sum(listings[source].values()))
        sizes = listings[source]
        total = sum(sizes.values())
        room = host.listing_room()
        if room is not None and total > room:
            beside = " beside its own skills" if host.bundled_characters else ""
            longest = max(sizes, key=lambda skill: sizes[skill])
            message = (
                f"the {len(sizes)} skills of {source} need {total:,} characters, and {host.title} lists about "
                f"{room:,} by default{beside}, so some lose their description; this one is the longest"
            )
            line = longest.frontmatter.document.line("description")
            found = finding("listing-overflow", longest.source, line, message, subject=host.title)
            yield replace(found, level="note") if host.may_omit_descriptions else found


def _listings(catalog: Catalog) -> dict[Host, dict[str, _EntrySizes]]:
    """For each host with a budget, the skills of each folder and plugin."""
    listings: dict[Host, dict[str, _EntrySizes]] = defaultdict(lambda: defaultdict(dict))
    for skill in catalog.skills:
        for copy in skill.copies:
            for host in _listing_hosts(skill, copy):
                if not host.listing_budget or _is_hidden(skill, host, copy):
                    continue
                listings[host][_listing_source(copy, host)][skill] = entry_size(skill.name, skill.frontmatter, host)
    return listings


def _listing_hosts(skill: Skill, copy: SkillCopy) -> tuple[Host, ...]:
    """A main copy outside any host's folder counts for the hosts that link to it, and those that the config names."""
    if not copy.file:
        return ()
    if not copy.hosts and copy.file == copy.path == skill.path:
        return skill.files[0].hosts
    return copy.hosts


def _is_hidden(skill: Skill, host: Host, copy: SkillCopy) -> bool:
    """Whether a setting keeps the copy out of the listing. A skill that the host drops still counts."""
    return Effect.HIDES in loading(skill, host, copy).effects.values()


def _listing_source(copy: SkillCopy, host: Host) -> str:
    """Plugins are installed one by one, so each counts alone."""
    plugin_names = [shipment.plugin.name for shipment in copy.shipped if shipment.plugin.host is host]
    if plugin_names and plugin_names[0]:
        return f"plugin {plugin_names[0]}"
    return copy.skills_dir
