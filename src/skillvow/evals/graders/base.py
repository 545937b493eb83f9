"""What a grader is given, and what it returns."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Assertion, Case
from skillvow.checks.finalise import finalise
from skillvow.contracts.checker import Evaluation
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.payload import Payload
from skillvow.core.findings import Finding, failed, finding
from skillvow.core.protocols import Judge, Similarity
from skillvow.core.text import command_line, one_line
from skillvow.core.verdict import Unchecked
from skillvow.evals.graders.workspace_texts import NotSeenError
from skillvow.execution.executor import Run
from skillvow.execution.run_checks import CheckedRun
from skillvow.skills.catalog import Catalog

A = TypeVar("A", bound=Assertion)


class GradingContext(Struct, frozen=True, kw_only=True):
    """What stays the same for all the runs of a case."""

    case: Case
    contract_index: ContractIndex
    judge: Judge | None
    similarity: Similarity | None


class RunToGrade(Struct, frozen=True, kw_only=True):
    run: Run
    prompt: str
    input: Payload | None
    output: CheckedRun
    """The output as the skill's contract reads it."""
    observes: bool
    """Whether the runner can tell which tools were called."""


class Grade(Struct, frozen=True):
    met: bool | None
    """None if nothing could be checked."""
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    content_held: bool = False
    """Whether a check of the run's content held. A kept boundary is met, and is no such check."""
    score: float | None = None
    """The share of its weight that it earns, if not simply all or none."""
    timed_out: bool = False
    """Whether it failed for lack of time, which does not show that the opposite is true."""
    actual: str = ""
    """What the check found in the run."""

    @property
    def earned(self) -> float | None:
        if self.met is None or self.score is None:
            return self.met
        return self.score

    @classmethod
    def from_evaluation(cls, evaluation: Evaluation, *, content_held: bool = False) -> "Grade":
        met = True if evaluation.checks else None
        if failed(evaluation.findings):
            met = False
        return cls(met, evaluation.findings, evaluation.unchecked, content_held)

    def with_levels(self, catalog: Catalog) -> "Grade":
        """The grade under `[rules]` and ignore comments. A failure that is turned down is neither met nor unmet."""
        findings = finalise(catalog, self.findings)
        if failed(findings):
            return replace(self, met=False, findings=findings)
        if self.met is False:
            return replace(self, met=None, findings=findings)
        return replace(self, findings=findings)


HELD = Grade(True, content_held=True)


class GradeGroup(Enum):
    """What a grade counts toward: one of two tiers, or only the outcome of the case."""

    SCHEMA = auto()
    GOLDEN = auto()
    EXPECTATIONS = auto()


class Grader(ABC, Generic[A]):
    """Grades each run of a case by one assertion. Several threads may call `grade` at once."""

    group: ClassVar[GradeGroup] = GradeGroup.EXPECTATIONS

    def __init__(self, assertion: A, context: GradingContext) -> None:
        """Called before any run. A grader that can tell that its assertion is broken raises `SkillvowError` here."""
        self.assertion = assertion
        self.context = context

    @abstractmethod
    def grade(self, subject: RunToGrade) -> Grade: ...

    def grade_its_turn(self, subject: RunToGrade) -> Grade:
        """Grades the turn that the assertion names, or else the whole run. Files are as the last turn left them."""
        turn = self.assertion.turn
        if turn is not None:
            replies = subject.run.reply.turns or (subject.run.reply,)
            if not 1 <= turn <= len(replies):
                return self.unchecked(f"the run has no turn {turn}")
            subject = replace(subject, run=replace(subject.run, reply=replies[turn - 1]))
        try:
            return self.grade(subject)
        except NotSeenError as error:
            return self.unchecked(str(error))

    def verdict(self, met: bool | None, reason: str, *, vouches: bool = True) -> Grade:
        """The usual grade: a finding if the assertion is not met, and unchecked if `met` is None.

        `vouches` is false for a check that a refusal would meet too, such as a limit or the absence of something.
        """
        if met is None:
            return self.unchecked(reason)
        if met:
            return Grade(True, content_held=vouches, actual=reason)
        message = f'"{one_line(self.assertion.name, 100)}": {reason}'
        unmet = replace(case_finding(self.context.case, "expectation-unmet", message), subject=self.assertion.name)
        return Grade(False, findings=[unmet], actual=reason)

    def unchecked(self, reason: str) -> Grade:
        return Grade(None, unchecked=[Unchecked(self.assertion.name, reason)])

    def timed_out(self, error: Exception) -> Grade:
        return replace(self.verdict(False, str(error)), timed_out=True)

    def malformed(self, error: Exception) -> Grade:
        """For an assertion whose settings make no sense, such as a pattern that does not compile."""
        return self.unchecked(f"this grader cannot be run here: {error}")


def rerun_command(case: Case) -> str:
    return command_line("test", case.skill.id)


def case_finding(case: Case, code: str, message: str) -> Finding:
    message = f"case '{case.id}': {message}"
    found = finding(code, case.path, case.line, message, skill=case.skill.id, fix=rerun_command(case))
    return replace(found, case=case.id)
