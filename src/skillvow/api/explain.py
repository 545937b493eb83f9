"""`explain`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.core.errors import SkillvowError
from skillvow.core.roots import marked_root
from skillvow.core.rules import RULES
from skillvow.core.text import did_you_mean
from skillvow.standing.explanation import RuleExplanation, SkillExplanation, explain_skill
from skillvow.standing.verdict import derive_standings


def explain(subject: str, *, path: PathLike = ".") -> SkillExplanation | RuleExplanation:
    """A skill's four facts, its callers and what it calls; or the rule behind a finding code."""
    rule = RULES.get(subject)
    if rule and (
        "-" in subject or not marked_root(os.path.abspath(path)) or not open_project(path).catalog.resolve(subject)
    ):
        return RuleExplanation(subject, rule.level, rule.meaning, rule.remedy)  # a skill may well be called `schema`
    project = open_project(path)
    if "/" not in subject and not project.catalog.resolve(subject):
        raise SkillvowError(
            f"there is no skill or code '{subject}'{did_you_mean(subject, [*project.catalog.names, *RULES])}"
        )
    skill = project.catalog.get(subject)
    rows, findings = derive_standings(project)
    row = next(row for row in rows if row.id == skill.id)
    return explain_skill(project, skill, row, baselines.apply(baselines.read(project.snapshot), findings))
