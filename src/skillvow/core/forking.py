"""Doing a piece of work on a second core, in a copy of this process."""

import gc
import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")


@contextmanager
def in_background(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work`, and yield a function that waits for its result. `work` must change nothing.

    If no copy can be made, or the copy fails, that function does the work itself. So errors are raised as usual.
    """
    child = _start(work) if can_fork() else None
    if child is None:
        yield work
        return
    pid, pipe = child
    try:
        yield lambda: _result(pipe, work)
    finally:
        pipe.close()
        _stop(pid)


@contextmanager
def in_two_processes(work: Callable[[str], T], names: Sequence[str]) -> Iterator[Callable[[], dict[str, T]]]:
    """Call `work` for each name. A copy of this process starts at once, and takes the names from a queue.

    The function that is yielded takes the names that are left, waits for the copy, and returns the results by name.
    The queue is a pipe with one byte for each name, so there may be at most 256.
    """
    queue, writer = os.pipe()
    os.write(writer, bytes(range(len(names))))
    os.close(writer)

    def drain_queue() -> dict[str, T]:
        results = {}
        while ticket := os.read(queue, 1):
            name = names[ticket[0]]
            results[name] = work(name)
        return results

    def finish() -> dict[str, T]:
        results = drain_queue() | results_of_the_copy()
        for name in names:
            if name not in results:  # the copy took it and failed
                results[name] = work(name)
        return results

    try:
        with in_background(drain_queue) as results_of_the_copy:
            yield finish
    finally:
        os.close(queue)


def can_fork() -> bool:
    """Whether this is Linux, with a core to spare and no other thread, whose locks the copy would never get."""
    if not hasattr(os, "sched_getaffinity") or signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return False
    try:
        return len(os.sched_getaffinity(0)) > 1 and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _start(work: Callable[[], object]) -> tuple[int, BinaryIO] | None:
    reader, writer = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        os.close(reader)
        os.close(writer)
        return None
    if pid == 0:
        _work_and_exit(work, reader, writer)
    os.close(writer)
    return pid, os.fdopen(reader, "rb")


def _work_and_exit(work: Callable[[], object], reader: int, writer: int) -> NoReturn:
    try:
        gc.freeze()  # the parent's garbage is the parent's to finalise
        os.close(reader)
        with os.fdopen(writer, "wb") as pipe:
            pipe.write(pickle.dumps(work()))
    finally:
        os._exit(0)


def _result(pipe: BinaryIO, work: Callable[[], T]) -> T:
    with suppress(EOFError, pickle.UnpicklingError):
        result: T = pickle.loads(pipe.read())
        return result
    return work()


def _stop(pid: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
