"""Where a repository in Majordomus's layout keeps its skills, rules, surfaces and gates."""

import re
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError

MANIFEST = ".ai/manifest.yaml"
PAGES = "site/content/skills"
FOLDER = ".ai"
_SCHEMA = "ai-repository/v1"


class MajordomusLayout(Struct, frozen=True, kw_only=True):
    skills: str
    rules: str
    surfaces: tuple[str, ...]
    """The folders of workflows, prompts, profiles and provider templates."""
    gates: str
    error: SkillvowError | None
    """Why the manifest could not be read. The sections are then taken to be in their usual places."""

    def holds_skill(self, path: str) -> bool:
        return paths.within(path, self.skills)

    def holds_surface(self, path: str) -> bool:
        return any(paths.within(path, folder) for folder in self.surfaces)


def read_layout(text: str) -> MajordomusLayout | None:
    """The layout that a manifest declares, or None if the manifest is another tool's."""
    if _SCHEMA not in text:
        return None
    from skillvow.core.yaml_reader import read_yaml

    try:
        document = read_yaml(text, MANIFEST)
    except SkillvowError as error:
        return _layout({}, error) if re.search(rf"(?m)^schema: *[\"']?{_SCHEMA}\b", text) else None
    manifest = mapping(document.data)
    if manifest.get("schema") != _SCHEMA:
        return None
    sections = manifest.get("sections", {})
    if not isinstance(sections, dict) or not all(isinstance(path, str) for path in sections.values()):
        message = "`sections` must give a path for each name, as in `skills: repo/skills`"
        return _layout(manifest, SkillvowError(message, MANIFEST, document.line("sections")))
    return _layout(manifest, None)


def _layout(manifest: dict[str, Any], error: SkillvowError | None) -> MajordomusLayout:
    repo = _place(mapping(manifest.get("repo")).get("path"), f"{FOLDER}/repo")
    sections = mapping(manifest.get("sections"))

    def section(name: str) -> str:
        return _place(sections.get(name), paths.join(repo, name))

    providers = paths.join(paths.parent(section("skills")), "providers")
    return MajordomusLayout(
        skills=section("skills"),
        rules=section("rules"),
        surfaces=(section("workflows"), section("prompts"), section("profiles"), providers),
        gates=paths.join(section("ci"), "gates.yaml"),
        error=error,
    )


def _place(written: Any, usual: str) -> str:
    """A path in the manifest is relative to `.ai`."""
    return paths.join(FOLDER, written) if isinstance(written, str) and written else usual
