"""Moving an accepted step's files into the work tree, all or nothing.

The files are first staged under `.skillvow/runs/journal`. Writing `journal.json` commits the step. From then on each
move can be repeated safely, so the next `run` completes what a `kill -9` cut short.
"""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.execution.workspace import FileChange

_FOLDER = f"{paths.STATE}/runs/journal"
_JOURNAL = f"{_FOLDER}/journal.json"
KEPT = f"{paths.STATE}/runs/kept"
"""Where a step's version of a file goes when the user has changed that file meanwhile."""


class _JournalMove(Struct, frozen=True):
    path: str
    staged: str | None
    """None to delete the file."""
    before: str | None


class _Journal(Struct, frozen=True):
    version: Literal[1]
    moves: list[_JournalMove]


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _current(root: str, path: str) -> str | None:
    file = files.inside(root, path)
    if any(os.path.isfile(os.path.join(root, folder)) for folder in paths.ancestors(path)) or os.path.isdir(file):
        return "in the way"
    return _digest(files.read_bytes(file, path, 1 << 40)) if os.path.exists(file) else None


def commit(
    root: str, changes: Mapping[str, FileChange], original: Callable[[str], bytes | None], progress: tuple[str, bytes]
) -> list[str]:
    """Apply the changes, and with them the pipeline's `progress` file. Returns the files that the user changed
    meanwhile; if there are any, nothing is applied."""
    before = {path: _digest(original(path)) for path in changes}
    current = {path: _current(root, path) for path in (*changes, progress[0])}
    if conflicts := [
        path for path, change in changes.items() if current[path] not in (before[path], _digest(change.content))
    ]:
        files.write_all(
            root, {f"{KEPT}/{path}": change.content for path, change in changes.items() if change.content is not None}
        )
        return conflicts
    moves = []
    for number, (path, change) in enumerate([*changes.items(), (progress[0], FileChange(progress[1]))]):
        staged = None if change.content is None else f"{_FOLDER}/{number}"
        if staged and change.content is not None:
            file = files.inside(root, path)
            mode = os.stat(file).st_mode & 0o666 if os.path.exists(file) else 0o644
            files.write_file(
                files.inside(root, staged),
                change.content,
                path,
                mode | (mode & 0o444) >> 2 if change.executable else mode,
            )
        moves.append(_JournalMove(path, staged, current[path]))
    files.write(root, _JOURNAL, state.encode(_Journal(1, moves)))
    return complete(root)


def complete(root: str) -> list[str]:
    """Finish a committed step, or drop one that was not. Returns the files that were left as the user changed them."""
    journal, conflicts = files.inside(root, _JOURNAL), []
    if os.path.exists(journal):
        for move in state.read(root, _JOURNAL, _Journal, limits.PAYLOAD_BYTES).moves:
            staged = move.staged and files.inside(root, move.staged)
            current = _current(root, move.path)
            if (staged and not os.path.exists(staged)) or (not staged and current is None):
                continue
            if current != move.before:
                conflicts.append(move.path)
            target = files.inside(root, move.path if current == move.before else f"{KEPT}/{move.path}")
            if staged:
                os.makedirs(os.path.dirname(target), exist_ok=True)
                os.replace(staged, target)
            elif current == move.before:
                os.unlink(target)
        os.unlink(journal)
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(files.inside(root, _FOLDER))
    return conflicts
