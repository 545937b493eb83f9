"""`mutate`."""

from collections.abc import Callable

from msgspec.structs import replace

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.api.test import check_options
from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, ordered
from skillvow.core.text import command_line
from skillvow.evals.context import EvalContext, EvalOptions
from skillvow.evals.mutation.results import MutationResult
from skillvow.evals.mutation.session import Mutation
from skillvow.evals.selection import select_tests
from skillvow.runners import runner_for
from skillvow.skills.model import Skill


def mutate(
    skill: str,
    *,
    runner: str | None = None,
    runs: int | None = None,
    jobs: int = 1,
    max_cost: float | None = None,
    min_score: float | None = None,
    fresh: bool = False,
    dry_run: bool = False,
    progress: Callable[[int, int], None] | None = None,
    path: PathLike = ".",
) -> MutationResult:
    """Remove each instruction of a skill in a scratch copy, and say whether one of its cases then fails.

    Earlier runs are used again while their inputs hold, unless `fresh` is true.
    """
    options = EvalOptions(runs=runs or None, jobs=jobs, max_cost=max_cost)
    check_options(options)
    if min_score is not None and not 0 <= min_score <= 1:
        raise SkillvowError(f"min_score must be from 0 to 1, not {min_score}")
    project = open_project(path)
    subject = project.catalog.get(skill)
    settings = wiring.runner_settings(project.config, runner)
    similarity = wiring.similarity_for(project.snapshot)
    if dry_run and similarity and not similarity.is_on_disk:
        similarity = None
    context = EvalContext(
        contract_index=project.contract_index,
        digests=project.digests,
        options=options,
        runner_settings=settings,
        judge=wiring.judge_for(project.snapshot),
        similarity=similarity,
    )
    mutation = Mutation(context, subject, select_tests(project, [skill]))
    agent = runner_for(settings) if settings else None
    result = mutation.plan(agent) if dry_run else mutation.run(agent, fresh=fresh, progress=progress)
    findings = list(result.findings)
    if min_score and not dry_run:
        findings += _low_score(subject, result, min_score)
    return replace(result, findings=ordered(finalise(project.catalog, findings)))


def _low_score(skill: Skill, result: MutationResult, min_score: float) -> list[Finding]:
    caught = sum(instruction.verdict == "caught" for instruction in result.instructions)
    total = len(result.instructions)
    if total and caught / total >= min_score:
        return []
    message = f"its cases catch {caught} of {total} instructions, which is below --min-score {min_score:g}"
    fix = command_line("mutate", skill.id, options=["--min-score", f"{min_score:g}"])
    return [finding("mutation-score-low", skill.source, 1, message, skill=skill.id, fix=fix)]
