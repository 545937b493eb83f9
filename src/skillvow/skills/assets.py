"""The shared contexts and lenses that a skill requires through its `renma.*` metadata."""

from functools import cached_property

import msgspec

from skillvow.core import paths
from skillvow.core.documents import strings
from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import Skill

ASSET_FOLDERS = ("contexts", "context", "lenses")


def required_assets(skill: Skill) -> list[tuple[str, str]]:
    """Each required id or path, after the key that lists it."""
    required = []
    for key in ("requires-context", "requires-lens"):
        value = skill.frontmatter.meta("renma", key)
        if isinstance(value, str) and value.lstrip().startswith("["):
            try:
                value = msgspec.json.decode(value)
            except (msgspec.DecodeError, RecursionError):
                value = [word.strip(" \"'") for word in value.strip(" []").split(",")]
        required += [(key, name) for name in strings(value) if name]
    return required


class Assets:
    def __init__(self, catalog: Catalog) -> None:
        self.snapshot = catalog.snapshot

    @cached_property
    def _declared(self) -> dict[str, list[str]]:
        declared: dict[str, list[str]] = {}
        for path in self.snapshot.files:
            if path.endswith(".md") and not set(ASSET_FOLDERS).isdisjoint(path.split("/")):
                try:
                    frontmatter = read_frontmatter(self.snapshot.markdown(path).text, path)
                except SkillvowError:
                    continue
                declared.setdefault(frontmatter.text("id"), []).append(path)
        return declared

    def find(self, name: str, seen_from: str) -> str | None:
        """The file with this path or id, in the nearest folder above `seen_from` that has one."""
        for base in paths.ancestors(seen_from):
            if self.snapshot.is_file(path := paths.join(base, name.strip().replace("\\", "/"))):
                return path
        declaring = self._declared.get(name.strip(), [])
        return next((p for base in paths.ancestors(seen_from) for p in declaring if paths.within(p, base)), None)
