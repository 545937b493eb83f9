"""What all the cases of one `test` share."""

from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.test_settings import TrialSettings
from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import Similarity
from skillvow.evidence.digests import Digests
from skillvow.providers.judge import ModelJudge


class EvalOptions(Struct, frozen=True, kw_only=True):
    """The options of `skillvow test`, under the same names."""

    runs: int | None = None
    jobs: int = 1
    max_cost: float | None = None
    record: bool = False
    replay: bool = False
    ablate: bool = False
    downstream: bool = False
    case: tuple[str, ...] = ()

    @property
    def observes_drift(self) -> bool:
        """Runs of chosen cases are for debugging, and would tilt a drift window toward those cases."""
        return not self.replay and not self.case

    def runs_of(self, case: Case, settings: TrialSettings) -> int:
        return self.runs or case.runs or settings.runs

    def cost_limit_reason(self, cost: float | None, *, lacks_cost: bool) -> str | None:
        """Why `--max-cost` lets no more runs start, if it does not. `lacks_cost` means that a run reported none."""
        if self.max_cost is None:
            return None
        if lacks_cost:
            return "this runner reports no cost, so --max-cost cannot be kept"
        if (cost or 0) >= self.max_cost:
            return "the cost limit is reached"
        return None


class EvalContext(Struct, frozen=True, kw_only=True):
    contract_index: ContractIndex
    digests: Digests
    options: EvalOptions
    runner_settings: RunnerSettings | None = None
    judge: ModelJudge | None = None
    similarity: Similarity | None = None

    @property
    def runner_kind(self) -> str | None:
        return self.runner_settings.kind if self.runner_settings else None

    def contract_files(self, case: Case) -> list[str]:
        """The files, schemas included, of the contract of the case's skill and of its consumers'."""
        if case.is_trigger_query:
            return []
        index = self.contract_index
        contracts = [index.contracts.get(case.skill), *index.consumers(case.skill)]
        return [path for contract in contracts if contract for path in index.files(contract)]

    def runner_files(self) -> list[str]:
        """The files of the repository that the runner's command names, and those that they use."""
        if self.runner_settings is None:
            return []
        inputs = self.digests.dependencies.of_command((*self.runner_settings.command, *self.runner_settings.args))
        return sorted({path for key in inputs for path in self.digests.files(key)})
