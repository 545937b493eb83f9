"""From a case's runs to its four tiers and its outcome."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from skillvow.core.findings import Finding
from skillvow.core.protocols import Judgement
from skillvow.core.verdict import Unchecked
from skillvow.evidence.ledger import Outcome
from skillvow.execution.executor import Run
from skillvow.execution.run_checks import CheckedRun

Tier = Literal["pass", "fail", "unchecked"]
TIERS = ("schema", "golden", "stability", "handoff")
_LEAST_ACCEPTED = 0.95


class GradedRun(Struct):
    """One run, and what each check made of it. None stands for unchecked."""

    run: Run
    made: CheckedRun | None = None
    schema: bool | None = None
    golden: bool | None = None
    outline: frozenset[str] = frozenset()
    handoff: bool | None = None
    expectations: list[Judgement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    @property
    def passed(self) -> bool | None:
        """Whether this run alone passes, which is what ablation counts."""
        answers = [self.schema, self.golden, *(judgement.met for judgement in self.expectations)]
        return False if self.run.reply.error or False in answers else True if True in answers else None


def _every(answers: Iterable[bool | None]) -> Tier:
    given = set(answers)
    return "fail" if False in given else "pass" if given == {True} else "unchecked"


def tiers_of(runs: list[GradedRun]) -> dict[str, Tier]:
    outlines = {run.outline for run in runs}
    accepted = [run.handoff for run in runs if run.handoff is not None]
    return {
        "schema": _every(run.schema for run in runs),
        "golden": _every(run.golden for run in runs),
        "stability": _every([len(outlines) == 1] if len(runs) > 1 and any(outlines) else []),
        "handoff": _every([sum(accepted) > _LEAST_ACCEPTED * len(accepted)] if accepted else []),
    }


def outcome_of(runs: list[GradedRun], tiers: dict[str, Tier]) -> Outcome:
    """A case passes if something was checked and nothing failed."""
    met = {judgement.met for run in runs for judgement in run.expectations}
    if "fail" in tiers.values() or False in met:
        return "fail"
    return "skip" if met == {None} or not ("pass" in tiers.values() or True in met) else "pass"
