"""The page that documents a skill."""

import re
from functools import cached_property

from skillvow.core import paths
from skillvow.pages.projection import page_path, pages_of_copies
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_OWN_PAGE = r"(?i)readme\.md|skill[-_ ]?card\.(?:md|ya?ml|json)"


class PageFinder:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._snapshot = catalog.snapshot

    def page_of(self, skill: Skill) -> str:
        """The first page that git tracks, or else the one that `skillvow docs` would write."""
        folder = self._catalog.config.pages
        candidates = [
            page_path(folder, skill),
            *pages_of_copies(folder, skill),
            *self._pages_in_docs.get(skill, ()),
            *self._pages_in_folders.get(skill.folder, ()),
        ]
        return next(filter(self._snapshot.is_tracked, candidates), candidates[0])

    @cached_property
    def _pages_in_docs(self) -> dict[Skill, list[str]]:
        """`docs/**/<id>.md`. Of two skills with one name, the page's folder must say which it is for."""
        pages: dict[Skill, list[str]] = {}
        for path in self._snapshot.under("docs"):
            if not path.endswith(".md"):
                continue
            name = paths.name(path).removesuffix(".md")
            skills = self._catalog.resolve(f"{paths.name(paths.parent(path))}:{name}") or self._catalog.resolve(name)
            if len(skills) == 1 and not self._catalog.owner(path):
                pages.setdefault(skills[0], []).append(path)
        return pages

    @cached_property
    def _pages_in_folders(self) -> dict[str, list[str]]:
        pages: dict[str, list[str]] = {}
        own_page = re.compile(_OWN_PAGE)
        for path in self._snapshot.files:
            folder, _, name = path.rpartition("/")
            if own_page.fullmatch(name):
                pages.setdefault(folder, []).append(path)
        return pages
