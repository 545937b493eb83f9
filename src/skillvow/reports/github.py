"""Findings as GitHub Actions annotations."""

from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import printable

_COMMANDS = {"fail": "error", "warn": "warning", "note": "notice"}


def annotations(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        properties = f"file={_escape_property(finding.path)},line={finding.line},title={_escape_property(finding.code)}"
        message = _escape_data(f"{finding.message} ({finding.fix})")
        yield f"::{_COMMANDS[finding.level]} {properties}::{message}"


def _escape_data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")
