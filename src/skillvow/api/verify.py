"""`verify`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import select_reported
from skillvow.core.findings import Finding
from skillvow.project import Project
from skillvow.standing.model import SkillStanding, VerifyResult
from skillvow.standing.result import verify_result
from skillvow.standing.verdict import derive_standings


def verify(path: PathLike = ".", *, since: str | None = None, baseline: bool = True) -> VerifyResult:
    """`check`, plus the standing of each skill. With `since`, only what is new since that commit."""
    project = open_project(path)
    if since is not None:
        from skillvow.standing.changes import verify_since

        return verify_since(project, since, baseline=baseline)
    standings = derive_standings(project)
    return verified(project, standings.skills, standings.findings, baseline)


def verified(
    project: Project, rows: list[SkillStanding], findings: list[Finding], baseline: bool = True
) -> VerifyResult:
    """The result of `verify` for standings that are already derived."""
    return verify_result(project, rows, select_reported(project.catalog, findings, baseline=baseline))
