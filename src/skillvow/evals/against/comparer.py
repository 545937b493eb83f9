"""Running today's cases on each skill's old version, within what is left of the cost limit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.core import history
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.protocols import Runner
from skillvow.core.text import count, join_some
from skillvow.evals.against.comparison import Comparison, Pairing, compare
from skillvow.evals.against.old_runs import OldCaseEval, samples_of
from skillvow.evals.against.old_version import earlier_skill, with_old_version
from skillvow.evals.batch import EvalBatch, Progress
from skillvow.evals.case_eval import CaseEval
from skillvow.evals.context import EvalContext
from skillvow.evidence.ledger import Outcome
from skillvow.project import Project
from skillvow.skills.model import Skill

_CaseKey = tuple[str, str]
"""A case's path and id."""


class _OldVersion(Struct, frozen=True):
    context: EvalContext
    evals: dict[_CaseKey, OldCaseEval]
    renamed_from: str | None


class Comparer:
    def __init__(self, today: Project, earlier: Project, ref: str, context: EvalContext, cases: Sequence[Case]) -> None:
        """The old versions are put together now, so that a fault in that costs no runs."""
        self.comparisons: dict[Skill, Comparison] = {}
        self.findings: list[Finding] = []
        self.interrupted = False
        self._ref = ref
        self._context = context
        self._agent_cost: float | None = None
        self._is_stopped = False
        self._versions: dict[Skill, _OldVersion] = {}
        for skill in dict.fromkeys(case.skill for case in cases):
            self._prepare(skill, today, earlier, {(case.path, case.id) for case in cases if case.skill is skill})

    @property
    def cost(self) -> float | None:
        """What the runs of both versions cost, the judge included."""
        return None if self._agent_cost is None else self._agent_cost + self._judge_cost

    @property
    def _judge_cost(self) -> float:
        return self._context.judge.cost if self._context.judge else 0

    def _prepare(self, skill: Skill, today: Project, earlier: Project, keys: set[_CaseKey]) -> None:
        ref = self._ref
        old = earlier_skill(skill, today, earlier)
        if old is None:
            detail = f"it is new since {ref}; --ablate compares it with no skill"
            self.comparisons[skill] = Comparison(against=ref, detail=detail)
            return
        renamed_from = None if old.id == skill.id else old.id
        project = with_old_version(skill, old, today, earlier)
        if project is None:
            detail = f"it has not changed since {ref}"
            self.comparisons[skill] = Comparison(
                against=ref, difference=0.0, low=0.0, high=0.0, renamed_from=renamed_from, detail=detail
            )
            return
        options = replace(self._context.options, record=False, ablate=False, downstream=False)
        context = replace(
            self._context, contract_index=project.contract_index, digests=project.digests, options=options
        )
        evals = {}
        for case in project.cases.valid:
            if (case.path, case.id) in keys:
                try:
                    evals[case.path, case.id] = OldCaseEval(context, case)
                except SkillvowError:
                    continue  # it is listed as not compared, and today's run reports the fault
        self._versions[skill] = _OldVersion(context, evals, renamed_from)

    def runs_to_make(self, case: Case) -> int:
        """The runs of the case on the old version, less those that can be reused."""
        version = self._versions.get(case.skill)
        old = version.evals.get((case.path, case.id)) if version else None
        return old.missing if old else 0

    def plan(self, case: Case) -> str:
        """What `--dry-run` says of the old version."""
        if case.skill in self.comparisons:
            return f"no comparison: {self.comparisons[case.skill].detail}"
        old = self._versions[case.skill].evals.get((case.path, case.id))
        if old is None:
            return f"it cannot be run at {self._ref}"
        return f"{count(old.missing, 'run')} at {self._ref}, where {old.wanted - old.missing} can be reused"

    def run(
        self, batch: EvalBatch, case_evals: Sequence[CaseEval], runner: Runner | None, progress: Progress | None
    ) -> None:
        """`batch` has run `case_evals`, on the skills as they are."""
        self._account_for(batch)
        outcomes = {(result.path, result.test): result.outcome for result in batch.results}
        for skill, version in self._versions.items():
            own = {(each.case.path, each.case.id): each for each in case_evals if each.case.skill is skill}
            self.comparisons[skill] = self._compare(version, own, outcomes, runner, progress)

    def _compare(
        self,
        version: _OldVersion,
        own: dict[_CaseKey, CaseEval],
        outcomes: dict[_CaseKey, Outcome],
        runner: Runner | None,
        progress: Progress | None,
    ) -> Comparison:
        """`own` has one skill's cases, and `outcomes` says how each ended on today's version."""
        decided = {key for key, outcome in outcomes.items() if outcome != "error"}
        olds = {key: version.evals[key] for key in own if key in decided and key in version.evals and own[key].runs}
        reused = sum(old.wanted - old.missing for old in olds.values())
        errors = self._run_old(version, [old for old in olds.values() if old.missing], runner, progress)
        pairings = {
            key: Pairing.of(own[key].case, old.samples, samples_of(own[key], self._context))
            for key, old in olds.items()
            if key not in errors
        }
        checked = {key: pairing for key, pairing in pairings.items() if pairing.after}
        comparison, findings = compare(self._ref, list(checked.values()))
        self.findings += findings

        notes = []
        if left_out := [new.case.id for key, new in own.items() if key not in checked]:
            notes.append(f"not compared: {join_some(left_out)}")
        if unchecked := len(pairings) - len(checked):
            notes.append(f"{count(unchecked, 'case')} had no checked run on one version or both")
        if ended_in_error := [new.case.id for key, new in own.items() if outcomes.get(key) == "error"]:
            notes.append(f"{join_some(ended_in_error)} ended in an error on today's version")
        if errors:
            notes.append(f"at {self._ref}: {next(iter(errors.values()))}")
        if not own:
            notes.append("no case was run")
        if self._is_stopped and any(len(old.samples) < old.wanted for old in olds.values()):
            notes.append("it stopped early, and a rerun reuses the old version's runs")
        return replace(comparison, reused=reused, renamed_from=version.renamed_from, detail="; ".join(notes))

    def _run_old(
        self, version: _OldVersion, evals: list[OldCaseEval], runner: Runner | None, progress: Progress | None
    ) -> dict[_CaseKey, str]:
        """Returns the error of each case that ended in one. Its runs are not kept."""
        if self._is_stopped or not evals:
            return {}
        options = version.context.options
        if options.max_cost is not None:
            options = replace(options, max_cost=options.max_cost - (self._agent_cost or 0))
        batch = EvalBatch(replace(version.context, options=options), runner)
        batch.run(evals, progress=progress)
        self._account_for(batch)
        self.findings += _cost_limits(batch)
        errors = {(result.path, result.test): result.detail for result in batch.results if result.outcome == "error"}
        for old in evals:
            if old.runs and (old.case.path, old.case.id) not in errors:
                old.save()
        return errors

    def _account_for(self, batch: EvalBatch) -> None:
        if batch.cost is not None:
            self._agent_cost = (self._agent_cost or 0) + batch.cost - self._judge_cost
        self.interrupted |= batch.interrupted
        self._is_stopped = batch.is_stopped


@contextmanager
def open_comparer(
    today: Project, ref: str | None, context: EvalContext, cases: Sequence[Case]
) -> Iterator[Comparer | None]:
    if ref is None:
        yield None
        return
    with history.snapshot_at(today.snapshot, ref) as snapshot:
        yield Comparer(today, Project(snapshot), ref, context, cases)


def _cost_limits(batch: EvalBatch) -> list[Finding]:
    """The old version's other findings are of faults that may be mended by now."""
    return [finding for finding in batch.findings if finding.code == "cost-limit"]
