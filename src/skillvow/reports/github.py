"""Findings as GitHub Actions annotations."""

from collections.abc import Iterator

from skillvow.core.text import printable
from skillvow.reports.places import PlacedFinding

_COMMANDS = {"fail": "error", "warn": "warning", "note": "notice"}


def annotations(findings: list[PlacedFinding]) -> Iterator[str]:
    """GitHub shows ten of each level. The log has the rest, but only their messages, so each begins with its place."""
    for placed in findings:
        finding = placed.finding
        file = _escape_property(placed.real_path)
        properties = f"file={file},line={finding.line},title={_escape_property(finding.code)}"
        message = _escape_data(f"{placed.path}:{finding.line}: {finding.message} ({finding.fix})")
        yield f"::{_COMMANDS[finding.level]} {properties}::{message}"


def _escape_data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")
