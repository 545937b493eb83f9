"""From the runs of two versions to a skill's comparison and its findings."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line
from skillvow.evals.against.old_runs import Sample
from skillvow.evals.against.statistics import Direction, Tally, estimate, regressed, runs_to_settle
from skillvow.evals.graders.base import case_finding


class MeanChange(Struct, frozen=True):
    """The mean of one run, on each version."""

    before: float
    after: float


class ComparedCase(Struct, frozen=True):
    case: str
    path: str
    runs: int
    before: int
    after: int
    """How many of the runs passed."""
    regressed: bool


class Comparison(Struct, frozen=True, kw_only=True):
    against: str
    verdict: Direction = "unclear"
    difference: float | None = None
    """The share of runs that pass now, less that before. None if no case was run on both versions."""
    low: float | None = None
    high: float | None = None
    before: float | None = None
    after: float | None = None
    tokens: MeanChange | None = None
    cost: MeanChange | None = None
    runs_to_settle: int | None = None
    cases: list[ComparedCase] = []
    reused: int = 0
    """How many runs of the old version were kept from earlier."""
    renamed_from: str | None = None
    detail: str = ""
    """What was not compared, and why."""


class Pairing(NamedTuple):
    """As many checked runs of one version as of the other."""

    case: Case
    before: list[Sample]
    after: list[Sample]

    @classmethod
    def of(cls, case: Case, before: list[Sample], after: list[Sample]) -> "Pairing":
        before = [sample for sample in before if sample.passed is not None]
        after = [sample for sample in after if sample.passed is not None]
        return cls(case, before[: len(after)], after[: len(before)])

    @property
    def tally(self) -> Tally:
        before = sum(bool(sample.passed) for sample in self.before)
        after = sum(bool(sample.passed) for sample in self.after)
        return Tally(len(self.after), before, after)


def compare(ref: str, pairings: Sequence[Pairing]) -> tuple[Comparison, list[Finding]]:
    tallies = [pairing.tally for pairing in pairings]
    found = estimate(tallies)
    if found is None:
        return Comparison(against=ref), []
    cases = [
        ComparedCase(pairing.case.id, pairing.case.path, *tally, regressed=is_worse)
        for pairing, tally, is_worse in zip(pairings, tallies, regressed(tallies), strict=True)
    ]
    before = [sample for pairing in pairings for sample in pairing.before]
    after = [sample for pairing in pairings for sample in pairing.after]
    comparison = Comparison(
        against=ref,
        **found._asdict(),
        tokens=_mean_change([run.tokens or None for run in before], [run.tokens or None for run in after]),
        cost=_mean_change([run.cost for run in before], [run.cost for run in after]),
        runs_to_settle=runs_to_settle(tallies) if found.verdict == "unclear" else None,
        cases=cases,
    )
    return comparison, _findings(comparison, pairings)


def _mean_change(before: Sequence[float | None], after: Sequence[float | None]) -> MeanChange | None:
    sides = [[value for value in side if value is not None] for side in (before, after)]
    if not all(sides):
        return None
    return MeanChange(*(round(sum(side) / len(side), 6) for side in sides))


def _findings(comparison: Comparison, pairings: Sequence[Pairing]) -> list[Finding]:
    """One for each case that got worse or, if only the cases together show it, one for the skill."""
    ref = comparison.against
    skill = pairings[0].case.skill
    fix = command_line("test", skill.id, "--against", ref, "--runs", str(max(row.runs for row in comparison.cases)))
    findings = []
    for pairing, row in zip(pairings, comparison.cases, strict=True):
        if row.regressed:
            message = f"{row.after} of {row.runs} runs pass, and {row.before} of {row.runs} did at {ref}"
            findings.append(replace(case_finding(pairing.case, "regressed", message), fix=fix, case=row.case))
    if findings or comparison.verdict != "worse":
        return findings
    message = f"{comparison.after:.0%} of its cases' runs pass, and {comparison.before:.0%} did at {ref}"
    return [finding("regressed", skill.source, 1, message, skill=skill.id, fix=fix)]
