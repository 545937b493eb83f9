"""Codex, headless, read from its event stream."""

import contextlib
import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from skillvow.core import processes
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import OfferedSkill, Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.base import BaseRunner, never_loaded, tool_call
from skillvow.runners.conversation import converse
from skillvow.runners.launch import content_text, launch, no_result, stream_events, token_count
from skillvow.runners.personal import skill_files
from skillvow.runners.skill_reads import skills_read

_HEADLESS = ("exec", "--json", "--skip-git-repo-check", "-s", "workspace-write")
_TOKEN_KEYS = ("input_tokens", "cached_input_tokens", "output_tokens")
_CACHED_PRICE_SHARE = 0.1
"""What a cached input token costs, as a share of the input price."""
_DELETE_SECONDS = 30


class CodexRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        thread = _Thread(self.settings, self.timeout(task))
        if task.skill and task.invoke:
            file = self._skill_file(task.skill, task.folder)
            if not os.path.isfile(file):
                return Reply(error=never_loaded(f"{task.skill.path} is not in the workspace"))
            task = replace(task, prompt=f"[${task.skill.name}]({file}) {task.prompt}")
        try:
            return converse(task, thread.run_turn)
        finally:
            if task.follow_ups:
                thread.delete(task)

    def _skill_file(self, skill: OfferedSkill, folder: str) -> str:
        """Name the skill by its path, because Codex adds a prefix to the name of a skill in a plugin."""
        file = os.path.realpath(f"{folder}/{self.skills_dir}/{skill.name}/SKILL.md")
        if not os.path.exists(file):
            file = f"{folder}/{skill.path}"
        return file


class _Thread:
    """One conversation. Codex keeps it in the user's home only if there are turns to resume it for."""

    def __init__(self, settings: RunnerSettings, timeout: float) -> None:
        self._settings = settings
        self._program = settings.command or ("codex",)
        self._timeout = timeout
        self._id = ""
        self._tokens_so_far: Counter[str] = Counter()

    def run_turn(self, task: Task) -> Reply:
        if task.turn > 1 and not self._id:
            return Reply(error="Codex named no thread to resume", outside=True)
        return launch(
            self._command(task),
            task,
            prompt=task.prompt,
            timeout=self._timeout,
            read_reply=self._read_reply,
            watch=self._note_id,
        )

    def delete(self, task: Task) -> None:
        if not self._id:
            return
        with contextlib.suppress(SkillvowError):
            command = [*self._program, "delete", "--force", self._id]
            processes.run(command, task.folder, _DELETE_SECONDS, env=task.agent.env)

    def _command(self, task: Task) -> list[str]:
        command = [*self._program, *_HEADLESS]
        if not task.follow_ups:
            command.append("--ephemeral")
        if self._settings.model:
            command += ["-m", self._settings.model]
        for override in _config_overrides(task):
            command += ["-c", override]
        command += self._settings.args
        if task.turn > 1:
            command += ["resume", self._id]
        return [*command, "-"]

    def _note_id(self, process: ProcessResult) -> None:
        started = (event for event in stream_events(process.stdout) if event.get("type") == "thread.started")
        self._id = self._id or str(next(started, {}).get("thread_id", ""))

    def _read_reply(self, process: ProcessResult) -> Reply:
        stream = _CodexStream()
        for event in stream_events(process.stdout):
            stream.add_event(event)
        if stream.usage is None:
            if stream.error:
                return Reply(error=stream.error, outside=True)
            return no_result("Codex", process)
        tokens = self._tokens_of_turn(stream.usage)
        billed_input = tokens["input_tokens"] - round(tokens["cached_input_tokens"] * (1 - _CACHED_PRICE_SHARE))
        return Reply(
            answer=stream.messages[-1] if stream.messages else "",
            tools=tuple(stream.tools),
            fired=tuple(stream.fired),
            tokens=tokens["input_tokens"] + tokens["output_tokens"],
            cost=self._settings.cost(billed_input, tokens["output_tokens"]),
            model=self._settings.model or "",
            messages=tuple(stream.messages),
        )

    def _tokens_of_turn(self, usage: dict[str, Any]) -> Counter[str]:
        """Codex counts from the start of the thread."""
        earlier = self._tokens_so_far
        self._tokens_so_far = Counter({key: token_count(usage, key) for key in _TOKEN_KEYS})
        return self._tokens_so_far - earlier


def _config_overrides(task: Task) -> list[str]:
    """The model sees the descriptions of the repository's skills, and none of the user's own skills."""
    overrides = ["features.omit_skill_descriptions=false"]
    if disabled := [f"{{path={_toml_string(file)},enabled=false}}" for file in _user_skill_files()]:
        overrides.append(f"skills.config=[{','.join(disabled)}]")
    if task.agent.system_prompt:
        overrides.append(f"developer_instructions={_toml_string(task.agent.system_prompt)}")
    return overrides


def _user_skill_files() -> list[str]:
    """Codex's own skills are in a folder whose name starts with a dot, and stay."""
    codex_home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    roots = (Path(os.path.expanduser("~/.agents/skills")), Path(codex_home, "skills"))
    return sorted({os.path.realpath(file) for file in skill_files(roots)})


def _toml_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


class _CodexStream:
    """What the events of a stream have shown so far. `usage` is None until a turn has completed."""

    def __init__(self) -> None:
        self.tools: list[ToolCall] = []
        self.fired: list[str] = []
        self.messages: list[str] = []
        self.usage: dict[str, Any] | None = None
        self.error: str | None = None

    def add_event(self, event: dict[str, Any]) -> None:
        event_type = event.get("type")
        if event_type == "item.completed":
            self._add_item(mapping(event.get("item")))
        elif event_type == "turn.completed":
            self.usage = mapping(event.get("usage"))
        elif event_type == "turn.failed":
            message = str(mapping(event.get("error")).get("message"))
            self.error = f"Codex: {one_line(message, 200)}"

    def _add_item(self, item: dict[str, Any]) -> None:
        item_type = item.get("type")
        failed = item.get("status") in ("failed", "declined")
        if item_type == "agent_message":
            self.messages.append(str(item.get("text", "")))
        elif item_type == "command_execution":
            self._add_command(item, failed=failed or item.get("exit_code") != 0)
        elif item_type == "file_change":
            self._add_call("apply_patch", item.get("changes"), None, failed=failed)
        elif item_type == "web_search":
            self._add_call("web_search", item.get("query") or item.get("action"), None, failed=failed)
        elif item_type == "mcp_tool_call":
            result = mapping(item.get("error")).get("message") or mapping(item.get("result")).get("content")
            name = f"mcp__{item.get('server')}__{item.get('tool')}"
            self._add_call(name, item.get("arguments"), content_text(result), failed=failed)

    def _add_command(self, item: dict[str, Any], *, failed: bool) -> None:
        """Codex has no event for a skill. One has fired when a command reads its SKILL.md."""
        output = content_text(item.get("aggregated_output"))
        self._add_call("Bash", item.get("command"), output, failed=failed)
        self.fired += skills_read(str(item.get("command")), output, failed=failed)

    def _add_call(self, name: str, tool_input: Any, result: str | None, *, failed: bool) -> None:
        self.tools.append(replace(tool_call(name, tool_input), result=result, failed=failed))
