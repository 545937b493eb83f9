"""The scratch copy that one run works in, and what the run changed there."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import files, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode
from skillvow.execution.frozen import COPY_TIME_NS, FrozenRepository, copy_file, temporary_folder
from skillvow.execution.scanning import FileStatus, file_status, scan

GIT_HOOKS = ".git/hooks"


class FileChange(Struct, frozen=True, omit_defaults=True):
    content: bytes | None = None
    """None for a file that was deleted, or that is now a link."""
    executable: bool = False
    link: bool = False

    @property
    def text(self) -> str:
        return decode(self.content or b"", "", lossy=True)


class Workspace:
    def __init__(
        self,
        folder: str,
        repository: FrozenRepository,
        without: frozenset[str],
        empty: bool,
        statuses: dict[str, FileStatus] | None = None,
    ) -> None:
        """`statuses` has every file in the folder, if the caller knows them. That saves a pass over it."""
        self.folder = folder
        self.repository = repository
        self.without = without
        """The files of the frozen repository that it lacks."""
        self.setup_copy: str | None = None
        """The copy of the repository from which the case's setup script ran, if it has one."""
        self.empty = empty
        """Whether it started with none of the repository's files."""
        self.installed: set[str] = set()
        """The files of the skills and of the runner that were put in it. No grader's glob is about them."""
        self._initial_contents: dict[str, bytes] = {}
        self._placed: set[str] = set()
        self._known_statuses = statuses
        self._initial_statuses: dict[str, FileStatus] = {}
        self._initial_digests: dict[str, bytes | None] = {}
        self._cleanup = contextlib.ExitStack()

    @classmethod
    @contextlib.contextmanager
    def open(
        cls, repository: FrozenRepository, without: frozenset[str], *, empty: bool = False
    ) -> Iterator["Workspace"]:
        """The workspace is alone in its parent folder, so `..` shows no other copy."""
        with temporary_folder() as parent, temporary_folder(parent) as folder:
            if not empty:
                repository.copy_files(folder, without)
                repository.share_history(folder, without)
            with contextlib.closing(cls(folder, repository, without, empty)) as workspace:
                yield workspace

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def plugin_copy(self) -> str:
        """A copy of the repository outside the workspace, for a host to load as a plugin."""
        return self._cleanup.enter_context(self.repository.lend_copy(self.without))

    def setup_script(self, path: str) -> str:
        """The script's path in a copy that only this run has, since it may write beside itself or link to files there."""
        self.setup_copy = self._cleanup.enter_context(self.repository.lend_copy(frozenset()))
        return f"{self.setup_copy}/{path}"

    def install(self, source: str, target: str) -> None:
        """Copy a file of a skill or of the runner to `target`, unless a file is there already."""
        if source not in self.without and not os.path.lexists(files.inside(self.folder, target)):
            self.place(source, target)
            self.installed.add(target)

    def place(self, source: str, target: str) -> None:
        """Copy a file of the frozen repository to `target`."""
        source_file = os.path.join(self.repository.folder, source)
        is_in_place = source == target and not self.empty and os.path.islink(os.path.join(self.folder, target))
        if os.path.isfile(source_file) and not is_in_place:
            with self._replacing(target) as file:
                copy_file(os.path.realpath(source_file), file)

    def write(self, target: str, content: bytes, *, executable: bool = False) -> None:
        with self._replacing(target) as file, open(file, "xb") as stream:
            stream.write(content)
            if executable:
                os.chmod(file, 0o755)

    @contextlib.contextmanager
    def _replacing(self, target: str) -> Iterator[str]:
        """Where to make the file. An old one is removed first, so that nothing is written through a link."""
        file = files.entry_inside(self.folder, target)
        try:
            os.makedirs(os.path.dirname(file), exist_ok=True)
            if os.path.lexists(file):
                os.unlink(file)
            yield file
            self._note_written(file)
        except OSError as error:
            raise SkillvowError(f"{target} cannot be put in the workspace: {error.strerror}") from None
        self._placed.add(target)
        self.installed.discard(target)

    def _note_written(self, file: str) -> None:
        path = os.path.relpath(os.path.realpath(file), self.folder)
        if ".git" in path.split(os.sep):
            self.expect_changes()
        if self._known_statuses is not None:
            self._known_statuses[path] = file_status(os.lstat(file))

    def expect_changes(self) -> None:
        """Call it before a program runs here, so that the files are looked at again."""
        self._known_statuses = None

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.folder, path))

    def paths(self) -> list[str]:
        """The files that it has now."""
        return sorted(self._statuses())

    def read(self, path: str, limit: int) -> bytes | None:
        """None for what is not a file, and for a link that leads out of the workspace."""
        file = os.path.realpath(os.path.join(self.folder, path))
        if not file.startswith(self.folder + os.sep) or not os.path.isfile(file):
            return None
        return files.read_bytes(file, path, limit)

    def read_initial(self, path: str) -> bytes:
        """A file as it was when tracking started with `keep_contents`. A link reads as empty."""
        if not stat.S_ISREG(self._initial_statuses[path].mode):
            return b""
        if path in self._initial_contents:
            return self._initial_contents[path]
        if path in self._initial_digests:
            raise SkillvowError("its old text was not kept", path)
        return files.read_bytes(os.path.join(self.repository.folder, path), path, limits.PAYLOAD_BYTES)

    def apply(self, changes: Mapping[str, FileChange]) -> None:
        for path, change in changes.items():
            self.expect_changes()
            if paths.within(path, GIT_HOOKS):
                continue
            if change.content is not None:
                mode = 0o755 if change.executable else 0o644
                files.write_file(files.inside(self.folder, path), change.content, path, mode)
            elif os.path.lexists(file := files.inside(self.folder, path)):
                os.unlink(file)

    def start_tracking(self, *, keep_contents: bool = False) -> None:
        """`touched_paths` reports what happens after this call. Without `keep_contents`, only some old contents are kept."""
        room = limits.PAYLOAD_BYTES
        self._initial_statuses = self._statuses()
        self.expect_changes()
        for path, status in self._initial_statuses.items():
            differs_from_frozen = status.modified_ns != COPY_TIME_NS or path in self._placed
            if differs_from_frozen and stat.S_ISREG(status.mode):
                self._initial_digests[path] = _digest(os.path.join(self.folder, path))
                if keep_contents or (path not in self.installed and status.size <= room):
                    room -= status.size
                    with contextlib.suppress(SkillvowError):
                        self._initial_contents[path] = self.read(path, limits.SOURCE_BYTES) or b""

    def touched_paths(self) -> list[str]:
        """The files that were made, deleted or written, even with the same bytes."""
        before = self._initial_statuses
        self.expect_changes()
        after = self._statuses()
        differing = [path for path, status in after.items() if before.get(path) != status]
        written = [path for path in differing if self._was_written(path, after[path])]
        return sorted([*written, *(before.keys() - after.keys())])

    def _was_written(self, path: str, status: FileStatus) -> bool:
        """If only its change time or its inode differs, the bytes decide, since a `chown` or an `ln` is no edit."""
        initial = self._initial_statuses.get(path)
        if initial is None or replace(initial, changed_ns=status.changed_ns, inode=status.inode) != status:
            return True
        return stat.S_ISREG(status.mode) and not self.is_as_before(path)

    def had(self, path: str) -> bool:
        """Whether the file was there when tracking started."""
        return path in self._initial_statuses

    def is_as_before(self, path: str) -> bool:
        """Whether the file has the bytes and the mode that it had when tracking started."""
        initial = self._initial_statuses.get(path)
        file = os.path.join(self.folder, path)
        if initial is None or not os.path.isfile(file):
            return False
        status = os.lstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_mode != initial.mode or status.st_size != initial.size:
            return False
        original = self._initial_digests.get(path) or _digest(os.path.join(self.repository.folder, path))
        return original is not None and original == _digest(file)

    def read_changes(self, touched_paths: Iterable[str]) -> dict[str, FileChange]:
        return {path: self._read_change(path) for path in touched_paths}

    def _read_change(self, path: str) -> FileChange:
        file = os.path.join(self.folder, path)
        if not os.path.lexists(file):
            return FileChange()
        mode = os.lstat(file).st_mode
        if stat.S_ISDIR(mode):
            return FileChange()
        if not stat.S_ISREG(mode):
            return FileChange(link=True)
        content = files.read_bytes(file, path, limits.PAYLOAD_BYTES)
        return FileChange(content, executable=bool(mode & stat.S_IXUSR))

    def _statuses(self) -> dict[str, FileStatus]:
        """Every file, even in `node_modules`. Of git's own files, only the hooks."""
        if self._known_statuses is None:
            self._known_statuses = scan(self.folder).files
            for name, status in scan(os.path.join(self.folder, GIT_HOOKS)).files.items():
                if not _is_sample_hook(name):
                    self._known_statuses[f"{GIT_HOOKS}/{name}"] = status
        return self._known_statuses


def _is_sample_hook(name: str) -> bool:
    """`git init` writes these, and git never runs them."""
    return name.endswith(".sample")


def _digest(file: str) -> bytes | None:
    try:
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()
    except OSError:
        return None
