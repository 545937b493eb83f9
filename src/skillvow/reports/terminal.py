"""Colour, and the lines that every text report shares."""

import math
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.core.findings import Finding, Summary
from skillvow.core.text import count, one_line, printable
from skillvow.reports.causes import by_cause, other_places

_ANSI_CODES = {"red": 31, "green": 32, "yellow": 33, "cyan": 36, "bold": 1, "dim": 2}
_STATUS_COLOURS = {
    **dict.fromkeys(("fail", "error", "invalid", "failing", "rejected", "no"), "red"),
    **dict.fromkeys(("warn", "partial", "orphan", "stale", "not_run", "untested", "unrunnable"), "yellow"),
    **dict.fromkeys(("pass", "proven", "current", "accepted", "yes"), "green"),
}
_MIN_MESSAGE_WIDTH = 40
_MAX_NOTE_CODES = 3


def _uses_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


def paint(text: str, style: str) -> str:
    """The text with its control characters escaped, and coloured on a terminal."""
    text = printable(text)
    if not _uses_colour():
        return text
    return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m"


def status(word: str, width: int = 0) -> str:
    """A level, outcome or standing in its colour."""
    return paint(word.ljust(width), _STATUS_COLOURS.get(word, "dim"))


def section(lines: Iterable[str], title: str | None = None) -> Iterator[str]:
    """The lines after a blank one and their title. Nothing if there are no lines."""
    lines = list(lines)
    if not lines:
        return
    yield ""
    if title:
        yield paint(title, "bold")
    yield from lines


def yes_or_no(ok: bool, width: int = 0) -> str:
    return status("yes" if ok else "no", width)


def finding_line(finding: Finding) -> str:
    place = paint(f"{finding.path}:{finding.line}", "bold")
    code = paint(f"[{finding.code}]", "dim")
    return f"{status(finding.level)} {place}: {printable(finding.message)} {code}"


def cause_line(first: Finding, others: list[Finding]) -> str:
    """One line for findings that have one cause."""
    if not others:
        return finding_line(first)
    places = printable(other_places(first, others))
    return f"{finding_line(first)} {paint(f'({places})', 'dim')}"


def rows(lines: Iterable[str]) -> int:
    """How many rows the lines take. On a terminal a long line wraps."""
    columns = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    if not columns:
        return len(list(lines))
    widths = (len(re.sub(r"\x1b\[[\d;]*m", "", line)) for line in lines)
    return sum(max(1, math.ceil(width / columns)) for width in widths)


def fitted(finding: Finding) -> Finding:
    """The finding with its message cut to the width of a terminal, as far as it stays readable."""
    if not sys.stdout.isatty():
        return finding
    room = os.get_terminal_size().columns - len(f"warn {finding.path}:{finding.line}:  [{finding.code}]")
    if room < _MIN_MESSAGE_WIDTH:
        return finding
    return replace(finding, message=one_line(finding.message, room))


def finding_lines(findings: Iterable[Finding], everything: bool = True) -> Iterator[str]:
    """A line for each finding, or without `everything`, one for each cause and one for all notes."""
    if everything:
        yield from map(finding_line, findings)
        return
    notes: Counter[str] = Counter()
    for first, *others in by_cause(findings):
        if first.level == "note":
            notes[first.code] += 1 + len(others)
        else:
            yield cause_line(first, others)
    if notes:
        counts = [f"{number} {code}" for code, number in notes.most_common(_MAX_NOTE_CODES)]
        if len(notes) > _MAX_NOTE_CODES:
            counts.append("…")
        yield paint(f"note {', '.join(counts)}; --all lists them", "dim")


def totals(summary: Summary) -> str:
    counts = [count(summary.failures, "failure"), count(summary.warnings, "warning")]
    if summary.notes:
        counts.append(count(summary.notes, "note"))
    return ", ".join(counts)


def next_line(command: str, why: str) -> str:
    reason = paint(f"({why})", "dim")
    return f"Next: {paint(command, 'cyan')}  {reason}"
