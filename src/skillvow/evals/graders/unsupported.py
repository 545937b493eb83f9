"""An assertion that we cannot run is unchecked, never passed."""

from skillvow.cases.assertions import Unsupported
from skillvow.evals.graders.base import Grade, Grader, RunToGrade


class UnsupportedGrader(Grader[Unsupported]):
    def grade(self, subject: RunToGrade) -> Grade:
        return self.unchecked(f"a grader of the type '{self.assertion.type_name}' cannot be run here")
