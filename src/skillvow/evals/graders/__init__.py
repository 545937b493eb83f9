"""The graders: one module for each type of assertion, and the table that pairs them."""

from typing import Any

from skillvow.cases import assertions
from skillvow.cases.model import Assertion
from skillvow.evals.graders.base import Grader
from skillvow.evals.graders.cel_check import CelCheckGrader
from skillvow.evals.graders.file_written import FileWrittenGrader
from skillvow.evals.graders.matches_golden import GoldenGrader
from skillvow.evals.graders.matches_regex import RegexGrader
from skillvow.evals.graders.rubric import RubricGrader
from skillvow.evals.graders.tool_used import ToolUsedGrader
from skillvow.evals.graders.unsupported import UnsupportedGrader

GRADERS: dict[type[Assertion], type[Grader[Any]]] = {
    assertions.CelCheck: CelCheckGrader,
    assertions.FileWritten: FileWrittenGrader,
    assertions.MatchesGolden: GoldenGrader,
    assertions.MatchesRegex: RegexGrader,
    assertions.Rubric: RubricGrader,
    assertions.ToolUsed: ToolUsedGrader,
    assertions.Unsupported: UnsupportedGrader,
}
