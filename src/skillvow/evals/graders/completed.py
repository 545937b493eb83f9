"""Whether the run ended with an answer. A refusal is one too, so this vouches for nothing."""

from skillvow.cases.assertions import Completed
from skillvow.evals.graders.base import Grade, Grader, RunToGrade


class CompletedGrader(Grader[Completed]):
    def grade(self, subject: RunToGrade) -> Grade:
        has_answer = bool(subject.run.reply.answer.strip())
        return self.verdict(has_answer, "there is an answer" if has_answer else "the answer is empty", vouches=False)
