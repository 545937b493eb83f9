"""`baseline`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.baseline import Rebaselined
from skillvow.core import files
from skillvow.standing.verdict import derive


def baseline(path: PathLike = ".", *, add: bool = False) -> Rebaselined:
    """Drop the baseline's entries that are settled. With `add`, also accept today's new failures."""
    project = open_project(path)
    before, failing = baselines.read(project.snapshot), baselines.failures(derive(project)[1])
    after = failing if add else before & failing
    if after != before:
        files.write(project.snapshot.root, baselines.PATH, baselines.encode(after))
    return Rebaselined(after.total(), (before - after).total(), (after - before).total(), (failing - after).total())
