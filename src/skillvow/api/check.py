"""`check`."""

import os
from collections import Counter

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.audit import CheckResult, ListedSkill, audit
from skillvow.checks.focus import focused_findings, focused_skills
from skillvow.core.findings import Finding, summarise
from skillvow.project import Project


def reported(project: Project, findings: list[Finding], baseline: bool) -> list[Finding]:
    accepted = baselines.read(project.snapshot) if baseline else Counter()
    return focused_findings(project.catalog, baselines.apply(accepted, findings))


def check(path: PathLike = ".", *, fix: bool = False, baseline: bool = True) -> CheckResult:
    """Find faults in the files at or below `path`. With `fix`, first repair those that have one right answer."""
    project = open_project(path)
    findings, repaired = reported(project, audit(project), baseline), []
    if fix:
        from skillvow.maintenance.fix import left_alone, repair

        if repaired := repair(project.catalog, findings):
            project = open_project(path if os.path.lexists(path) else os.path.join(os.path.dirname(path), "SKILL.md"))
            findings = reported(project, audit(project), baseline)
        findings = [left_alone(project.catalog, finding) for finding in findings]
    skills = [ListedSkill(skill.id, skill.path) for skill in focused_skills(project.catalog)]
    return CheckResult(skills, findings, summarise(findings), repaired)
