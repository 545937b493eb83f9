"""Running jobs side by side, until they are done or something says to stop."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from skillvow.core import processes
from skillvow.core.protocols import Reply, Runner, Task

K = TypeVar("K")
T = TypeVar("T")


def side_by_side(
    jobs: Sequence[tuple[K, Callable[[], T]]], workers: int, wanted: Callable[[K], bool]
) -> Generator[tuple[K, T], None, None]:
    """Each job's key and result as it finishes. A job starts only if it is still `wanted`.

    When the caller stops or is interrupted, every program that a job started is ended.
    """
    todo = list(reversed(jobs))
    running: dict[Future[T], K] = {}
    with ThreadPoolExecutor(workers) as pool:
        try:
            while todo or running:
                while todo and len(running) < workers:
                    key, job = todo.pop()
                    if wanted(key):
                        running[pool.submit(job)] = key
                for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            if running:
                processes.interrupted.set()
                wait(running)
                processes.interrupted.clear()


class Slots:
    """Lets only so many programs run at once, while other threads copy and judge beside them."""

    def __init__(self, size: int) -> None:
        self._free = threading.Semaphore(size)

    def holding(self, job: Callable[[], T]) -> T:
        with self._free:
            return job()


class LimitedRunner:
    """A runner that waits for a slot, and stops asking once the fault is not a skill's."""

    def __init__(self, runner: Runner, slots: Slots) -> None:
        self._runner, self._slots = runner, slots
        self.skills_dir, self.observes = runner.skills_dir, runner.observes
        self._refusal: Reply | None = None

    def run(self, task: Task) -> Reply:
        return self._slots.holding(lambda: self._refusal or self._run(task))

    def _run(self, task: Task) -> Reply:
        reply = self._runner.run(task)
        self._refusal = reply if reply.outside else self._refusal
        return reply
