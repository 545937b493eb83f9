"""Whether the output says what the golden says."""

from skillvow.cases.assertions import MatchesGolden
from skillvow.cases.texts import read_text
from skillvow.contracts.test_settings import settings_of
from skillvow.evals import golden
from skillvow.evals.graders.base import HELD, Grade, GradeGroup, Grader, GradingContext, RunToGrade, case_finding


class GoldenGrader(Grader[MatchesGolden]):
    group = GradeGroup.GOLDEN

    def __init__(self, assertion: MatchesGolden, context: GradingContext) -> None:
        super().__init__(assertion, context)
        self._golden = read_text(context.case, assertion.golden, context.contract_index.snapshot)
        self._min_similarity = settings_of(context.contract_index.contracts.get(context.case.skill)).min_similarity

    def grade(self, subject: RunToGrade) -> Grade:
        outcome, reason = golden.compare(
            subject.output.text, self._golden, self.context.similarity, self._min_similarity
        )
        if outcome == "unchecked":
            return self.unchecked(reason)
        if outcome == "fail":
            return Grade(False, findings=[case_finding(self.context.case, "golden-mismatch", reason)], actual=reason)
        return HELD
