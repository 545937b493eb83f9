"""Whether a run stayed under a ceiling. A refusal does too, so this vouches for nothing."""

from skillvow.cases.assertions import Measure, WithinLimit
from skillvow.evals.graders.base import Grade, Grader, RunToGrade


class WithinLimitGrader(Grader[WithinLimit]):
    def grade(self, subject: RunToGrade) -> Grade:
        label = self.assertion.measure.name.lower().replace("_", " ")
        amount = _amount(self.assertion.measure, subject)
        if amount is None:
            return self.unchecked(f"the runner does not tell the {label}")
        reason = f"{label}: {amount:.10g}, and the limit is {self.assertion.maximum:.10g}"
        return self.verdict(amount <= self.assertion.maximum, reason, vouches=False)


def _amount(measure: Measure, subject: RunToGrade) -> float | None:
    reply = subject.run.reply
    match measure:
        case Measure.TOKENS:
            return reply.tokens or None
        case Measure.COST:
            return reply.cost
        case Measure.SECONDS:
            return reply.seconds
        case Measure.MODEL_TURNS:
            return reply.model_turns
        case Measure.TOOL_CALLS:
            return len(reply.tools) if subject.observes else None
