"""The answer to "may this be handed on?"."""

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
    found, open_ = ordered(findings), list(dict.fromkeys(unchecked))
    rejected = failed(found) or (strict and bool(open_))
    return Verdict("rejected" if rejected else "accepted", not open_, data, found, open_, list(remarks))
