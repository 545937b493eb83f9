"""Findings that have one cause, gathered so that they can share a line."""

from collections.abc import Hashable, Iterable

from skillvow.core.findings import Finding
from skillvow.core.text import count

_MAX_PLACES = 2
_MILD_CODES = (
    "anchor-missing",
    "name-mismatch",
    "mirror-differs",
    "description-collision",
    "description-truncated",
    "host-quirk",
)
"""The skill still works with one of these, so they come after the other faults of their level."""


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings in groups of one level, code and cause, in the order of each group's first."""
    groups: dict[Hashable, list[Finding]] = {}
    for index, finding in enumerate(findings):
        key = (finding.level, finding.code, finding.cause) if finding.cause else index
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def by_level_and_code(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.level, finding.code), []).append(finding)
    return list(groups.values())


def ranked_causes(faults: Iterable[Finding]) -> list[list[list[Finding]]]:
    """For each level and code, worst first, its causes, with the one that has most findings first."""
    groups = sorted(by_level_and_code(faults), key=lambda group: (group[0].level, group[0].code in _MILD_CODES))
    return [sorted(by_cause(group), key=len, reverse=True) for group in groups]


def other_places(first: Finding, others: list[Finding]) -> str:
    """For example: "also at a.md:3, b.md:9", or "and 27 more with this cause in 12 files"."""
    if len(others) <= _MAX_PLACES:
        return "also at " + ", ".join(_place(finding, first) for finding in others)
    files = count(len({finding.path for finding in others}), "file")
    return f"and {len(others):,} more with this cause in {files}; --all lists them"


def _place(finding: Finding, first: Finding) -> str:
    """Missing files of one page or folder share a line, whose message names only the first."""
    place = f"{finding.path}:{finding.line}"
    if finding.cause and finding.cause.kind in ("missing-files", "missing-path") and finding.subject != first.subject:
        return f"{place} for {finding.subject}"
    return place
