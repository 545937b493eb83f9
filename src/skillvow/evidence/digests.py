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
_LARGEST = 1 << 31


def _nfc(text: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFC", text)


class Digests:
    """An input is a file, a folder (written with a final `/`), or a table of settings."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.snapshot = catalog, catalog.snapshot
        self._assets = Assets(catalog)
        self._known: dict[str, str] = {}

    def inputs_of(self, skill: Skill) -> list[str]:
        """The skill's folder, its mirrors and its required contexts."""
        inputs = []
        for file in skill.files:
            if file is skill.files[0] or not file.advisory:
                owns_folder = file.folder and paths.name(file.path).lower() == "skill.md"
                inputs += [file.folder + "/"] if owns_folder else self.catalog.files_of(file)
        required = (self._assets.find(name, skill.source) for _, name in required_assets(skill))
        return [*inputs, *filter(None, required)]

    def files(self, key: str) -> list[str]:
        """The files behind an input, those of a linked folder included."""
        if key.startswith(SETTINGS):
            return []
        if not key.endswith("/"):
            return [key] if self.snapshot.is_file(key) else []
        found = []
        for path in self.snapshot.under(key[:-1], every=True):
            target = self.snapshot.resolve(path) if path in self.snapshot.listing.links else None
            linked = self.snapshot.under(target, every=True) if target and not paths.within(path, target) else []
            found += [path + inner[len(target or "") :] for inner in linked] or [path]
        return [path for path in found if paths.STATE not in path.split("/")]

    def take(self, keys: Iterable[str]) -> dict[str, str]:
        return {_nfc(key): self.digest(key) for key in sorted(set(keys))}

    def digest(self, key: str) -> str:
        import hashlib

        if key not in self._known:
            total = hashlib.sha256()
            if key.startswith(SETTINGS):
                table = getattr(self.catalog.config, key.removeprefix(SETTINGS), None)
                total.update(msgspec.json.encode(table, order="sorted"))
            for name, path in sorted((_nfc(path), path) for path in self.files(key)):
                content = hashlib.sha256(self._content(path)).hexdigest()
                total.update(f"{name}\0{content}\n".encode("utf-8", "surrogateescape"))
            self._known[key] = total.hexdigest()
        return self._known[key]

    def _content(self, path: str) -> bytes:
        try:
            data = self.snapshot.read(path, _LARGEST, keep=False)
        except SkillvowError:
            return self.snapshot.listing.links.get(path, "\0").encode("utf-8", "surrogateescape")
        return data if b"\0" in data[:8000] else data.replace(b"\r\n", b"\n")
