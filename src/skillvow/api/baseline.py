"""`baseline`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.baseline import BaselineResult
from skillvow.standing.verdict import derive_standings


def baseline(path: PathLike = ".", *, add: bool = False) -> BaselineResult:
    """Drop the baseline's entries that are settled. With `add`, also accept today's new failures."""
    project = open_project(path)
    return baselines.update(project.snapshot, derive_standings(project).findings, add=add)
