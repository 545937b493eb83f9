"""Moving an accepted step's files into the work tree, through a journal that the next `run` completes after a kill."""

import os
from collections.abc import Callable, Mapping

from skillvow.core import files, journal
from skillvow.core.journal import KEPT_FOLDER, RUNS_FOLDER, Journal, JournalEntry
from skillvow.execution.workspace import FileChange

__all__ = ["KEPT_FOLDER", "commit", "complete"]


def _journal(root: str) -> Journal:
    return Journal(root, path=f"{RUNS_FOLDER}/journal/journal.json", staging=f"{RUNS_FOLDER}/journal")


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
    current_digests = {path: journal.current_digest(root, path) for path in all_changes}
    conflicts = []
    for path, change in changes.items():
        expected_digests = (journal.digest(read_original(path)), journal.digest(change.content))
        if current_digests[path] not in expected_digests:
            conflicts.append(path)
    if conflicts:
        _keep_aside(root, changes)
        return conflicts

    step_journal = _journal(root)
    writes = []
    for path, change in all_changes.items():
        mode = _new_mode(files.inside(root, path), executable=change.executable)
        writes.append(step_journal.stage(path, change.content, mode=mode, before=current_digests[path]))
    step_journal.save(JournalEntry(version=1, writes=writes))
    return complete(root)


def complete(root: str) -> list[str]:
    """Finish a committed step, or drop one that was not. Returns the files that were left as the user changed them."""
    step_journal = _journal(root)
    entry = step_journal.load()
    conflicts = step_journal.apply(entry) if entry else []
    step_journal.clear()
    return conflicts


def _keep_aside(root: str, changes: Mapping[str, FileChange]) -> None:
    kept = {f"{KEPT_FOLDER}/{path}": change.content for path, change in changes.items() if change.content is not None}
    files.write_all(root, kept)


def _new_mode(file: str, *, executable: bool) -> int:
    """Keep the file's read and write permissions. If it is to be executable, whoever may read it may run it."""
    mode = os.stat(file).st_mode & 0o666 if os.path.exists(file) else 0o644
    if executable:
        mode |= (mode & 0o444) >> 2
    return mode
