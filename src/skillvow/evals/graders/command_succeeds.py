"""Whether a command, run in the workspace after the agent, ended as expected."""

from msgspec.structs import replace

from skillvow.cases.assertions import CommandSucceeds
from skillvow.core.text import one_line
from skillvow.evals.graders.base import Grade, Grader, GradingContext, RunToGrade
from skillvow.evals.graders.patterns import BadPatternError, PatternMatcher, SlowPatternError
from skillvow.evals.graders.workspace_texts import NotSeenError
from skillvow.execution.end_state import command_key


class CommandGrader(Grader[CommandSucceeds]):
    def __init__(self, assertion: CommandSucceeds, context: GradingContext) -> None:
        super().__init__(assertion, context)
        self._matcher = PatternMatcher()

    def grade(self, subject: RunToGrade) -> Grade:
        result = subject.run.end.commands.get(command_key(self.assertion))
        if result is None:
            raise NotSeenError("what this command prints")
        process = result.process
        if process is None:
            return self.unchecked(result.error)
        if process.ending != "exited":
            return replace(self.verdict(False, process.problem(result.timeout) or ""), timed_out=True)
        if process.status != self.assertion.status:
            ending = process.problem(result.timeout) or "exit 0"
            return self.verdict(False, f"expected exit {self.assertion.status}, and got {ending}")
        try:
            return self._grade_output(process.stdout)
        except SlowPatternError as error:
            return self.timed_out(error)
        except BadPatternError as error:
            return self.malformed(error)

    def _grade_output(self, stdout: str) -> Grade:
        for pattern in self.assertion.stdout:
            if not any(self._matcher.count(pattern, [stdout])):
                return self.verdict(False, f"/{one_line(pattern.source, 60)}/ is not in what the command printed")
        return self.verdict(True, "the command ended as expected")
