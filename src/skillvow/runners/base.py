"""What every runner starts from."""

from abc import ABC, abstractmethod

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import Reply, Task
from skillvow.core.runner_table import RUNNER_KINDS

MAX_TOOL_INPUT = 2000
"""How many characters of a tool call's input are kept."""


class BaseRunner(ABC):
    """Holds the settings, and takes what the runner can do from its line in the table."""

    def __init__(self, settings: RunnerSettings) -> None:
        kind = RUNNER_KINDS[settings.kind]
        self.settings = settings
        self.skills_dir = kind.skills_dir
        self.observes = kind.observes
        self.loads_plugins = kind.loads_plugins

    @abstractmethod
    def run(self, task: Task) -> Reply:
        """Run the agent once. A failure is returned in `Reply.error`, not raised."""
