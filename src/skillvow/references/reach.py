"""Which of a skill's pages a reader of its SKILL.md is led to. A fault in any other page breaks no run."""

import re
from collections import defaultdict

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import SKILL

_GUIDE_FOLDERS = ("references", "reference")


class Reach:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._unreached: dict[str, set[str]] = {}

    def is_orphan(self, path: str) -> bool:
        """Whether it is a skill's page to which no chain of names leads from SKILL.md."""
        skill = self.catalog.owner(path)
        for file in skill.files if skill else ():
            if file.path not in self._unreached:
                pages = (page for page in self.catalog.files_of(file) if page.endswith(".md"))
                self._unreached[file.path] = self._left_over(file.path, set(pages))
            if path in self._unreached[file.path]:
                return True
        return False

    def guides_at_the_root(self) -> list[str]:
        """The pages in the top `references/` to which a SKILL.md at the root leads, though it does not link them."""
        snapshot = self.catalog.snapshot
        guides = {path for folder in _GUIDE_FOLDERS for path in snapshot.under(folder) if path.endswith(".md")}
        reached = guides - self._left_over(SKILL, guides)
        return sorted(path for path in reached if self.catalog.owner(path) is None)

    def _left_over(self, entry: str, pages: set[str]) -> set[str]:
        by_name = defaultdict(set)
        for page in pages:
            by_name[paths.name(page).removesuffix(".md")].add(page)
            for folder in page.removeprefix(paths.parent(entry)).strip("/").split("/")[:-1]:
                by_name[f"{folder}/"].add(page)
        left = pages - {entry}
        waiting = [entry]
        while waiting and left:
            found = {page for name in self._names_in(waiting.pop()) for page in by_name.get(name, ())} & left
            left -= found
            waiting += found
        return left

    def _names_in(self, path: str) -> set[str]:
        """Its words, and the folders that it names as a whole, as `rules/` and `rules/<topic>.md` do."""
        try:
            text = self.catalog.snapshot.markdown(path).text
        except SkillvowError:
            return set()
        words = set(re.findall(r"[\w.-]+(?:/(?![\w.]))?", " ".join(set(text.split()))))
        return {word.rstrip(".").removesuffix(".md") for word in words}
