"""Single runs of one case, of which nothing is stored."""

from typing import NamedTuple

from skillvow.cases.model import Case
from skillvow.contracts.test_settings import settings_of
from skillvow.evals.caching_judge import CachingJudge
from skillvow.evals.case_grader import CaseGrader
from skillvow.evals.context import EvalContext
from skillvow.evals.graders.base import GradingContext
from skillvow.evals.scoring import score_case
from skillvow.evals.tiers import GradedRun
from skillvow.evidence.results import TestResult
from skillvow.execution.executor import Executor, Run


class TrialResult(NamedTuple):
    graded: GradedRun
    result: TestResult


class CaseTrial:
    def __init__(self, context: EvalContext, case: Case) -> None:
        """Raises if the case cannot be run, as when it names a file that does not exist."""
        index = context.contract_index
        self.case = case
        self._catalog = index.catalog
        self._settings = settings_of(index.contracts.get(case.skill))
        self.runs = context.options.runs_of(case, self._settings)
        judge = CachingJudge(context.judge)
        self._grader = CaseGrader(
            GradingContext(case=case, contract_index=index, judge=judge, similarity=context.similarity)
        )

    def run(self, executor: Executor, number: int) -> Run:
        return executor.run(self.case.skill, self._grader.prompt, self.case, number=number)

    def grade(self, run: Run, observes: bool) -> TrialResult:
        graded = self._grader.grade(run, observes)
        failure = run.reply if run.reply.error else None
        return TrialResult(graded, score_case(self.case, [graded], failure, self._catalog, self._settings).result)
