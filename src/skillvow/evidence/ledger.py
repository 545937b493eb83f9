"""`.skillvow/evidence/`: one small file per test, so that branches and CI shards merge without conflict."""

import time
from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.core import files, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot

FOLDER = f"{paths.STATE}/evidence"
Outcome = Literal["pass", "fail", "error", "skip"]


class LedgerEntry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    version: Literal[1]
    path: str
    case: str | None = None
    skills: tuple[str, ...]
    outcome: Outcome
    time: str
    command: tuple[str, ...]
    digest: str
    basis: Literal["digests", "file-times"]
    """Whether the digests were taken before the run, or afterwards from files older than its report."""
    inputs: dict[str, str]
    mode: Literal["live", "replay"] | None = None
    runner: str | None = None
    runs: int | None = None
    tiers: dict[str, str] | None = None
    failures: dict[str, str] | None = None
    """The failing tests of a test file, where a report named them. See `evidence/failures.py`."""
    only_forbids: bool = False
    """Whether an agent that refuses to work would pass too, as when the case only rules out some words."""


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def entry_path(path: str, case: str | None) -> str:
    name = state.file_name(path) if case is None else state.file_name(path, case)
    return f"{FOLDER}/{name}.json"


class Ledger:
    def __init__(self, snapshot: Snapshot) -> None:
        self._root = snapshot.root
        self.entries: dict[str, LedgerEntry] = {}
        self.errors: list[SkillvowError] = []
        for path in snapshot.under(FOLDER, every=True):
            if not path.endswith(".json"):
                continue
            try:
                self.entries[path] = state.decode(snapshot.text(path), path, LedgerEntry)
            except SkillvowError as error:
                self.errors.append(error)

    def get(self, path: str, case: str | None = None) -> LedgerEntry | None:
        if not self.entries:
            return None  # without hashing a file name
        return self.entries.get(entry_path(path, case))

    def put(self, entry: LedgerEntry) -> None:
        """Store an entry, unless it differs from the stored one only in its time and command."""
        path = entry_path(entry.path, entry.case)
        old = self.entries.get(path)
        if old is None or msgspec.structs.replace(entry, time=old.time, command=old.command) != old:
            files.write(self._root, path, state.encode(entry))
            self.entries[path] = entry
