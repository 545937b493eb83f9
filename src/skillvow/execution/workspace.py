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

NO_SIZE_LIMIT = 1 << 40
_COPY_TIME_NS = 10**18
"""Every copied file is dated 2001, so that any write changes its time."""
_COMMIT_SETTINGS = ("user.name=skillvow", "user.email=skillvow@invalid", "commit.gpgsign=false", "gc.auto=0")


class FileChange(Struct, frozen=True, omit_defaults=True):
    content: bytes | None = None
    """None for a file that was deleted, or that is now a link."""
    executable: bool = False
    link: bool = False

    @property
    def text(self) -> str:
        return decode(self.content or b"", "", lossy=True)


class _FileStatus(Struct, frozen=True):
    mode: int
    size: int
    modified_ns: int


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="skillvow-", ignore_cleanup_errors=True) as folder:
        yield os.path.realpath(folder)


def _copy_file(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
    elif os.path.isfile(source):
        shutil.copy(source, target)
        os.utime(target, ns=(_COPY_TIME_NS, _COPY_TIME_NS))


def _is_inside_git_hook() -> bool:
    """There these variables would point our git commands at the user's own repository."""
    return bool(os.environ.get("GIT_DIR") or os.environ.get("GIT_INDEX_FILE"))


class FrozenRepository:
    """The repository as it was when the runs began, in a temporary folder with a git history of one commit."""

    def __init__(self, snapshot: Snapshot, folder: str, extra_paths: Iterable[str] = ()) -> None:
        """`extra_paths` names files that git ignores and a skill needs."""
        self.folder = folder
        self.paths: list[str] = []
        for path in dict.fromkeys([*snapshot.listing.files, *extra_paths]):
            if paths.within(path, paths.STATE) or paths.escapes(snapshot.resolve(path) or ".."):
                continue
            with contextlib.suppress(PermissionError, FileNotFoundError):
                self._add_file(snapshot, path)
        if not _is_inside_git_hook():
            self._commit_everything()

    def _add_file(self, snapshot: Snapshot, path: str) -> None:
        target = os.path.join(self.folder, path)
        if path in snapshot.listing.links:  # the listing's target is relative, so it cannot lead into the work tree
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.symlink(snapshot.listing.links[path], target)
        else:
            _copy_file(os.path.join(snapshot.root, path), target)
        self.paths.append(path)

    def _commit_everything(self) -> None:
        options = []
        for setting in _COMMIT_SETTINGS:
            options += ["-c", setting]
        git(self.folder, "init", "-q", "--template=")
        git(self.folder, "add", "--all")
        git(self.folder, *options, "commit", "-qnm", "start")

    def read(self, path: str) -> bytes | None:
        file = os.path.join(self.folder, path)
        if not os.path.isfile(file):
            return None
        return files.read_bytes(file, path, NO_SIZE_LIMIT)

    @contextlib.contextmanager
    def copy(self, without: Iterable[str] = ()) -> Iterator["Workspace"]:
        """A workspace for one run, which lacks the files and folders in `without`."""
        excluded_paths = list(without)
        with temporary_folder() as folder:
            for path in self.paths:
                if not any(paths.within(path, excluded) for excluded in excluded_paths):
                    _copy_file(os.path.join(self.folder, path), os.path.join(folder, path))
            self._share_history(folder)
            yield Workspace(folder, self)

    def _share_history(self, folder: str) -> None:
        """Give `folder` a `.git` that borrows our objects, which is quicker than copying them."""
        git_dir = os.path.join(self.folder, ".git")
        if not os.path.isdir(git_dir):
            return
        shutil.copytree(git_dir, f"{folder}/.git", ignore=shutil.ignore_patterns("objects", "logs"))
        os.makedirs(f"{folder}/.git/objects/info")
        with open(f"{folder}/.git/objects/info/alternates", "wb") as alternates:
            alternates.write(os.fsencode(f"{git_dir}/objects\n"))


class Workspace:
    """The scratch copy that one run works in."""

    def __init__(self, folder: str, repository: FrozenRepository) -> None:
        self.folder = folder
        self._repository = repository
        self._initial_statuses: dict[str, _FileStatus] = {}

    def place(self, source: str, target: str) -> None:
        """Copy a file or folder of the repository to `target`. Files that are already there are kept."""
        for path in self._repository.paths:
            if not paths.within(path, source):
                continue
            source_file = os.path.join(self._repository.folder, path)
            target_file = files.inside(self.folder, target + path[len(source) :])
            if not os.path.lexists(target_file) and os.path.isfile(source_file):
                _copy_file(os.path.realpath(source_file), target_file)

    def apply(self, changes: Mapping[str, FileChange]) -> None:
        for path, change in changes.items():
            if change.content is not None:
                files.write(self.folder, path, change.content)
            elif os.path.lexists(file := files.inside(self.folder, path)):
                os.unlink(file)

    def start_tracking(self) -> None:
        """`changes` reports what happens after this call."""
        self._initial_statuses = self._statuses()

    def changes(self) -> dict[str, FileChange]:
        statuses = self._statuses()
        deleted_paths = self._initial_statuses.keys() - statuses.keys()
        changes = {path: FileChange() for path in deleted_paths}
        for path, status in statuses.items():
            change = self._change_at(path, status)
            if change is not None:
                changes[path] = change
        return dict(sorted(changes.items()))

    def _change_at(self, path: str, status: _FileStatus) -> FileChange | None:
        """None if the file is untouched, or was written again with the same content and mode."""
        initial = self._initial_statuses.get(path)
        if status == initial:
            return None
        if not stat.S_ISREG(status.mode):
            return FileChange(link=True)
        content = files.read_bytes(os.path.join(self.folder, path), path, limits.PAYLOAD_BYTES)
        has_same_mode = initial is not None and status.mode == initial.mode
        if has_same_mode and content == self._repository.read(path):
            return None
        return FileChange(content, executable=bool(status.mode & stat.S_IXUSR))

    def _statuses(self) -> dict[str, _FileStatus]:
        statuses = {}
        for path in walk(self.folder):
            if not paths.within(path, paths.STATE):
                status = os.lstat(os.path.join(self.folder, path))
                statuses[path] = _FileStatus(status.st_mode, status.st_size, status.st_mtime_ns)
        return statuses
