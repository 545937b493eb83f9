"""`skillvow run`: each step gets the output of the one before, and only an accepted step reaches the work tree."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.index import ContractIndex
from skillvow.core import files, state
from skillvow.core.config import Config
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, ordered
from skillvow.core.payloads import STDIN
from skillvow.core.protocols import Judge, Runner, Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line
from skillvow.drift_monitor.windows import close_windows
from skillvow.execution.executor import Executor
from skillvow.execution.frozen import FrozenRepository
from skillvow.execution.run_checks import ANSWER, RunChecker
from skillvow.execution.secrets import redacted
from skillvow.pipeline import journal
from skillvow.pipeline.inputs import InputFile, StepInput, first_input, input_from
from skillvow.pipeline.progress import CompletedStep, SavedProgress
from skillvow.pipeline.step import Ask, Attempt, PipelineStep, run_step
from skillvow.skills.catalog import Catalog


class RunResult(Struct, frozen=True, tag_field="schema", tag="skillvow.run.v1"):
    steps: list[PipelineStep]
    findings: list[Finding]
    answer: str
    """The answer of the last accepted step."""


class PipelineOutcome(Struct, frozen=True):
    result: RunResult
    resume_command: str | None
    """The command that goes on from the failed step. None if nothing failed, or if the failure has another fix."""


class SkillPipeline(Struct, frozen=True, kw_only=True):
    root: str
    config: Config
    skills: Sequence[str]
    input: InputFile | None
    runner: Runner
    runner_kind: str
    judge: Judge | None
    similarity: Similarity | None
    ask: Ask | None
    runner_option: str | None = None
    """What `--runner` was given."""

    def run(self, resume: bool) -> PipelineOutcome:
        from filelock import FileLock, Timeout

        folder = state.local_folder(self.root, "runs")
        name = state.file_name(*self.skills, self.input.name if self.input else "")
        progress = SavedProgress(self.root, f"{folder}/pipeline-{name}.json")
        try:
            with FileLock(files.inside(self.root, f"{folder}/pipeline.lock"), timeout=0):
                return _PipelineRun(self, progress).run(resume)
        except Timeout:
            raise SkillvowError("another `skillvow run` is at work in this repository") from None

    @property
    def resume_command(self) -> str:
        options = []
        if self.input:
            options += ["--input", "-" if self.input.name == STDIN else self.input.name]
        if self.runner_option:
            options += ["--runner", self.runner_option]
        return command_line("run", *self.skills, options=[*options, "--resume"])


class _PipelineRun:
    """The state of a pipeline while it holds the lock."""

    def __init__(self, pipeline: SkillPipeline, progress: SavedProgress) -> None:
        self._pipeline = pipeline
        self._progress = progress
        self._completed: list[CompletedStep] = []
        self._findings: list[Finding] = []
        self._can_resume = False

    def run(self, resume: bool) -> PipelineOutcome:
        pipeline = self._pipeline
        conflicts = journal.complete(pipeline.root)
        self._report_conflicts(conflicts)
        if resume:
            self._completed = self._progress.load()
        else:
            self._progress.clear()

        done_earlier = pipeline.skills[: len(self._completed)]
        steps = [PipelineStep(name, "accepted", attempts=0, written=[], unchecked=[]) for name in done_earlier]
        if not conflicts:
            steps += self._run_remaining_steps()

        answer = self._completed[-1].answer if self._completed else ""
        resume_command = redacted(pipeline.resume_command, pipeline.config) if self._can_resume else None
        return PipelineOutcome(RunResult(steps, ordered(self._findings), answer), resume_command)

    def _run_remaining_steps(self) -> list[PipelineStep]:
        steps = []
        for name in self._pipeline.skills[len(self._completed) :]:
            step = self._run_step(name)
            steps.append(step)
            if step.verdict != "accepted":
                break
        return steps

    def _run_step(self, name: str) -> PipelineStep:
        pipeline = self._pipeline
        snapshot = Snapshot(pipeline.root)  # read again, because the step before has changed the work tree
        contract_index = ContractIndex(Catalog(snapshot))
        skill = contract_index.catalog.get(name)
        checker = RunChecker(contract_index, skill, pipeline.judge, pipeline.resume_command)
        step_input = self._input_for(checker)
        with Executor.open(contract_index, pipeline.runner) as executor:
            outcome = run_step(executor, checker, step_input, runner_kind=pipeline.runner_kind, ask=pipeline.ask)
            self._findings += redacted(outcome.findings, snapshot.config)
            self._can_resume = outcome.can_resume
            step = outcome.step
            if outcome.accepted and not self._commit(outcome.accepted, executor.repository):
                step = replace(step, verdict="rejected", written=[])
        close_windows(snapshot, skill, pipeline.similarity)
        return step

    def _input_for(self, checker: RunChecker) -> StepInput:
        if not self._completed:
            return first_input(checker, self._pipeline.input)
        contract_index = checker.contract_index
        previous_skill = contract_index.catalog.get(self._pipeline.skills[len(self._completed) - 1])
        previous_checker = RunChecker(contract_index, previous_skill, None, checker.fix)
        return input_from(previous_checker, self._completed[-1])

    def _commit(self, attempt: Attempt, repository: FrozenRepository) -> bool:
        """Move the attempt's files into the work tree. Returns False if the user changed one of them meanwhile."""
        output_paths = [path for path in attempt.checked.outputs if path != ANSWER]
        completed = [*self._completed, CompletedStep(attempt.run.reply.answer, output_paths)]
        conflicts = journal.commit(
            self._pipeline.root,
            attempt.run.changes,
            read_original=repository.read,
            progress_path=self._progress.path,
            progress_content=self._progress.encode(completed),
        )
        if conflicts:
            self._report_conflicts(conflicts)
            return False
        self._completed = completed
        return True

    def _report_conflicts(self, conflicts: list[str]) -> None:
        message = (
            "you changed this file while the step ran, so it stays as you left it; "
            f"the step's files are in {journal.KEPT_FOLDER}"
        )
        for path in conflicts:
            self._findings.append(finding("edit-conflict", path, 1, message, fix=self._pipeline.resume_command))
            self._can_resume = True
