"""Content digests of a test's inputs. They need no commit, so they survive a squash, a rebase or a shallow clone."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from skillvow.contracts.index import ContractIndex
from skillvow.core import paths
from skillvow.evidence.commands import configured_runner
from skillvow.evidence.first_digests import FirstDigests
from skillvow.evidence.hashing import SETTINGS, content_digest, listing_digest, nfc, settings_digest
from skillvow.references.graph import ReferenceGraph
from skillvow.references.page_index import PageIndex
from skillvow.skills.assets import Assets, required_assets
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

if TYPE_CHECKING:
    from skillvow.evidence.dependencies import Dependencies

METHOD = "sha256-v2"
FILE_RUNNER = f"{SETTINGS}tests.runners:"
"""Before a test file's path, for the `[[tests.runners]]` entry that runs it."""
PAGE_START = b"<!-- Projected by `skillvow docs`."


class Digests:
    """An input is a file, a submodule, a folder (written with a final `/`), or a table of settings."""

    def __init__(
        self,
        catalog: Catalog,
        graph: Callable[[], ReferenceGraph] | None = None,
        contract_index: Callable[[], ContractIndex] | None = None,
    ) -> None:
        """`graph` and `contract_index` give the project's own, to spare building them a second time."""
        self.catalog = catalog
        self.snapshot = catalog.snapshot
        self.first = FirstDigests(self.snapshot)
        self._graph = graph or (lambda: ReferenceGraph(PageIndex(catalog)))
        self._contract_index = contract_index or (lambda: ContractIndex(catalog))
        self._assets = Assets(catalog)
        self._cache: dict[str, str] = {}

    @cached_property
    def graph(self) -> ReferenceGraph:
        return self._graph()

    @cached_property
    def contract_index(self) -> ContractIndex:
        return self._contract_index()

    @cached_property
    def dependencies(self) -> "Dependencies":
        from skillvow.evidence.dependencies import Dependencies

        return Dependencies(self)

    def inputs_of(self, skill: Skill) -> list[str]:
        """The skill's folder, its mirrors and its required contexts."""
        inputs = []
        for file in skill.files:
            if file.advisory and file is not skill.files[0]:
                continue
            has_own_folder = file.folder and paths.name(file.path).lower() == "skill.md"
            if has_own_folder:
                inputs.append(file.folder + "/")
            else:
                inputs += self.catalog.files_of(file)
        for _, name in required_assets(skill):
            if asset := self._assets.find(name, skill.source):
                inputs.append(asset)
        return inputs

    def files(self, key: str) -> list[str]:
        """The files behind an input. Those of a linked folder are listed by their paths through the link."""
        return [path for path in self.members(key) if not self.submodule_of(path)]

    def members(self, key: str) -> list[str]:
        """The files and the submodules behind an input, without what skillvow itself writes."""
        if key.startswith(SETTINGS):
            return []
        if key.endswith("/"):
            members = self._members_of_folder(key.removesuffix("/"))
        elif self.snapshot.is_file(key) or self.submodule_of(key):
            members = [key]
        else:
            members = []
        return [path for path in members if not self._is_generated(path)]

    def submodule_of(self, path: str) -> str | None:
        """The submodule that the path leads to, or into."""
        submodules = self.snapshot.listing.submodule_commits
        if not submodules:
            return None
        real = self.snapshot.resolve(path) or ""
        return next((folder for folder in (real, *paths.ancestors(real)) if folder in submodules), None)

    def _members_of_folder(self, top: str) -> list[str]:
        """Each real folder is listed once. A second link to it is a member itself, as is a link to a folder above."""
        if self.submodule_of(top):
            return [top]
        members = []
        pending = [top]
        listed = {self.snapshot.resolve(top)}
        while pending:
            folder = pending.pop()
            real_folder = self.snapshot.resolve(folder)
            if real_folder is None:
                continue
            for real in self._below(real_folder):
                path = paths.join(folder, real.removeprefix(real_folder).lstrip("/"))
                target = self._linked_folder(real)
                if target is None or target in listed:
                    members.append(path)
                else:
                    listed.add(target)
                    pending.append(path)
        return members

    def _below(self, folder: str) -> list[str]:
        submodules = [path for path in self.snapshot.listing.submodule_commits if paths.within(path, folder)]
        return [*self.snapshot.under(folder, every=True), *sorted(submodules)]

    def _linked_folder(self, path: str) -> str | None:
        if path not in self.snapshot.listing.links:
            return None
        target = self.snapshot.resolve(path)
        if not target or paths.within(path, target) or self.submodule_of(target) or not self._below(target):
            return None
        return target

    def _is_generated(self, path: str) -> bool:
        """Stored state and projected pages. If they were inputs, storing evidence would make it stale."""
        real = self.snapshot.resolve(path) or path
        if paths.STATE in real.split("/"):
            return True
        is_among_pages = real.endswith(".md") and paths.within(real, self.snapshot.config.pages)
        return is_among_pages and self.dependencies.names.content(real).startswith(PAGE_START)

    def take(self, keys: Iterable[str]) -> dict[str, str]:
        """The digest of each input, as the ledger stores them."""
        digests = {}
        for key in sorted(set(keys)):
            stored_key = nfc(key)
            is_spelled_otherwise_on_disk = stored_key in digests and not self.members(key)
            if not is_spelled_otherwise_on_disk:
                digests[stored_key] = self.digest(key)
        return digests

    def digest(self, key: str) -> str:
        if key not in self._cache:
            self._cache[key] = self._compute(key)
        return self._cache[key]

    def _compute(self, key: str) -> str:
        config = self.snapshot.config
        if key.startswith(FILE_RUNNER):
            runner = configured_runner(config, key.removeprefix(FILE_RUNNER))
            return settings_digest(runner.command if runner else None)
        if key.startswith(SETTINGS):
            return settings_digest(getattr(config, key.removeprefix(SETTINGS), None))
        return listing_digest((path, self._value_of(path)) for path in self.members(key))

    def _value_of(self, path: str) -> str:
        listing = self.snapshot.listing
        if submodule := self.submodule_of(path):
            return f"commit {listing.submodule_commits[submodule]}"
        real = self.snapshot.resolve(path)
        if not self.snapshot.is_file(path):
            return f"link {real or ''}"
        content = content_digest(self.snapshot, path)
        return f"{content} executable" if real in listing.executable else content
