"""One `skillvow test`: its files and its cases, from plan to results."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, ordered
from skillvow.core.protocols import Runner
from skillvow.drift_monitor.alarms import LEAST_INDEX
from skillvow.drift_monitor.windows import close_windows, trend_of
from skillvow.evals.ablation import Lift, lift
from skillvow.evals.case_eval import CaseEval, EvalContext
from skillvow.evals.schedule import LimitedRunner, Slots, side_by_side
from skillvow.evals.tiers import TIERS
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import TestResult
from skillvow.evidence.running import run_file, untracked_inputs
from skillvow.execution.executor import Executor
from skillvow.skills.model import Skill

Progress = Callable[[int, int], None]
NO_RUNNER = "no runner is chosen: pass --runner claude or codex, or set [runner] in skillvow.toml"


class SkillReadiness(Struct, frozen=True, omit_defaults=True):
    id: str
    ready: bool
    ablation: Lift | None = None


class TestRunResult(Struct, frozen=True, tag_field="schema", tag="skillvow.test.v1"):
    __test__ = False  # not a test, whatever pytest makes of the name

    findings: list[Finding]
    skills: list[SkillReadiness]
    results: list[TestResult]
    cost: float | None
    interrupted: bool


def not_run(case: Case, outcome: Outcome, why: str) -> TestResult:
    return TestResult(case.skill.id, case.id, case.path, outcome, dict.fromkeys(TIERS, "unchecked"), why)


class EvalSession:
    def __init__(
        self, context: EvalContext, runner: Runner | None, max_cost: float | None, judging_cost: Callable[[], float]
    ) -> None:
        self.context, self.runner, self.max_cost, self.judging_cost = context, runner, max_cost, judging_cost
        self.results: list[TestResult] = []
        self.findings: list[Finding] = []
        self.cost: float | None = None
        self.stopped: tuple[Outcome, str] | None = None
        """What becomes of the cases that are left, once it makes no sense to go on."""

    def run(self, tests: list[BoundTest], cases: list[Case], workers: int, progress: Progress) -> TestRunResult:
        context, trials, interrupted = self.context, self._trials(cases), False
        snapshot, digests = context.contract_index.snapshot, context.digests
        slots, threads = Slots(workers), workers if workers == 1 or self.max_cost is not None else 2 * workers
        runner = LimitedRunner(self.runner, slots) if self.runner else None
        jobs: list[tuple[CaseEval | None, Callable[[], Any]]] = [
            (
                None,
                partial(
                    slots.holding, partial(run_file, snapshot, test, digests.take(test.inputs(digests)), context.ledger)
                ),
            )
            for test in tests
        ]
        for test in (*tests, *(trial.test for trial in trials)):
            self.findings += untracked_inputs(test, digests)
        with contextlib.ExitStack() as stack:
            executor = stack.enter_context(Executor.open(context.contract_index, runner)) if trials and runner else None
            for trial in trials:
                try:
                    jobs += [(trial, job) for job in trial.jobs(executor)]
                except SkillvowError as error:
                    self.results.append(not_run(trial.case, "error", str(error)))
            try:
                finished = stack.enter_context(contextlib.closing(side_by_side(jobs, threads, self._wanted)))
                progress(0, len(jobs))
                for done, (owner, outcome) in enumerate(finished, 1):
                    self._take(owner, outcome)
                    progress(done, len(jobs))
            except KeyboardInterrupt:
                interrupted, self.stopped = True, ("skip", "interrupted")
        self.results += [not_run(trial.case, *self.stopped) for trial in trials if trial.pending and self.stopped]
        order = {(test.path, test.path): n for n, test in enumerate(tests)} | {
            (c.path, c.id): n for n, c in enumerate(cases, len(tests))
        }
        self.results.sort(key=lambda result: order[result.path, result.test])
        named = {skill for test in tests for skill in test.skills} | {case.skill for case in cases}
        skills = [self._readiness(skill, trials, interrupted) for skill in sorted(named, key=lambda skill: skill.id)]
        cost = None if self.cost is None else round(self.cost + self.judging_cost(), 6)
        return TestRunResult(ordered(self.findings), skills, self.results, cost, interrupted)

    def _trials(self, cases: list[Case]) -> list[CaseEval]:
        trials = []
        for case in cases:
            if not self.runner and not self.context.replay:
                self.results.append(not_run(case, "skip", NO_RUNNER))
            elif case.should_trigger is not None and self.context.settings and self.context.settings.kind == "command":
                self.results.append(not_run(case, "skip", "the command runner cannot tell whether a skill fired"))
            else:
                trials.append(CaseEval(self.context, case))
        return trials

    def _wanted(self, trial: CaseEval | None) -> bool:
        return trial is None or self.stopped is None

    def _take(self, trial: CaseEval | None, outcome: Any) -> None:
        if trial is None:
            self.results += outcome
            return
        trial.pending -= 1
        if outcome is not None and not self.context.replay:
            reply = outcome.run.reply
            self.cost = self.cost if reply.cost is None else (self.cost or 0) + reply.cost
            if reply.outside and not self.stopped:
                self.stopped = "error", reply.error
            elif (
                self.max_cost is not None
                and not self.stopped
                and (reply.cost is None or (self.cost or 0) + self.judging_cost() >= self.max_cost)
            ):
                why = (
                    "this runner reports no cost, so --max-cost cannot be kept"
                    if reply.cost is None
                    else "the cost limit is reached"
                )
                self.stopped = "skip", why
                self.findings.append(
                    finding("cost-limit", trial.case.path, trial.case.line, f"stopped here: {why}", fix="skillvow test")
                )
        if not trial.pending:
            result, findings = trial.finish()
            self.results.append(result)
            self.findings += findings

    def _readiness(self, skill: Skill, trials: list[CaseEval], interrupted: bool) -> SkillReadiness:
        """Ready: each tier passes in some case, nothing fails, and the last window's index is high enough."""
        own = [result for result in self.results if result.skill == skill.id]
        tiers = defaultdict(set)
        for result in own:
            for tier, outcome in result.tiers.items():
                tiers[tier].add(outcome)
        if tiers and not interrupted and not self.context.replay:
            close_windows(self.context.contract_index.snapshot, skill, self.context.similarity)
        ready = all("pass" in tiers[tier] for tier in TIERS) and all(
            result.outcome in ("pass", "skip") for result in own
        )
        windows = trend_of(self.context.contract_index.snapshot, skill).windows if ready else []
        ours = [trial for trial in trials if trial.case.skill is skill and trial.ablated]
        arms = (
            [run for trial in ours for run in trial.graded.values()],
            [run for trial in ours for run in trial.ablated],
        )
        with_skill, without = ([run.passed for run in arm if run.passed is not None] for arm in arms)
        return SkillReadiness(skill.id, bool(windows) and windows[-1].asi >= LEAST_INDEX, lift(with_skill, without))
