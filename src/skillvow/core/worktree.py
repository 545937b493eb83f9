"""Finding a project's root, and listing the files on disk."""

import os
import stat
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core import files, paths
from skillvow.core.git import git, records

NEVER_READ = frozenset((".git", "node_modules", "__pycache__", ".venv", "site-packages", ".tox"))


class Listing(Struct, frozen=True):
    """What one version of a project holds."""

    files: list[str]
    """Files and symlinks."""
    links: dict[str, str]
    """The target of each symlink."""
    tracked: frozenset[str] | None
    """None outside git."""
    flattened: frozenset[str] = frozenset()
    """Symlinks that git checked out as text files."""
    submodules: tuple[str, ...] = ()


class WorkTree:
    """The files that git tracks or does not ignore; outside git, a walk."""

    def __init__(self, root: str) -> None:
        self.root = root

    def listing(self) -> Listing:
        output = git(self.root, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
        entries = records(output)
        modes = {entry.partition("\t")[2]: entry[2:8] for entry in entries if entry[0] != "?"}
        others = [entry[2:].rstrip("/") for entry in entries if entry[0] == "?"]
        names = [*modes, *others] if entries or self._is_top(output) else list(walk(self.root))
        found, links, flattened, submodules = [], {}, set(), []
        real_folders: dict[str, bool] = {"": True}
        top = os.path.join(self.root, "")
        for path in names:
            try:
                mode = os.lstat(top + path).st_mode
            except PermissionError:
                mode = stat.S_IFREG  # listed, so that reading it says why it cannot be read
            except OSError:
                continue
            if stat.S_ISDIR(mode):
                submodules += [path] if modes.get(path, "160000") == "160000" else []
            elif not path.endswith(".skillvow-tmp") and self._is_real(paths.parent(path), real_folders):
                found.append(path)
                if stat.S_ISLNK(mode):
                    links[path] = self._target(path)
                elif modes.get(path) == "120000":
                    flattened.add(path)
        tracked = frozenset(modes) if entries or self._is_top(output) else None
        return Listing(sorted(found), links, tracked, frozenset(flattened), tuple(submodules))

    def _is_top(self, output: bytes | None) -> bool:
        """Whether an empty answer means an empty repository, and not a folder that git ignores."""
        return output is not None and os.path.exists(os.path.join(self.root, ".git"))

    def _is_real(self, folder: str, known: dict[str, bool]) -> bool:
        """Whether no symlink leads to the folder. Git still lists the files of a folder that a link has replaced."""
        if folder not in known:
            linked = os.path.islink(f"{self.root}/{folder}")
            known[folder] = not linked and self._is_real(paths.parent(folder), known)
        return known[folder]

    def _target(self, path: str) -> str:
        target = os.readlink(f"{self.root}/{path}")
        if os.path.isabs(target) and paths.within(target.replace(os.sep, "/"), self.root.replace(os.sep, "/")):
            target = os.path.relpath(target, os.path.dirname(f"{self.root}/{path}"))
        return target.replace(os.sep, "/")

    def read(self, path: str, limit: int) -> bytes:
        return files.read_bytes(f"{self.root}/{path}", path, limit)


def walk(root: str) -> Iterator[str]:
    """Every file and symlink below `root`, without following links."""
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except OSError:
            continue
        for entry in entries:
            path = folder + entry.name
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif entry.name not in NEVER_READ and path not in (f"{paths.STATE}/runs", f"{paths.STATE}/cache"):
                folders.append(path + "/")
