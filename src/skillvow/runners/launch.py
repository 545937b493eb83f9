"""Starting an agent's program on a task."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from skillvow.core import processes
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task


def launch(
    command: Sequence[str], task: Task, prompt: str, timeout: float, read: Callable[[ProcessResult], Reply]
) -> Reply:
    env = {
        "SKILLVOW_SKILL": task.skill.name if task.skill else "",
        "SKILLVOW_SKILL_PATH": task.skill.path if task.skill else "",
        "SKILLVOW_ATTEMPT": str(task.attempt),
        "SKILLVOW_RUN": str(task.run),
        "CLAUDE_PROJECT_DIR": task.folder,
    }
    try:
        done = processes.run(command, task.folder, timeout, stdin=prompt, env=env)
    except SkillvowError as error:
        return Reply(error=str(error), outside=True)
    if done.ending == "exited":
        return read(done)
    waited_for_the_api = any(sign in done.stdout[-2000:] for sign in ('"subtype":"api_retry"', '"Reconnecting...'))
    cause = ", while the model's API could not be reached" if waited_for_the_api else ""
    return Reply(error=f"{done.problem(timeout)}{cause}", outside=waited_for_the_api or done.ending == "interrupted")


def stream_events(stdout: str) -> Iterator[dict[str, Any]]:
    """The objects in JSON Lines. A CLI may print other lines between them."""
    for line in stdout.split("\n"):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(event, dict):
            yield event


def tokens_in(usage: Any) -> int:
    counts = usage.items() if isinstance(usage, dict) else ()
    return sum(count for key, count in counts if key in ("input_tokens", "output_tokens") and isinstance(count, int))
