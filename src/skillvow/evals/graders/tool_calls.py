"""How often the agent called a tool, and in what order."""

from abc import abstractmethod

from skillvow.cases.assertions import ToolCalls, ToolOrder
from skillvow.core.protocols import Reply
from skillvow.core.text import one_line
from skillvow.evals.graders.base import A, Grade, Grader, GradingContext, RunToGrade
from skillvow.evals.graders.calls import CallMatcher, NoResultError, describe
from skillvow.evals.graders.order import is_in_order
from skillvow.evals.graders.patterns import BadPatternError, SlowPatternError


class _CallGrader(Grader[A]):
    def __init__(self, assertion: A, context: GradingContext) -> None:
        super().__init__(assertion, context)
        self._matcher = CallMatcher()

    def grade(self, subject: RunToGrade) -> Grade:
        if not subject.observes:
            return self.unchecked("the runner does not tell which tools were called")
        try:
            return self._grade_calls(subject.run.reply)
        except NoResultError:
            return self.unchecked("the runner does not tell what a tool returned")
        except SlowPatternError as error:
            return self.timed_out(error)
        except BadPatternError as error:
            return self.malformed(error)

    @abstractmethod
    def _grade_calls(self, reply: Reply) -> Grade: ...


class ToolCallsGrader(_CallGrader[ToolCalls]):
    def _grade_calls(self, reply: Reply) -> Grade:
        assertion = self.assertion
        count = self._matcher.count(assertion.call, reply)
        reason = f"{one_line(describe(assertion.call), 100)} was used {count} times"
        return self.verdict(assertion.minimum <= count <= assertion.maximum, reason, vouches=assertion.minimum > 0)


class ToolOrderGrader(_CallGrader[ToolOrder]):
    def _grade_calls(self, reply: Reply) -> Grade:
        calls = self.assertion.calls
        if any(self._matcher.asks_for_missing_skill_tool(call, reply) for call in calls):
            return self.unchecked("the runner does not tell when a skill fired")
        positions = [self._matcher.positions(call, reply) for call in calls]
        for call, places in zip(calls, positions, strict=True):
            if not places:
                return self.verdict(False, f"{one_line(describe(call), 100)} was never used")
        met = is_in_order(positions, len(reply.tools), self.assertion.order)
        names = one_line(", ".join(call.name for call in reply.tools), 200)
        return self.verdict(met, f"the calls were {names}", vouches=bool(calls))
