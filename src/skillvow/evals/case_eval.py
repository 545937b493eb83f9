"""One case from its first run to its ledger entry."""

from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct

from skillvow.cases.discovery import bound
from skillvow.cases.model import Case
from skillvow.contracts.index import Book
from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.protocols import Judge, Reply, Similarity
from skillvow.core.text import some
from skillvow.drift_monitor.observations import observe
from skillvow.evals import recordings
from skillvow.evals.case_grader import Examiner
from skillvow.evals.tiers import TIERS, Graded, Tier, outcome_of, tiers_of
from skillvow.evidence.digests import METHOD, Digests
from skillvow.evidence.ledger import Entry, Ledger, Outcome, now
from skillvow.evidence.results import Result
from skillvow.execution.executor import Run, Stage
from skillvow.execution.secrets import redacted
from skillvow.skills.model import Skill

DEFAULT_RUNS = 5


class Bench(Struct, frozen=True):
    """What all the trials of one `test` share."""

    book: Book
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


class Trial:
    def __init__(self, bench: Bench, case: Case) -> None:
        self.bench, self.case = bench, case
        self.judge = recordings.RememberingJudge(None if bench.replay else bench.judge, {})
        self.examiner = Examiner(bench.book, case, self.judge, bench.similarity)
        self.test = bound(case, bench.book)
        contracts = filter(None, (bench.book.contracts.get(case.skill), *bench.book.consumers(case.skill)))
        schemas = (
            [path for contract in contracts for path in bench.book.files(contract)]
            if case.should_trigger is None
            else []
        )
        self.inputs = bench.digests.take([*self.test.inputs(bench.digests), *schemas])
        self.key = recordings.key_of(case, self.examiner.prompt, bench.settings, bench.digests)
        self.observes = False
        self.graded: dict[int, Graded] = {}
        self.ablated: list[Graded] = []
        self.pending = 0

    def jobs(self, stage: Stage | None) -> list[Callable[[], Graded | None]]:
        """The runs to make, or with no stage, to replay."""
        jobs: list[Callable[[], Graded | None]]
        if stage is None:
            recording = recordings.load(self.bench.book.snapshot, self.case, self.key)
            self.observes, self.judge.known = recording.observes, recording.judgements
            jobs = [partial(self._grade, n, run, None) for n, run in enumerate(recording.runs[: self.bench.runs], 1)]
        else:
            self.observes = stage.runner.observes
            numbers = range(1, (self.bench.runs or self.case.runs or DEFAULT_RUNS) + 1)
            jobs = [partial(self._run, stage, n, False) for n in numbers]
            jobs += [
                partial(self._run, stage, n, True)
                for n in numbers
                if self.bench.ablate and self.case.should_trigger is None
            ]
        self.pending = len(jobs)
        return jobs

    def _run(self, stage: Stage, number: int, ablated: bool) -> Graded | None:
        if self._error():
            return None  # the case is an error already, and more runs would only cost time
        run = stage.run(self.case.skill, self.examiner.prompt, self.case, number=number, ablated=ablated)
        return self._grade(
            -number if ablated else number, run, stage if self.bench.downstream and not ablated else None
        )

    def _grade(self, number: int, run: Run, downstream: Stage | None) -> Graded:
        try:
            graded = self.examiner.examine(run, self.observes, downstream)
        except SkillvowError as error:
            problem = redacted(str(error), self.bench.book.catalog.config)
            graded = Graded(Run(Reply(error=problem, outside=True, cost=run.reply.cost), {}))
        if number < 0 and not graded.run.reply.outside:
            self.ablated.append(graded)
        else:
            self.graded[number] = graded
        return graded

    def _error(self) -> Reply | None:
        return next((graded.run.reply for graded in list(self.graded.values()) if graded.run.reply.error), None)

    def finish(self) -> tuple[Result, list[Finding]]:
        """Judge the case, and store what it showed."""
        runs = [self.graded[number] for number in sorted(self.graded)]
        tiers: dict[str, Tier] = dict.fromkeys(TIERS, "unchecked")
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
                    self.examiner.finding("outline-unstable", f"only some runs have {some(sorted(varying))}")
                )
        if not (error and error.outside):
            self._store(runs, outcome, tiers)
        unchecked = list(dict.fromkeys(item for run in runs for item in run.unchecked))
        if outcome == "skip":
            detail = detail or f"nothing was checked{': ' + unchecked[0].why if unchecked else ''}"
        result = Result(
            self.case.skill.id, self.case.id, self.case.path, outcome, dict(tiers), detail, len(runs), unchecked
        )
        return result, redacted(findings, self.bench.book.catalog.config)

    def _triggered(self, runs: list[Graded]) -> tuple[Outcome, str, list[Finding]]:
        """A query passes when most runs go the way that it expects."""
        fired = sum(self.case.skill in self._fired(run.run) for run in runs)
        detail = f"fired in {fired} of {len(runs)} runs"
        if (fired * 2 >= len(runs)) == self.case.should_trigger:
            return "pass", detail, []
        code = "skill-not-fired" if self.case.should_trigger else "skill-misfired"
        return "fail", detail, [self.examiner.finding(code, f"{detail}, on '{self.case.prompt[:100]}'")]

    def _fired(self, run: Run) -> list[Skill]:
        return [
            skill for name in run.reply.fired for skill in self.bench.book.catalog.resolve(name, self.case.skill.source)
        ]

    def _store(self, runs: list[Graded], outcome: Outcome, tiers: dict[str, Tier]) -> None:
        bench, case = self.bench, self.case
        fired = [key for run in runs for skill in self._fired(run.run) for key in bench.digests.inputs_of(skill)]
        entry = Entry(
            version=1,
            path=case.path,
            case=case.id,
            skills=tuple(skill.id for skill in case.skills),
            outcome=outcome,
            time=now(),
            command=("skillvow", "test", case.skill.id),
            digest=METHOD,
            basis="digests",
            inputs=dict(sorted((bench.digests.take(fired) | self.inputs).items())),
            mode="replay" if bench.replay else "live",
            runner=bench.settings.kind if bench.settings else None,
            runs=len(runs),
            tiers=dict(tiers),
        )
        old = bench.ledger.get(case.path, case.id)
        live = old if bench.replay and old and old.mode == "live" else None
        if not live or not (
            live.outcome in ("fail", "error") or msgspec.structs.replace(entry, time=live.time, mode="live") == live
        ):
            bench.ledger.put(entry)
        if bench.record and outcome != "error":
            recordings.save(
                bench.book.snapshot, case, self.key, self.observes, [run.run for run in runs], self.judge.known
            )
        for run in runs:
            if run.made and bench.settings and not bench.replay:
                observe(bench.digests, case.skill, self.examiner.prompt, run.run.reply, run.made, bench.settings.kind)
