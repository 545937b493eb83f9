"""An assertion that we cannot run is unchecked, never passed."""

from skillvow.cases.assertions import Unsupported
from skillvow.evals.graders.base import Grade, Grader, RunToGrade


class UnsupportedGrader(Grader[Unsupported]):
    def grade(self, subject: RunToGrade) -> Grade:
        return self.unsupported(self.assertion.type_name)
