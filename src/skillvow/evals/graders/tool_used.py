"""How often the agent called a tool."""

from skillvow.cases.assertions import ToolUsed
from skillvow.core.protocols import Reply
from skillvow.evals.graders.base import Grade, Grader, GradingContext, RunToGrade
from skillvow.evals.graders.patterns import BadPatternError, PatternMatcher, SlowPatternError


class ToolUsedGrader(Grader[ToolUsed]):
    def __init__(self, assertion: ToolUsed, context: GradingContext) -> None:
        super().__init__(assertion, context)
        self._matcher = PatternMatcher()

    def grade(self, subject: RunToGrade) -> Grade:
        if not subject.observes:
            return self.unsupported("tool_used")
        try:
            calls = self._matching_calls(subject.run.reply)
            met = self.assertion.minimum <= calls <= self.assertion.maximum
        except SlowPatternError as error:
            return self.verdict(False, str(error))
        except (BadPatternError, TypeError) as error:  # a bad pattern, or a bound that is not a number
            return self.malformed(error)
        return self.verdict(met, f"{self.assertion.tool} was used {calls} times")

    def _matching_calls(self, reply: Reply) -> int:
        pattern = self.assertion.input_pattern
        inputs = [call.input for call in reply.tools if call.name == self.assertion.tool]
        if self.assertion.tool == "Skill" and not inputs:
            # A host with no Skill tool still tells which skills fired, but without the `plugin:` in their names.
            inputs = list(reply.fired)
            pattern = pattern.rpartition(":")[2]
        return sum(1 for matches in self._matcher.count_matches(pattern, inputs) if matches)
