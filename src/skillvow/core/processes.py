"""Running a program with a time limit and an output limit, and ending everything that it started."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from typing import IO, Literal

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode, one_line

Ending = Literal["exited", "timeout", "overflow", "interrupted"]

interrupted = threading.Event()
"""Set on Ctrl-C, so that every thread ends the program that it waits for."""


class ProcessResult(Struct, frozen=True):
    ending: Ending
    status: int
    stdout: str
    stderr: str

    def problem(self, timeout: float) -> str | None:
        """Why the run did not end well, if it did not."""
        if self.ending == "timeout":
            return f"no answer within {timeout:g} s"
        if self.ending == "overflow":
            return f"printed more than {limits.PAYLOAD_BYTES // limits.MIB} MiB"
        if self.ending == "interrupted":
            return "interrupted"
        if not self.status:
            return None
        last_line = (self.stderr.strip() or self.stdout.strip()).rpartition("\n")[2]
        if not last_line:
            return f"exit {self.status}"
        return f"exit {self.status}: {one_line(last_line, 200)}"


def run(
    command: Sequence[str], folder: str, timeout: float, *, stdin: str = "", env: Mapping[str, str] | None = None
) -> ProcessResult:
    """Run to the end. Output goes through files, so a child that keeps a pipe open cannot hang us."""
    program = _find_program(command[0], folder)
    if program is None:
        raise SkillvowError(f"cannot run '{command[0]}': it is not on PATH")
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(stdin.encode("utf-8", "replace"))
        source.seek(0)
        try:
            child = subprocess.Popen(
                [program, *command[1:]],
                cwd=folder,
                env={**os.environ, "PWD": folder, **(env or {})},
                stdin=source,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise SkillvowError(f"cannot run '{command[0]}': {getattr(error, 'strerror', error)}") from None
        try:
            ending = _wait(child, timeout, (out, err))
        finally:
            _end_group(child)
        if ending == "overflow":
            return ProcessResult(ending, child.returncode, stdout="", stderr="")
        return ProcessResult(ending, child.returncode, stdout=_read_output(out), stderr=_read_output(err))


def _find_program(name: str, folder: str) -> str | None:
    """An absolute path, because systems differ on whether a relative one starts from our folder or the child's."""
    if os.path.dirname(name):
        return os.path.join(os.path.abspath(folder), name)
    found = shutil.which(name)
    return found and os.path.abspath(found)


def _wait(child: "subprocess.Popen[bytes]", timeout: float, streams: Sequence[IO[bytes]]) -> Ending:
    deadline = time.monotonic() + timeout
    while True:
        exited = child.poll() is not None
        if sum(os.fstat(stream.fileno()).st_size for stream in streams) > limits.PAYLOAD_BYTES:
            return "overflow"
        if exited:
            return "exited"
        if time.monotonic() > deadline:
            return "timeout"
        if interrupted.wait(0.005):
            return "interrupted"


def _end_group(child: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read_output(stream: IO[bytes]) -> str:
    stream.seek(0)
    return decode(stream.read(limits.PAYLOAD_BYTES), "", lossy=True)
