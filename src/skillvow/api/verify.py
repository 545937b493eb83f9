"""`verify`."""

from msgspec.structs import replace

from skillvow.api.check import reported
from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.focus import focused_skills
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.findings import Finding, summarise
from skillvow.project import Project
from skillvow.standing.model import SkillStanding, VerifyResult
from skillvow.standing.verdict import derive_standings


def verify(path: PathLike = ".", *, since: str | None = None, baseline: bool = True) -> VerifyResult:
    """`check`, plus the standing of each skill. With `since`, only what is new since that commit."""
    project = open_project(path)
    if since is None:
        return verified(project, *derive_standings(project), baseline)
    from skillvow.core import history
    from skillvow.standing.changes import changes_of, new_findings

    with history.snapshot_at(project.snapshot, since) as snapshot:
        before = Project(snapshot)
        old_rows, old = derive_standings(before)
        rows, now = derive_standings(project, before.catalog.names)
        changes = changes_of(since, history.changed_since(snapshot.root, since), before, old_rows, project, rows)
        old, now = (reported(project, findings, baseline) for findings in (old, now))
        return replace(verified(project, rows, new_findings(before, old, project, now), False), changes=changes)


def verified(
    project: Project, rows: list[SkillStanding], findings: list[Finding], baseline: bool = True
) -> VerifyResult:
    findings = reported(project, findings, baseline)
    shown = {skill.id for skill in focused_skills(project.catalog)}
    adopted = project.config != Config() or any(map(project.snapshot.is_file, (CONFIG, baselines.PATH)))
    return VerifyResult([row for row in rows if row.id in shown], findings, summarise(findings), adopted)
