"""Contexts and lenses that a skill requires and the repository lacks."""

from collections.abc import Iterable

from skillvow.core.findings import Finding, finding
from skillvow.project import Project
from skillvow.skills.assets import Assets, required_assets
from skillvow.skills.model import Skill


def check(project: Project) -> Iterable[Finding]:
    assets = Assets(project.catalog)
    for skill in project.catalog.skills:
        for key, name in required_assets(skill):
            if assets.find(name, skill.source) is None:
                message = f"requires '{name}', and no file has that path or declares that id"
                line = _metadata_line(skill, key)
                yield finding("asset-missing", skill.source, line, message, skill=skill.id, subject=name)


def _metadata_line(skill: Skill, key: str) -> int:
    """The key is written as `renma.requires-lens`, or as `requires-lens` under `renma`."""
    document = skill.frontmatter.document
    return max(document.line("metadata", f"renma.{key}"), document.line("metadata", "renma", key))
