"""`show`."""

from msgspec import Struct

from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.text import command_line, join_some
from skillvow.evals.kept_runs import KeptRun, OtherRun, kept_runs
from skillvow.evals.selection import select_tests


class ShowResult(Struct, frozen=True, tag_field="schema", tag="skillvow.show.v1"):
    run: KeptRun
    others: list[OtherRun]
    """The other runs of the latest test of each case that was asked for."""


def show(skill: str, case: str | None = None, *, run: int | None = None, path: PathLike = ".") -> ShowResult:
    """A kept run of one of the skill's cases: by default the latest that failed, or else the latest. It calls no agent."""
    project = open_project(path)
    selected = select_tests(project, [skill], case_ids=[] if case is None else [case])
    if not selected.cases:
        raise selected.errors[0] if selected.errors else SkillvowError(f"'{skill}' has no cases, and so no runs")
    runs = [kept for one in selected.cases for kept in kept_runs(project.snapshot.root, one.path, one.id)]
    if not runs:
        command = command_line("test", skill, *(() if case is None else ("--case", case)))
        raise SkillvowError(f"no run is kept; `{command}` makes some")
    latest = [kept for kept in runs if not kept.superseded]
    candidates = runs if run is None else [kept for kept in latest if kept.run == run]
    if not candidates:
        numbers = map(str, sorted({kept.run for kept in latest}))
        raise SkillvowError(f"run {run} is not kept; the kept runs are {join_some(numbers, 10)}")
    shown = max(candidates, key=lambda kept: (kept.failed, not kept.superseded, kept.time, -kept.run))
    return ShowResult(shown, [OtherRun(kept.case, kept.run, kept.outcome) for kept in latest if kept is not shown])
