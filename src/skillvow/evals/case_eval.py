"""One case, from its first run to its report. Nothing here writes to the repository."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.discovery import bind_case, fixture_inputs
from skillvow.cases.model import Case
from skillvow.contracts.test_settings import settings_of
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.protocols import Reply
from skillvow.core.text import join_some
from skillvow.evals import recordings
from skillvow.evals.caching_judge import CachingJudge
from skillvow.evals.case_grader import CaseGrader
from skillvow.evals.context import EvalContext
from skillvow.evals.graders.base import GradingContext
from skillvow.evals.observed import observed_inputs
from skillvow.evals.recordings import Recording
from skillvow.evals.scoring import fired_skills, score_case
from skillvow.evals.tiers import GradedRun
from skillvow.evidence.digests import METHOD
from skillvow.evidence.first_digests import FIRST_METHOD
from skillvow.evidence.results import TestResult
from skillvow.execution.executor import Executor, Run
from skillvow.execution.secrets import redacted

RunJob = Callable[[], GradedRun | None]
"""Makes and grades one run. Returns None if the run was not needed after all."""


class RunId(NamedTuple):
    number: int
    ablated: bool = False
    """Whether the skill is taken away."""


class CaseReport(Struct, frozen=True, kw_only=True):
    """What a case showed, with all that `store_report` needs in order to store it."""

    case: Case
    result: TestResult
    findings: list[Finding]
    runs: list[GradedRun]
    prompt: str
    inputs: dict[str, str]
    """The digests of the case's inputs, from before the first run, and of those that the runs showed."""
    digest: str
    """The method of those digests."""
    is_evidence: bool
    """False after an error that is not the skill's fault, such as a rate limit, or an outdated replay."""
    recording: Recording | None
    """Only under `--record`, and not after an error."""


