"""The result of checking a payload or a handoff: accepted or rejected, and why."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from skillvow.core.findings import Finding, failed, ordered


class Unchecked(Struct, frozen=True):
    text: str
    why: str


class Verdict(Struct, frozen=True, tag_field="schema", tag="skillvow.verdict.v1"):
    verdict: Literal["accepted", "rejected"]
    complete: bool
    """False while anything is unchecked."""
    data: Any
    findings: list[Finding]
    unchecked: list[Unchecked]
    remarks: list[str]
    """What the verdict does and does not show."""


def decide(
    data: Any, findings: Iterable[Finding], unchecked: Iterable[Unchecked], strict: bool = False, *remarks: str
) -> Verdict:
    """Reject on any failure. With `strict`, also reject while anything is unchecked."""
    findings = ordered(findings)
    unchecked = list(dict.fromkeys(unchecked))
    is_complete = not unchecked
    is_rejected = failed(findings) or (strict and not is_complete)
    return Verdict(
        verdict="rejected" if is_rejected else "accepted",
        complete=is_complete,
        data=data,
        findings=findings,
        unchecked=unchecked,
        remarks=list(remarks),
    )
