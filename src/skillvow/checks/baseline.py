"""`.skillvow/baseline.json`: failures that a team has accepted for now."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import limits, paths, state
from skillvow.core.findings import Finding, ordered
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import storable

PATH = f"{paths.STATE}/baseline.json"
Key = tuple[str, str, str]
"""A code, a path and a subject. Never a line or a message, which change while the debt stays."""


class BaselineResult(Struct, frozen=True, tag_field="schema", tag="skillvow.baseline.v1"):
    accepted: int
    dropped: int
    added: int
    outside: int
    """Failures that it does not accept, and could."""


class _BaselineEntry(Struct, frozen=True):
    code: str
    path: str
    subject: str
    count: int


class _BaselineFile(Struct, frozen=True):
    version: Literal[1]
    entries: list[_BaselineEntry]


def key_of(finding: Finding) -> Key:
    return finding.code, storable(finding.path), storable(finding.subject or finding.skill or "")


def _can_be_accepted(finding: Finding) -> bool:
    return finding.level == "fail" and finding.code != "failing"


def read(snapshot: Snapshot) -> Counter[Key]:
    if not snapshot.is_file(PATH):
        return Counter()
    entries = state.decode(snapshot.text(PATH, limits.PAYLOAD_BYTES), PATH, _BaselineFile).entries
    return Counter({(entry.code, entry.path, entry.subject): entry.count for entry in entries})


def failures(findings: list[Finding]) -> Counter[Key]:
    return Counter(key_of(finding) for finding in ordered(findings) if _can_be_accepted(finding))


def encode(accepted: Counter[Key]) -> bytes:
    return state.encode(
        _BaselineFile(1, [_BaselineEntry(*key, count) for key, count in sorted(accepted.items()) if count > 0])
    )


def apply(accepted: Counter[Key], findings: list[Finding]) -> list[Finding]:
    """The findings in order, with each accepted failure as a note."""
    left, settled = accepted.copy(), []
    for finding in ordered(findings):
        if accepted and _can_be_accepted(finding) and left[key := key_of(finding)] > 0:
            left[key] -= 1
            finding = replace(finding, level="note")
        settled.append(finding)
    return ordered(settled) if accepted else settled
