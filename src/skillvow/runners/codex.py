"""Codex, headless, read from its event stream."""

import json
import os
import re

from skillvow.core.config import RunnerSettings
from skillvow.core.documents import mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.launch import launch, stream_events, tokens_in

_HEADLESS = ("exec", "--json", "--skip-git-repo-check", "-s", "workspace-write")
_TOOLS = {"command_execution": "Bash", "file_change": "apply_patch", "web_search": "web_search", "mcp_tool_call": "mcp"}


class CodexRunner:
    skills_dir: str | None = ".agents/skills"
    observes = True

    def __init__(self, settings: RunnerSettings) -> None:
        self._settings = settings

    def run(self, task: Task) -> Reply:
        settings = self._settings
        command = [*(settings.command or ("codex",)), *_HEADLESS, *(("-m", settings.model) if settings.model else ())]
        prompt = task.prompt
        if task.skill and task.invoke:  # by path, since below a plugin's manifest the name gains a prefix
            file = os.path.realpath(f"{task.folder}/{self.skills_dir}/{task.skill.name}/SKILL.md")
            prompt = (
                f"[${task.skill.name}]({file if os.path.exists(file) else f'{task.folder}/{task.skill.path}'}) {prompt}"
            )
        return launch([*command, *settings.args, "-"], task, prompt, settings.timeout, self.read_stream)

    def read_stream(self, done: ProcessResult) -> Reply:
        """Codex has no event for a skill. One has fired when a command reads its SKILL.md."""
        tools, fired, answer, usage, error = [], [], "", None, None
        for event in stream_events(done.stdout):
            item = mapping(event.get("item")) if event.get("type") == "item.completed" else {}
            if name := _TOOLS.get(str(item.get("type"))):
                tools.append(ToolCall(name, json.dumps(item.get("command") or item.get("changes"))[:2000]))
                if item.get("exit_code") == 0:
                    fired += re.findall(r"([\w.-]+)/SKILL\.md", str(item.get("command")))
            elif item.get("type") == "agent_message":
                answer = str(item.get("text", ""))
            elif event.get("type") == "turn.completed":
                usage = mapping(event.get("usage"))
            elif event.get("type") == "turn.failed":
                error = f"Codex: {one_line(str(mapping(event.get('error')).get('message')), 200)}"
        if usage is None:
            return Reply(error=error or f"Codex gave no result ({done.problem(0) or 'exit 0'})", outside=True)
        cost = self._settings.cost(usage.get("input_tokens", 0), usage.get("output_tokens", 0))
        return Reply(answer, tuple(tools), tuple(fired), tokens_in(usage), cost, self._settings.model or "")
