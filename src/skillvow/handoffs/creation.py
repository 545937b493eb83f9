"""Putting a new skill into a repository: all of it or nothing, and never over an existing file."""

import os
from collections import Counter
from collections.abc import Iterator

from skillvow.core import files, paths
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.handoffs.authoring import normal
from skillvow.handoffs.authoring_model import AuthoringHandoff
from skillvow.handoffs.reading import at
from skillvow.handoffs.scaffold import NewResult, scaffold, skill_name
from skillvow.skills.assets import Assets
from skillvow.skills.catalog import Catalog


def usual_skills_dir(catalog: Catalog) -> str:
    """Where this repository keeps its skills."""
    shelves = Counter(paths.parent(skill.folder) for skill in catalog.skills if skill.folder)
    hosted = (f"{folder}/skills" for folder in (".claude", ".agents") if catalog.snapshot.is_folder(folder))
    return shelves.most_common(1)[0][0] if shelves else next(hosted, "skills")


def unmet_needs(catalog: Catalog, handoff: AuthoringHandoff, document: Document, fix: str) -> Iterator[Finding]:
    """What the new skill would require, or reuse, and not have."""
    graph, assets = handoff.asset_graph, Assets(catalog)
    settled = set()
    for index, asset in enumerate(graph.supporting_assets):
        absent = asset.disposition == "reuse" and not catalog.snapshot.is_file(normal(asset.path))
        if absent:
            where = ("assetGraph", "supportingAssets", index, "path")
            yield at(document, "asset-missing", where, f"{asset.path} is to be reused, and does not exist", fix)
        if absent or asset.disposition == "create":
            settled |= {normal(asset.id), normal(asset.path)}
    for key, names in (("requiresContext", graph.skill.requires_context), ("requiresLens", graph.skill.requires_lens)):
        for index, name in enumerate(names):
            if normal(name) not in settled and assets.find(name, normal(graph.skill.path)) is None:
                message = f"'{name}' is required, and no file has that path or declares that id"
                yield at(document, "asset-missing", ("assetGraph", "skill", key, index), message, fix)


def create(catalog: Catalog, handoff: AuthoringHandoff) -> NewResult:
    root, name, contents = catalog.snapshot.root, skill_name(handoff), scaffold(handoff)
    for path in contents:
        if os.path.lexists(files.inside(root, path)):
            raise SkillvowError("exists already, so nothing was written", path)
    skills_dir = handoff.asset_graph.skill.path.partition("skills/")[0] + "skills"
    for other in catalog.resolve(name):
        if paths.within(other.path, skills_dir):
            raise SkillvowError(f"is called '{name}' already, so nothing was written", other.path)
    files.write_all(root, contents)
    return NewResult(name, sorted(contents), [])
