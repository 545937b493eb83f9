"""`run`."""

import os
from collections.abc import Callable, Sequence

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.payloads import read_argument
from skillvow.evals.session import NO_RUNNER
from skillvow.pipeline.chain import Pipeline, RunResult
from skillvow.runners import runner_for


def run(
    skills: Sequence[str],
    *,
    input: PathLike | None = None,
    runner: str | None = None,
    resume: bool = False,
    ask: Callable[[str], str] | None = None,
    path: PathLike = ".",
) -> RunResult:
    """Run skills one after another, each gated by its contract. `ask` answers the `ask` recovery."""
    project = open_project(path)
    snapshot, ids = project.snapshot, [project.catalog.get(name).id for name in skills]
    if (settings := wiring.runner_settings(project.config, runner)) is None:
        raise SkillvowError(NO_RUNNER)
    given = None if input is None else read_argument(os.fspath(input))
    judge, similarity = wiring.judge_for(snapshot), wiring.similarity_for(snapshot)
    return Pipeline(snapshot.root, ids, given, runner_for(settings), settings.kind, judge, similarity, ask).run(resume)
