"""Colour, and the lines that every text report shares."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.core.findings import Finding, Summary
from skillvow.core.text import count, one_line, printable

_CODES = {"red": 31, "green": 32, "yellow": 33, "cyan": 36, "bold": 1, "dim": 2}
_TONES = {
    **dict.fromkeys(("fail", "error", "invalid", "failing", "rejected", "no"), "red"),
    **dict.fromkeys(("warn", "partial", "orphan", "stale", "not_run", "untested", "unrunnable"), "yellow"),
    **dict.fromkeys(("pass", "proven", "current", "accepted", "yes"), "green"),
}


def paint(text: str, style: str) -> str:
    """Text from anywhere, made harmless, and coloured on a terminal."""
    text = printable(text)
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty():
        return text
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m"


def status(word: str, width: int = 0) -> str:
    """A level, outcome or standing in its colour."""
    return paint(word.ljust(width), _TONES.get(word, "dim"))


def finding_line(finding: Finding) -> str:
    place = paint(f"{finding.path}:{finding.line}", "bold")
    return f"{status(finding.level)} {place}: {printable(finding.message)} {paint(f'[{finding.code}]', 'dim')}"


def fitted(finding: Finding) -> Finding:
    """The finding with its message cut to the width of a terminal, as far as it stays readable."""
    if not sys.stdout.isatty():
        return finding
    room = os.get_terminal_size().columns - len(f"warn {finding.path}:{finding.line}:  [{finding.code}]")
    return replace(finding, message=one_line(finding.message, room)) if room >= 40 else finding


def finding_lines(findings: Iterable[Finding], everything: bool = True) -> Iterator[str]:
    """A line for each finding. Unless `everything` is asked for, notes share one line."""
    notes: Counter[str] = Counter()
    for finding in findings:
        if finding.level == "note" and not everything:
            notes[finding.code] += 1
        else:
            yield finding_line(finding)
    if notes:
        listed = ", ".join(f"{number} {code}" for code, number in notes.most_common(3))
        yield paint(f"note {listed}{', …' if len(notes) > 3 else ''}; --all lists them", "dim")


def totals(summary: Summary) -> str:
    notes = f", {count(summary.notes, 'note')}" if summary.notes else ""
    return f"{count(summary.failures, 'failure')}, {count(summary.warnings, 'warning')}{notes}"


def next_line(command: str, why: str) -> str:
    return f"Next: {paint(command, 'cyan')}  {paint(f'({why})', 'dim')}"
