"""The folder of pages: what is in it, what is out of date, and writing it."""

import os
from collections.abc import Iterator

from msgspec import Struct

from skillvow.contracts.index import ContractIndex
from skillvow.core import files, paths
from skillvow.core.blobs import not_in_clone
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.pages.projection import PAGE_MARKER, is_current, page_path, page_text, pages_of_copies


class DocsResult(Struct, frozen=True, tag_field="schema", tag="skillvow.docs.v1"):
    written: list[str]
    removed: list[str]
    kept: list[str]
    """Pages that someone wrote by hand."""


class SkillPages:
    def __init__(self, contract_index: ContractIndex) -> None:
        self._contracts = contract_index.contracts
        self._catalog = contract_index.catalog
        self._snapshot = contract_index.snapshot
        self._folder = self._catalog.config.pages
        self._pages = [path for path in self._snapshot.under(self._folder, every=True) if path.endswith(".md")]

    def names(self) -> set[str]:
        """The names that have a page. Each is the name of a skill, or used to be."""
        top_pages = [page for page in self._pages if paths.parent(page) == self._folder]
        names = {paths.name(page).removesuffix(".md") for page in top_pages}
        return names - {"index", "_index"}

    def outdated(self) -> Iterator[Finding]:
        projected = self._read_projected_pages()
        if not projected:
            return
        for skill in self._catalog.skills:
            page = page_path(self._folder, skill)
            if not skill.active:
                continue
            for old_page in sorted(projected.keys() & pages_of_copies(self._folder, skill)):
                message = f"is the page of one copy of '{skill.id}', whose copies share {page}"
                yield finding("page-outdated", old_page, 1, message, skill=skill.id, fix="skillvow docs")
            if page in projected and not is_current(projected[page], skill, self._contracts.get(skill), page):
                message = f"no longer matches {skill.source}"
                if page in self._snapshot.listing.hidden:
                    message += "; this page is outside the sparse checkout, so check it out first"
                yield finding("page-outdated", page, 1, message, skill=skill.id, fix="skillvow docs")

    def write(self) -> DocsResult:
        """Bring the projected pages up to date, and remove those whose skill is gone.

        A page that a sparse checkout hides is left as it is.
        """
        root = self._snapshot.root
        hidden = self._snapshot.listing.hidden
        self._refuse_unfetched_sources()
        projected = self._read_projected_pages()
        skill_by_page = {page_path(self._folder, skill): skill for skill in self._catalog.skills}
        handwritten = []
        changed = {}
        for page, skill in skill_by_page.items():
            if page in hidden:
                continue
            if page not in projected and os.path.lexists(os.path.join(root, page)):
                handwritten.append(page)
                continue
            text = page_text(skill, self._contracts.get(skill), page)
            if text != projected.get(page):
                changed[page] = text
        files.write_all(root, changed)

        removed = sorted(projected.keys() - skill_by_page.keys() - hidden)
        for page in removed:
            os.unlink(files.inside(root, page))
        return DocsResult(written=sorted(changed), removed=removed, kept=sorted(handwritten))

    def _refuse_unfetched_sources(self) -> None:
        """A page is never written or removed on a guess at a skill that a partial clone lacks."""
        for path in sorted(self._snapshot.listing.unfetched):
            if self._catalog.owner(path) or paths.name(path).lower() == "skill.md":
                raise not_in_clone(path)

    def _read_projected_pages(self) -> dict[str, str]:
        """The text of each page that `skillvow docs` wrote, by its path."""
        texts = {}
        for page in self._pages:
            try:
                text = self._snapshot.markdown(page).text
            except SkillvowError:
                continue
            if text.startswith(PAGE_MARKER):
                texts[page] = text
        return texts
