"""Whether a file is in the workspace after the run."""

from skillvow.cases.assertions import FileExists
from skillvow.core import globs
from skillvow.evals.graders.base import Grade, Grader, RunToGrade
from skillvow.evals.graders.workspace_texts import NotSeenError, created_paths, written_paths
from skillvow.execution.executor import Run


class FileExistsGrader(Grader[FileExists]):
    def grade(self, subject: RunToGrade) -> Grade:
        assertion = self.assertion
        path = self._first_match(subject.run)
        if assertion.created_only:
            reason = f"{path} was made" if path else f"no file that the run made matches {assertion.glob}"
        else:
            reason = f"{path} exists" if path else f"no file matches {assertion.glob}"
        return self.verdict((path is not None) == assertion.expected, reason, vouches=assertion.expected)

    def _first_match(self, run: Run) -> str | None:
        glob = self.assertion.glob
        if self.assertion.created_only:
            return self._first_of(created_paths(run))
        if glob in run.end.matches:
            return run.end.matches[glob]
        if path := self._first_of(written_paths(run)):
            return path
        raise NotSeenError(f"whether {glob} exists")

    def _first_of(self, candidates: list[str]) -> str | None:
        return next((path for path in candidates if globs.matches(self.assertion.glob, path)), None)
