"""Reading files straight from git's objects, so that nothing is checked out and no filter runs."""

import contextlib
import subprocess
import threading
import weakref
from collections.abc import Iterator

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.git import git, start_git


class BlobReader:
    """One git process, started on first use, serves every read. Errors call the file `shown`."""

    def __init__(self, root: str, *, submodule: bool = False) -> None:
        self._root = root
        self._submodule = submodule
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = contextlib.ExitStack()
        weakref.finalize(self, self._cleanup.close)

    def read(self, object_id: str, shown: str, limit: int) -> bytes:
        with self._lock:
            if self._process is None:
                self._process = start_git(self._root, "cat-file", "--batch", submodule=self._submodule)
                self._cleanup.callback(_stop, self._process)
            try:
                return _read_blob(self._process, object_id, shown, limit)
            except BaseException:
                self.close()  # git has ended, or is in the middle of an answer
                raise

    def chunks(self, object_id: str, shown: str) -> Iterator[bytes]:
        try:
            yield self.read(object_id, shown, limits.MIB)
        except TooLargeError:
            yield from self._stream(object_id, shown)

    def _stream(self, object_id: str, shown: str) -> Iterator[bytes]:
        """A large file has a process of its own, so that other files can be read meanwhile."""
        with start_git(self._root, "cat-file", "blob", object_id, submodule=self._submodule) as process:
            assert process.stdout
            while chunk := process.stdout.read(limits.MIB):
                yield chunk
            if process.wait() != 0:
                raise not_in_clone(shown)

    def close(self) -> None:
        self._process = None
        self._cleanup.close()


def _read_blob(process: "subprocess.Popen[bytes]", object_id: str, shown: str, limit: int) -> bytes:
    assert process.stdin and process.stdout
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(f"{object_id}\n".encode())
        process.stdin.flush()
    header = process.stdout.readline().split()  # "<id> blob <size>", then the contents and a line end
    if len(header) != 3:
        raise not_in_clone(shown)
    size = int(header[2])
    if size > limit:
        raise files.too_large(shown, limit)
    data = process.stdout.read(size)
    if process.stdout.read(1) != b"\n":
        raise not_in_clone(shown)
    return data


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(BrokenPipeError), process:
        process.kill()


def not_in_clone(shown: str) -> SkillvowError:
    message = "git does not have its contents, and skillvow fetches nothing; in a partial clone, fetch them first"
    return SkillvowError(message, shown)


def missing_objects(root: str) -> set[str]:
    """The ids of the objects of HEAD that a partial clone has not fetched."""
    output = git(root, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", "HEAD", "--") or b""
    return {line[1:].decode() for line in output.splitlines() if line.startswith(b"?")}
