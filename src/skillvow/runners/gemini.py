"""Gemini CLI, headless, read from its event stream."""

import os
import uuid
from pathlib import Path
from typing import Any

from skillvow.core.documents import mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.core.text import one_line
from skillvow.runners.asking import asking_for_skill
from skillvow.runners.base import BaseRunner
from skillvow.runners.calls import Calls
from skillvow.runners.conversation import converse
from skillvow.runners.launch import count_tokens, launch, no_result, stream_events, token_count
from skillvow.runners.personal import scratch_home, share, with_environment

_HEADLESS = ("--output-format", "stream-json", "--approval-mode", "yolo")
_OUT_OF_TURNS_EXIT = 53


class GeminiRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        """A home of its own has the user's login, settings and policies, and no skill, extension or transcript."""
        session = str(uuid.uuid4())
        with scratch_home() as home:
            share(_login_and_settings(), home / ".gemini")
            task = with_environment(task, GEMINI_CLI_HOME=str(home), GEMINI_CLI_TRUST_WORKSPACE="true")
            run_turn = asking_for_skill(lambda turn: self._run_turn(turn, session), "with the activate_skill tool")
            return converse(task, run_turn)

    def _run_turn(self, task: Task, session: str) -> Reply:
        settings = self.settings
        command = [*(settings.command or ("gemini",)), *_HEADLESS]
        command += ["--resume" if task.turn > 1 else "--session-id", session]
        if settings.model:
            command += ["--model", settings.model]
        command += settings.args
        return launch(command, task, prompt=task.prompt, timeout=self.timeout(task), read_reply=self._read_reply)

    def _read_reply(self, process: ProcessResult) -> Reply:
        stream = _GeminiStream()
        for event in stream_events(process.stdout):
            stream.add_event(event)
        out_of_turns = process.status == _OUT_OF_TURNS_EXIT
        if stream.result is None and not out_of_turns:
            return no_result("Gemini CLI", process)

        result = stream.result or {}
        error = None
        if out_of_turns:
            error = "it ran out of turns"
        elif result.get("status") != "success":
            message = mapping(result.get("error")).get("message") or stream.last_error or result.get("status")
            error = f"Gemini CLI: {one_line(str(message), 200)}"
        stats = result.get("stats")
        tokens = max(token_count(stats, "total_tokens"), count_tokens(stats))  # the total has the thinking too
        tokens_read = token_count(stats, "input_tokens")
        messages = tuple(filter(None, stream.messages))
        return Reply(
            answer=messages[-1] if messages else "",
            tools=tuple(stream.calls.tools),
            fired=tuple(stream.calls.fired),
            tokens=tokens,
            cost=self.settings.cost(tokens_read, tokens - tokens_read),
            model=stream.model,
            error=error,
            outside=bool(error) and not out_of_turns,
            out_of_turns=out_of_turns,
            messages=messages,
            refused=tuple(stream.calls.refused),
        )


def _login_and_settings() -> list[Path]:
    home = Path(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
    files = (file for file in home.glob("*.json") if file.name != "projects.json")
    return [*files, home / ".env", home / "installation_id", home / "policies"]


class _GeminiStream:
    """What the events of a stream have shown so far. A message comes in pieces, and ends at any other event."""

    def __init__(self) -> None:
        self.calls = Calls("activate_skill", "name")
        self.messages = [""]
        self.model = ""
        self.last_error = ""
        self.result: dict[str, Any] | None = None

    def add_event(self, event: dict[str, Any]) -> None:
        event_type = event.get("type")
        if event_type == "message" and event.get("role") == "assistant":
            self.messages[-1] += str(event.get("content") or "")
            return
        self.messages.append("")
        if event_type == "init":
            self.model = str(event.get("model", ""))
        elif event_type == "tool_use":
            self.calls.start(event.get("tool_id"), event.get("tool_name"), event.get("parameters"))
        elif event_type == "tool_result":
            error = mapping(event.get("error"))
            self.calls.finish(
                event.get("tool_id"),
                error.get("message") or event.get("output") or None,
                failed=event.get("status") != "success",
                refused=error.get("type") == "policy_violation",
            )
        elif event_type == "error":
            self.last_error = str(event.get("message", ""))
        elif event_type == "result":
            self.result = event
