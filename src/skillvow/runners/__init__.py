"""One file for each kind of agent that can run a skill. Their table is in `core/runner_table.py`."""

from importlib import import_module

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import Runner
from skillvow.core.runner_table import RUNNER_KINDS


def runner_for(settings: RunnerSettings) -> Runner:
    module_name, _, class_name = RUNNER_KINDS[settings.kind].implementation.rpartition(".")
    runner_class = getattr(import_module(f"{__name__}.{module_name}"), class_name)
    runner: Runner = runner_class(settings)
    return runner
