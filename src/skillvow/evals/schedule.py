"""Running jobs in parallel, until they are done or something says to stop."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from skillvow.core import processes
from skillvow.core.protocols import Reply, Runner, Task

J = TypeVar("J")
T = TypeVar("T")


def run_in_parallel(
    jobs: Iterable[J], run: Callable[[J], T], threads: int, should_start: Callable[[J], bool]
) -> Generator[tuple[J, T], None, None]:
    """Yield each job with its result as it finishes. `should_start` is asked when a job's turn comes.

    When the caller stops or is interrupted, every program that a job started is ended.
    """
    waiting = deque(jobs)
    running: dict[Future[T], J] = {}
    with ThreadPoolExecutor(threads) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < threads:
                    job = waiting.popleft()
                    if should_start(job):
                        running[pool.submit(run, job)] = job
                for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            if running:
                processes.interrupted.set()
                wait(running)
                processes.interrupted.clear()


class LimitedRunner:
    """A runner that waits for a free slot.

    After an error that is not a skill's fault, such as no login, it gives that reply to every task and runs none.
    """

    def __init__(self, runner: Runner, slots: threading.Semaphore) -> None:
        self.skills_dir = runner.skills_dir
        self.observes = runner.observes
        self.loads_plugins = runner.loads_plugins
        self._runner = runner
        self._slots = slots
        self._outside_error: Reply | None = None

    def run(self, task: Task) -> Reply:
        with self._slots:
            if self._outside_error:
                return self._outside_error
            reply = self._runner.run(task)
            if reply.outside:
                self._outside_error = reply
            return reply
