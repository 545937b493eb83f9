"""Any program: the prompt on standard input, the answer on standard output."""

from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.runners.launch import launch

_NOT_ITS_FAULT = (75, 126, 127)
"""EX_TEMPFAIL, and the shell's answers for a program that cannot be run or found."""


class CommandRunner:
    skills_dir: str | None = None
    observes = False

    def __init__(self, settings: RunnerSettings) -> None:
        if not settings.command:
            raise SkillvowError("the `command` runner needs `command = [...]` in the config")
        self._settings = settings

    def run(self, task: Task) -> Reply:
        return launch(
            (*self._settings.command, *self._settings.args), task, task.prompt, self._settings.timeout, self._read
        )

    def _read(self, done: ProcessResult) -> Reply:
        return Reply(
            done.stdout, model=self._settings.model or "", error=done.problem(0), outside=done.status in _NOT_ITS_FAULT
        )
