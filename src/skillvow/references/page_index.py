"""Which files an agent is given to read: the skills' Markdown files, and the surfaces outside them."""

from functools import cached_property

from skillvow.core.errors import SkillvowError
from skillvow.references.reach import Reach
from skillvow.references.surfaces import find_surfaces
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile


class PageIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.surfaces = find_surfaces(catalog)

    @cached_property
    def pages(self) -> list[tuple[Skill, SkillFile, str]]:
        """Each skill's Markdown files, without a mirror's file that repeats the original's."""
        pages = []
        for skill in self.catalog.skills:
            for file in skill.files:
                for path in self._files_of(file):
                    if path.endswith(".md") and not self._is_duplicate(skill, file, path):
                        pages.append((skill, file, path))
        return pages

    def _files_of(self, file: SkillFile) -> list[str]:
        owned = self.catalog.files_of(file)
        return owned if file.folder else [*owned, *Reach(self.catalog).guides_at_the_root()]

    def _is_duplicate(self, skill: Skill, file: SkillFile, path: str) -> bool:
        snapshot = self.catalog.snapshot
        if path in snapshot.listing.links:
            return True
        if file is skill.files[0]:
            return False
        original = skill.folder + path[len(file.folder) :]
        try:
            return snapshot.read(path) == snapshot.read(original)
        except SkillvowError:
            return False
