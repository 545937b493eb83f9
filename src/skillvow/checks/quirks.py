"""Things in a SKILL.md that load, but that a host misreads or may."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skillvow.core.findings import Finding, finding
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.table import CLAUDE, KEYS, consequence
from skillvow.project import Project
from skillvow.skills.model import Skill, SkillFile

Quirk = tuple[str, int, str]
"""A subject, a line and a message."""

_ARGUMENT = re.compile(r"\$(?<![\\$]\$)\d+(?!\w)([.,]\d+)?")


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        for file in skill.files:
            yield from quirks(skill, file)


def quirks(skill: Skill, file: SkillFile) -> Iterator[Finding]:
    if file.error or file.frontmatter.missing:
        return
    found = [*_frontmatter(file), *(_claude(skill, file) if CLAUDE in file.hosts else ())]
    for subject, line, message in found:
        fix = "skillvow check --fix" if subject in ("fence", "argument-hint") else "skillvow check"
        yield finding("host-quirk", file.path, line, message, skill=skill.id, subject=subject, fix=fix)


def _frontmatter(file: SkillFile) -> Iterator[Quirk]:
    data, line = file.frontmatter.data, file.frontmatter.document.line
    if not file.markdown.text.startswith("---\n"):
        yield "fence", 1, "has a space after the opening `---`, and strict parsers then see no frontmatter"
    if isinstance(data.get("argument-hint"), list):
        yield "argument-hint", line("argument-hint"), "`argument-hint` reads as a YAML list, not text; put it in quotes"
    for key in sorted(data.keys() - KEYS):
        if meant := next((real for real in _near_keys(key) if real not in data), None):
            yield key, line(key), f"hosts ignore `{key}`; did you mean `{meant}`?"


@lru_cache(maxsize=1024)
def _near_keys(key: str) -> list[str]:
    return [real for real in sorted(KEYS) if _slipped(key, real)]


def _slipped(key: str, real: str) -> bool:
    typed, wanted = (word.lower().replace("-", "").replace("_", "") for word in (key, real))
    if typed.removesuffix("s") == wanted.removesuffix("s") or typed == "content":
        return typed == wanted or len(wanted) >= 10  # `models` and `content` are words that a team may well use
    return is_one_typo_apart(typed, wanted) and (len(wanted) >= 7 or sorted(typed) == sorted(wanted))


def _claude(skill: Skill, file: SkillFile) -> Iterator[Quirk]:
    markdown, frontmatter = file.markdown, file.frontmatter
    in_project = any(copy.file == file.path and CLAUDE in copy.hosts and not copy.shipped for copy in skill.copies)
    if in_project and skill.name in CLAUDE.bundled:
        yield "built-in", frontmatter.document.line("name"), f"replaces the /{skill.name} that Claude Code ships"
    takes_arguments = "argument-hint" in frontmatter.data or "arguments" in frontmatter.data
    for match in _ARGUMENT.finditer(markdown.text, frontmatter.body):
        could_be_meant = len(match[0]) == 2 and (takes_arguments or match[0] in ("$0", "$1"))
        if not could_be_meant and markdown.region(match.start()) == "prose":
            message = f"`{match[0]}` is not escaped{consequence([CLAUDE], 'arguments')}. Write `\\{match[0]}`"
            yield "argument", markdown.line(match.start()), message
            break
    if "!`" in markdown.text:
        for match in re.compile(r"!`(?<=[\s`]!`)").finditer(markdown.text, frontmatter.body):
            if markdown.region(match.start()) == "span":
                yield (
                    "shell",
                    markdown.line(match.start()),
                    "has `!` before a backtick" + consequence([CLAUDE], "shell"),
                )
                break
