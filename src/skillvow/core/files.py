"""Reading one file within a limit, and writing files so that nothing is ever half written."""

import contextlib
import os
import stat
from collections.abc import Mapping

from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError, TooLargeError

_READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def too_large(shown: str, limit: int) -> TooLargeError:
    return TooLargeError(f"larger than the limit of {limit // limits.MIB} MiB", shown)


def read_bytes(file: str, shown: str, limit: int) -> bytes:
    """The contents of a regular file. Errors call it `shown`."""
    try:
        handle = os.open(file, _READ)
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
    top = os.path.realpath(root)
    real = "" if "\0" in path else os.path.realpath(file)
    if not (real + os.sep).startswith(top.rstrip(os.sep) + os.sep) or ".git" in real[len(top) :].lower().split(os.sep):
        raise SkillvowError("this path leaves the repository", path)
    return file


def write_file(file: str, content: str | bytes, shown: str | None = None, mode: int | None = None) -> None:
    """Replace a file in one step, keeping its mode. A reader sees the old contents or the new."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    folder = os.path.dirname(file) or "."
    draft = os.path.join(folder, f".{os.urandom(8).hex()}.skillvow-tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(file).st_mode) if mode is None else mode)
        os.replace(draft, file)
    except OSError as error:
        raise SkillvowError(f"cannot be written: {error.strerror}", shown or file) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def write(root: str, path: str, content: str | bytes) -> None:
    """Write a file of the repository."""
    write_file(inside(root, path), content, path)


def write_all(root: str, contents: Mapping[str, str | bytes]) -> None:
    """Write every file, or leave the tree as it was."""
    files = {path: inside(root, path) for path in contents}
    before = {path: read_bytes(file, path, 1 << 62) for path, file in files.items() if os.path.exists(file)}
    folders = {f for path in files for f in paths.ancestors(path) if not os.path.lexists(os.path.join(root, f))}
    written = []
    try:
        for path, content in contents.items():
            written.append(path)
            write_file(files[path], content, path)
    except BaseException:
        for path in written:
            with contextlib.suppress(OSError, SkillvowError):
                if path in before:
                    write_file(files[path], before[path])
                else:
                    os.unlink(files[path])
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(os.path.join(root, folder))
        raise
