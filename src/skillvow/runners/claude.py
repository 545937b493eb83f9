"""Claude Code, headless, read from its event stream."""

import json
from pathlib import Path
from typing import Any

from skillvow.core.documents import as_list, mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.base import BaseRunner, never_loaded, tool_call
from skillvow.runners.launch import count_tokens, launch, no_result, stream_events

_HEADLESS = ("-p", "--output-format", "stream-json", "--verbose", "--setting-sources", "project")
_PERMISSIONS = ("--permission-mode", "acceptEdits", "--allowedTools", "Skill,Bash")


class ClaudeRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        prompt = task.prompt
        if task.skill and task.invoke:
            prompt = f"/{_plugin_prefix(task)}{task.skill.name} {prompt}"
        return launch(self._command(task), task, prompt=prompt, timeout=self.settings.timeout, read_reply=_read_reply)

    def _command(self, task: Task) -> list[str]:
        settings = self.settings
        program = settings.command or ("claude",)
        command = [*program, *_HEADLESS, *_PERMISSIONS, "--max-turns", str(settings.max_turns)]
        if settings.model:
            command += ["--model", settings.model]
        for plugin in task.plugins:
            command += ["--plugin-dir", plugin or "."]
        return [*command, *settings.args]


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
        self.tools: list[ToolCall] = []
        self.fired: list[str] = []
        self.model = ""
        self.result: dict[str, Any] | None = None
        self._skill_by_call_id: dict[str, str] = {}

    def add_event(self, event: dict[str, Any]) -> None:
        message = mapping(event.get("message"))
        for block in as_list(message.get("content")):
            self._add_block(mapping(block))
        if event.get("subtype") == "init":
            self.model = str(event.get("model", ""))
        elif event.get("type") == "result":
            self.result = event

    def _add_block(self, block: dict[str, Any]) -> None:
        """A skill has fired when a call of the `Skill` tool gets a result that is not an error."""
        if block.get("type") == "tool_use":
            tool_input = block.get("input")
            self.tools.append(tool_call(str(block.get("name")), tool_input))
            if block.get("name") == "Skill":
                self._skill_by_call_id[str(block.get("id"))] = str(mapping(tool_input).get("skill"))
            return
        call_id = str(block.get("tool_use_id"))
        if call_id in self._skill_by_call_id and not block.get("is_error"):
            self.fired.append(self._skill_by_call_id[call_id])


def _read_reply(process: ProcessResult) -> Reply:
    transcript = _ClaudeStream()
    for event in stream_events(process.stdout):
        transcript.add_event(event)
    result = transcript.result
    if result is None:
        return no_result("Claude Code", process)

    answer = str(result.get("result") or "")
    cost = result.get("total_cost_usd")
    error = None
    outside = False
    if result.get("subtype") == "error_max_turns":
        error = "it ran out of turns"
    elif result.get("is_error"):  # an API failure has the subtype "success"
        error = f"Claude Code: {one_line(answer, 200) or result.get('subtype')}"
        outside = True
    elif result.get("num_turns") == 0:  # the model was never asked, as when an injected command fails
        error = never_loaded(answer or "Claude Code took no turn")
    return Reply(
        answer=answer,
        tools=tuple(transcript.tools),
        fired=tuple(transcript.fired),
        tokens=count_tokens(result.get("usage")),
        cost=cost if isinstance(cost, int | float) else None,
        model=transcript.model,
        error=error,
        outside=outside,
    )
