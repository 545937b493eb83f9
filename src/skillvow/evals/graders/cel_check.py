"""A case's own CEL check, which is evaluated like a hard rule of a contract."""

from msgspec.structs import replace

from skillvow.cases.assertions import CelCheck
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.expressions import compile_error
from skillvow.contracts.model import Contract, ContractRule
from skillvow.core.errors import SkillvowError
from skillvow.core.text import one_line
from skillvow.evals.graders.actual_values import values_read
from skillvow.evals.graders.base import Grade, GradeGroup, Grader, GradingContext, RunToGrade, rerun_command
from skillvow.execution.content_checks import any_rule_held


class CelCheckGrader(Grader[CelCheck]):
    group = GradeGroup.SCHEMA

    def __init__(self, assertion: CelCheck, context: GradingContext) -> None:
        super().__init__(assertion, context)
        case = context.case
        if error := compile_error(assertion.expression):
            message = f"the check `{one_line(assertion.expression, 80)}` does not compile: {error}"
            raise SkillvowError(message, case.path, case.line)
        self._rule = ContractRule(
            text=assertion.name,
            severity="hard",
            line=case.line,
            check=assertion.expression,
            recover=None,
            judge=False,
            stage="output",
        )
        self._checker = ContractChecker(context.contract_index, Contract(case.skill.id, case.path), rerun_command(case))

    def grade(self, subject: RunToGrade) -> Grade:
        evaluation = Evaluation()
        for payload in subject.output.payloads:
            evaluation.merge(self._checker.evaluate(subject.input, payload, list(subject.run.changes), [self._rule]))
        held = evaluation.checks > 0 and any_rule_held([self._rule], "output", evaluation)
        grade = Grade.from_evaluation(evaluation, content_held=held)
        return grade if grade.met is None else replace(grade, actual=values_read(self.assertion.expression, subject))
