"""Reading one file within a limit, and writing files so that nothing is ever half written."""

import contextlib
import os
import stat
import zlib
from collections.abc import Callable, Iterable, Mapping

from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError, TooLargeError

TEMPORARY_SUFFIX = ".skillvow-tmp"
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
NO_LIMIT = 1 << 62
_MAX_ATTEMPTS = 100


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


def entry_inside(root: str, path: str) -> str:
    """Like `inside`, for moving or replacing the entry itself, which may be a symlink that leads anywhere."""
    folder, name = os.path.split(path)
    if "\0" in name or name.lower() in ("", ".", "..", ".git"):
        raise SkillvowError("this path leaves the repository", path)
    return os.path.join(inside(root, folder), name)


def _is_in_work_tree(real_root: str, real_file: str) -> bool:
    is_below_root = (real_file + os.sep).startswith(real_root.rstrip(os.sep) + os.sep)
    return is_below_root and ".git" not in real_file[len(real_root) :].lower().split(os.sep)


def write_file(file: str, content: str | bytes, shown: str | None = None, mode: int | None = None) -> None:
    """Replace a file in one step, keeping its mode. A reader sees the old contents or the new."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content

    def create(temporary: str) -> None:
        with open(temporary, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(file).st_mode) if mode is None else mode)

    _replace(file, create, shown or file)


def write_link(link: str, target: str, shown: str) -> None:
    """Point a symlink elsewhere in one step."""
    _replace(link, lambda temporary: os.symlink(target, temporary, target_is_directory=os.path.isdir(link)), shown)


def _replace(file: str, create: Callable[[str], None], shown: str) -> None:
    """Have `create` make a temporary file, and move that over `file`.

    The temporary file is `.1a2b3c4d.skillvow-tmp/.git/RANDOM`, beside the file and so on its file system. Git never
    looks into a folder called `.git`, so `git add` cannot take what a killed process leaves there. A `.gitignore`
    would not do, since the process can die before that is written. The next write of the file clears the folder.
    """
    folder, name = os.path.split(file)
    scratch = os.path.join(folder, f".{zlib.crc32(os.fsencode(name)):08x}{TEMPORARY_SUFFIX}", ".git")
    if os.path.islink(os.path.dirname(scratch)) or os.path.islink(scratch):
        raise SkillvowError("cannot be written: its temporary folder is a symlink", shown)
    try:
        for attempt in range(1, _MAX_ATTEMPTS + 1):
            temporary = os.path.join(scratch, os.urandom(8).hex())
            try:
                os.makedirs(scratch, exist_ok=True)
                create(temporary)
                os.replace(temporary, file)
                return
            except (FileNotFoundError, FileExistsError):  # another writer of this file has just cleared the folder
                if attempt == _MAX_ATTEMPTS:
                    raise
    except OSError as error:
        raise SkillvowError(f"cannot be written: {error.strerror}", shown) from None
    finally:
        _clear(scratch)


def _clear(scratch: str) -> None:
    with contextlib.suppress(OSError):
        for name in os.listdir(scratch):
            os.unlink(os.path.join(scratch, name))
        os.rmdir(scratch)
    with contextlib.suppress(OSError):
        os.rmdir(os.path.dirname(scratch))


def write(root: str, path: str, content: str | bytes) -> None:
    """Write a file of the repository."""
    write_file(inside(root, path), content, path)


def write_all(root: str, contents: Mapping[str, str | bytes]) -> None:
    """Write every file, or leave the tree as it was."""
    files = {path: inside(root, path) for path in contents}
    originals = {path: read_bytes(file, path, NO_LIMIT) for path, file in files.items() if os.path.exists(file)}
    new_folders = missing_folders(root, files)
    attempted = []
    try:
        for path, content in contents.items():
            attempted.append(path)
            write_file(files[path], content, path)
    except BaseException:
        for path in attempted:
            _restore(files[path], originals.get(path))
        remove_empty_folders(new_folders)
        raise


def missing_folders(root: str, new_paths: Iterable[str]) -> list[str]:
    """The folders that writing these paths would make."""
    folders = {os.path.join(root, folder) for path in new_paths for folder in paths.ancestors(path)}
    return [folder for folder in folders if not os.path.lexists(folder)]


def remove_empty_folders(folders: Iterable[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            os.rmdir(folder)


def _restore(file: str, original: bytes | None) -> None:
    """Put a file's old contents back, or remove it if it is new."""
    with contextlib.suppress(OSError, SkillvowError):
        if original is None:
            os.unlink(file)
        else:
            write_file(file, original)
