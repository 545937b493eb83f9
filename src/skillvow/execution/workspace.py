"""Scratch copies of a repository, and what a run changed in one."""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from skillvow.core import files, limits, paths
from skillvow.core.git import git
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.core.worktree import walk

_LONG_AGO = (10**18, 10**18)
"""Every copy gets this time, so that any write shows."""


class FileChange(Struct, frozen=True, omit_defaults=True):
    content: bytes | None = None
    """None for a file that was deleted, or that is now a link."""
    executable: bool = False
    link: bool = False

    @property
    def text(self) -> str:
        return decode(self.content or b"", "", lossy=True)


def _copy(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
    elif os.path.isfile(source):
        shutil.copy(source, target)
        os.utime(target, ns=_LONG_AGO)


class FrozenRepository:
    """The repository as it was when the runs began, frozen in a temporary folder with a git history of one commit."""

    def __init__(self, snapshot: Snapshot, folder: str, also: Iterable[str] = ()) -> None:
        """`also` names files that git ignores and a skill needs."""
        self.folder, self.paths = folder, []
        for path in dict.fromkeys([*snapshot.listing.files, *also]):
            target = os.path.join(folder, path)
            if paths.within(path, paths.STATE) or paths.escapes(snapshot.resolve(path) or ".."):
                continue
            with contextlib.suppress(PermissionError, FileNotFoundError):
                if path in snapshot.listing.links:  # relative, so that it cannot lead back into the work tree
                    os.makedirs(os.path.dirname(target), exist_ok=True)
                    os.symlink(snapshot.listing.links[path], target)
                else:
                    _copy(os.path.join(snapshot.root, path), target)
                self.paths.append(path)
        settings = ("user.name=skillvow", "user.email=skillvow@invalid", "commit.gpgsign=false", "gc.auto=0")
        who = [word for setting in settings for word in ("-c", setting)]
        if not os.environ.get("GIT_DIR") and not os.environ.get("GIT_INDEX_FILE"):  # set inside a git hook
            for command in (("init", "-q", "--template="), ("add", "--all"), (*who, "commit", "-qnm", "start")):
                git(folder, *command)

    def read(self, path: str) -> bytes | None:
        file = os.path.join(self.folder, path)
        return files.read_bytes(file, path, 1 << 40) if os.path.isfile(file) else None

    @contextlib.contextmanager
    def copy(self, without: Iterable[str] = ()) -> Iterator["Workspace"]:
        left_out = list(without)
        with temporary_folder() as folder:
            for path in self.paths:
                if not any(paths.within(path, gone) for gone in left_out):
                    _copy(os.path.join(self.folder, path), os.path.join(folder, path))
            if os.path.isdir(history := os.path.join(self.folder, ".git")):
                shutil.copytree(history, f"{folder}/.git", ignore=shutil.ignore_patterns("objects", "logs"))
                os.makedirs(f"{folder}/.git/objects/info")
                with open(f"{folder}/.git/objects/info/alternates", "wb") as alternates:
                    alternates.write(os.fsencode(f"{history}/objects\n"))
            yield Workspace(folder, self)


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="skillvow-", ignore_cleanup_errors=True) as folder:
        yield os.path.realpath(folder)


class Workspace:
    def __init__(self, folder: str, original: FrozenRepository) -> None:
        self.folder, self._original = folder, original
        self._before: dict[str, tuple[int, int, int]] = {}

    def place(self, source: str, target: str) -> None:
        """Put a copy of a file or folder at another path too, unless something is there."""
        for path in (path for path in self._original.paths if paths.within(path, source)):
            file = files.inside(self.folder, target + path[len(source) :])
            if not os.path.lexists(file) and os.path.isfile(found := os.path.join(self._original.folder, path)):
                _copy(os.path.realpath(found), file)

    def apply(self, changes: Mapping[str, FileChange]) -> None:
        for path, change in changes.items():
            if change.content is not None:
                files.write(self.folder, path, change.content)
            elif os.path.lexists(file := files.inside(self.folder, path)):
                os.unlink(file)

    def _state(self) -> dict[str, tuple[int, int, int]]:
        found = (
            (path, os.lstat(os.path.join(self.folder, path)))
            for path in walk(self.folder)
            if not paths.within(path, paths.STATE)
        )
        return {path: (status.st_mode, status.st_size, status.st_mtime_ns) for path, status in found}

    def begin(self) -> None:
        """From here on, changes are the run's."""
        self._before = self._state()

    def changes(self) -> dict[str, FileChange]:
        after = self._state()
        changes = {path: FileChange() for path in self._before.keys() - after.keys()}
        for path, (mode, *_) in after.items():
            if after[path] == self._before.get(path):
                continue
            if not stat.S_ISREG(mode):
                changes[path] = FileChange(link=True)
                continue
            content = files.read_bytes(os.path.join(self.folder, path), path, limits.PAYLOAD_BYTES)
            if path not in self._before or mode != self._before[path][0] or content != self._original.read(path):
                changes[path] = FileChange(content, bool(mode & stat.S_IXUSR))
        return dict(sorted(changes.items()))
