"""The state of the work tree when a skill starts, so that earlier edits are never blamed on it.

It is stored as JSON: `commit` is HEAD or null, and `files` has a digest for each file that may differ from it.
"""

import hashlib
import os
from typing import Any

from skillvow.contracts.file_checks import row_files
from skillvow.contracts.model import Contract
from skillvow.core import history, paths
from skillvow.core.git import git
from skillvow.core.snapshot import Snapshot


def capture_tree_state(snapshot: Snapshot, contract: Contract) -> dict[str, Any]:
    commit = _head_commit(snapshot)
    digests = {path: _digest(snapshot.root, path) for path in _candidates(snapshot, contract, commit)}
    return {"commit": commit, "files": digests}


def changed_paths(snapshot: Snapshot, contract: Contract, tree_state: dict[str, Any]) -> list[str]:
    """The files that were added, edited or deleted since the state was captured."""
    digests = tree_state["files"]
    candidates = _candidates(snapshot, contract, tree_state["commit"]) | digests.keys()
    return sorted(path for path in candidates if _digest(snapshot.root, path) != digests.get(path))


def _head_commit(snapshot: Snapshot) -> str | None:
    if not snapshot.listing.tracked:
        return None
    output = git(snapshot.root, "rev-parse", "--verify", "--quiet", "HEAD")
    return output.decode().strip() if output else None


def _candidates(snapshot: Snapshot, contract: Contract, commit: str | None) -> set[str]:
    """The files that may differ from the commit (all of them if there is none), and the outputs that git ignores."""
    outputs = row_files(snapshot.root, contract.output.files)
    candidates = {path for path in outputs if not snapshot.is_file(path)}
    if commit:
        candidates.update(history.changed_since(snapshot.root, commit))
    else:
        candidates.update(snapshot.listing.files)
    return {path for path in candidates if not paths.within(path, paths.STATE)}


def _digest(root: str, path: str) -> str:
    """A file's hash, a link's target, or "" for anything that is missing or cannot be read."""
    file = os.path.join(root, path)
    try:
        if os.path.islink(file):
            return os.readlink(file)
        if not os.path.isfile(file):
            return ""
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""
