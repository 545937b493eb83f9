"""Narrowing a result to the folder or file that the user named."""

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def focused_skills(catalog: Catalog) -> list[Skill]:
    """The skills at or below the path. If there are none, the skill that the path is part of."""
    focus = catalog.snapshot.focus
    if not focus:
        return catalog.skills
    below = [skill for skill in catalog.skills if any(paths.within(copy.path, focus) for copy in skill.copies)]
    if below:
        return below
    owner = catalog.owner(focus)
    return [owner] if owner else []


def focused_findings(catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    """The findings at or below the path, and those in the real folder of a skill that is linked or mirrored there."""
    focus = catalog.snapshot.focus
    linked_ids = {skill.id for skill in focused_skills(catalog) if _lives_elsewhere(skill, focus)}

    def is_in_focus(finding: Finding) -> bool:
        if paths.within(finding.path, focus):
            return True
        return finding.skill in linked_ids and catalog.owner(finding.path) is not None

    return [finding for finding in findings if is_in_focus(finding)]


def _lives_elsewhere(skill: Skill, focus: str) -> bool:
    return not paths.within(focus, skill.folder) and not paths.within(skill.source, focus)
