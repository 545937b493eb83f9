"""`drift`."""

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.levels import apply_levels
from skillvow.core.findings import Finding, ordered
from skillvow.drift_monitor import windows
from skillvow.drift_monitor.alarms import DriftResult, alarms


def drift(skill: str | None = None, *, rebase: bool = False, path: PathLike = ".") -> DriftResult:
    """Close the windows that are full, and report each skill's trend and alarms."""
    project = open_project(path)
    snapshot, similarity = project.snapshot, wiring.similarity_for(project.snapshot)
    trends = []
    findings: list[Finding] = []
    for found in [project.catalog.get(skill)] if skill else project.catalog.skills:
        windows.close_windows(snapshot, found, similarity)
        if rebase:
            windows.rebase(snapshot, windows.trend_of(snapshot, found))
        trend = windows.trend_of(snapshot, found)
        trends += [trend] if trend.windows or skill else []
        findings += alarms(trend, found.source)
    return DriftResult(trends, ordered(apply_levels(project.catalog, findings)))
