"""The folder of pages: what is in it, what is out of date, and writing it."""

import os
from collections.abc import Iterator

from msgspec import Struct

from skillvow.contracts.index import ContractIndex
from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.pages.projection import MARK, page_path, project


class DocsResult(Struct, frozen=True, tag_field="schema", tag="skillvow.docs.v1"):
    written: list[str]
    removed: list[str]
    kept: list[str]
    """Pages that someone wrote by hand."""


class SkillPages:
    def __init__(self, contract_index: ContractIndex) -> None:
        self.contracts, self.catalog, self.snapshot = (
            contract_index.contracts,
            contract_index.catalog,
            contract_index.snapshot,
        )
        self.folder = self.catalog.config.pages
        self.existing = [path for path in self.snapshot.under(self.folder, every=True) if path.endswith(".md")]

    def names(self) -> set[str]:
        """The names that have a page, and so are skills or were."""
        return {paths.name(path)[:-3] for path in self.existing if paths.parent(path) == self.folder} - {"index"}

    def _projected(self) -> dict[str, str]:
        found = {}
        for path in self.existing:
            try:
                if (text := self.snapshot.markdown(path).text).startswith(MARK):
                    found[path] = text
            except SkillvowError:
                continue
        return found

    def outdated(self) -> Iterator[Finding]:
        projected = self._projected()
        for skill in self.catalog.skills if projected else ():
            page = page_path(self.folder, skill)
            if (
                page in projected
                and projected[page] != project(skill, self.contracts.get(skill), page)
                and skill.active
            ):
                message = f"no longer matches {skill.source}"
                yield finding("page-outdated", page, 1, message, skill=skill.id, fix="skillvow docs")

    def write(self) -> DocsResult:
        projected, root = self._projected(), self.snapshot.root
        wanted = {page_path(self.folder, skill): skill for skill in self.catalog.skills}
        kept = [page for page in wanted if page not in projected and os.path.lexists(os.path.join(root, page))]
        texts = {
            page: project(skill, self.contracts.get(skill), page) for page, skill in wanted.items() if page not in kept
        }
        changed = {page: text for page, text in texts.items() if projected.get(page) != text}
        files.write_all(root, changed)
        removed = sorted(projected.keys() - wanted.keys())
        for page in removed:
            os.unlink(files.inside(root, page))
        return DocsResult(sorted(changed), removed, sorted(kept))
