"""`drift`."""

from skillvow.api import wiring
from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.core.findings import Finding
from skillvow.drift_monitor import windows
from skillvow.drift_monitor.alarms import DriftResult, alarms
from skillvow.drift_monitor.log import write_log
from skillvow.reports.drift_text import drift_log


def drift(skill: str | None = None, *, rebase: bool = False, path: PathLike = ".") -> DriftResult:
    """Close the windows that are full, and report each skill's trend and alarms."""
    project = open_project(path)
    snapshot = project.snapshot
    similarity = wiring.similarity_for(snapshot)
    selected_skills = [project.catalog.get(skill)] if skill else project.catalog.skills
    trends = []
    findings: list[Finding] = []
    for selected in selected_skills:
        windows.close_windows(snapshot, selected, similarity)
        if rebase:
            windows.rebase(snapshot, selected)
        trend = windows.trend_of(snapshot, selected)
        if trend.windows or skill:
            trends.append(trend)
        findings += alarms(trend, selected.source)
    return DriftResult(trends, finalise(project.catalog, findings))


def drift_with_log(skill: str | None, *, rebase: bool, log_file: str) -> DriftResult:
    """`drift`, which also rewrites the log. The log covers every skill, even when the result is for one."""
    result = drift(skill, rebase=rebase)
    for_every_skill = drift() if skill else result
    write_log(log_file, drift_log(for_every_skill))
    return result
