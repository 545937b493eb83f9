"""The latest runs of each case, in one file for each case under `.skillvow/runs/cases/`, within a size cap."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import ToolCall
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import RunCheck

MAX_TOTAL_BYTES = 64 * limits.MIB
MAX_CASE_BYTES = 4 * limits.MIB
_FOLDER = f"{paths.STATE}/runs/cases"
_LOCK_SECONDS = 30


class KeptTurn(Struct, frozen=True, kw_only=True):
    """One prompt, and what the agent did about it."""

    prompt: str
    tools: list[ToolCall]
    messages: list[str]
    """What the agent said before its answer."""
    answer: str


class KeptFile(Struct, frozen=True, kw_only=True):
    path: str
    change: Literal["added", "changed", "deleted"]
    diff: str
    """The hunks of a unified diff, or one line that says why there are none."""


class KeptRun(Struct, frozen=True, kw_only=True):
    """One run as a person reads it. Keys are removed, and the middle of a very long text is cut."""

    skill: str
    case: str
    path: str
    """The file that holds the case."""
    run: int
    """Its number, from 1."""
    runs: int
    """How many runs that test made of the case."""
    outcome: Outcome
    time: str
    superseded: bool = False
    """Whether it is the failure of an earlier test, kept because no run has failed since."""
    replayed: bool = False
    runner: str | None = None
    model: str = ""
    turns: list[KeptTurn]
    """At least one."""
    fired: list[str] = []
    refused: list[str] = []
    files: list[KeptFile] = []
    checks: list[RunCheck] = []
    error: str | None = None
    tokens: int = 0
    cost: float | None = None
    seconds: float | None = None
    left_out: int = 0
    """How many files, tool calls and messages were too many to keep."""

    @property
    def failed(self) -> bool:
        return self.outcome in ("fail", "error")


class OtherRun(Struct, frozen=True):
    case: str
    run: int
    outcome: Outcome


class _KeptCase(Struct, frozen=True):
    version: int
    runs: list[KeptRun]


def kept_runs(root: str, path: str, case: str) -> list[KeptRun]:
    """The runs of a case's latest test by number, and then a superseded failure, if any. Raises if they are damaged."""
    file = _file_of(path, case)
    if not os.path.lexists(os.path.join(root, file)):
        return []
    return state.read(root, file, _KeptCase, MAX_CASE_BYTES).runs


def all_kept_runs(root: str) -> Iterator[KeptRun]:
    """Those of every case, even one that no longer exists. A file that cannot be read is left out."""
    for name in sorted(_statuses(root)):
        with contextlib.suppress(SkillvowError):
            yield from state.read(root, f"{_FOLDER}/{name}", _KeptCase, MAX_CASE_BYTES).runs


def keep_runs(root: str, runs: Sequence[KeptRun]) -> None:
    """Replace the kept runs of one case. The cases that were run longest ago make room first."""
    from filelock import FileLock

    path, case = runs[0].path, runs[0].case
    lock = files.inside(root, state.runs_folder(root, "cases.lock"))
    try:
        with FileLock(lock, timeout=_LOCK_SECONDS):
            if not any(run.failed for run in runs):
                runs = [*runs, *_last_failure(root, path, case)]
            data = msgspec.json.encode(_KeptCase(state.VERSION, _runs_that_fit(runs)))
            _make_room(root, len(data))
            files.write(root, _file_of(path, case), data)
    except OSError as error:
        raise SkillvowError(f"cannot be written: {error.strerror or error}", _FOLDER) from None


def _file_of(path: str, case: str) -> str:
    return f"{_FOLDER}/{state.file_name(path, case)}.json"


def _last_failure(root: str, path: str, case: str) -> list[KeptRun]:
    try:
        failures = [run for run in kept_runs(root, path, case) if run.failed]
    except SkillvowError:
        return []
    return [msgspec.structs.replace(run, superseded=True) for run in failures[:1]]


def _runs_that_fit(runs: Sequence[KeptRun]) -> list[KeptRun]:
    """The runs that fit in the size limit. Failed runs are kept first."""
    room = MAX_CASE_BYTES - len(msgspec.json.encode(_KeptCase(state.VERSION, [])))
    fitting = []
    for run in sorted(runs, key=lambda run: not run.failed):
        size = len(msgspec.json.encode(run)) + len(",")
        if size <= room:
            room -= size
            fitting.append(run)
    return sorted(fitting, key=lambda run: (run.superseded, run.run))


def _make_room(root: str, needed: int) -> None:
    """The file that is about to be replaced counts too, since it exists beside the new one for a moment."""
    import shutil

    statuses = _statuses(root)
    excess = needed + sum(status.st_size for status in statuses.values()) - MAX_TOTAL_BYTES
    folder = files.inside(root, _FOLDER)
    for name in sorted(statuses, key=lambda name: statuses[name].st_mtime_ns):
        if name.endswith(files.TEMPORARY_SUFFIX):  # left by a process that was killed
            shutil.rmtree(os.path.join(folder, name), ignore_errors=True)
        elif excess > 0:
            os.unlink(os.path.join(folder, name))
            excess -= statuses[name].st_size


def _statuses(root: str) -> dict[str, os.stat_result]:
    statuses = {}
    with contextlib.suppress(OSError), os.scandir(files.inside(root, _FOLDER)) as entries:
        for entry in entries:
            with contextlib.suppress(FileNotFoundError):
                statuses[entry.name] = entry.stat(follow_symlinks=False)
    return statuses
