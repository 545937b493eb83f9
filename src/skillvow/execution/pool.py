"""Lending the copies of one frozen repository to one run after another."""

import contextlib
import threading
import time
from collections.abc import Iterator

from skillvow.core import processes
from skillvow.core.errors import SkillvowError
from skillvow.execution import open_files
from skillvow.execution.frozen import FrozenRepository
from skillvow.execution.reusable_copy import ReusableCopy
from skillvow.execution.workspace import Workspace

MIN_FILES_TO_REUSE = 500
"""Fewer files are as quick to copy again."""


class WorkspacePool:
    def __init__(self, repository: FrozenRepository) -> None:
        self._repository = repository
        self._reuses = len(repository.paths) >= MIN_FILES_TO_REUSE and bool(open_files.process_ids())
        self._changed = threading.Condition()
        self._idle: list[ReusableCopy] = []
        self._lent = 0
        self._is_copying = False
        self._copy_seconds = 0.0
        self._first_copy_time = 0.0

    def close(self) -> None:
        while self._idle:
            self._idle.pop().remove()

    @contextlib.contextmanager
    def workspace(self, without: frozenset[str], *, empty: bool = False) -> Iterator[Workspace]:
        """A copy is restored as soon as its run ends, so that no other run finds that run's files on disk."""
        if empty or not self._reuses:
            with Workspace.open(self._repository, without, empty=empty) as workspace:
                yield workspace
            return
        copy = self._take_idle() or self._make_copy(without)
        is_restored = False
        try:
            copy.prepare(without)
            workspace = Workspace(copy.folder, self._repository, without, empty=False, statuses=dict(copy.files))
            with contextlib.closing(workspace):
                yield workspace
            is_restored = copy.restore()
        finally:
            with self._changed:
                self._lent -= 1
                if is_restored:
                    self._idle.append(copy)
                self._changed.notify_all()
            if not is_restored:
                copy.remove()

    def _take_idle(self) -> ReusableCopy | None:
        """None when it is the caller's turn to make a copy. A run first waits for as long as making one would take."""
        start = time.monotonic()
        with self._changed:
            while not self._idle:
                if self._is_copying:
                    self._changed.wait()
                    continue
                patience = max(start, self._first_copy_time) + self._copy_seconds - time.monotonic()
                if patience <= 0 or not self._lent:
                    self._is_copying = True
                    return None
                self._changed.wait(patience)
            self._lent += 1
            return self._idle.pop()

    def _make_copy(self, without: frozenset[str]) -> ReusableCopy:
        copy = None
        try:
            if processes.interrupted.is_set():
                raise SkillvowError("interrupted")
            self._repository.history(without)  # first, so that no run counts this as time spent waiting for a copy
            start = time.monotonic()
            copy = ReusableCopy(self._repository, without)
            self._copy_seconds = time.monotonic() - start
            return copy
        finally:
            with self._changed:
                self._is_copying = False
                if copy:
                    self._lent += 1
                    self._first_copy_time = self._first_copy_time or time.monotonic()
                self._changed.notify_all()
