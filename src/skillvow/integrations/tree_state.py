"""The state of the work tree when a skill starts, so that earlier edits are never blamed on it."""

import hashlib
import os
from typing import Any

from skillvow.contracts.file_checks import row_files
from skillvow.contracts.model import Contract
from skillvow.core import history, paths
from skillvow.core.git import git
from skillvow.core.snapshot import Snapshot


def _digest(root: str, path: str) -> str:
    file = os.path.join(root, path)
    try:
        if os.path.islink(file) or not os.path.isfile(file):
            return os.readlink(file)
        with open(file, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def _candidates(snapshot: Snapshot, contract: Contract, commit: str | None) -> set[str]:
    """The files that may differ from the commit, which with no commit is all of them, and outputs that git ignores."""
    outputs = row_files(snapshot.root, contract.output.files)
    found = history.changed_since(snapshot.root, commit) if commit else snapshot.listing.files
    return {
        path
        for path in (*found, *(path for path in outputs if not snapshot.is_file(path)))
        if not paths.within(path, paths.STATE)
    }


def note(snapshot: Snapshot, contract: Contract) -> dict[str, Any]:
    head = git(snapshot.root, "rev-parse", "--verify", "--quiet", "HEAD") if snapshot.listing.tracked else None
    commit = head.decode().strip() if head else None
    return {
        "commit": commit,
        "files": {path: _digest(snapshot.root, path) for path in _candidates(snapshot, contract, commit)},
    }


def changed(snapshot: Snapshot, contract: Contract, noted: dict[str, Any]) -> list[str]:
    before = noted["files"]
    candidates = _candidates(snapshot, contract, noted["commit"]) | before.keys()
    return sorted(path for path in candidates if _digest(snapshot.root, path) != before.get(path))
