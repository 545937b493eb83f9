"""Copies of one skill for several hosts whose bodies have drifted apart."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from skillvow.checks.exemptions import Exemptions
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import BY_FOLDER
from skillvow.project import Project
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.manifests import Plugin
from skillvow.skills.model import Skill, SkillFile
from skillvow.skills.sameness import without_plugin_prefixes

_HOST_WORDS = ("Claude Code", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "Claude", "Codex", "Gemini", *BY_FOLDER)
_HOST_FEATURE = (
    r"\b(?:Claude|Codex|Gemini|Copilot|Cursor|OpenCode|AskUserQuestion|TodoWrite|subagent_type)\b"
    r"|\$ARGUMENTS|CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)|(?<=`)\$(?=<|[a-z]+[-:`])"
)
"""What only some hosts understand. The last is the `$` with which Codex calls a skill."""
_MIN_OWN_LINES = 5
_MAX_STUB_LENGTH = 1000
_HOST_VARIABLE = r"\$\{?CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)"


class _BodyLine(Struct, frozen=True):
    text: str
    number: int


def check(project: Project) -> Iterable[Finding]:
    exemptions = Exemptions(project.catalog)
    for skill in project.catalog.skills:
        if len(skill.files) > 1:
            yield from _drifted_mirrors(project, skill, exemptions)


def _drifted_mirrors(project: Project, skill: Skill, exemptions: Exemptions) -> Iterator[Finding]:
    files = [file for file in skill.files if not (file.advisory or file.error or exemptions.is_a_sample(file.path))]
    if len(files) < 2:
        return
    original, *mirrors = files
    for mirror in mirrors:
        yield from _lost_files(project, skill, mirror, original)
        if mirror.body == original.body:
            continue
        line = _first_difference(_body_lines(mirror), _body_lines(original), project.catalog.plugins)
        if line is not None and not _points_to(mirror, original) and not _points_to(original, mirror):
            found = finding("mirror-differs", mirror.path, line, f"differs from {original.path} here", skill=skill.id)
            is_meant = (
                _are_meant_to_differ(mirror, original)
                or _have_long_differed(project, mirror, original)
                or project.past.changed_together(mirror.path, original.path)
            )
            yield replace(found, level="note") if is_meant else found


def _have_long_differed(project: Project, mirror: SkillFile, original: SkillFile) -> bool:
    """Whether they differed several commits ago too. Nobody then keeps them in step."""
    old_texts = [project.old_text(file.path) for file in (mirror, original)]
    if not all(old_texts):
        return False
    ours, theirs = (_lines_below(text, read_frontmatter(text, mirror.path).body) for text in old_texts)
    return _first_difference(ours, theirs, project.catalog.plugins) is not None


def _lost_files(project: Project, skill: Skill, mirror: SkillFile, original: SkillFile) -> Iterator[Finding]:
    """The first file that the mirror names and only the original has. The links of an exact copy are not read again."""
    if mirror.markdown.text != original.markdown.text or not original.folder:
        return
    for path in project.catalog.files_of(original):
        name = path.removeprefix(f"{original.folder}/")
        wanted = paths.join(mirror.folder, name)
        if "/" not in name or project.snapshot.exists(wanted):
            continue
        named = re.search(rf"(?<![\w/.-])(?:\./)?{re.escape(name)}\b", mirror.markdown.text)
        if named and not project.snapshot.ignored([wanted]):
            message = f"names {name}, which only the copy in {original.folder} has"
            line = mirror.markdown.line(named.start())
            yield finding("mirror-differs", mirror.path, line, message, skill=skill.id, subject=name)
            return


def _are_meant_to_differ(mirror: SkillFile, original: SkillFile) -> bool:
    """Whether each is written for its own host, folder or language, or they have too little in common to be copies."""
    ours = {_without_folders(line.text) for line in _body_lines(mirror)}
    theirs = {_without_folders(line.text) for line in _body_lines(original)}
    own_lines = min(len(ours - theirs), len(theirs - ours))
    if ours == theirs or own_lines > max(len(ours & theirs), _MIN_OWN_LINES):
        return True
    if _is_in_another_alphabet(mirror.body) != _is_in_another_alphabet(original.body):
        return True
    return _host_features(mirror, ours - theirs) != _host_features(original, theirs - ours)


def _host_features(file: SkillFile, own_lines: set[str]) -> Counter[str]:
    """What only some hosts understand, in the lines that only this copy has.

    `own_lines` have lost their folders, and with them any host's variable, so the lines are read again as written.
    """
    lines = {line.text for line in _body_lines(file) if _without_folders(line.text) in own_lines}
    return Counter(re.findall(_HOST_FEATURE, "\n".join(lines)))


def _is_in_another_alphabet(text: str) -> bool:
    """Whether a tenth of its letters are not Latin. Code and names stay in Latin letters in any language."""
    return 10 * len(re.findall(r"[^\W\x00-\u024f]", text)) > len(re.findall(r"\w", text))


def _points_to(stub: SkillFile, file: SkillFile) -> bool:
    """Whether `stub` is short and names the path of `file`, as in "Read `.agents/skills/a/SKILL.md`"."""
    if len(stub.body) > _MAX_STUB_LENGTH:
        return False
    return bool(re.search(rf"(?<![\w.-]){re.escape(file.path)}", stub.body))


def _first_difference(mirror: Iterable[_BodyLine], original: Iterable[_BodyLine], plugins: list[Plugin]) -> int | None:
    """The first line of the mirror's body that differs, or its last line if it ends early."""
    number = 1
    for ours, theirs in zip_longest(mirror, original, fillvalue=_BodyLine("", 0)):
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
    return _lines_below(file.markdown.text, file.frontmatter.body)


def _lines_below(page: str, offset: int) -> Iterator[_BodyLine]:
    """Without spacing and comments."""
    first_number = page.count("\n", 0, offset) + 1
    for number, line in enumerate(page[offset:].split("\n"), first_number):
        text = re.sub(r"(?<=---)-+", "", " ".join(line.split()))  # a formatter pads tables
        is_comment = text.startswith("<!--") and text.endswith("-->")
        if text and not is_comment:
            yield _BodyLine(text, number)


def _without_hosts(line: str, plugins: list[Plugin]) -> str:
    """A mirror may name its own host or plugin, so "Read CLAUDE.md" and "Read AGENTS.md" count as the same line."""
    line = without_plugin_prefixes(line, plugins)
    for word in _HOST_WORDS:
        line = line.replace(word, "\0")
    return line
