"""Changing many files so that the next command can finish what a `kill -9` cut short.

New contents are first staged in a folder that git ignores. Saving the journal's entry commits the change. From then on
each step can be repeated safely, and none replaces what the user has changed since.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError

RUNS_FOLDER = f"{paths.STATE}/runs"
KEPT_FOLDER = f"{RUNS_FOLDER}/kept"
"""Where the new version of a file goes when the user has changed that file meanwhile."""
BLOCKED = "in the way"
"""Stands for the digest of a path that cannot be a file, because it is a folder or one of its parents is a file."""


class JournalWrite(Struct, frozen=True):
    path: str
    staged: str | None
    """Where the new content waits. None to delete the file."""
    before: str | None
    """The file's digest when the change was committed. None if there was no file."""


class JournalLink(Struct, frozen=True):
    path: str
    before: str
    after: str


class JournalRename(Struct, frozen=True):
    source: str
    target: str
    before: str | None
    """The target's digest when the change was committed."""


class JournalEntry(Struct, frozen=True, omit_defaults=True):
    """The writes come first, then the links, then the renames."""

    version: Literal[1]
    writes: list[JournalWrite] = field(name="moves")
    links: list[JournalLink] = []
    renames: list[JournalRename] = []
    command: list[str] = []
    result: Any = None
    """What the command returns once it is finished."""


class Journal:
    def __init__(self, root: str, *, path: str, staging: str) -> None:
        self.root = root
        self.path = path
        self.staging = staging

    def stage(self, path: str, content: bytes | None, *, mode: int | None, before: str | None) -> JournalWrite:
        if content is None:
            return JournalWrite(path, None, before)
        staged = f"{self.staging}/{digest(os.fsencode(path))}"
        files.write_file(files.inside(self.root, staged), content, path, mode)
        return JournalWrite(path, staged, before)

    def save(self, entry: JournalEntry) -> None:
        # Unlike `state.encode`, the standard encoder keeps a file name that is not UTF-8.
        files.write(self.root, self.path, json.dumps(msgspec.to_builtins(entry)))

    def load(self) -> JournalEntry | None:
        """The unfinished change, if there is one. Its paths are checked, since a repository can ship any file."""
        file = files.inside(self.root, self.path)
        if not os.path.exists(file):
            return None
        try:
            entry = msgspec.convert(json.loads(files.read_bytes(file, self.path, files.NO_LIMIT)), JournalEntry)
        except (ValueError, RecursionError) as error:
            raise SkillvowError(f"is damaged, or from a later skillvow: {error}", self.path) from None
        for write in entry.writes:
            files.inside(self.root, write.path)
            if write.staged and paths.parent(write.staged) != self.staging:
                raise SkillvowError(f"is damaged: {write.staged} is not in {self.staging}", self.path)
        return entry

    def apply(self, entry: JournalEntry) -> list[str]:
        """Take each step that is not yet taken. Returns the paths that were left as the user changed them."""
        conflicts = []
        with self._os_errors():
            for write in entry.writes:
                if not self._write(write):
                    conflicts.append(write.path)
            for link in entry.links:
                if not self._relink(link):
                    conflicts.append(link.path)
            for rename in entry.renames:
                if not self._rename(rename):
                    conflicts.append(rename.target)
        return conflicts

    def clear(self) -> None:
        """The entry goes last, so that a command that dies here is still known to be the unfinished one."""
        with self._os_errors():
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(files.inside(self.root, self.staging))
            with contextlib.suppress(FileNotFoundError):
                os.unlink(files.inside(self.root, self.path))

    def _write(self, write: JournalWrite) -> bool:
        if write.staged and not os.path.exists(files.inside(self.root, write.staged)):
            return True
        current = current_digest(self.root, write.path)
        if current == write.before:
            if write.staged:
                self._move_file(write.staged, write.path)
            elif current is not None:
                os.unlink(files.entry_inside(self.root, write.path))
            return True
        if write.staged is None:
            return current is None
        if current == current_digest(self.root, write.staged):
            return True
        self._move_file(write.staged, f"{KEPT_FOLDER}/{write.path}")
        return False

    def _relink(self, link: JournalLink) -> bool:
        file = files.entry_inside(self.root, link.path)
        if not os.path.lexists(file):  # a later step has renamed it
            return True
        if not os.path.islink(file) or os.readlink(file) not in (link.before, link.after):
            return False
        files.write_link(file, link.after, link.path)
        return True

    def _rename(self, rename: JournalRename) -> bool:
        source = files.entry_inside(self.root, rename.source)
        target = files.entry_inside(self.root, rename.target)
        if not os.path.lexists(source):
            return True
        if os.path.lexists(target):
            is_the_source = os.path.samestat(os.lstat(source), os.lstat(target))  # where case is ignored
            if not is_the_source and not self._has_expected_target(rename):
                return False
        os.rename(source, target)
        return True

    def _has_expected_target(self, rename: JournalRename) -> bool:
        return rename.before is not None and current_digest(self.root, rename.target) == rename.before

    def _move_file(self, source: str, target: str) -> None:
        target_file = files.entry_inside(self.root, target)
        os.makedirs(os.path.dirname(target_file), exist_ok=True)
        os.replace(files.entry_inside(self.root, source), target_file)

    @contextlib.contextmanager
    def _os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            file = error.filename2 or error.filename
            path = os.path.relpath(os.path.join(self.root, file), self.root) if isinstance(file, str) else self.staging
            raise SkillvowError(f"cannot be written: {error.strerror or error}", path) from None


def digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def current_digest(root: str, path: str) -> str | None:
    file = files.inside(root, path)
    is_below_a_file = any(os.path.isfile(os.path.join(root, parent)) for parent in paths.ancestors(path))
    if is_below_a_file or os.path.isdir(file):
        return BLOCKED
    if not os.path.exists(file):
        return None
    return digest(files.read_bytes(file, path, files.NO_LIMIT))
