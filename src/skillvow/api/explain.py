"""`explain`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.roots import marked_root
from skillvow.core.rules import RULES
from skillvow.core.text import did_you_mean
from skillvow.standing.explanation import RuleExplanation, SkillExplanation, explain_rule, explain_skill


def explain(subject: str, *, path: PathLike = ".") -> SkillExplanation | RuleExplanation:
    """A skill's four facts, its callers and what it calls; or the rule behind a finding code."""
    if _means_a_rule(subject, path):
        return explain_rule(subject)
    project = open_project(path)
    is_path = "/" in subject
    if not is_path and not project.catalog.resolve(subject):
        hint = did_you_mean(subject, [*project.catalog.names, *RULES])
        raise SkillvowError(f"there is no skill or code '{subject}'{hint}")
    return explain_skill(project, project.catalog.get(subject))


def _means_a_rule(subject: str, path: PathLike) -> bool:
    """A code of one word, such as `schema`, may also be the name of a skill. Then it means the skill."""
    if subject not in RULES:
        return False
    if "-" in subject or not marked_root(os.path.abspath(path)):
        return True
    return not open_project(path).catalog.resolve(subject)
