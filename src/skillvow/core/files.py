"""Reading one file within a limit, and writing files so that nothing is ever half written."""

import contextlib
import os
import stat
from collections.abc import Mapping

from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError, TooLargeError

TEMPORARY_SUFFIX = ".skillvow-tmp"
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_LIMIT = 1 << 62


def too_large(shown: str, limit: int) -> TooLargeError:
    return TooLargeError(f"larger than the limit of {limit // limits.MIB} MiB", shown)


def read_bytes(file: str, shown: str, limit: int) -> bytes:
    """The contents of a regular file. Errors call it `shown`."""
    try:
        handle = os.open(file, _READ_FLAGS)
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode):
                raise SkillvowError("not a regular file", shown)
            if status.st_size > limit:
                raise too_large(shown, limit)
            data = os.read(handle, status.st_size)
            while len(data) < status.st_size and (more := os.read(handle, status.st_size - len(data))):
                data += more
            return data
        finally:
            os.close(handle)
    except (OSError, ValueError) as error:
        raise SkillvowError(f"cannot be read: {getattr(error, 'strerror', error)}", shown) from None


def inside(root: str, path: str) -> str:
    """Where `path` is on disk. Refuses one that leaves the repository, by `..` or a symlink, or enters `.git`."""
    file = os.path.join(root, path)
    if "\0" in path or not _is_in_work_tree(os.path.realpath(root), os.path.realpath(file)):
        raise SkillvowError("this path leaves the repository", path)
    return file


def _is_in_work_tree(real_root: str, real_file: str) -> bool:
    is_below_root = (real_file + os.sep).startswith(real_root.rstrip(os.sep) + os.sep)
    return is_below_root and ".git" not in real_file[len(real_root) :].lower().split(os.sep)


def write_file(file: str, content: str | bytes, shown: str | None = None, mode: int | None = None) -> None:
    """Replace a file in one step, keeping its mode. A reader sees the old contents or the new."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    folder = os.path.dirname(file) or "."
    temporary = os.path.join(folder, f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(temporary, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(file).st_mode) if mode is None else mode)
        os.replace(temporary, file)
    except OSError as error:
        raise SkillvowError(f"cannot be written: {error.strerror}", shown or file) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def write(root: str, path: str, content: str | bytes) -> None:
    """Write a file of the repository."""
    write_file(inside(root, path), content, path)


def write_all(root: str, contents: Mapping[str, str | bytes]) -> None:
    """Write every file, or leave the tree as it was."""
    files = {path: inside(root, path) for path in contents}
    originals = {path: read_bytes(file, path, _NO_LIMIT) for path, file in files.items() if os.path.exists(file)}
    folders = {os.path.join(root, folder) for path in files for folder in paths.ancestors(path)}
    new_folders = [folder for folder in folders if not os.path.lexists(folder)]
    attempted = []
    try:
        for path, content in contents.items():
            attempted.append(path)
            write_file(files[path], content, path)
    except BaseException:
        for path in attempted:
            _restore(files[path], originals.get(path))
        for folder in sorted(new_folders, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(folder)
        raise


def _restore(file: str, original: bytes | None) -> None:
    """Put a file's old contents back, or remove it if it is new."""
    with contextlib.suppress(OSError, SkillvowError):
        if original is None:
            os.unlink(file)
        else:
            write_file(file, original)
