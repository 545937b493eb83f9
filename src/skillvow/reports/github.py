"""Findings as GitHub Actions annotations."""

from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import printable

_COMMANDS = {"fail": "error", "warn": "warning", "note": "notice"}


def annotations(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        place = f"file={_property(finding.path)},line={finding.line},title={_property(finding.code)}"
        yield f"::{_COMMANDS[finding.level]} {place}::{_data(f'{finding.message} ({finding.fix})')}"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
