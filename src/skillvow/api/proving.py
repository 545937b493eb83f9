"""`check`, `verify`, `explain` and `docs`. None of them runs anything that the repository says."""

import os
from collections import Counter

from msgspec.structs import replace

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.audit import Checked, Listed, audit
from skillvow.checks.focus import focused_findings, focused_skills
from skillvow.checks.project import Project
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, summarise
from skillvow.core.roots import marked_root
from skillvow.core.rules import RULES
from skillvow.core.text import did_you_mean
from skillvow.pages.site import Pages
from skillvow.standing import baseline as baselines
from skillvow.standing.explanation import ExplainedRule, ExplainedSkill, explain_skill
from skillvow.standing.model import SkillStanding, Verified
from skillvow.standing.verdict import derive


def _reported(project: Project, findings: list[Finding], baseline: bool) -> list[Finding]:
    accepted = baselines.read(project.snapshot) if baseline else Counter()
    return focused_findings(project.catalog, baselines.apply(accepted, findings))


def check(path: PathLike = ".", *, fix: bool = False, baseline: bool = True) -> Checked:
    """Find faults in the files at or below `path`. With `fix`, first repair those that have one right answer."""
    project = open_project(path)
    findings, repaired = _reported(project, audit(project), baseline), []
    if fix:
        from skillvow.skills.repairs import left_alone, repair

        if repaired := repair(project.catalog, findings):
            project = open_project(path if os.path.lexists(path) else os.path.join(os.path.dirname(path), "SKILL.md"))
            findings = _reported(project, audit(project), baseline)
        findings = [left_alone(project.catalog, finding) for finding in findings]
    skills = [Listed(skill.id, skill.path) for skill in focused_skills(project.catalog)]
    return Checked(skills, findings, summarise(findings), repaired)


def verify(path: PathLike = ".", *, since: str | None = None, baseline: bool = True) -> Verified:
    """`check`, plus the standing of each skill. With `since`, only what is new since that commit."""
    project = open_project(path)
    if since is None:
        return verified(project, *derive(project), baseline)
    from skillvow.core import history
    from skillvow.standing.changes import changes_of, new_findings

    with history.snapshot_at(project.snapshot, since) as snapshot:
        before = Project(snapshot)
        old_rows, old = derive(before)
        rows, now = derive(project, before.catalog.names)
        changes = changes_of(since, history.changed_since(snapshot.root, since), before, old_rows, project, rows)
        old, now = (_reported(project, findings, baseline) for findings in (old, now))
        return replace(verified(project, rows, new_findings(before, old, project, now), False), changes=changes)


def verified(project: Project, rows: list[SkillStanding], findings: list[Finding], baseline: bool = True) -> Verified:
    findings = _reported(project, findings, baseline)
    shown = {skill.id for skill in focused_skills(project.catalog)}
    adopted = project.config != Config() or any(map(project.snapshot.is_file, (CONFIG, baselines.PATH)))
    return Verified([row for row in rows if row.id in shown], findings, summarise(findings), adopted)


def explain(subject: str, *, path: PathLike = ".") -> ExplainedSkill | ExplainedRule:
    """A skill's four facts, its callers and what it calls; or the rule behind a finding code."""
    rule = RULES.get(subject)
    if rule and (
        "-" in subject or not marked_root(os.path.abspath(path)) or not open_project(path).catalog.resolve(subject)
    ):
        return ExplainedRule(subject, rule.level, rule.meaning, rule.remedy)  # a skill may well be called `schema`
    project = open_project(path)
    if "/" not in subject and not project.catalog.resolve(subject):
        raise SkillvowError(
            f"there is no skill or code '{subject}'{did_you_mean(subject, [*project.catalog.names, *RULES])}"
        )
    skill = project.catalog.get(subject)
    rows, findings = derive(project)
    row = next(row for row in rows if row.id == skill.id)
    return explain_skill(project, skill, row, baselines.apply(baselines.read(project.snapshot), findings))


def docs(path: PathLike = ".") -> Pages:
    """Project a page for each skill. A page that was written by hand is left alone."""
    return open_project(path).site.write()
