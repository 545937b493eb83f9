"""`test`."""

from collections.abc import Callable, Sequence

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.levels import apply_levels
from skillvow.core import history, paths
from skillvow.core.config_reader import CONFIG
from skillvow.core.errors import SkillvowError
from skillvow.core.text import count
from skillvow.evals.case_eval import DEFAULT_RUNS, EvalContext
from skillvow.evals.session import EvalSession, TestRunResult, not_run
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.digests import SETTINGS
from skillvow.evidence.running import results_of
from skillvow.project import Project
from skillvow.runners import runner_for


def test(
    skills: Sequence[str] = (),
    *,
    runner: str | None = None,
    runs: int | None = None,
    jobs: int = 1,
    max_cost: float | None = None,
    record: bool = False,
    replay: bool = False,
    ablate: bool = False,
    downstream: bool = False,
    shard: tuple[int, int] | None = None,
    since: str | None = None,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
    path: PathLike = ".",
) -> TestRunResult:
    """Run the test files and cases that name these skills, or all, and put each outcome in the ledger."""
    if replay and (record or ablate or downstream):
        raise SkillvowError("--replay calls no agent, so it does not go with --record, --ablate or --downstream")
    project = open_project(path)
    chosen = _chosen(project, [skills] if isinstance(skills, str) else skills, shard, since)
    keys = {(bound.path, bound.case) for bound in chosen}
    tests, cases = (
        [bound for bound in chosen if bound.case is None],
        [c for c in project.cases[0] if (c.path, c.id) in keys],
    )
    settings = wiring.runner_settings(project.config, runner)
    if dry_run:
        plan = [result for bound in tests for result in results_of(bound, "skip", "would run")]
        agent = "its recording" if replay else settings.kind if settings else "a runner"
        plan += [
            not_run(c, "skip", f"would make {count(runs or c.runs or DEFAULT_RUNS, 'run')} with {agent}") for c in cases
        ]
        return TestRunResult([], [], plan, None, False)
    judge = wiring.judge_for(project.snapshot) if cases and not replay else None
    similarity = wiring.similarity_for(project.snapshot)
    context = EvalContext(
        project.contract_index,
        project.digests,
        project.ledger,
        settings,
        judge,
        similarity,
        runs,
        record,
        replay,
        ablate,
        downstream,
    )
    agent_runner = runner_for(settings) if settings and cases and not replay else None
    done = EvalSession(context, agent_runner, max_cost, lambda: judge.cost if judge else 0).run(
        tests, cases, jobs, progress or _quiet
    )
    return TestRunResult(
        apply_levels(project.catalog, done.findings), done.skills, done.results, done.cost, done.interrupted
    )


test.__test__ = False  # type: ignore[attr-defined]  # so that pytest does not collect it where it is imported


def _quiet(_done: int, _total: int) -> None:
    pass


def _chosen(
    project: Project, skills: Sequence[str], shard: tuple[int, int] | None, since: str | None
) -> list[BoundTest]:
    wanted = {project.catalog.get(name) for name in skills}
    for error in project.cases[1]:
        if not wanted or project.catalog.owner(error.path or "") in wanted:
            raise error
    chosen = [bound for bound in project.tests if not wanted or wanted & set(bound.skills)]
    if since is not None:
        changed = set(history.changed_since(project.snapshot.root, since))
        touched = changed | {f"{folder}/" for path in changed for folder in paths.ancestors(path)}
        touched |= {f"{SETTINGS}runner"} if changed & {CONFIG, "pyproject.toml"} else set()

        def inputs(bound: BoundTest) -> list[str]:
            entry = project.ledger.get(bound.path, bound.case)
            return [*bound.inputs(project.digests), *(entry.inputs if entry else ())]

        chosen = [bound for bound in chosen if touched.intersection(inputs(bound))]
    if shard and not 1 <= shard[0] <= shard[1]:
        raise SkillvowError("a shard is K/N, with K from 1 to N")
    return chosen[shard[0] - 1 :: shard[1]] if shard else chosen
