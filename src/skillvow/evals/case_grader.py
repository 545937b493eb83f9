"""Everything that one case checks in one run: the skill's contract, the case's assertions and the handoff."""

from typing import Any

from msgspec.structs import replace

from skillvow.cases.fixtures import missing_fixtures
from skillvow.cases.model import Case
from skillvow.cases.texts import missing_file, read_text
from skillvow.contracts.payload import Payload
from skillvow.evals.graders import GRADERS
from skillvow.evals.graders.actual_values import check_of, contract_checks
from skillvow.evals.graders.base import Grade, GradeGroup, Grader, GradingContext, RunToGrade, rerun_command
from skillvow.evals.handoff import grade_handoff
from skillvow.evals.tiers import GradedRun, combined
from skillvow.evals.weights import weighted_score
from skillvow.execution.executor import Executor, Run, with_input
from skillvow.execution.outlines import outline_of
from skillvow.execution.run_checks import RunChecker


class CaseGrader:
    def __init__(self, context: GradingContext) -> None:
        """Raises if the case names a file that cannot be read, or has an assertion that is broken."""
        case = context.case
        snapshot = context.contract_index.snapshot
        self._context = context
        self._run_checker = RunChecker(
            context.contract_index, case.skill, context.judge, rerun_command(case), fixtures=case.fixtures
        )
        if missing := missing_fixtures(case, snapshot):
            raise missing_file(case, missing[0])

        self._schema_graders = _graders(context, GradeGroup.SCHEMA)
        input_text = read_text(case, case.input, snapshot) if case.input else None
        self._golden_graders = _graders(context, GradeGroup.GOLDEN)
        self._expectation_graders = _graders(context, GradeGroup.EXPECTATIONS)

        self._input: Payload | None = None
        if case.input and input_text is not None:
            self._input = self._run_checker.read_input(input_text, case.input.path, case.input.line)
        self.prompt = with_input(_prompt_with_files(case), input_text)

    def grade(self, run: Run, observes: bool, downstream: Executor | None = None) -> GradedRun:
        """With `downstream`, each next skill is run on the output too."""
        if run.reply.error or self._context.case.is_trigger_query:
            return GradedRun(run=run)
        output = self._run_checker.inspect(run.reply.answer, run.changes, self._input)
        outline = outline_of(output)
        subject = RunToGrade(run=run, prompt=self.prompt, input=self._input, output=output, observes=observes)

        contract_grades = [Grade.from_evaluation(output.evaluation, content_held=output.content_held)]
        if self._input:
            contract_grades.append(Grade.from_evaluation(self._run_checker.admit(self._input)))
        checks = [grader.grade(subject) for grader in self._schema_graders]
        golden = [grader.grade(subject) for grader in self._golden_graders]
        handoff = grade_handoff(self._context, self._run_checker, subject, downstream)
        expectations = [grader.grade_its_turn(subject) for grader in self._expectation_graders]
        own_checks_unchecked = _all_unchecked(expectations) or _all_unchecked([*checks, *golden, *expectations])

        catalog = self._context.contract_index.catalog
        schema = [grade.with_levels(catalog) for grade in (*contract_grades, *checks)]
        golden = [grade.with_levels(catalog) for grade in golden]
        handoff = handoff.with_levels(catalog)
        expectations = [grade.with_levels(catalog) for grade in expectations]

        grades = [*schema, *golden, handoff, *expectations]
        graders = [*self._schema_graders, *self._golden_graders, *self._expectation_graders]
        own_grades = [*schema[len(contract_grades) :], *golden, *expectations]
        run_checks = list(contract_checks(self._run_checker.contract, schema[0], subject))
        run_checks += [check_of(one.assertion.name, grade) for one, grade in zip(graders, own_grades, strict=True)]
        if self._input and schema[1].met is not None:
            run_checks.append(check_of("an input that the contract accepts", schema[1]))
        if handoff.met is not None:
            run_checks.append(check_of("an output that the next skills accept", handoff))
        graded = GradedRun(
            checks=run_checks,
            run=run,
            observes=observes,
            output=output,
            outline=outline,
            schema=combined(grade.met for grade in schema),
            golden=combined(grade.met for grade in golden),
            handoff=handoff.met,
            expectations=[grade.met for grade in expectations],
            content_held=any(grade.content_held for grade in grades),
            own_checks_unchecked=own_checks_unchecked,
            findings=[finding for grade in grades for finding in grade.findings],
            unchecked=[item for grade in grades for item in grade.unchecked],
        )
        return self._with_score(graded, expectations)

    def _with_score(self, graded: GradedRun, grades: list[Grade]) -> GradedRun:
        scoring = self._context.case.scoring
        if scoring is None:
            return graded
        weights = [grader.assertion.weight for grader in self._expectation_graders]
        score = weighted_score([(weight, grade.earned) for weight, grade in zip(weights, grades, strict=True)])
        if score is None:
            return graded
        return replace(graded, score=score, expectations=[score.reaches(scoring.threshold)])


def _all_unchecked(grades: list[Grade]) -> bool:
    return bool(grades) and all(grade.met is None for grade in grades)


def _graders(context: GradingContext, group: GradeGroup) -> list[Grader[Any]]:
    graders = []
    for assertion in context.case.assertions:
        grader_type = GRADERS[type(assertion)]
        if grader_type.group is group:
            graders.append(grader_type(assertion, context))
    return graders


def _prompt_with_files(case: Case) -> str:
    """The prompt, followed by a list of the fixtures that it does not mention, where they stand among other files."""
    bullets = [f"- {fixture.target}" for fixture in case.fixtures if fixture.target not in case.prompt]
    if not bullets or case.empty_workspace:
        return case.prompt
    return "\n".join([case.prompt, "", "Files:", *bullets])
