"""One `rename` or `new`: it holds the project's lock, is undone if it fails, and is finished by a rerun if it is killed."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from typing import TypeVar

import msgspec
from msgspec import Struct

from skillvow.core import files, state
from skillvow.core.errors import SkillvowError
from skillvow.core.git import git
from skillvow.core.journal import (
    BLOCKED,
    KEPT_FOLDER,
    RUNS_FOLDER,
    Journal,
    JournalEntry,
    JournalLink,
    JournalRename,
    JournalWrite,
    current_digest,
    digest,
)
from skillvow.core.text import command_line

T = TypeVar("T")
_IGNORE_FILE = f"{RUNS_FOLDER}/.gitignore"
_BUSY = "another `skillvow rename` or `skillvow new` is at work in this repository"


class Transaction:
    def __init__(self, root: str, command: list[str]) -> None:
        self._root = root
        self._command = command
        self._journal = _journal(root)

    @classmethod
    @contextlib.contextmanager
    def begin(cls, root: str, command: list[str]) -> Iterator["Transaction"]:
        with _locked(root):
            yield cls(root, command)

    def recover(self, result_type: type[T]) -> T | None:
        """Finish a command that was killed. Returns its result if it was this same command."""
        entry = _unfinished(self._journal)
        if entry is None:
            return None
        conflicts = self._journal.apply(entry)
        self._journal.clear()
        if conflicts:
            message = (
                f"`{command_line(*entry.command)}` was cut short, and is now finished except for what you changed "
                f"meanwhile: {', '.join(conflicts)}. Its versions of those files are in {KEPT_FOLDER}"
            )
            raise SkillvowError(message, conflicts[0])
        if entry.command != self._command:
            return None
        try:
            return msgspec.convert(entry.result, result_type)
        except msgspec.ValidationError as error:
            raise SkillvowError(f"is damaged: {error}", self._journal.path) from None

    def commit(
        self, result: Struct, *, contents: Mapping[str, bytes], links: Mapping[str, str], moves: Mapping[str, str]
    ) -> None:
        """Write files, point links elsewhere and move paths, or none of it. Every key is a path from before the moves."""
        root = self._root
        for path in contents:
            if current_digest(root, path) == BLOCKED:
                raise SkillvowError("cannot be written: a file or folder is in the way", path)
        with contextlib.ExitStack() as undo:
            undo.callback(files.remove_empty_folders, files.missing_folders(root, [*contents, _IGNORE_FILE]))
            if not os.path.isdir(files.inside(root, RUNS_FOLDER)):
                undo.callback(_remove, files.inside(root, _IGNORE_FILE))
            state.local_folder(root, "runs")
            undo.callback(self._abandon)

            originals = {path: self._read(path) for path in contents}
            entry = JournalEntry(
                version=1,
                writes=[self._stage(path, contents[path], originals[path]) for path in contents],
                links=[JournalLink(path, os.readlink(files.entry_inside(root, path)), links[path]) for path in links],
                # Sorted so that a path moves before the folder that holds it.
                renames=[
                    JournalRename(source, target, current_digest(root, target))
                    for source, target in sorted(moves.items(), reverse=True)
                ],
                command=self._command,
                result=result,
            )
            self._journal.save(entry)
            undo.callback(self._roll_back, entry, contents, originals)
            if conflicts := self._journal.apply(entry):
                raise SkillvowError("changed while the command ran, so nothing was written", conflicts[0])
            undo.pop_all()
        self._journal.clear()

    def _read(self, path: str) -> bytes | None:
        file = files.inside(self._root, path)
        return files.read_bytes(file, path, files.NO_LIMIT) if os.path.exists(file) else None

    def _stage(self, path: str, content: bytes, original: bytes | None) -> JournalWrite:
        mode = None if original is None else stat.S_IMODE(os.stat(files.inside(self._root, path)).st_mode)
        return self._journal.stage(path, content, mode=mode, before=digest(original))

    def _roll_back(
        self, entry: JournalEntry, contents: Mapping[str, bytes], originals: Mapping[str, bytes | None]
    ) -> None:
        """Take back the steps that were taken, last first. A rerun can still finish the change if this is killed."""
        root = self._root
        for rename in reversed(entry.renames):
            source = files.entry_inside(root, rename.source)
            target = files.entry_inside(root, rename.target)
            if os.path.lexists(target) and not os.path.lexists(source):
                os.rename(target, source)
        for link in entry.links:
            file = files.entry_inside(root, link.path)
            if os.path.islink(file) and os.readlink(file) == link.after:
                files.write_link(file, link.before, link.path)
        for path, original in originals.items():
            if current_digest(root, path) != digest(contents[path]):
                continue
            with contextlib.suppress(SkillvowError):  # a full disk must not stop the rest
                self._stage(path, contents[path], original)
            if original is None:
                os.unlink(files.inside(root, path))
            else:
                files.write(root, path, original)

    def _abandon(self) -> None:
        """The entry goes first, because a write whose staged file is missing counts as done."""
        _remove(files.inside(self._root, self._journal.path))
        self._journal.clear()


def refuse_unfinished(root: str) -> None:
    """For a dry run, which can neither finish a killed command nor plan on the half-changed tree."""
    journal = _journal(root)
    if entry := _unfinished(journal):
        raise SkillvowError(f"`{command_line(*entry.command)}` has not finished; run it again first", journal.path)


def _journal(root: str) -> Journal:
    """Apart from that of `run`, which holds its own lock for as long as its agents work."""
    return Journal(root, path=f"{RUNS_FOLDER}/change.json", staging=f"{RUNS_FOLDER}/change")


def _unfinished(journal: Journal) -> JournalEntry | None:
    entry = journal.load()
    if entry and git(journal.root, "ls-files", "--", journal.path):
        raise SkillvowError("is tracked by git, so no command in this checkout left it; remove it", journal.path)
    return entry


def _remove(file: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(file)


@contextlib.contextmanager
def _locked(root: str) -> Iterator[None]:
    """The lock leaves no file in the tree, and ends with the process that holds it."""
    with contextlib.ExitStack() as stack:
        try:
            if sys.platform == "win32":
                import tempfile

                from filelock import FileLock

                file = os.path.join(tempfile.gettempdir(), f"skillvow-{state.file_name(root)}.lock")
                stack.enter_context(FileLock(file, timeout=0))
            else:
                import fcntl

                folder = os.open(root, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, TimeoutError):
            raise SkillvowError(_BUSY) from None
        except OSError as error:
            raise SkillvowError(f"the repository cannot be locked: {error.strerror}") from None
        yield
