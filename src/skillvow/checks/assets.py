"""Contexts and lenses that a skill requires and the repository lacks."""

from collections.abc import Iterator

from skillvow.core.findings import Finding, finding
from skillvow.skills.assets import Assets, required_assets
from skillvow.skills.catalog import Catalog


def missing_assets(catalog: Catalog) -> Iterator[Finding]:
    assets = Assets(catalog)
    for skill in catalog.skills:
        for key, name in required_assets(skill):
            if assets.find(name, skill.source) is None:
                message = f"requires '{name}', and no file has that path or declares that id"
                line = max(
                    skill.frontmatter.document.line("metadata", *at) for at in ([f"renma.{key}"], ["renma", key])
                )
                yield finding("asset-missing", skill.source, line, message, skill=skill.id, subject=name)
