"""What `test` returns."""

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.evals.ablation import Lift
from skillvow.evals.against.comparison import Comparison
from skillvow.evidence.results import TestResult


class SkillReadiness(Struct, frozen=True, omit_defaults=True):
    id: str
    ready: bool
    ablation: Lift | None = None
    comparison: Comparison | None = None


class TestRunResult(Struct, frozen=True, tag_field="schema", tag="skillvow.test.v1"):
    __test__ = False  # not a test, whatever pytest makes of the name

    findings: list[Finding]
    skills: list[SkillReadiness]
    results: list[TestResult]
    cost: float | None
    interrupted: bool


class TestPlan(TestRunResult, frozen=True, dict=True):
    """The result of a dry run. Its total is for the text report, so it is not a field and not in the JSON."""

    @classmethod
    def of(cls, results: list[TestResult], total_runs: int) -> "TestPlan":
        plan = cls(findings=[], skills=[], results=results, cost=None, interrupted=False)
        vars(plan)["total_runs"] = total_runs
        return plan

    @property
    def total_runs(self) -> int:
        """The runs of the cases and of their old versions, without those of `--ablate` and `--downstream`."""
        return int(vars(self)["total_runs"])


class InvalidCasesError(SkillvowError):
    """Some cases could not be read or run. It reads as the first of the `errors`, and `result` is that of the rest."""

    def __init__(self, errors: list[SkillvowError], result: TestRunResult) -> None:
        super().__init__(errors[0].message, errors[0].path, errors[0].line)
        self.errors = errors
        self.result = result
