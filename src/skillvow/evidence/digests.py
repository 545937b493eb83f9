"""Content digests of a test's inputs. They need no commit, so they survive a squash, a rebase or a shallow clone."""

from collections.abc import Iterable

import msgspec

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.skills.assets import Assets, required_assets
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

METHOD = "sha256-v1"
SETTINGS = "settings:"
"""Before the name of a config table, where an input is not a path."""
_MAX_FILE_BYTES = 1 << 31


def _nfc(text: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFC", text)


class Digests:
    """An input is a file, a folder (written with a final `/`), or a table of settings."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.snapshot = catalog.snapshot
        self._assets = Assets(catalog)
        self._cache: dict[str, str] = {}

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
        """The files behind an input, those of a linked folder included."""
        if key.startswith(SETTINGS):
            return []
        if not key.endswith("/"):
            return [key] if self.snapshot.is_file(key) else []
        files = []
        for path in self.snapshot.under(key.removesuffix("/"), every=True):
            files += self._files_behind_link(path) or [path]
        return [path for path in files if paths.STATE not in path.split("/")]

    def _files_behind_link(self, path: str) -> list[str]:
        """For a symlink to a folder, that folder's files by their paths through the link."""
        if path not in self.snapshot.listing.links:
            return []
        target = self.snapshot.resolve(path)
        if not target or paths.within(path, target):
            return []
        return [path + file.removeprefix(target) for file in self.snapshot.under(target, every=True)]

    def take(self, keys: Iterable[str]) -> dict[str, str]:
        """The digest of each input, as the ledger stores them."""
        return {_nfc(key): self.digest(key) for key in sorted(set(keys))}

    def digest(self, key: str) -> str:
        if key not in self._cache:
            self._cache[key] = self._compute(key)
        return self._cache[key]

    def _compute(self, key: str) -> str:
        import hashlib

        total = hashlib.sha256()
        if key.startswith(SETTINGS):
            table = getattr(self.catalog.config, key.removeprefix(SETTINGS), None)
            total.update(msgspec.json.encode(table, order="sorted"))
        for name, path in sorted((_nfc(path), path) for path in self.files(key)):
            content = hashlib.sha256(self._content(path)).hexdigest()
            total.update(f"{name}\0{content}\n".encode("utf-8", "surrogateescape"))
        return total.hexdigest()

    def _content(self, path: str) -> bytes:
        """The bytes to hash. Text has its line ends normalised, and a broken symlink counts as its target's name."""
        try:
            data = self.snapshot.read(path, _MAX_FILE_BYTES, keep=False)
        except SkillvowError:
            return self.snapshot.listing.links.get(path, "\0").encode("utf-8", "surrogateescape")
        is_binary = b"\0" in data[:8000]  # git's own test
        return data if is_binary else data.replace(b"\r\n", b"\n")
