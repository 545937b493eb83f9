"""The repository as it was when the runs began, from which each workspace is copied."""

import contextlib
import io
import os
import shutil
import stat
import tempfile
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillvow.core import files, paths
from skillvow.core.git import git, records
from skillvow.core.snapshot import Snapshot
from skillvow.execution.scanning import Scan, scan

COPY_TIME_NS = 10**18
"""Every copied file is dated 2001, so that any write changes its time."""
_COMMIT_SETTINGS = ("user.name=skillvow", "user.email=skillvow@invalid", "commit.gpgsign=false", "gc.auto=0")


@contextlib.contextmanager
def temporary_folder(parent: str | None = None) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="skillvow-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield os.path.realpath(folder)


def copy_file(source: str, target: str) -> None:
    """Only a link or a regular file is copied. This makes few system calls, since it runs for every file."""
    try:
        mode = os.lstat(source).st_mode
    except OSError:
        return
    if not stat.S_ISLNK(mode) and not stat.S_ISREG(mode):
        return
    try:
        _copy_into_folder(source, target, mode)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _copy_into_folder(source, target, mode)


def _copy_into_folder(source: str, target: str, mode: int) -> None:
    if stat.S_ISLNK(mode):
        os.symlink(os.readlink(source), target, target_is_directory=os.path.isdir(source))
        return
    with open(source, "rb", buffering=0) as original, open(target, "wb", buffering=io.DEFAULT_BUFFER_SIZE) as copy:
        shutil.copyfileobj(original, copy)
    os.chmod(target, stat.S_IMODE(mode))
    os.utime(target, ns=(COPY_TIME_NS, COPY_TIME_NS))


class _LentCopy(NamedTuple):
    folder: str
    contents: Scan
    """As they were when it was made."""


class FrozenRepository:
    """A copy of the work tree, without `.skillvow/`. Use it in a `with` block, which removes it."""

    def __init__(
        self, snapshot: Snapshot, extra_paths: Iterable[str] = (), hidden: frozenset[str] = frozenset()
    ) -> None:
        """`extra_paths` names files that git ignores and a skill needs. The files in `hidden` are never copied."""
        self.snapshot = snapshot
        self.paths: list[str] = []
        self._lock = threading.Lock()
        self._histories: dict[frozenset[str], str] = {}
        self._idle_copies: dict[frozenset[str], list[_LentCopy]] = {}
        with contextlib.ExitStack() as stack:
            self.folder = stack.enter_context(temporary_folder())
            for path in sorted({*snapshot.listing.files, *extra_paths} - hidden - snapshot.listing.unfetched):
                if paths.within(path, paths.STATE) or paths.escapes(snapshot.resolve(path) or ".."):
                    continue
                with contextlib.suppress(PermissionError, FileNotFoundError):
                    self._add_file(path)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> "FrozenRepository":
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _add_file(self, path: str) -> None:
        target = os.path.join(self.folder, path)
        links = self.snapshot.listing.links
        if path in links:  # the listing's target is relative, so it cannot lead into the work tree
            os.makedirs(os.path.dirname(target), exist_ok=True)
            is_folder = self.snapshot.is_folder(self.snapshot.resolve(path) or path)  # Windows has two kinds of link
            os.symlink(links[path], target, target_is_directory=is_folder)
        elif path in self.snapshot.listing.hidden:
            self._copy_from_git(path, target)
        else:
            copy_file(os.path.join(self.snapshot.root, path), target)
        self.paths.append(path)

    def _copy_from_git(self, path: str, target: str) -> None:
        """For a file that a sparse checkout leaves off the disk."""
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as stream:
            stream.writelines(self.snapshot.chunks(path))
        if path in self.snapshot.listing.executable:
            os.chmod(target, 0o755)

    def edit(self, path: str, content: bytes) -> None:
        """Call it before the first workspace is made. A file that the copy lacks stays out."""
        if self.has(path):
            files.write(self.folder, path, content)

    def has(self, path: str) -> bool:
        index = bisect_left(self.paths, path)
        return self.paths[index : index + 1] == [path]

    def read(self, path: str) -> bytes | None:
        file = os.path.join(self.folder, path)
        if not os.path.isfile(file):
            return None
        return files.read_bytes(file, path, files.NO_LIMIT)

    def under(self, folder: str) -> list[str]:
        if not folder:
            return self.paths
        start = bisect_left(self.paths, folder + "/")
        end = bisect_left(self.paths, folder + "0")  # "0" is the character after "/"
        return self.paths[start:end]

    def copy_files(self, folder: str, without: frozenset[str]) -> None:
        for path in self.paths:
            if path not in without:
                copy_file(os.path.join(self.folder, path), os.path.join(folder, path))

    @contextlib.contextmanager
    def lend_copy(self, without: frozenset[str]) -> Iterator[str]:
        """Lend a copy to one run. It is lent again only if that run left it as it was."""
        with self._lock:
            idle = self._idle_copies.setdefault(without, [])
            copy = idle.pop() if idle else None
        if copy is None:
            copy = self._make_copy(without)
        try:
            yield copy.folder
        finally:
            if copy.contents.is_complete and scan(copy.folder) == copy.contents:
                idle.append(copy)
            else:
                shutil.rmtree(copy.folder, ignore_errors=True)

    def _make_copy(self, without: frozenset[str]) -> _LentCopy:
        with self._lock:
            folder = self._cleanup.enter_context(temporary_folder())
        self.copy_files(folder, without)
        return _LentCopy(folder, scan(folder))

    def share_history(self, folder: str, without: frozenset[str]) -> None:
        """Give `folder` a `.git` with one commit. It borrows its objects, which is quicker than copying them.

        Each `without` has its own objects, so git cannot give back a file that the workspace lacks.
        """
        git_dir = self.history(without)
        if git_dir is None or not os.path.isdir(git_dir):
            return
        shutil.copytree(git_dir, f"{folder}/.git", ignore=shutil.ignore_patterns("objects", "logs"))
        os.makedirs(f"{folder}/.git/objects/info")
        with open(f"{folder}/.git/objects/info/alternates", "wb") as alternates:
            alternates.write(os.fsencode(f"{git_dir}/objects\n"))

    def history(self, without: frozenset[str]) -> str | None:
        """The git directory with that commit, which is made on the first call."""
        if _is_inside_git_hook():
            return None
        with self._lock:
            if without not in self._histories:
                self._histories[without] = self._commit(without)
            return self._histories[without]

    def _commit(self, without: frozenset[str]) -> str:
        """Commit the files in a new git directory, which does not record where they are, and return its path."""
        home = self._cleanup.enter_context(temporary_folder())
        git(home, "init", "-q", "--template=")
        git_dir = f"{home}/.git"
        options = [f"--git-dir={git_dir}", f"--work-tree={self.folder}"]
        for setting in _COMMIT_SETTINGS:
            options += ["-c", setting]
        unignored = records(git(self.folder, *options, "ls-files", "-z", "--others", "--exclude-standard"))
        listed = "".join(f"{path}\0" for path in unignored if path not in without)
        git(self.folder, *options, "update-index", "--add", "-z", "--stdin", stdin=os.fsencode(listed))
        git(self.folder, *options, "commit", "--allow-empty", "-qnm", "start")
        return git_dir


def _is_inside_git_hook() -> bool:
    """There these variables would point our git commands at the user's own repository."""
    return bool(os.environ.get("GIT_DIR") or os.environ.get("GIT_INDEX_FILE"))
