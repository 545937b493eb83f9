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
from skillvow.execution.workspace import NO_SIZE_LIMIT, FileChange

_STAGING_FOLDER = f"{paths.STATE}/runs/journal"
_JOURNAL = f"{_STAGING_FOLDER}/journal.json"
KEPT_FOLDER = f"{paths.STATE}/runs/kept"
"""Where a step's version of a file goes when the user has changed that file meanwhile."""
_BLOCKED = "in the way"
"""Stands for the digest of a path that cannot be a file, because it is a folder or one of its parents is a file."""


class _JournalMove(Struct, frozen=True):
    path: str
    staged: str | None
    """Where the new content waits. None to delete the file."""
    before: str | None
    """The file's digest when the step was committed. None if there was no file."""


class _Journal(Struct, frozen=True):
    version: Literal[1]
    moves: list[_JournalMove]


def commit(
    root: str,
    changes: Mapping[str, FileChange],
    *,
    read_original: Callable[[str], bytes | None],
    progress_path: str,
    progress_content: bytes,
) -> list[str]:
    """Apply the changes, and write the pipeline's progress file with them.

    Returns the files that the user changed while the step ran. If there are any, nothing is applied.
    """
    all_changes = {**changes, progress_path: FileChange(progress_content)}
    current_digests = {path: _current_digest(root, path) for path in all_changes}
    conflicts = []
    for path, change in changes.items():
        expected_digests = (_digest(read_original(path)), _digest(change.content))
        if current_digests[path] not in expected_digests:
            conflicts.append(path)
    if conflicts:
        _keep_aside(root, changes)
        return conflicts

    moves = []
    for number, (path, change) in enumerate(all_changes.items()):
        staged = None
        if change.content is not None:
            staged = f"{_STAGING_FOLDER}/{number}"
            mode = _new_mode(files.inside(root, path), executable=change.executable)
            files.write_file(files.inside(root, staged), change.content, path, mode)
        moves.append(_JournalMove(path, staged, before=current_digests[path]))
    files.write(root, _JOURNAL, state.encode(_Journal(version=1, moves=moves)))
    return complete(root)


def complete(root: str) -> list[str]:
    """Finish a committed step, or drop one that was not. Returns the files that were left as the user changed them."""
    conflicts = []
    journal_file = files.inside(root, _JOURNAL)
    if os.path.exists(journal_file):
        journal = state.read(root, _JOURNAL, _Journal, limits.PAYLOAD_BYTES)
        conflicts = _apply_moves(root, journal.moves)
        os.unlink(journal_file)
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(files.inside(root, _STAGING_FOLDER))
    return conflicts


def _apply_moves(root: str, moves: list[_JournalMove]) -> list[str]:
    conflicts = []
    for move in moves:
        current_digest = _current_digest(root, move.path)
        if _is_applied(root, move, current_digest):
            continue
        if current_digest != move.before:
            conflicts.append(move.path)
            if move.staged:
                _move_file(root, move.staged, f"{KEPT_FOLDER}/{move.path}")
        elif move.staged:
            _move_file(root, move.staged, move.path)
        else:
            os.unlink(files.inside(root, move.path))
    return conflicts


def _is_applied(root: str, move: _JournalMove, current_digest: str | None) -> bool:
    if move.staged:
        return not os.path.exists(files.inside(root, move.staged))
    return current_digest is None


def _move_file(root: str, source: str, target: str) -> None:
    target_file = files.inside(root, target)
    os.makedirs(os.path.dirname(target_file), exist_ok=True)
    os.replace(files.inside(root, source), target_file)


def _keep_aside(root: str, changes: Mapping[str, FileChange]) -> None:
    kept = {f"{KEPT_FOLDER}/{path}": change.content for path, change in changes.items() if change.content is not None}
    files.write_all(root, kept)


def _new_mode(file: str, *, executable: bool) -> int:
    """Keep the file's read and write permissions. If it is to be executable, whoever may read it may run it."""
    mode = os.stat(file).st_mode & 0o666 if os.path.exists(file) else 0o644
    if executable:
        mode |= (mode & 0o444) >> 2
    return mode


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _current_digest(root: str, path: str) -> str | None:
    file = files.inside(root, path)
    is_below_a_file = any(os.path.isfile(os.path.join(root, parent)) for parent in paths.ancestors(path))
    if is_below_a_file or os.path.isdir(file):
        return _BLOCKED
    if not os.path.exists(file):
        return None
    return _digest(files.read_bytes(file, path, NO_SIZE_LIMIT))
