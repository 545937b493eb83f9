"""`.skillvow/baseline.json`: failures that a team has accepted for now."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import files, limits, paths, state
from skillvow.core.findings import Finding, ordered
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import storable

PATH = f"{paths.STATE}/baseline.json"
Key = tuple[str, str, str]
"""A code, a path and a subject. It has no line or message, because those change while the fault stays."""


class BaselineResult(Struct, frozen=True, tag_field="schema", tag="skillvow.baseline.v1"):
    accepted: int
    dropped: int
    added: int
    outside: int
    """Failures that are not in the baseline, and that `--add` would accept."""


class _BaselineEntry(Struct, frozen=True):
    code: str
    path: str
    subject: str
    count: int


class _BaselineFile(Struct, frozen=True):
    version: Literal[1]
    entries: list[_BaselineEntry]


def read(snapshot: Snapshot) -> Counter[Key]:
    """How many failures of each key are accepted."""
    if not snapshot.is_file(PATH):
        return Counter()
    entries = state.decode(snapshot.text(PATH, limits.PAYLOAD_BYTES), PATH, _BaselineFile).entries
    return Counter({(entry.code, entry.path, entry.subject): entry.count for entry in entries})


def encode(accepted: Counter[Key]) -> bytes:
    entries = [
        _BaselineEntry(code, path, subject, count)
        for (code, path, subject), count in sorted(accepted.items())
        if count > 0
    ]
    return state.encode(_BaselineFile(version=1, entries=entries))


def failures(findings: list[Finding]) -> Counter[Key]:
    """The baseline that would accept these findings."""
    return Counter(_key(finding) for finding in ordered(findings) if _can_be_accepted(finding))


def update(snapshot: Snapshot, findings: list[Finding], *, add: bool) -> BaselineResult:
    """Rewrite the file without the failures that are gone. With `add`, it also takes in the new ones."""
    stored = read(snapshot)
    before = _with_current_ids(stored, findings)
    current = failures(findings)
    after = current if add else before & current
    if after != stored:
        files.write(snapshot.root, PATH, encode(after))
    return BaselineResult(
        accepted=after.total(),
        dropped=(before - after).total(),
        added=(after - before).total(),
        outside=(current - after).total(),
    )


def apply(accepted: Counter[Key], findings: list[Finding]) -> list[Finding]:
    """Turn each accepted failure into a note. The findings must be in order, and stay so.

    If two failures of a key are accepted and there are three, the last one stays a failure.
    """
    if not accepted:
        return findings
    remaining = _with_current_ids(accepted, findings)
    result = []
    for finding in findings:
        if _can_be_accepted(finding) and remaining[key := _key(finding)] > 0:
            remaining[key] -= 1
            result.append(replace(finding, level="note"))
        else:
            result.append(finding)
    return ordered(result)


def _with_current_ids(accepted: Counter[Key], findings: list[Finding]) -> Counter[Key]:
    """A skill's id gains or loses its plugin as copies come and go, so an entry for `mail:sort` also accepts `sort`."""
    current_keys = {}
    for finding in findings:
        if finding.skill and not finding.subject:
            code, path, skill_id = _key(finding)
            current_keys[code, path, skill_id.rpartition(":")[2]] = (code, path, skill_id)
    renamed: Counter[Key] = Counter()
    for (code, path, subject), count in accepted.items():
        renamed[current_keys.get((code, path, subject.rpartition(":")[2]), (code, path, subject))] += count
    return renamed


def _key(finding: Finding) -> Key:
    return finding.code, storable(finding.path), storable(finding.subject or finding.skill or "")


def _can_be_accepted(finding: Finding) -> bool:
    """A test that fails is never accepted."""
    return finding.level == "fail" and finding.code != "failing"
