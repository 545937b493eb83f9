"""Listing the files on disk."""

import os
import stat
from collections.abc import Iterable, Iterator

from msgspec import Struct

from skillvow.core import files, paths
from skillvow.core.git import git, records

NEVER_READ = frozenset((".git", "node_modules", "__pycache__", ".venv", "site-packages", ".tox"))
SYMLINK_MODE = "120000"
_SUBMODULE_MODE = "160000"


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
        if not self._is_in_git(output):
            return self._inspect(walk(self.root), git_modes={}, tracked=None)
        git_modes = {}
        untracked = []
        for record in records(output):  # "H 100644 <hash> 0<tab>path", or "? path"
            if record[0] == "?":
                untracked.append(record[2:].rstrip("/"))
            else:
                git_modes[record.partition("\t")[2]] = record[2:8]
        return self._inspect([*git_modes, *untracked], git_modes=git_modes, tracked=frozenset(git_modes))

    def _is_in_git(self, output: bytes | None) -> bool:
        """Git lists nothing both in an empty repository and in a folder that it ignores. Only the first counts."""
        if output is None:
            return False
        return bool(output) or os.path.exists(os.path.join(self.root, ".git"))

    def _inspect(
        self, candidates: Iterable[str], *, git_modes: dict[str, str], tracked: frozenset[str] | None
    ) -> Listing:
        """Sort the paths by what they are on disk, and drop those that are gone."""
        present = []
        links = {}
        flattened = set()
        submodules = []
        real_folders = {"": True}
        prefix = os.path.join(self.root, "")
        for path in candidates:
            try:
                mode = os.lstat(prefix + path).st_mode
            except PermissionError:
                mode = stat.S_IFREG  # listed, so that reading it says why it cannot be read
            except OSError:
                continue
            if stat.S_ISDIR(mode):
                if path not in git_modes or git_modes[path] == _SUBMODULE_MODE:  # or a nested repository
                    submodules.append(path)
                continue
            if path.endswith(files.TEMPORARY_SUFFIX) or not self._is_real(paths.parent(path), real_folders):
                continue
            present.append(path)
            if stat.S_ISLNK(mode):
                links[path] = self._link_target(path)
            elif git_modes.get(path) == SYMLINK_MODE:
                flattened.add(path)
        return Listing(
            files=sorted(present),
            links=links,
            tracked=tracked,
            flattened=frozenset(flattened),
            submodules=tuple(submodules),
        )

    def _is_real(self, folder: str, cache: dict[str, bool]) -> bool:
        """Whether no symlink leads to the folder. Git still lists the files of a folder that a link has replaced."""
        if folder not in cache:
            is_link = os.path.islink(f"{self.root}/{folder}")
            cache[folder] = not is_link and self._is_real(paths.parent(folder), cache)
        return cache[folder]

    def _link_target(self, path: str) -> str:
        """Where a symlink leads. An absolute target within the project is made relative."""
        link = f"{self.root}/{path}"
        target = os.readlink(link)
        if os.path.isabs(target) and paths.within(target.replace(os.sep, "/"), self.root.replace(os.sep, "/")):
            target = os.path.relpath(target, os.path.dirname(link))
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
