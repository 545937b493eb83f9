"""Codex, headless, read from its event stream."""

import os
import re
from typing import Any

from skillvow.core.documents import mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import OfferedSkill, Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.base import BaseRunner, never_loaded, tool_call
from skillvow.runners.launch import count_tokens, launch, no_result, stream_events

_HEADLESS = ("exec", "--json", "--skip-git-repo-check", "-s", "workspace-write")
_TOOL_BY_ITEM_TYPE = {
    "command_execution": "Bash",
    "file_change": "apply_patch",
    "web_search": "web_search",
    "mcp_tool_call": "mcp",
}
_INPUT_KEYS = ("command", "changes", "query", "arguments")


class CodexRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        prompt = task.prompt
        if task.skill and task.invoke:
            file = self._skill_file(task.skill, task.folder)
            if not os.path.isfile(file):
                return Reply(error=never_loaded(f"{task.skill.path} is not in the workspace"))
            prompt = f"[${task.skill.name}]({file}) {prompt}"
        return launch(self._command(), task, prompt=prompt, timeout=self.settings.timeout, read_reply=self._read_reply)

    def _command(self) -> list[str]:
        program = self.settings.command or ("codex",)
        command = [*program, *_HEADLESS]
        if self.settings.model:
            command += ["-m", self.settings.model]
        return [*command, *self.settings.args, "-"]

    def _skill_file(self, skill: OfferedSkill, folder: str) -> str:
        """Name the skill by its path, because Codex adds a prefix to the name of a skill in a plugin."""
        file = os.path.realpath(f"{folder}/{self.skills_dir}/{skill.name}/SKILL.md")
        if not os.path.exists(file):
            file = f"{folder}/{skill.path}"
        return file

    def _read_reply(self, process: ProcessResult) -> Reply:
        transcript = _CodexStream()
        for event in stream_events(process.stdout):
            transcript.add_event(event)
        usage = transcript.usage
        if usage is None:
            if transcript.error:
                return Reply(error=transcript.error, outside=True)
            return no_result("Codex", process)
        return Reply(
            answer=transcript.answer,
            tools=tuple(transcript.tools),
            fired=tuple(transcript.fired),
            tokens=count_tokens(usage),
            cost=self.settings.cost(usage.get("input_tokens", 0), usage.get("output_tokens", 0)),
            model=self.settings.model or "",
        )


class _CodexStream:
    """What the events of a stream have shown so far. `usage` is None until a turn has completed."""

    def __init__(self) -> None:
        self.tools: list[ToolCall] = []
        self.fired: list[str] = []
        self.answer = ""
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
        """Codex has no event for a skill. One has fired when a command that names its SKILL.md succeeds."""
        item_type = str(item.get("type"))
        if item_type == "agent_message":
            self.answer = str(item.get("text", ""))
        elif item_type in _TOOL_BY_ITEM_TYPE:
            tool_input = next((item[key] for key in _INPUT_KEYS if key in item), None)
            self.tools.append(tool_call(_TOOL_BY_ITEM_TYPE[item_type], tool_input))
            if item.get("exit_code") == 0:
                self.fired += re.findall(r"([\w.-]+)/SKILL\.md", str(item.get("command")))
