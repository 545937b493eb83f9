"""`baseline`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.baseline import BaselineResult
from skillvow.core import files
from skillvow.standing.verdict import derive_standings


def baseline(path: PathLike = ".", *, add: bool = False) -> BaselineResult:
    """Drop the baseline's entries that are settled. With `add`, also accept today's new failures."""
    project = open_project(path)
    before, failing = baselines.read(project.snapshot), baselines.failures(derive_standings(project)[1])
    after = failing if add else before & failing
    if after != before:
        files.write(project.snapshot.root, baselines.PATH, baselines.encode(after))
    return BaselineResult(after.total(), (before - after).total(), (after - before).total(), (failing - after).total())
