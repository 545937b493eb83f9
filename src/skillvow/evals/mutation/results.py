"""What `mutate` returns."""

from typing import Literal

from msgspec import Struct

from skillvow.core.findings import Finding

MutationVerdict = Literal["caught", "missed", "unclear", "not_run"]


class MutatedInstruction(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    end_line: int
    text: str
    verdict: MutationVerdict
    by: list[str]
    """The case that caught it. Others may too, but were not run."""


class RunRange(Struct, frozen=True):
    low: int
    high: int


class MutationResult(Struct, frozen=True, kw_only=True, tag_field="schema", tag="skillvow.mutate.v1"):
    skill: str
    score: float | None
    """The share of all instructions that were caught. None if none was tried."""
    runs: int = 0
    """Those made this time."""
    reused: int = 0
    """Those taken from an earlier time."""
    planned: RunRange | None = None
    """Only for a dry run."""
    cost: float | None = None
    stopped: str | None = None
    """Why some instructions were not tried."""
    interrupted: bool = False
    """By Ctrl-C, or by an error that is not the skill's fault, such as no login."""
    findings: list[Finding]
    instructions: list[MutatedInstruction]
