"""The one finding type that every command reports."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.rules import RULES, Level

_ORDER = {"fail": 0, "warn": 1, "note": 2}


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
    """What the finding is about, such as the missing skill. It outlives changes of line and wording."""
    pointer: str | None = None
    witness: dict[str, Any] | None = None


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
    fix: str = "skillvow check",
    subject: str = "",
    pointer: str | None = None,
    witness: dict[str, Any] | None = None,
) -> Finding:
    """A finding at its code's default level."""
    return Finding(RULES[code].level, code, skill, path, line or 1, message, fix, subject, pointer, witness)


def unreadable(error: SkillvowError, skill: str | None = None, code: str | None = None) -> Finding:
    """The finding for a file that could not be read. `code` names a fault other than its size."""
    chosen = code if code and error.code != "too-large" else error.code
    return finding(chosen, error.path or "", error.line, error.message, skill=skill)


def ordered(findings: Iterable[Finding]) -> list[Finding]:
    """Failures first, then by place, with repeats dropped."""

    def key(f: Finding) -> tuple[int | str, ...]:
        # Two readers may refuse one file, each for its own limit.
        details = (
            ("", "", "") if f.code in ("too-large", "file-unreadable") else (f.skill or "", f.message, f.pointer or "")
        )
        return _ORDER[f.level], f.path, f.line, f.code, *details

    unique = {key(f): f for f in findings}
    return [unique[each] for each in sorted(unique)]


def summarise(findings: Iterable[Finding]) -> Summary:
    levels = [f.level for f in findings]
    return Summary(levels.count("fail"), levels.count("warn"), levels.count("note"))


def failed(findings: Iterable[Finding]) -> bool:
    return any(f.level == "fail" for f in findings)
