"""`run`."""

import os
from collections.abc import Callable, Sequence

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.payloads import read_argument
from skillvow.evals.session import NO_RUNNER
from skillvow.pipeline.chain import RunResult, SkillPipeline
from skillvow.pipeline.inputs import InputFile
from skillvow.runners import runner_for


def run(
    skills: str | Sequence[str],
    *,
    input: PathLike | None = None,
    runner: str | None = None,
    resume: bool = False,
    ask: Callable[[str], str] | None = None,
    path: PathLike = ".",
) -> RunResult:
    """Run skills one after another, each gated by its contract. `ask` answers the `ask` recovery."""
    names = [skills] if isinstance(skills, str) else skills
    pipeline = build_pipeline(names, input_path=input, runner=runner, ask=ask, path=path)
    return pipeline.run(resume).result


def build_pipeline(
    skills: Sequence[str],
    *,
    input_path: PathLike | None,
    runner: str | None,
    ask: Callable[[str], str] | None,
    path: PathLike = ".",
) -> SkillPipeline:
    project = open_project(path)
    skill_ids = [project.catalog.get(name).id for name in skills]
    settings = wiring.runner_settings(project.config, runner)
    if settings is None:
        raise SkillvowError(NO_RUNNER)
    input_file = None
    if input_path is not None:
        text, name = read_argument(os.fspath(input_path))
        input_file = InputFile(text, name)
    return SkillPipeline(
        root=project.snapshot.root,
        config=project.config,
        skills=skill_ids,
        input=input_file,
        judge=wiring.judge_for(project.snapshot),
        similarity=wiring.similarity_for(project.snapshot),
        runner=runner_for(settings),
        runner_kind=settings.kind,
        ask=ask,
        runner_option=runner,
    )
