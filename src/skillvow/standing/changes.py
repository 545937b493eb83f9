"""The pull-request view: what a change adds, breaks and affects."""

from collections.abc import Hashable
from functools import partial

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.multisets import keyed, unmatched
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.model import AffectedSkill, ChangeSummary, Invocation, SkillStanding, StandingChange


def _identity(project: Project, found: Finding) -> Hashable:
    """What a finding is, whatever its line, and wherever its skill's folder has moved to."""
    skill = project.catalog.by_id.get(found.skill or "")
    inside = skill and skill.folder and paths.within(found.path, skill.folder)
    return (
        found.level,
        found.code,
        found.skill,
        found.path[len(skill.folder) :] if skill and inside else found.path,
        found.subject,
    )


def _with_text(project: Project, found: Finding) -> Hashable:
    try:
        return _identity(project, found), project.snapshot.markdown(found.path).line_text(found.line)
    except SkillvowError:
        return _identity(project, found)


def new_findings(before: Project, old: list[Finding], after: Project, now: list[Finding]) -> list[Finding]:
    """Of several alike in one file, those on a line that was already there are the old ones."""
    for key in (_with_text, _identity):
        old, now = unmatched(keyed(old, partial(key, before)), keyed(now, partial(key, after)))
    return now


def changes_of(
    ref: str, changed: list[str], before: Project, old: list[SkillStanding], after: Project, now: list[SkillStanding]
) -> ChangeSummary:
    was, is_now = ({row.id: row.standing for row in rows} for rows in (old, now))
    removed = sorted(was.keys() - is_now.keys())
    edited = {skill.id for path in changed for project in (before, after) if (skill := project.catalog.owner(path))}
    affected = [
        AffectedSkill(name, _callers(after, after.catalog.by_id[name]))
        for name in sorted(edited & was.keys() & is_now.keys())
    ]
    affected += [AffectedSkill(name, _callers(before, before.catalog.by_id[name])) for name in removed]
    shifts = [
        StandingChange(name, was[name], standing)
        for name, standing in is_now.items()
        if was.get(name, standing) != standing
    ]
    return ChangeSummary(
        ref, sorted(is_now.keys() - was.keys()), removed, shifts, [each for each in affected if each.callers]
    )


def _callers(project: Project, skill: Skill) -> list[Invocation]:
    return [Invocation(r.path, r.line, r.text) for r in project.graph.callers.get(skill, [])]
