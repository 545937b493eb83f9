"""The shared contexts and lenses that a skill requires through its `renma.*` metadata."""

from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from skillvow.core import paths
from skillvow.core.documents import strings
from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import Skill

ASSET_FOLDERS = frozenset(("contexts", "context", "lenses"))


class RequiredAsset(NamedTuple):
    key: str
    """The metadata key that lists it, such as `requires-context`."""
    name: str
    """Its id or path."""


def required_assets(skill: Skill) -> list[RequiredAsset]:
    required = []
    for key in ("requires-context", "requires-lens"):
        value = skill.frontmatter.meta("renma", key)
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = _parse_list(value)
        required += [RequiredAsset(key, name) for name in strings(value) if name]
    return required


def _parse_list(text: str) -> Any:
    """Metadata values are strings, so a list is written inside one: `'["a", "b"]'`, or loosely `'[a, b]'`."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return [word.strip(" \"'") for word in text.strip(" []").split(",")]


class Assets:
    """Finds the file behind an asset's id or path."""

    def __init__(self, catalog: Catalog) -> None:
        self.snapshot = catalog.snapshot

    def find(self, name: str, seen_from: str) -> str | None:
        """The file with this path or id, in the nearest folder above `seen_from` that has one."""
        name = name.strip()
        for folder in paths.ancestors(seen_from):
            path = paths.join(folder, name.replace("\\", "/"))
            if self.snapshot.is_file(path):
                return path
        for folder in paths.ancestors(seen_from):
            for path in self._paths_by_id.get(name, []):
                if paths.within(path, folder):
                    return path
        return None

    @cached_property
    def _paths_by_id(self) -> dict[str, list[str]]:
        by_id: dict[str, list[str]] = {}
        for path in self.snapshot.files:
            if not path.endswith(".md") or ASSET_FOLDERS.isdisjoint(path.split("/")):
                continue
            try:
                frontmatter = read_frontmatter(self.snapshot.markdown(path).text, path)
            except SkillvowError:
                continue
            by_id.setdefault(frontmatter.text("id"), []).append(path)
        return by_id
