"""`check`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.audit import CheckResult, ListedSkill, audit
from skillvow.checks.finalise import select_reported
from skillvow.checks.focus import focused_skills
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import summarise


def check(path: PathLike = ".", *, fix: bool = False, baseline: bool = True, since: str | None = None) -> CheckResult:
    """Find faults in the files at or below `path`. With `fix`, first repair those that have one right answer.

    With `since`, only what is new since that commit.
    """
    if fix and since is not None:
        raise SkillvowError("--fix repairs old faults too, so it cannot be combined with --since")
    project = open_project(path)
    if since is None:
        findings = select_reported(project.catalog, audit(project), baseline=baseline)
    else:
        from skillvow.standing.changes import faults_since

        findings = faults_since(project, since, baseline=baseline)
    repaired: list[str] = []
    if fix:
        from skillvow.maintenance.fix import left_alone, repair

        repaired = repair(project.catalog, findings)
        if repaired:
            project = open_project(_path_after_repair(path))
            findings = select_reported(project.catalog, audit(project), baseline=baseline)
        findings = [left_alone(project.catalog, finding) for finding in findings]
    skills = [ListedSkill(skill.id, skill.path) for skill in focused_skills(project.catalog)]
    return CheckResult(skills=skills, findings=findings, summary=summarise(findings), repaired=repaired)


def _path_after_repair(path: PathLike) -> PathLike:
    """The repair may have renamed the very file that the user named, such as `skill.md`."""
    if os.path.lexists(path):
        return path
    return os.path.join(os.path.dirname(path), "SKILL.md")
