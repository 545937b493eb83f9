"""A criterion in words, which the judge decides."""

from skillvow.cases.assertions import Rubric
from skillvow.evals.graders.base import Grade, Grader, RunToGrade
from skillvow.evals.graders.targets import target_text

_MAX_MATERIAL = 200_000


class RubricGrader(Grader[Rubric]):
    def grade(self, subject: RunToGrade) -> Grade:
        material = target_text(self.assertion.target, subject)
        if not material.strip():
            return self.verdict(False, "there is nothing to judge")
        if len(material) > _MAX_MATERIAL:
            return self.unchecked("there is too much for the judge to read")
        if self.context.judge is None:
            return self.unchecked("it needs a [judge]")
        judgement = self.context.judge.judge(self.assertion.criterion, material)
        return self.verdict(judgement.met, judgement.reason)
