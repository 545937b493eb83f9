"""The one finding type that every command reports."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.rules import RULES, Level

CHECK_COMMAND = "skillvow check"
"""The `fix` of a finding that must be mended by hand: the command only reproduces it."""
FIX_COMMAND = "skillvow check --fix"
_LEVEL_ORDER = {"fail": 0, "warn": 1, "note": 2}


class Cause(Struct, frozen=True):
    """The one mistake behind several findings. Text output gives findings with an equal cause one line."""

    kind: str
    """Such as `missing-skill`."""
    subject: str
    """Such as the name of that skill."""


class Finding(Struct, frozen=True, omit_defaults=True):
    """One fault, its place, and the command that settles or reproduces it."""

    level: Level
    code: str
    skill: str | None
    path: str
    line: int
    message: str
    fix: str
    subject: str = ""
    """What the finding is about, such as the missing skill. It stays the same when the line or message changes."""
    pointer: str | None = None
    witness: dict[str, Any] | None = None
    cause: Cause | None = None
    case: str | None = None
    """The id of the case that found it."""
    run: int | None = None
    """The first run of that case that shows it, from 1."""


class Summary(Struct, frozen=True):
    failures: int
    warnings: int
    notes: int


def finding(
    code: str,
    path: str,
    line: int | None,
    message: str,
    *,
    skill: str | None = None,
    fix: str = CHECK_COMMAND,
    subject: str = "",
    pointer: str | None = None,
    witness: dict[str, Any] | None = None,
    cause: Cause | None = None,
) -> Finding:
    """A finding at its code's default level."""
    return Finding(
        level=RULES[code].level,
        code=code,
        skill=skill,
        path=path,
        line=line or 1,
        message=message,
        fix=fix,
        subject=subject,
        pointer=pointer,
        witness=witness,
        cause=cause,
    )


def unreadable(error: SkillvowError, skill: str | None = None, code: str | None = None) -> Finding:
    """The finding for a file that could not be read. `code` replaces the error's own, unless the file is too large."""
    if code is None or error.code == "too-large":
        code = error.code
    return finding(code, error.path or "", error.line, error.message, skill=skill)


def is_repairable(finding: Finding) -> bool:
    """Whether `skillvow check --fix` repairs it."""
    return finding.fix == FIX_COMMAND


def ordered(findings: Iterable[Finding]) -> list[Finding]:
    """Failures first, then by place. Of findings that repeat each other, the last is kept."""
    unique = {_sort_key(finding): finding for finding in findings}
    return [unique[key] for key in sorted(unique)]


def _sort_key(finding: Finding) -> tuple[int | str, ...]:
    key = (_LEVEL_ORDER[finding.level], finding.path, finding.line, finding.code)
    if finding.code in ("too-large", "file-unreadable"):
        return key  # two readers may refuse one file with different messages, and that is one fault
    return (*key, finding.skill or "", finding.message, finding.pointer or "")


def summarise(findings: Iterable[Finding]) -> Summary:
    levels = [finding.level for finding in findings]
    return Summary(failures=levels.count("fail"), warnings=levels.count("warn"), notes=levels.count("note"))


def failed(findings: Iterable[Finding]) -> bool:
    return any(finding.level == "fail" for finding in findings)
