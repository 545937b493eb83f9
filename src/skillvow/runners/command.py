"""Any program: the prompt on standard input, the answer on standard output."""

from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.runners.base import BaseRunner
from skillvow.runners.conversation import converse
from skillvow.runners.launch import launch

_OUTSIDE_STATUSES = (75, 126, 127)
"""Exit statuses that are not the skill's fault: EX_TEMPFAIL, and a program that the shell cannot run or find."""


class CommandRunner(BaseRunner):
    def __init__(self, settings: RunnerSettings) -> None:
        if not settings.command:
            raise SkillvowError("the `command` runner needs `command = [...]` in the config")
        super().__init__(settings)

    def run(self, task: Task) -> Reply:
        return converse(task, self._run_turn)

    def _run_turn(self, task: Task) -> Reply:
        command = [*self.settings.command, *self.settings.args]
        return launch(command, task, prompt=task.prompt, timeout=self.timeout(task), read_reply=self._read_reply)

    def _read_reply(self, process: ProcessResult) -> Reply:
        return Reply(
            answer=process.stdout,
            model=self.settings.model or "",
            error=process.problem(self.settings.timeout),
            outside=process.status in _OUTSIDE_STATUSES,
        )
