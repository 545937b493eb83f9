"""What `explain` says about a skill or a code."""

from msgspec import Struct

from skillvow.core.findings import Finding
from skillvow.core.rules import Level
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.model import SkillStanding


class Call(Struct, frozen=True):
    skill: str | None
    """The skill at the other end, or None for an invocation surface."""
    path: str
    line: int
    reference: str


class SkillExplanation(Struct, frozen=True, tag_field="schema", tag="skillvow.explain.v1"):
    skill: SkillStanding
    description: str
    copies: list[str]
    callers: list[Call]
    calls: list[Call]
    findings: list[Finding]


class RuleExplanation(Struct, frozen=True, tag_field="schema", tag="skillvow.rule.v1"):
    code: str
    level: Level
    meaning: str
    remedy: str


def explain_skill(project: Project, skill: Skill, row: SkillStanding, findings: list[Finding]) -> SkillExplanation:
    by_target = project.graph.callers
    callers = [Call(r.caller.id if r.caller else None, r.path, r.line, r.text) for r in by_target.get(skill, [])]
    calls = [
        Call(target.id, r.path, r.line, r.text)
        for target in sorted(project.graph.calls.get(skill, ()), key=lambda target: target.id)
        for r in by_target[target]
        if r.caller is skill
    ]
    own = [finding for finding in findings if finding.skill == skill.id]
    return SkillExplanation(row, skill.description, [copy.path for copy in skill.copies], callers, calls, own)
