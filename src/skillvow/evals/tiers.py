"""From a case's graded runs to its four tiers and its outcome."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from skillvow.contracts.checker import NoEngine
from skillvow.contracts.test_settings import TrialSettings
from skillvow.core.findings import Finding
from skillvow.core.verdict import Unchecked
from skillvow.evals.weights import Score
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import RunCheck
from skillvow.execution.executor import Run
from skillvow.execution.run_checks import CheckedRun

TierOutcome = Literal["pass", "fail", "unchecked"]
TIERS = ("schema", "golden", "stability", "handoff")


class GradedRun(Struct, frozen=True, kw_only=True):
    """One run, and what each check made of it. None stands for unchecked."""

    run: Run
    number: int = 1
    observes: bool = False
    """Whether the runner can tell which skills fired."""
    output: CheckedRun | None = None
    """None if the run failed, or only answers a trigger query."""
    outline: frozenset[str] = frozenset()
    schema: bool | None = None
    golden: bool | None = None
    handoff: bool | None = None
    expectations: list[bool | None] = []
    score: Score | None = None
    """Only in a case that has a `Scoring`. `expectations` then says only whether it reaches the threshold."""
    content_held: bool = False
    """Whether some check of the run's content held."""
    own_checks_unchecked: bool = False
    """Whether all the checks that the case declares, or all its expectations, could not be checked."""
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    checks: list[RunCheck] = []

    @property
    def is_checked_enough(self) -> bool:
        """For a pass: a check of its content held, or else every one of the case's own graders did."""
        if any(isinstance(item, NoEngine) for item in self.unchecked):
            return False
        if self.expectations and all(self.expectations):
            return True
        if self.score and None in self.expectations:
            return False
        return self.content_held and not self.own_checks_unchecked

    @property
    def passed(self) -> bool | None:
        """Whether this run alone passes, which is what ablation counts."""
        if self.run.reply.outside:
            return None
        if self.run.reply.error or False in (self.schema, self.golden, *self.expectations):
            return False
        return True if self.is_checked_enough else None


def combined(answers: Iterable[bool | None]) -> bool | None:
    """False if any check failed, or else True if any passed, or else None."""
    distinct = set(answers)
    if False in distinct:
        return False
    if True in distinct:
        return True
    return None


def unchecked_tiers() -> dict[str, str]:
    return dict.fromkeys(TIERS, "unchecked")


def tiers_of(runs: list[GradedRun], settings: TrialSettings) -> dict[str, str]:
    return {
        "schema": _in_every_run(run.schema for run in runs),
        "golden": _in_every_run(run.golden for run in runs),
        "stability": _stability(runs),
        "handoff": _handoff(runs, settings),
    }


def _in_every_run(answers: Iterable[bool | None]) -> TierOutcome:
    distinct = set(answers)
    if False in distinct:
        return "fail"
    return "pass" if distinct == {True} else "unchecked"


def _stability(runs: list[GradedRun]) -> TierOutcome:
    outlines = {run.outline for run in runs}
    if len(runs) < 2 or not any(outlines):
        return "unchecked"
    return "pass" if len(outlines) == 1 else "fail"


def _handoff(runs: list[GradedRun], settings: TrialSettings) -> TierOutcome:
    accepted = [run.handoff for run in runs if run.handoff is not None]
    if not accepted:
        return "unchecked"
    share = sum(accepted) / len(accepted)
    if share == settings.acceptance:
        return "pass" if settings.acceptance_is_inclusive else "fail"
    return "pass" if share > settings.acceptance else "fail"


def outcome_of(runs: list[GradedRun], tiers: dict[str, str]) -> Outcome:
    """A case passes if nothing failed, and enough was checked in every run."""
    if "fail" in tiers.values() or any(False in run.expectations for run in runs):
        return "fail"
    if runs and all(run.is_checked_enough for run in runs):
        return "pass"
    return "skip"
