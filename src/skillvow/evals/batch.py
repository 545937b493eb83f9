"""Running many cases in parallel, within a cost limit. The caller decides what is stored."""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillvow.cases.model import Case
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.protocols import Reply, Runner
from skillvow.evals.case_eval import CaseEval, CaseReport, RunJob
from skillvow.evals.context import EvalContext
from skillvow.evals.schedule import LimitedRunner, run_in_parallel
from skillvow.evals.scoring import case_result
from skillvow.evals.tiers import GradedRun
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import TestResult
from skillvow.execution.executor import Executor

Progress = Callable[[int, int], None]
"""Is told how many jobs are done, and how many there are."""
FileJob = Callable[[], list[TestResult]]
"""Runs one test file."""


class _CaseJob(NamedTuple):
    case_eval: CaseEval
    run: RunJob


class _Stop(NamedTuple):
    """Why no more runs start, and the outcome of the cases that are left."""

    outcome: Outcome
    reason: str


class EvalBatch:
    def __init__(
        self, context: EvalContext, runner: Runner | None, on_report: Callable[[CaseReport], None] | None = None
    ) -> None:
        """With no `runner`, cases are replayed. `on_report` is called as each case ends, in the caller's thread."""
        self.results: list[TestResult] = []
        self.findings: list[Finding] = []
        self.interrupted = False
        self._context = context
        self._on_report = on_report
        self._slots = threading.Semaphore(context.options.jobs)
        self._runner = LimitedRunner(runner, self._slots) if runner else None
        self._pending_runs: Counter[CaseEval] = Counter()
        self._agent_cost: float | None = None
        self._stop: _Stop | None = None

    @property
    def cost(self) -> float | None:
        """What the agent and the judge have cost, or None if the agent has reported no cost."""
        if self._agent_cost is None:
            return None
        judge = self._context.judge
        return self._agent_cost + (judge.cost if judge else 0)

    @property
    def is_stopped(self) -> bool:
        """Whether Ctrl-C, the cost limit or an outside error has ended the runs."""
        return self._stop is not None

    def run(
        self, case_evals: Sequence[CaseEval], file_jobs: Sequence[FileJob] = (), progress: Progress | None = None
    ) -> None:
        """Test files go first, and share the slots of `--jobs` with the agent. Ctrl-C keeps what is finished."""
        with contextlib.ExitStack() as stack:
            executor = None
            if case_evals and self._runner:
                executor = stack.enter_context(
                    Executor.open(self._context.contract_index, self._runner, self._context.runner_files())
                )
            jobs: list[FileJob | _CaseJob] = list(file_jobs)
            for case_eval in case_evals:
                jobs += self._jobs_of(case_eval, executor)
            try:
                self._run_jobs(jobs, progress or _no_progress)
            except KeyboardInterrupt:
                self.interrupted = True
                self._stop = _Stop("skip", "interrupted")
        for case_eval in case_evals:
            if self._stop and self._pending_runs[case_eval]:
                self.results.append(case_result(case_eval.case, self._stop.outcome, self._stop.reason))

    def _jobs_of(self, case_eval: CaseEval, executor: Executor | None) -> list[_CaseJob]:
        try:
            runs = case_eval.live_jobs(executor) if executor else case_eval.replay_jobs()
        except SkillvowError as error:
            self.results.append(case_result(case_eval.case, "error", str(error)))
            return []
        self._pending_runs[case_eval] = len(runs)
        return [_CaseJob(case_eval, run) for run in runs]

    def _run_jobs(self, jobs: list[FileJob | _CaseJob], progress: Progress) -> None:
        progress(0, len(jobs))
        finished = run_in_parallel(jobs, self._run_job, self._thread_count(), self._should_start)
        with contextlib.closing(finished):
            for done, (job, value) in enumerate(finished, 1):
                if isinstance(value, list):
                    self.results += value
                elif isinstance(job, _CaseJob):
                    self._collect_run(job.case_eval, value)
                progress(done, len(jobs))

    def _thread_count(self) -> int:
        """Spare threads copy workspaces and grade while agents run. They could overspend, so a cost limit gets none."""
        options = self._context.options
        if options.jobs == 1 or options.max_cost is not None:
            return options.jobs
        return 2 * options.jobs

    def _should_start(self, job: FileJob | _CaseJob) -> bool:
        return self._stop is None or not isinstance(job, _CaseJob)

    def _run_job(self, job: FileJob | _CaseJob) -> list[TestResult] | GradedRun | None:
        if isinstance(job, _CaseJob):
            return job.run()
        with self._slots:
            return job()

    def _collect_run(self, case_eval: CaseEval, graded: GradedRun | None) -> None:
        self._pending_runs[case_eval] -= 1
        if graded and not self._context.options.replay:
            reply = graded.run.reply
            if reply.cost is not None:
                self._agent_cost = (self._agent_cost or 0) + reply.cost
            if self._stop is None and not graded.run.setup_failed:
                self._stop_if_needed(case_eval.case, reply)
        if self._pending_runs[case_eval]:
            return
        report = case_eval.report()
        if self._on_report:
            self._on_report(report)
        self.results.append(report.result)
        self.findings += report.findings

    def _stop_if_needed(self, case: Case, reply: Reply) -> None:
        if reply.outside:
            self._stop = _Stop("error", reply.error or "")
        elif reason := self._context.options.cost_limit_reason(self.cost, lacks_cost=reply.cost is None):
            self._stop = _Stop("skip", reason)
            message = f"stopped here: {reason}"
            self.findings.append(finding("cost-limit", case.path, case.line, message, fix="skillvow test"))


def _no_progress(_done: int, _total: int) -> None:
    pass
