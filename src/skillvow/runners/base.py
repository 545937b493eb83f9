"""What every runner starts from."""

import json
from abc import ABC, abstractmethod
from typing import Any

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import Reply, Task, ToolCall
from skillvow.core.runner_table import RUNNER_KINDS
from skillvow.core.text import one_line, storable


def tool_call(name: str, tool_input: Any) -> ToolCall:
    """A call with its whole input as JSON, in which `café` stays `café`. Half a surrogate pair stays escaped."""
    text = json.dumps(tool_input, ensure_ascii=False)
    return ToolCall(name, storable(text), whole=True)


def never_loaded(reason: str) -> str:
    """The error of a run that starts a skill outright, whose agent never saw the skill."""
    return f"the skill never loaded: {one_line(reason, 200)}"


class BaseRunner(ABC):
    """Holds the settings, and takes what the runner can do from its line in the table."""

    def __init__(self, settings: RunnerSettings) -> None:
        kind = RUNNER_KINDS[settings.kind]
        self.settings = settings
        self.skills_dir = kind.skills_dir
        self.observes = settings.observes
        self.loads_plugins = kind.loads_plugins

    def timeout(self, task: Task) -> float:
        """The seconds that each turn of the conversation may take."""
        return task.agent.timeout or self.settings.timeout

    def max_turns(self, task: Task) -> int:
        """How often the model may be asked in each turn of the conversation."""
        return task.agent.max_turns or self.settings.max_turns

    @abstractmethod
    def run(self, task: Task) -> Reply:
        """Run the agent through all the turns of the task. A failure is returned in `Reply.error`, not raised."""
