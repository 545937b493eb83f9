"""One case from its first run to its ledger entry."""

from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct

from skillvow.cases.discovery import bind_case
from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.protocols import Judge, Reply, Similarity
from skillvow.core.text import join_some
from skillvow.drift_monitor.observations import observe
from skillvow.evals import recordings
from skillvow.evals.case_grader import CaseGrader
from skillvow.evals.graders.base import GradingContext, case_finding
from skillvow.evals.tiers import TIERS, GradedRun, outcome_of, tiers_of
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.ledger import Ledger, LedgerEntry, Outcome, now
from skillvow.evidence.results import TestResult
from skillvow.execution.executor import Executor, Run
from skillvow.execution.secrets import redacted
from skillvow.skills.model import Skill

DEFAULT_RUNS = 5


class EvalContext(Struct, frozen=True):
    """What all the trials of one `test` share."""

    contract_index: ContractIndex
    digests: Digests
    ledger: Ledger
    settings: RunnerSettings | None
    judge: Judge | None
    similarity: Similarity | None
    runs: int | None
    record: bool
    replay: bool
    ablate: bool
    downstream: bool


class CaseEval:
    def __init__(self, context: EvalContext, case: Case) -> None:
        self.context, self.case = context, case
        self.judge = recordings.RememberingJudge(None if context.replay else context.judge, {})
        self.case_grader = CaseGrader(
            GradingContext(
                case=case, contract_index=context.contract_index, judge=self.judge, similarity=context.similarity
            )
        )
        self.test = bind_case(case, context.contract_index)
        contracts = filter(
            None, (context.contract_index.contracts.get(case.skill), *context.contract_index.consumers(case.skill))
        )
        schemas = (
            [path for contract in contracts for path in context.contract_index.files(contract)]
            if case.should_trigger is None
            else []
        )
        self.inputs = context.digests.take([*self.test.inputs(context.digests), *schemas])
        self.key = recordings.key_of(case, self.case_grader.prompt, context.settings, context.digests)
        self.observes = False
        self.graded: dict[int, GradedRun] = {}
        self.ablated: list[GradedRun] = []
        self.pending = 0

    def jobs(self, executor: Executor | None) -> list[Callable[[], GradedRun | None]]:
        """The runs to make, or with no stage, to replay."""
        jobs: list[Callable[[], GradedRun | None]]
        if executor is None:
            recording = recordings.load(self.context.contract_index.snapshot, self.case, self.key)
            self.observes, self.judge.known = recording.observes, recording.judgements
            jobs = [partial(self._grade, n, run, None) for n, run in enumerate(recording.runs[: self.context.runs], 1)]
        else:
            self.observes = executor.runner.observes
            numbers = range(1, (self.context.runs or self.case.runs or DEFAULT_RUNS) + 1)
            jobs = [partial(self._run, executor, n, False) for n in numbers]
            jobs += [
                partial(self._run, executor, n, True)
                for n in numbers
                if self.context.ablate and self.case.should_trigger is None
            ]
        self.pending = len(jobs)
        return jobs

    def _run(self, executor: Executor, number: int, ablated: bool) -> GradedRun | None:
        if self._error():
            return None  # the case is an error already, and more runs would only cost time
        run = executor.run(self.case.skill, self.case_grader.prompt, self.case, number=number, ablated=ablated)
        return self._grade(
            -number if ablated else number, run, executor if self.context.downstream and not ablated else None
        )

    def _grade(self, number: int, run: Run, downstream: Executor | None) -> GradedRun:
        try:
            graded = self.case_grader.grade(run, self.observes, downstream)
        except SkillvowError as error:
            problem = redacted(str(error), self.context.contract_index.catalog.config)
            graded = GradedRun(run=Run(Reply(error=problem, outside=True, cost=run.reply.cost), {}))
        if number < 0 and not graded.run.reply.outside:
            self.ablated.append(graded)
        else:
            self.graded[number] = graded
        return graded

    def _error(self) -> Reply | None:
        return next((graded.run.reply for graded in list(self.graded.values()) if graded.run.reply.error), None)

    def finish(self) -> tuple[TestResult, list[Finding]]:
        """Judge the case, and store what it showed."""
        runs = [self.graded[number] for number in sorted(self.graded)]
        tiers: dict[str, str] = dict.fromkeys(TIERS, "unchecked")
        outcome: Outcome
        findings: list[Finding]
        if error := self._error():
            outcome, detail, findings = "error", error.error or "", []
        elif self.case.should_trigger is not None:
            outcome, detail, findings = self._triggered(runs)
        else:
            tiers = tiers_of(runs)
            outcome, detail = outcome_of(runs, tiers), ""
            tolerated = ("handoff-rejected",) if tiers["handoff"] == "pass" else ()
            findings = [finding for run in runs for finding in run.findings if finding.code not in tolerated]
            if tiers["stability"] == "fail":
                varying = frozenset().union(*(run.outline for run in runs)) - runs[0].outline.intersection(
                    *(run.outline for run in runs)
                )
                findings.append(
                    case_finding(self.case, "outline-unstable", f"only some runs have {join_some(sorted(varying))}")
                )
        if not (error and error.outside):
            self._store(runs, outcome, tiers)
        unchecked = list(dict.fromkeys(item for run in runs for item in run.unchecked))
        if outcome == "skip":
            detail = detail or f"nothing was checked{': ' + unchecked[0].why if unchecked else ''}"
        result = TestResult(
            self.case.skill.id, self.case.id, self.case.path, outcome, dict(tiers), detail, len(runs), unchecked
        )
        return result, redacted(findings, self.context.contract_index.catalog.config)

    def _triggered(self, runs: list[GradedRun]) -> tuple[Outcome, str, list[Finding]]:
        """A query passes when most runs go the way that it expects."""
        fired = sum(self.case.skill in self._fired(run.run) for run in runs)
        detail = f"fired in {fired} of {len(runs)} runs"
        if (fired * 2 >= len(runs)) == self.case.should_trigger:
            return "pass", detail, []
        code = "skill-not-fired" if self.case.should_trigger else "skill-misfired"
        return "fail", detail, [case_finding(self.case, code, f"{detail}, on '{self.case.prompt[:100]}'")]

    def _fired(self, run: Run) -> list[Skill]:
        return [
            skill
            for name in run.reply.fired
            for skill in self.context.contract_index.catalog.resolve(name, self.case.skill.source)
        ]

    def _store(self, runs: list[GradedRun], outcome: Outcome, tiers: dict[str, str]) -> None:
        context, case = self.context, self.case
        fired = [key for run in runs for skill in self._fired(run.run) for key in context.digests.inputs_of(skill)]
        entry = LedgerEntry(
            version=1,
            path=case.path,
            case=case.id,
            skills=tuple(skill.id for skill in case.skills),
            outcome=outcome,
            time=now(),
            command=("skillvow", "test", case.skill.id),
            digest=METHOD,
            basis="digests",
            inputs=dict(sorted((context.digests.take(fired) | self.inputs).items())),
            mode="replay" if context.replay else "live",
            runner=context.settings.kind if context.settings else None,
            runs=len(runs),
            tiers=dict(tiers),
        )
        old = context.ledger.get(case.path, case.id)
        live = old if context.replay and old and old.mode == "live" else None
        if not live or not (
            live.outcome in ("fail", "error") or msgspec.structs.replace(entry, time=live.time, mode="live") == live
        ):
            context.ledger.put(entry)
        if context.record and outcome != "error":
            recordings.save(
                context.contract_index.snapshot,
                case,
                self.key,
                self.observes,
                [run.run for run in runs],
                self.judge.known,
            )
        for run in runs:
            if run.output and context.settings and not context.replay:
                observe(
                    context.digests,
                    case.skill,
                    self.case_grader.prompt,
                    run.run.reply,
                    run.output,
                    context.settings.kind,
                )
