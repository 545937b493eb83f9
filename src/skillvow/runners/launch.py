"""Starting an agent's program on a task, and reading what it prints."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from skillvow.core import processes
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task

_API_RETRY_MARKERS = ('"subtype":"api_retry"', '"Reconnecting...')
"""What Claude Code and Codex print while they wait for the model's API."""


def launch(
    command: Sequence[str],
    task: Task,
    *,
    prompt: str,
    timeout: float,
    read_reply: Callable[[ProcessResult], Reply],
    watch: Callable[[ProcessResult], None] | None = None,
) -> Reply:
    """Run the program with the prompt on standard input.

    `read_reply` is called only if it exits by itself, and `watch` however it ends.
    """
    try:
        process = processes.run(command, task.folder, timeout, stdin=prompt, env=_environment(task))
    except SkillvowError as error:
        return Reply(error=str(error), outside=True)
    if watch:
        watch(process)
    if process.ending == "exited":
        return read_reply(process)
    problem = process.problem(timeout)
    if _was_waiting_for_api(process):
        return Reply(error=f"{problem}, while the model's API could not be reached", outside=True)
    return Reply(error=problem, outside=process.ending == "interrupted")


def _environment(task: Task) -> dict[str, str]:
    return {
        **task.agent.env,
        "SKILLVOW_SKILL": task.skill.name if task.skill else "",
        "SKILLVOW_SKILL_PATH": task.skill.path if task.skill else "",
        "SKILLVOW_ATTEMPT": str(task.attempt),
        "SKILLVOW_RUN": str(task.run),
        "SKILLVOW_TURN": str(task.turn),
        "CLAUDE_PROJECT_DIR": task.folder,
    }


def _was_waiting_for_api(process: ProcessResult) -> bool:
    last_output = process.stdout[-2000:]
    return any(marker in last_output for marker in _API_RETRY_MARKERS)


def no_result(agent_name: str, process: ProcessResult) -> Reply:
    """The reply for a program that exited before the last event of its stream."""
    problem = process.problem(0) or "exit 0"
    return Reply(error=f"{agent_name} gave no result ({problem})", outside=True)


def stream_events(stdout: str) -> Iterator[dict[str, Any]]:
    """The objects in JSON Lines. A CLI may print other lines between them."""
    for line in stdout.split("\n"):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(event, dict):
            yield event


def count_tokens(usage: Any) -> int:
    """The input and output tokens in an event's `usage`, together."""
    return token_count(usage, "input_tokens") + token_count(usage, "output_tokens")


def token_count(usage: Any, key: str) -> int:
    count = mapping(usage).get(key)
    return count if isinstance(count, int) and 0 <= count <= sys.maxsize else 0


def reported_cost(value: Any) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value <= sys.maxsize else None


def content_text(content: Any) -> str:
    """The text of a message or a tool's result, which is a string or a list of blocks."""
    if isinstance(content, str):
        return content
    texts = (mapping(block).get("text") for block in as_list(content))
    return "\n".join(text for text in texts if isinstance(text, str))
