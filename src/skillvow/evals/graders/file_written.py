"""Whether the run wrote a file."""

from skillvow.cases.assertions import FileWritten
from skillvow.core import globs
from skillvow.evals.graders.base import Grade, Grader, RunToGrade


class FileWrittenGrader(Grader[FileWritten]):
    def grade(self, subject: RunToGrade) -> Grade:
        glob = self.assertion.glob
        written = (path for path, change in subject.run.changes.items() if change.content is not None)
        was_written = any(globs.matches(f"**/{glob}", path) for path in written)
        reason = f"{glob} was written" if was_written else f"{glob} was not written"
        return self.verdict(was_written == self.assertion.expected, reason)
