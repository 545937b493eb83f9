"""Things in a SKILL.md that load, but that a host misreads or may."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Finding, finding
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import CLAUDE, KEYS, SPEC_DESCRIPTION_LIMIT, consequence
from skillvow.project import Project
from skillvow.skills.model import Skill, SkillFile

_DOLLAR_DIGIT = re.compile(r"\$(?<![\\$A-Z]\$)\d(?!\w|\.\d|,\d{3})")
"""`$5`. Claude Code leaves `$10`, `$1.50`, `$1,000`, `$5k` and `US$5` alone."""
_BANG_BACKTICK = r"!`(?<=\s!`)"
"""`!` before a backtick, after white space. After any other character, Claude Code leaves it as text."""
_MIN_LENGTH_FOR_PLURAL = 10
_MIN_LENGTH_FOR_TYPO = 7
_FIXABLE_SUBJECTS = ("fence",)


class _Quirk(Struct, frozen=True):
    subject: str
    line: int
    message: str


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        for file in skill.files:
            if file.error or file.frontmatter.missing:
                continue
            for quirk in _quirks(skill, file):
                yield finding(
                    "host-quirk",
                    file.path,
                    quirk.line,
                    quirk.message,
                    skill=skill.id,
                    subject=quirk.subject,
                    fix=FIX_COMMAND if quirk.subject in _FIXABLE_SUBJECTS else CHECK_COMMAND,
                )


def _quirks(skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    line_of = file.frontmatter.document.line
    if not file.markdown.text.startswith("---\n"):
        yield _Quirk("fence", 1, "has a space after the opening `---`, and strict parsers then see no frontmatter")
    yield from _misspelt_keys(file)
    yield from _long_published_description(skill, file)
    if _replaces_built_in(skill, file):
        yield _Quirk("built-in", line_of("name"), f"replaces the /{skill.name} that {CLAUDE.title} ships")
    if "$" in file.markdown.text and (effect := consequence(file.hosts, Oddity.DOLLAR_DIGIT)):
        yield from _first_accidental_argument(file, effect)
    if "!`" in file.markdown.text and (effect := consequence(file.hosts, Oddity.BANG_BACKTICK)):
        yield from _first_accidental_command(file, effect)


def _long_published_description(skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    """A description that the skill's own hosts accept, and others that install it do not."""
    length = len(file.frontmatter.text("description"))
    limit = min((host.description_limit for host in file.hosts), default=SPEC_DESCRIPTION_LIMIT)
    if SPEC_DESCRIPTION_LIMIT < length <= limit and any(copy.shipped for copy in skill.copies):
        message = (
            f"the description has {length:,} characters; {CLAUDE.title} reads them all, "
            f"but the specification allows {SPEC_DESCRIPTION_LIMIT:,} and Codex cuts it there"
        )
        yield _Quirk("description", file.frontmatter.document.line("description"), message)


def _misspelt_keys(file: SkillFile) -> Iterator[_Quirk]:
    data = file.frontmatter.data
    for key in sorted(data.keys() - KEYS):
        meant = [known for known in _similar_keys(key) if known not in data]
        if meant:
            yield _Quirk(key, file.frontmatter.document.line(key), f"hosts ignore `{key}`; did you mean `{meant[0]}`?")


@lru_cache(maxsize=1024)
def _similar_keys(key: str) -> list[str]:
    return [known for known in sorted(KEYS) if _is_misspelling(_letters(key), _letters(known))]


def _letters(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")


def _is_misspelling(typed: str, known: str) -> bool:
    """Short keys need a closer match, because a team may well mean `models` as a key of its own."""
    if typed == known:
        return True
    if typed == "content" or typed.removesuffix("s") == known.removesuffix("s"):
        return len(known) >= _MIN_LENGTH_FOR_PLURAL
    if not is_one_typo_apart(typed, known):
        return False
    has_swapped_letters = sorted(typed) == sorted(known)
    return has_swapped_letters or len(known) >= _MIN_LENGTH_FOR_TYPO


def _replaces_built_in(skill: Skill, file: SkillFile) -> bool:
    """Only a project's own skill does. A plugin's skill has the plugin's name before its own."""
    if skill.name not in CLAUDE.bundled:
        return False
    return any(copy.file == file.path and CLAUDE in copy.hosts and not copy.shipped for copy in skill.copies)


def _first_accidental_argument(file: SkillFile, effect: str) -> Iterator[_Quirk]:
    markdown = file.markdown
    for match in _DOLLAR_DIGIT.finditer(markdown.text, file.frontmatter.body):
        written = match[0]
        if not _may_be_meant_as_argument(written, file) and markdown.region(match.start()) == "prose":
            message = f"`{written}` is not escaped{effect}. Write `\\{written}`"
            yield _Quirk("argument", markdown.line(match.start()), message)
            return


def _may_be_meant_as_argument(written: str, file: SkillFile) -> bool:
    if written in ("$0", "$1"):
        return True
    takes_arguments = "argument-hint" in file.frontmatter.data or "arguments" in file.frontmatter.data
    return takes_arguments and len(written) == len("$2")


def _first_accidental_command(file: SkillFile, effect: str) -> Iterator[_Quirk]:
    markdown = file.markdown
    for match in re.compile(_BANG_BACKTICK).finditer(markdown.text, file.frontmatter.body):
        before = markdown.text[markdown.text.rfind("\n", 0, match.start()) + 1 : match.start()]
        follows_an_open_backtick = re.findall("`+", before).count("`") % 2 == 1  # which Claude Code leaves as text
        if markdown.region(match.start()) == "span" and not follows_an_open_backtick:
            yield _Quirk("shell", markdown.line(match.start()), Oddity.BANG_BACKTICK.value + effect)
            return
