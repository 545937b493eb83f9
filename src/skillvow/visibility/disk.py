"""Skills as a host finds them on disk: through symlinks, and whatever git ignores."""

import os
from collections.abc import Iterable, Iterator

import msgspec

from skillvow.core import limits, paths
from skillvow.core.files import read_bytes
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import NEVER_READ, Listing
from skillvow.skills.catalog import Catalog
from skillvow.visibility.setup import InstalledPlugin

_MAX_DEPTH = 6
_READ_BY_HOSTS = ("skill.md", "openai.yaml")


class DiskFolder:
    """The skill files below a folder, as a `FileSource` in which that folder is called `mount`."""

    def __init__(self, folder: str, mount: str, subfolders: Iterable[str] = ("",)) -> None:
        self._folder = folder
        self._mount = mount
        self._added: dict[str, bytes] = {}
        self.files = sorted({path for below in subfolders for path in self._walk(paths.join(mount, below), ())})

    def add(self, path: str, content: bytes) -> None:
        """Add a file that is not on disk."""
        self._added[path] = content

    def on_disk(self, path: str) -> str:
        return os.path.normpath(self._folder + path.removeprefix(self._mount))

    def catalog(self) -> Catalog:
        return Catalog(Snapshot(self._folder, self))

    def listing(self) -> Listing:
        return Listing(files=sorted([*self.files, *self._added]), links={}, tracked=None)

    def read(self, path: str, limit: int) -> bytes:
        return self._added.get(path) or read_bytes(self.on_disk(path), path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        yield self.read(path, limits.PAYLOAD_BYTES)

    def _walk(self, folder: str, above: tuple[str, ...]) -> Iterator[str]:
        """`above` holds the real folders that lead here, so that a loop of symlinks ends."""
        if len(above) > _MAX_DEPTH or not paths.within(folder, self._mount):
            return
        try:
            real = os.path.realpath(self.on_disk(folder))
            names = [] if real in above else os.listdir(real)
        except (OSError, ValueError):
            return
        for name in names:
            file = os.path.join(real, name)
            if os.path.isdir(file):
                if name not in NEVER_READ:
                    yield from self._walk(f"{folder}/{name}", (*above, real))
            elif name.lower() in _READ_BY_HOSTS:
                yield f"{folder}/{name}"
            elif not above and not os.path.exists(file):
                yield f"{folder}/{name}/SKILL.md"  # A broken symlink. Reading this says so.


def plugin_folder(plugin: InstalledPlugin, host_name: str) -> DiskFolder:
    """The plugin's skills, under a marketplace that ships exactly the folders which the host takes from it."""
    disk = DiskFolder(plugin.root, "plugin", plugin.skills)
    marketplace = {"plugins": [{"name": "plugin", "source": "./", "skills": plugin.skills}]}
    disk.add(f"plugin/.{host_name}-plugin/marketplace.json", msgspec.json.encode(marketplace))
    return disk
