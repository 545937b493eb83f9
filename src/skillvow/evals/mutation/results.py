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
    """The share of all instructions that were caught. None if none was caught or missed."""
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


def score_of(verdicts: list[MutationVerdict]) -> float | None:
    """The share that was caught, to two decimals, or to as many as tell it from none and from all.

    >>> score_of(["caught"] + ["missed"] * 275), score_of(["missed"] + ["caught"] * 275)
    (0.004, 0.996)
    >>> score_of(["missed", "unclear"]), score_of(["unclear", "not_run"])
    (0.0, None)
    """
    if "caught" not in verdicts and "missed" not in verdicts:
        return None
    share = verdicts.count("caught") / len(verdicts)
    decimals = 2
    while 0 < share < 1 and round(share, decimals) in (0, 1):
        decimals += 1
    return round(share, decimals)
