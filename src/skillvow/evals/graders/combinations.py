"""Assertions that are made of others. An unchecked part leaves the whole unchecked, unless the rest decides it."""

from typing import Any

from msgspec.structs import replace

from skillvow.cases.assertions import AllOf, AnyOf, Not
from skillvow.evals.graders.base import A, Grade, Grader, GradingContext, RunToGrade


class _CombinationGrader(Grader[A]):
    def __init__(self, assertion: A, context: GradingContext) -> None:
        from skillvow.evals.graders import GRADERS  # the table imports this module

        super().__init__(assertion, context)
        self._graders: list[Grader[Any]] = [GRADERS[type(part)](part, context) for part in assertion.children]

    def _grade_parts(self, subject: RunToGrade) -> list[Grade]:
        return [grader.grade_its_turn(subject) for grader in self._graders]


class AllOfGrader(_CombinationGrader[AllOf]):
    def grade(self, subject: RunToGrade) -> Grade:
        grades = self._grade_parts(subject)
        if any(grade.met is False for grade in grades):
            return _merged(False, grades)
        if not grades:
            return self.unchecked("it has nothing to check")
        return _merged(True if all(grade.met for grade in grades) else None, grades)


class AnyOfGrader(_CombinationGrader[AnyOf]):
    def grade(self, subject: RunToGrade) -> Grade:
        grades = self._grade_parts(subject)
        if held := [grade for grade in grades if grade.met]:
            return _merged(True, held)
        if not grades:
            return self.unchecked("it has nothing to check")
        if unchecked := [grade for grade in grades if grade.met is None]:
            return _merged(None, unchecked)
        return _merged(False, grades)


class NotGrader(_CombinationGrader[Not]):
    def grade(self, subject: RunToGrade) -> Grade:
        [grade] = self._grade_parts(subject)
        if grade.met is None or grade.timed_out:
            return grade
        if not grade.met:
            return self.verdict(True, grade.actual, vouches=False)
        unmet = self.verdict(False, "what it rules out is true of the run")
        return replace(unmet, actual=grade.actual or unmet.actual)


def _merged(met: bool | None, grades: list[Grade]) -> Grade:
    return Grade(
        met,
        findings=[finding for grade in grades for finding in grade.findings],
        unchecked=[item for grade in grades for item in grade.unchecked],
        content_held=met is True and any(grade.content_held for grade in grades),
        timed_out=any(grade.timed_out for grade in grades),
        actual="; ".join(grade.actual for grade in grades if grade.actual and grade.met is met),
    )
