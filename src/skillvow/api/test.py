"""`test`."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, ordered, unreadable
from skillvow.core.text import command_line
from skillvow.evals.against.comparer import open_comparer
from skillvow.evals.context import EvalContext, EvalOptions
from skillvow.evals.plan import plan_tests
from skillvow.evals.results import InvalidCasesError, TestRunResult
from skillvow.evals.selection import select_tests
from skillvow.evals.session import run_tests
from skillvow.runners import runner_for


def test(
    skills: Sequence[str] = (),
    *,
    case: str | Sequence[str] = (),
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
    against: str | None = None,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
    path: PathLike = ".",
) -> TestRunResult:
    """Run the test files and cases that name these skills, or all, and put each outcome in the ledger.

    With `against`, a commit, the cases also run on each skill as it was there, and the skill gains a `comparison`.
    If a case cannot be read, the others are run before the error is raised. Its `result` holds their outcomes.
    """
    options = EvalOptions(
        runs=runs or None,
        jobs=jobs,
        max_cost=max_cost,
        record=record,
        replay=replay,
        ablate=ablate,
        downstream=downstream,
        case=(case,) if isinstance(case, str) else tuple(case),
    )
    check_options(options)
    if replay and against is not None:
        raise SkillvowError("--replay calls no agent, so it does not go with --against")
    project = open_project(path)
    skill_names = [skills] if isinstance(skills, str) else skills
    selected = select_tests(project, skill_names, since=since, shard=shard, case_ids=options.case)
    settings = wiring.runner_settings(project.config, runner)
    if dry_run and against is None:
        return _unless_invalid(plan_tests(selected, options, settings, project.contract_index), selected.errors)

    calls_models = bool(selected.cases) and not replay and not dry_run
    context = EvalContext(
        contract_index=project.contract_index,
        digests=project.digests,
        options=options,
        runner_settings=settings,
        judge=wiring.judge_for(project.snapshot) if calls_models else None,
        similarity=wiring.similarity_for(project.snapshot),
    )
    with open_comparer(project, against, context, selected.cases) as comparer:
        if dry_run:
            plan = plan_tests(selected, options, settings, project.contract_index, comparer)
            return _unless_invalid(plan, selected.errors)
        agent = runner_for(settings) if settings and calls_models else None
        result, errors = run_tests(selected, context, agent, project.ledger, progress, comparer)
    flags = _flags_that_decide_findings(options, runner)
    findings = [_reproducible(finding, flags) for finding in finalise(project.catalog, result.findings)]
    results = [
        replace(one, findings=[_reproducible(finding, flags) for finding in one.findings]) for one in result.results
    ]
    return _unless_invalid(replace(result, findings=findings, results=results), [*selected.errors, *errors])


test.__test__ = False  # type: ignore[attr-defined]  # so that pytest does not collect it where it is imported


def _unless_invalid(result: TestRunResult, errors: list[SkillvowError]) -> TestRunResult:
    if not errors:
        return result
    findings = [*result.findings, *(unreadable(error, code="case-invalid") for error in errors)]
    raise InvalidCasesError(errors, replace(result, findings=ordered(findings)))


def _flags_that_decide_findings(options: EvalOptions, runner: str | None) -> list[str]:
    flags = []
    if runner is not None:
        flags += ["--runner", runner]
    if options.runs is not None:
        flags += ["--runs", str(options.runs)]
    if options.replay:
        flags.append("--replay")
    if options.downstream:
        flags.append("--downstream")
    return flags


def _reproducible(finding: Finding, flags: list[str]) -> Finding:
    """A finding whose fix is to test its skill again needs the flags that it was found with."""
    if finding.skill is None or finding.fix != command_line("test", finding.skill):
        return finding
    return replace(finding, fix=command_line("test", finding.skill, *flags))


def check_options(options: EvalOptions) -> None:
    if options.replay and (options.record or options.ablate or options.downstream):
        raise SkillvowError("--replay calls no agent, so it does not go with --record, --ablate or --downstream")
    if options.runs is not None and options.runs < 0:
        raise SkillvowError(f"runs must be at least 1, not {options.runs}")
    if options.jobs < 1:
        raise SkillvowError(f"jobs must be at least 1, not {options.jobs}")
    if options.max_cost is not None and (options.max_cost < 0 or math.isnan(options.max_cost)):
        raise SkillvowError(f"max_cost must be at least 0, not {options.max_cost}")
