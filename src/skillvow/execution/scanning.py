"""One quick pass over a folder that notes the status of everything in it."""

import contextlib
import os
import sys
from collections.abc import Iterator

from msgspec import Struct


class FileStatus(Struct, frozen=True, gc=False):
    mode: int
    size: int
    modified_ns: int
    changed_ns: int
    """On POSIX this moves with every write, and a program cannot set it back."""
    inode: int
    """It tells apart two files with equal times, when one takes the other's place because their folders were moved."""


class Scan(Struct):
    """Paths are relative to the scanned folder, which is itself ""."""

    files: dict[str, FileStatus] = {}
    """Everything but folders."""
    folders: list[str] = []
    git_entries: list[str] = []
    """The files and folders named `.git`, which are not entered."""
    is_complete: bool = True


def file_status(status: os.stat_result) -> FileStatus:
    inode = 0 if sys.platform == "win32" else status.st_ino  # there, `scandir` does not give it
    return FileStatus(status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, inode)


def scan(root: str) -> Scan:
    """No link below `root` is followed."""
    found = Scan(folders=[""])
    for folder in found.folders:  # the list grows as it is read
        try:
            _scan_folder(root, folder, found)
        except OSError:
            found.is_complete = False
    return found


def _scan_folder(root: str, folder: str, found: Scan) -> None:
    prefix = f"{folder}/" if folder else ""
    with _entries(os.path.join(root, folder)) as entries:
        for entry in entries:
            name = entry.name
            if name == ".git":
                found.git_entries.append(prefix + name)
            elif entry.is_dir(follow_symlinks=False):
                found.folders.append(prefix + name)
            else:
                try:
                    found.files[prefix + name] = file_status(entry.stat(follow_symlinks=False))
                except FileNotFoundError:
                    found.is_complete = False


@contextlib.contextmanager
def _entries(folder: str) -> Iterator[Iterator["os.DirEntry[str]"]]:
    """Through a descriptor where possible, so that the system does not walk the whole path again for each file."""
    with contextlib.ExitStack() as stack:
        if os.scandir not in os.supports_fd:
            yield stack.enter_context(os.scandir(folder))
            return
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        stack.callback(os.close, descriptor)
        yield stack.enter_context(os.scandir(descriptor))
