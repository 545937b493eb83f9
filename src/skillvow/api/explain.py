"""`explain`."""

import os

from msgspec.structs import replace

from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.glossary import TermExplanation, find_term, terms
from skillvow.core.roots import marked_root
from skillvow.core.rules import RULES
from skillvow.core.text import did_you_mean
from skillvow.project import Project
from skillvow.standing.explanation import RuleExplanation, SkillExplanation, explain_rule, explain_skill


def explain(
    subject: str, *, term: bool = False, path: PathLike = "."
) -> SkillExplanation | RuleExplanation | TermExplanation:
    """A skill's four facts, its callers and what it calls; or the meaning of a finding code or a term of the glossary.

    A skill wins over a code or term of the same name, unless `term` is set.
    """
    entry = explain_rule(subject) if subject in RULES else find_term(subject)
    if entry:
        project = None if term else _project_with_skill(subject, path)
        if project is None:
            return entry
        return replace(explain_skill(project, project.catalog.get(subject)), also_a_term=subject)
    if term:
        raise SkillvowError(f"there is no code or term '{subject}'{did_you_mean(subject, [*RULES, *terms()])}")
    project = open_project(path)
    is_path = "/" in subject
    if not is_path and not project.catalog.resolve(subject):
        hint = did_you_mean(subject, [*project.catalog.names, *RULES, *terms()])
        raise SkillvowError(f"there is no skill, code or term '{subject}'{hint}")
    return explain_skill(project, project.catalog.get(subject))


def _project_with_skill(name: str, path: PathLike) -> Project | None:
    """None too outside a repository and in one that cannot be read, since a word has its meaning there as well."""
    if not marked_root(os.path.abspath(path)):
        return None
    try:
        project = open_project(path)
        return project if project.catalog.resolve(name) else None
    except SkillvowError:
        return None
