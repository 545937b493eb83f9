"""Claude Code, headless, read from its event stream."""

import contextlib
import json
import os
import shutil
import uuid
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from skillvow.core.documents import as_list, mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.core.text import one_line
from skillvow.runners.base import BaseRunner, never_loaded
from skillvow.runners.calls import Calls
from skillvow.runners.conversation import converse
from skillvow.runners.launch import (
    content_text,
    count_tokens,
    launch,
    no_result,
    reported_cost,
    stream_events,
    token_count,
)

_HEADLESS = ("-p", "--output-format", "stream-json", "--verbose", "--setting-sources", "project")
_DEFAULT_TOOLS = ("Bash", "PowerShell")
_CACHE_TOKEN_KEYS = ("cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        if not task.follow_ups:
            return converse(task, lambda turn: self._run_turn(turn, ["--no-session-persistence"]))
        session = str(uuid.uuid4())
        spent = 0.0

        def run_in_session(turn: Task) -> Reply:
            """Claude Code counts the cost from the start of the session."""
            nonlocal spent
            reply = self._run_turn(turn, ["--resume" if turn.turn > 1 else "--session-id", session])
            if reply.cost is None:
                return reply
            cost = max(reply.cost - spent, 0)
            spent += cost
            return replace(reply, cost=cost)

        try:
            return converse(task, run_in_session)
        finally:
            _delete_transcript(session, task)

    def _run_turn(self, task: Task, session_flags: list[str]) -> Reply:
        prompt = task.prompt
        if task.skill and task.invoke:
            prompt = f"/{_plugin_prefix(task)}{task.skill.name} {prompt}"
        command = self._command(task, session_flags)
        return launch(command, task, prompt=prompt, timeout=self.timeout(task), read_reply=_read_reply)

    def _command(self, task: Task, session_flags: list[str]) -> list[str]:
        settings = self.settings
        program = settings.command or ("claude",)
        command = [*program, *_HEADLESS, *session_flags, *_permissions(task), "--max-turns", str(self.max_turns(task))]
        if settings.model:
            command += ["--model", settings.model]
        if task.agent.system_prompt:
            command += ["--append-system-prompt", task.agent.system_prompt]
        for plugin in task.plugins:
            command += ["--plugin-dir", plugin or "."]
        return [*command, *settings.args]


def _permissions(task: Task) -> list[str]:
    """A case that lists its tools, such as `Read` and `Bash(git *)`, gets only those and `Skill`."""
    listed = task.agent.allowed_tools
    allowed = ["Skill", *(_DEFAULT_TOOLS if listed is None else listed)]
    flags = ["--permission-mode", "acceptEdits", "--allowedTools", ",".join(allowed)]
    if listed is not None:
        names = dict.fromkeys(tool.partition("(")[0] for tool in allowed)
        flags += ["--tools", ",".join(names)]
    return flags


def _delete_transcript(session: str, task: Task) -> None:
    """Claude Code resumes a conversation only from a transcript, which it keeps in the user's home."""
    environment = {**os.environ, **task.agent.env}
    home = Path(environment.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    for transcript in home.glob(f"projects/*/{session}.jsonl"):
        shutil.rmtree(transcript.with_suffix(""), ignore_errors=True)  # those of its subagents
        with contextlib.suppress(OSError):
            transcript.unlink()
        for folder in (transcript.parent / "memory", transcript.parent):
            with contextlib.suppress(OSError):
                folder.rmdir()


def _plugin_prefix(task: Task) -> str:
    """`kit:` for a skill of the plugin `kit`. Without it, `/debug` would start the built-in command of that name."""
    for root in task.plugins:
        try:
            manifest = json.loads(Path(task.folder, root, ".claude-plugin/plugin.json").read_bytes())
        except (OSError, ValueError):
            continue
        if name := mapping(manifest).get("name"):
            return f"{name}:"
    return ""


class _ClaudeStream:
    """What the events of a stream have shown so far."""

    def __init__(self) -> None:
        self.calls = Calls("Skill", "skill")
        self.messages: list[str] = []
        self.model = ""
        self.result: dict[str, Any] | None = None

    def add_event(self, event: dict[str, Any]) -> None:
        message = mapping(event.get("message"))
        for block in as_list(message.get("content")):
            self._add_block(mapping(block))
        is_main_agent = event.get("type") == "assistant" and not event.get("parent_tool_use_id")
        if is_main_agent and (text := content_text(message.get("content"))):
            self.messages.append(text)
        if event.get("subtype") == "init":
            self.model = str(event.get("model", ""))
        elif event.get("type") == "result":
            self.result = event

    def _add_block(self, block: dict[str, Any]) -> None:
        if block.get("type") == "tool_use":
            self.calls.start(block.get("id"), block.get("name"), block.get("input"))
        else:
            result = content_text(block.get("content"))
            self.calls.finish(block.get("tool_use_id"), result, failed=bool(block.get("is_error")))


def _read_reply(process: ProcessResult) -> Reply:
    stream = _ClaudeStream()
    for event in stream_events(process.stdout):
        stream.add_event(event)
    result = stream.result
    if result is None:
        return no_result("Claude Code", process)

    answer = str(result.get("result") or "")
    usage = result.get("usage")
    model_turns = result.get("num_turns")
    error = None
    outside = False
    if result.get("subtype") == "error_max_turns":
        error = "it ran out of turns"
    elif result.get("is_error"):  # an API failure has the subtype "success"
        error = f"Claude Code: {one_line(answer, 200) or result.get('subtype')}"
        outside = True
    elif model_turns == 0:  # the model was never asked, as when an injected command fails
        error = never_loaded(answer or "Claude Code took no turn")
    return Reply(
        answer=answer,
        tools=tuple(stream.calls.tools),
        fired=tuple(stream.calls.fired),
        tokens=count_tokens(usage) + sum(token_count(usage, key) for key in _CACHE_TOKEN_KEYS),
        cost=reported_cost(result.get("total_cost_usd")),
        model=stream.model,
        error=error,
        outside=outside,
        out_of_turns=result.get("subtype") == "error_max_turns",
        messages=tuple(stream.messages),
        model_turns=model_turns if isinstance(model_turns, int) else None,
        refused=tuple(str(mapping(denial).get("tool_name")) for denial in as_list(result.get("permission_denials"))),
    )
