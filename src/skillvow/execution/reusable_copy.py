"""A copy of the frozen repository that can be put back as it was, by mending only what a run changed."""

import contextlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable
from typing import NamedTuple

from skillvow.core import paths
from skillvow.execution import open_files
from skillvow.execution.frozen import COPY_TIME_NS, FrozenRepository, copy_file, temporary_folder
from skillvow.execution.scanning import FileStatus, file_status, scan

_CLOCK_SECONDS = 0.1
"""How long to wait for the file system's clock to tick. With a coarser clock, nothing is reused."""


class _FolderStatus(NamedTuple):
    changed_ns: int
    access: tuple[object, ...]
    """Its mode, owner and extended attributes."""


class ReusableCopy:
    """It is alone in its parent folder, and has another path for each run. Hosts keep memories by that path."""

    def __init__(self, repository: FrozenRepository, without: frozenset[str]) -> None:
        self._repository = repository
        self._without = without
        self._older_processes: set[str] = set()
        self._folders: dict[str, _FolderStatus] = {}
        with contextlib.ExitStack() as stack:
            self.folder = _empty_folder(stack)
            self._inode = os.lstat(self.folder).st_ino
            repository.copy_files(self.folder, without)
            found = scan(self.folder)
            self.files: dict[str, FileStatus] = found.files
            self._is_trusted = found.is_complete and not found.git_entries
            self._record_folders(found.folders)
            self._parent = stack.pop_all()

    def remove(self) -> None:
        self._parent.close()

    def prepare(self, without: frozenset[str]) -> None:
        """Make it ready for a run that must not see the files in `without`."""
        leaving = (without - self._without) & self.files.keys()
        for path in leaving:
            os.unlink(self._at(path))
            del self.files[path]
        returning = self._without - without
        self._copy(returning)
        self._without = without
        self._repository.share_history(self.folder, without)
        self._record_folders(["", *_folders_above(leaving | returning)])
        self._is_trusted = self._is_trusted and _clock_ticks(os.path.dirname(self.folder))
        self._older_processes = open_files.process_ids()

    def restore(self) -> bool:
        """Undo a run. False if that is in any doubt, and then the copy must be removed."""
        try:
            if not self._is_trusted or not self._is_in_place():
                return False
            self._move()
            if open_files.may_be_in_use(self.folder, self._older_processes):
                return False
            return self._mend()
        except (OSError, RecursionError):
            return False

    def _at(self, path: str) -> str:
        return os.path.join(self.folder, path)

    def _is_in_place(self) -> bool:
        return os.path.realpath(self.folder) == self.folder and os.lstat(self.folder).st_ino == self._inode

    def _move(self) -> None:
        """The old parent goes, with whatever the run left beside the workspace."""
        with contextlib.ExitStack() as stack:
            folder = _empty_folder(stack)
            os.rename(self.folder, folder)
            self.folder = folder
            old_parent = self._parent
            self._parent = stack.pop_all()
        old_parent.close()

    def _mend(self) -> bool:
        found = scan(self.folder)
        if not found.is_complete:
            return False
        changed_folders = [folder for folder in found.folders if self._has_changed(folder)]
        if any(_access(self._at(folder)) != self._folders[folder].access for folder in changed_folders):
            return False
        written = [path for path, status in found.files.items() if self.files.get(path) != status]
        missing = self.files.keys() - found.files.keys()
        new_folders = [folder for folder in found.folders if folder not in self._folders]
        for path in [*written, *found.git_entries, *reversed(new_folders)]:
            _remove(self._at(path))
        stale = missing | (self.files.keys() & written)
        for path in stale:
            del self.files[path]
        self._copy(stale)
        self._record_folders([*changed_folders, *_folders_above(stale)])
        return all(path in self.files for path in stale)

    def _has_changed(self, folder: str) -> bool:
        recorded = self._folders.get(folder)
        return recorded is not None and recorded.changed_ns != os.lstat(self._at(folder)).st_ctime_ns

    def _copy(self, wanted: Iterable[str]) -> None:
        for path in filter(self._repository.has, wanted):
            copy_file(os.path.join(self._repository.folder, path), self._at(path))
            with contextlib.suppress(FileNotFoundError):
                self.files[path] = file_status(os.lstat(self._at(path)))

    def _record_folders(self, folders: Iterable[str]) -> None:
        """Note how they are now. One that is empty goes, since a fresh copy has no such folder."""
        for folder in sorted(set(folders), reverse=True):  # each before its parent
            location = self._at(folder)
            self._folders.pop(folder, None)
            if not os.path.isdir(location):
                continue
            if folder and not os.listdir(location):
                os.rmdir(location)
                continue
            os.utime(location, ns=(COPY_TIME_NS, COPY_TIME_NS))
            self._folders[folder] = _FolderStatus(os.lstat(location).st_ctime_ns, _access(location))


def _empty_folder(stack: contextlib.ExitStack) -> str:
    return tempfile.mkdtemp(prefix="skillvow-", dir=stack.enter_context(temporary_folder()))


def _folders_above(files: Iterable[str]) -> set[str]:
    return {folder for path in files for folder in paths.ancestors(path)}


def _access(folder: str) -> tuple[object, ...]:
    status = os.lstat(folder)
    attributes = {}
    with contextlib.suppress(OSError):  # a file system may have none
        attributes = {name: os.getxattr(folder, name) for name in os.listxattr(folder)}
    return status.st_mode, status.st_uid, status.st_gid, attributes


def _remove(location: str) -> None:
    if stat.S_ISDIR(os.lstat(location).st_mode):
        shutil.rmtree(location)
    else:
        os.unlink(location)


def _clock_ticks(folder: str) -> bool:
    """Wait for the file system's clock to move on, so that any later write gets a time that no file has yet."""
    deadline = time.monotonic() + _CLOCK_SECONDS
    with tempfile.TemporaryFile(dir=folder) as probe:
        start = os.fstat(probe.fileno()).st_ctime_ns
        while True:
            is_last_try = time.monotonic() > deadline
            os.utime(probe.fileno(), ns=(COPY_TIME_NS, COPY_TIME_NS))
            if os.fstat(probe.fileno()).st_ctime_ns > start:
                return True
            if is_last_try:
                return False
            time.sleep(0.001)
