"""The graders: one module for each type of assertion, and the table that pairs them."""

from typing import Any

from skillvow.cases import assertions
from skillvow.cases.model import Assertion
from skillvow.evals.graders.base import Grader
from skillvow.evals.graders.cel_check import CelCheckGrader
from skillvow.evals.graders.code_holds import CodeGrader
from skillvow.evals.graders.combinations import AllOfGrader, AnyOfGrader, NotGrader
from skillvow.evals.graders.command_succeeds import CommandGrader
from skillvow.evals.graders.completed import CompletedGrader
from skillvow.evals.graders.contains_text import ContainsTextGrader
from skillvow.evals.graders.file_exists import FileExistsGrader
from skillvow.evals.graders.is_json import IsJsonGrader
from skillvow.evals.graders.matches_golden import GoldenGrader
from skillvow.evals.graders.matches_regex import RegexGrader
from skillvow.evals.graders.rubric import RubricGrader
from skillvow.evals.graders.skills_fired import SkillsFiredGrader
from skillvow.evals.graders.tool_calls import ToolCallsGrader, ToolOrderGrader
from skillvow.evals.graders.unsupported import UnsupportedGrader
from skillvow.evals.graders.within_limit import WithinLimitGrader

GRADERS: dict[type[Assertion], type[Grader[Any]]] = {
    assertions.AllOf: AllOfGrader,
    assertions.AnyOf: AnyOfGrader,
    assertions.CelCheck: CelCheckGrader,
    assertions.CodeHolds: CodeGrader,
    assertions.Completed: CompletedGrader,
    assertions.ContainsText: ContainsTextGrader,
    assertions.CommandSucceeds: CommandGrader,
    assertions.FileExists: FileExistsGrader,
    assertions.IsJson: IsJsonGrader,
    assertions.MatchesGolden: GoldenGrader,
    assertions.MatchesRegex: RegexGrader,
    assertions.Not: NotGrader,
    assertions.Rubric: RubricGrader,
    assertions.SkillsFired: SkillsFiredGrader,
    assertions.ToolCalls: ToolCallsGrader,
    assertions.ToolOrder: ToolOrderGrader,
    assertions.Unsupported: UnsupportedGrader,
    assertions.WithinLimit: WithinLimitGrader,
}
