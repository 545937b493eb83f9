"""Calling a function in a child process whose memory and time are limited.

A short schema or CEL check can ask a native engine for any amount of either, and such an engine cannot be
interrupted. The child starts at the first call and serves the later ones.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from skillvow.core import limits
from skillvow.core.errors import SkillvowError

T = TypeVar("T")

# The child imports from where this process does, and never from the current folder, which may be a stranger's.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from skillvow.core.worker import serve; serve()"
_READY = b"\n"


class OverLimitError(Exception):
    """The function needed more memory or time than it may have."""


class _Worker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: Any = None

    def call(self, request: bytes) -> Any:
        with self._lock:
            try:
                if self._child is None:
                    self._start()
                pickle.dump(request, self._child.stdin)
                self._child.stdin.flush()
                return pickle.load(self._child.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.stop()
                raise OverLimitError from None
            except BaseException:
                self.stop()
                raise

    def _start(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM, *filter(None, sys.path)]
        try:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise SkillvowError(f"cannot start {sys.executable}: {error.strerror}") from None
        if self._child.stdout.read(1) != _READY:
            raise SkillvowError(f"{sys.executable} could not load skillvow to run a check")

    def stop(self) -> None:
        if self._child is None:
            return
        with contextlib.suppress(OSError), self._child:
            self._child.kill()
        self._child.wait()
        self._child = None


class _Usage(threading.local):
    seconds = 0.0


_usage = _Usage()
_worker = _Worker()
atexit.register(_worker.stop)


class TimeBudget:
    """The processor time that this thread's calls share from now on, for `size` bytes of data."""

    def __init__(self, size: int = 0) -> None:
        self._end = _usage.seconds + limits.CONTRACT_SECONDS + size / limits.MIB * limits.CHECK_SECONDS_PER_MIB

    @property
    def is_spent(self) -> bool:
        return _usage.seconds > self._end


def call_limited(function: Callable[..., T], *arguments: Any) -> T:
    """The result of a module-level function, which must print nothing. What it raises is raised here."""
    result, error, seconds = _worker.call(pickle.dumps((function, arguments)))
    _usage.seconds += seconds
    if error is not None:
        raise error
    return cast(T, result)


def serve() -> None:
    """The child's loop. It ends when the parent closes the pipe, and dies when it passes a limit."""
    replies = sys.stdout.buffer
    replies.write(_READY)
    replies.flush()
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        size = len(request)
        _limit_memory(limits.CHECK_BYTES + size * limits.CHECK_BYTES_PER_BYTE)
        function, arguments = pickle.loads(request)
        _limit_time(limits.CHECK_SECONDS + size / limits.MIB * limits.CHECK_SECONDS_PER_MIB)
        reply = _reply(function, arguments)
        _limit_time(0)
        replies.write(reply)
        replies.flush()


def _reply(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    start = time.process_time()
    try:
        result = function(*arguments)
        return pickle.dumps((result, None, time.process_time() - start))
    except MemoryError:
        os._exit(1)
    except Exception as error:
        return pickle.dumps((None, error, time.process_time() - start))


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (size, resource.getrlimit(resource.RLIMIT_AS)[1]))


def _limit_time(seconds: float) -> None:
    """End this process after so long, or with 0, never. Processor time is used where it can be, to ignore load."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        import signal

        signal.setitimer(signal.ITIMER_PROF, seconds)
