"""The method `sha256-v1`. Stored entries, recordings and drift windows hold its digests, so it must not change."""

from collections.abc import Iterable

from skillvow.core import paths
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.hashing import SETTINGS, content_digest, listing_digest, nfc, settings_digest

FIRST_METHOD = "sha256-v1"


class FirstDigests:
    """It sees no execute bit and no submodule, and follows only one level of symlinks to folders."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cache: dict[str, str] = {}

    def take(self, keys: Iterable[str]) -> dict[str, str]:
        return {nfc(key): self._digest(key) for key in sorted(set(keys))}

    def files(self, key: str) -> list[str]:
        if key.startswith(SETTINGS):
            return []
        if not key.endswith("/"):
            return [key] if self._snapshot.is_file(key) else []
        files = []
        for path in self._snapshot.under(key.removesuffix("/"), every=True):
            files += self._files_behind_link(path) or [path]
        return [path for path in files if paths.STATE not in path.split("/")]

    def _files_behind_link(self, path: str) -> list[str]:
        """For a symlink to a folder, that folder's files by their paths through the link."""
        if path not in self._snapshot.listing.links:
            return []
        target = self._snapshot.resolve(path)
        if not target or paths.within(path, target):
            return []
        return [path + file.removeprefix(target) for file in self._snapshot.under(target, every=True)]

    def _digest(self, key: str) -> str:
        if key.startswith(SETTINGS):
            return settings_digest(getattr(self._snapshot.config, key.removeprefix(SETTINGS), None))
        if key not in self._cache:
            self._cache[key] = listing_digest((path, content_digest(self._snapshot, path)) for path in self.files(key))
        return self._cache[key]
