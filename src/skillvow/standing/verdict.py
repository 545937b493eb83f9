"""From the four facts of each skill to its standing."""

from typing import NamedTuple

from skillvow.checks.audit import started_audit
from skillvow.checks.finalise import finalise
from skillvow.core.findings import Finding
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.facts import StandingFacts
from skillvow.standing.findings import standing_findings
from skillvow.standing.model import SkillStanding, Standing

DEBTS = ("untested", "unused", "unevidenced", "undocumented", "unenforced")
"""The codes for what a skill lacks, such as a test. Every other code is a fault: something that is wrong."""


class Standings(NamedTuple):
    skills: list[SkillStanding]
    findings: list[Finding]
    """Every finding of `verify`, before the baseline."""


def derive_standings(project: Project, *, listed: bool = False) -> Standings:
    catalog = project.catalog
    with started_audit(project) as finish_audit:
        facts = StandingFacts(project, listed=listed)
        faults = finish_audit()
    invalid_skills = {catalog.owner(fault.path) for fault in faults if fault.level == "fail"}
    rows = [_skill_standing(skill, facts, is_invalid=skill in invalid_skills) for skill in catalog.skills]
    return Standings(rows, faults + finalise(catalog, standing_findings(facts, rows)))


def _skill_standing(skill: Skill, facts: StandingFacts, *, is_invalid: bool) -> SkillStanding:
    tested = facts.tested(skill)
    documented = facts.documented(skill)
    enforced = facts.enforced(skill)
    used = facts.used(skill)
    standing: Standing
    if is_invalid:
        standing = "invalid"
    elif not skill.active:
        standing = "not_required"
    elif tested.state == "untested" or not used.ok:
        standing = "orphan"
    elif tested.state == "current" and documented.ok and enforced.ok:
        standing = "proven"
    else:
        standing = "partial"
    return SkillStanding(
        id=skill.id,
        path=skill.path,
        status=skill.status,
        standing=standing,
        provenance=skill.provenance,
        tested=tested,
        documented=documented,
        enforced=enforced,
        used=used,
    )