class CaseEval:
    """Ask it for jobs, run them in any threads, and then ask it for the report."""

    def __init__(self, context: EvalContext, case: Case) -> None:
        """Raises if the case cannot be run, as when it names a file that does not exist."""
        options = context.options
        self.case = case
        self._context = context
        self._settings = settings_of(context.contract_index.contracts.get(case.skill))
        self._judge = CachingJudge(None if options.replay else context.judge)
        self._grader = CaseGrader(
            GradingContext(
                case=case, contract_index=context.contract_index, judge=self._judge, similarity=context.similarity
            )
        )
        self.test = bind_case(case, context.contract_index)
        self._method = METHOD
        self._changed_since_recording: list[str] = []
        inputs = self.test.inputs(context.digests, context.runner_kind)
        self._inputs = context.digests.take([*inputs, *context.contract_files(case)])
        self._recording_key = ""
        if options.record or options.replay:
            self._recording_key = self._key_without(case, ())
            self._recorded_digests([])  # taken now, so that an edit during the runs is not vouched for
        self._observes = False
        self._runs: dict[RunId, GradedRun] = {}
        self.ablated_runs: list[GradedRun] = []
        """The finished runs without the skill."""

    @property
    def runs(self) -> list[GradedRun]:
        """The finished runs that decide the case, by number."""
        return [self._runs[run_id] for run_id in sorted(self._runs)]

    def live_jobs(self, executor: Executor) -> list[RunJob]:
        options = self._context.options
        self._observes = executor.runner.observes
        numbers = range(1, options.runs_of(self.case, self._settings) + 1)
        run_ids = [RunId(number) for number in numbers]
        if options.ablate and not self.case.is_trigger_query:
            run_ids += [RunId(number, ablated=True) for number in numbers]
        return [partial(self._run, run_id, executor) for run_id in run_ids]

    def replay_jobs(self) -> list[RunJob]:
        """Raises if there is no current recording."""
        recording = recordings.load(self._context.contract_index.snapshot, self.case, self._key_without)
        if recording.digest == FIRST_METHOD:
            self._method = FIRST_METHOD
        else:
            today = self._recorded_digests(recording.runs)
            if self.case.empty_workspace:  # an older run had the whole repository, and so more inputs
                today = recordings.digests_of(recording.inputs, self._context.digests) | today
            self._changed_since_recording = recordings.changed_inputs(recording, today, self.case.skill)
        self._observes = recording.observes
        self._judge.judgements = recording.judgements
        runs = recording.runs[: self._context.options.runs]
        return [partial(self._grade, RunId(number), run) for number, run in enumerate(runs, 1)]

    def report(self) -> CaseReport:
        catalog = self._context.contract_index.catalog
        runs = self.runs
        failure = self._first_failure()
        result, findings = score_case(self.case, runs, failure, catalog, self._settings)
        if self._changed_since_recording:
            result = _as_outdated(result, self._changed_since_recording)
        return CaseReport(
            case=self.case,
            result=result,
            findings=redacted(findings, catalog.config),
            runs=runs,
            prompt=self._grader.prompt,
            inputs=self._input_digests(runs),
            digest=self._method,
            is_evidence=not (failure and failure.outside) and not self._changed_since_recording,
            recording=self._recording(runs) if self._context.options.record and not failure else None,
        )

    def _input_digests(self, runs: list[GradedRun]) -> dict[str, str]:
        digests = self._context.digests
        if self._method == FIRST_METHOD:
            fired = [skill for graded in runs for skill in fired_skills(self.case, graded, digests.catalog)]
            fired_inputs = [key for skill in fired for key in digests.inputs_of(skill)]
            contract_files = self._context.contract_files(self.case)
            return digests.first.take([*self.test.first_inputs(digests), *contract_files, *fired_inputs])
        observed = observed_inputs(self.case, [graded.run for graded in runs], digests)
        return digests.take(observed) | self._inputs

    def _key_without(self, case: Case, folders: Collection[str]) -> str:
        context = self._context
        return recordings.key_of(case, self._grader.prompt, context.runner_settings, context.digests, folders)

    def _recorded_digests(self, runs: list[Run]) -> dict[str, str]:
        digests = self._context.digests
        inputs = self.test.run_inputs(digests, self._context.runner_kind) | observed_inputs(self.case, runs, digests)
        return recordings.digests_of([*inputs, *fixture_inputs(self.case, digests.snapshot)], digests)

    def _run(self, run_id: RunId, executor: Executor) -> GradedRun | None:
        if self._first_failure():
            return None  # the case is an error already, and more runs would only cost time
        case = self.case
        run = executor.run(case.skill, self._grader.prompt, case, number=run_id.number, ablated=run_id.ablated)
        runs_downstream = self._context.options.downstream and not run_id.ablated
        return self._grade(run_id, run, executor if runs_downstream else None)

    def _grade(self, run_id: RunId, run: Run, downstream: Executor | None = None) -> GradedRun:
        try:
            graded = self._grader.grade(run, self._observes, downstream)
        except SkillvowError as error:  # such as a judge that cannot be reached
            message = redacted(str(error), self._context.contract_index.catalog.config)
            graded = GradedRun(run=replace(run, reply=replace(run.reply, error=message, outside=True)))
        graded = replace(graded, number=run_id.number)
        # An error that is not the skill's fault makes the whole case an error, even in a run without the skill.
        if run_id.ablated and not graded.run.reply.outside:
            self.ablated_runs.append(graded)
        else:
            self._runs[run_id] = graded
        return graded

    def _first_failure(self) -> Reply | None:
        """The reply of the first run that ended in an error."""
        for graded in list(self._runs.values()):  # a copy, since other threads add to it
            if graded.run.reply.error:
                return graded.run.reply
        return None

    def _recording(self, runs: list[GradedRun]) -> Recording:
        return Recording(
            version=1,
            path=self.case.path,
            case=self.case.id,
            key=self._recording_key,
            observes=self._observes,
            runs=[replace(graded.run, before=None) for graded in runs],
            judgements=self._judge.judgements,
            digest=METHOD,
            inputs=self._recorded_digests([graded.run for graded in runs]),
        )


def _as_outdated(result: TestResult, changed_inputs: list[str]) -> TestResult:
    """A replay says nothing about inputs that changed after the recording, so its pass becomes a skip."""
    reason = f"{join_some(changed_inputs)} changed after the recording; make a new one with `skillvow test --record`"
    if result.outcome == "pass":
        return replace(result, outcome="skip", detail=reason)
    return replace(result, detail="; ".join(filter(None, [result.detail, reason])))
