"""Claude Code, headless, read from its event stream."""

import json

from skillvow.core.config import RunnerSettings
from skillvow.core.documents import as_list, mapping
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task, ToolCall
from skillvow.core.text import one_line
from skillvow.runners.launch import launch, stream_events, tokens_in

_HEADLESS = ("-p", "--output-format", "stream-json", "--verbose", "--setting-sources", "project")
_PERMISSIONS = ("--permission-mode", "acceptEdits", "--allowedTools", "Skill,Bash")


class ClaudeRunner:
    skills_dir: str | None = ".claude/skills"
    observes = True

    def __init__(self, settings: RunnerSettings) -> None:
        self._settings = settings

    def run(self, task: Task) -> Reply:
        settings = self._settings
        command = [
            *(settings.command or ("claude",)),
            *_HEADLESS,
            *_PERMISSIONS,
            "--max-turns",
            str(settings.max_turns),
        ]
        command += ["--model", settings.model] if settings.model else []
        command += [word for plugin in task.plugins for word in ("--plugin-dir", plugin or ".")]
        prompt = f"/{task.skill.name} {task.prompt}" if task.skill and task.invoke else task.prompt
        return launch([*command, *settings.args], task, prompt, settings.timeout, read_stream)


def read_stream(done: ProcessResult) -> Reply:
    tools, fired, asked, model, result = [], [], {}, "", None
    for event in stream_events(done.stdout):
        for block in map(mapping, as_list(mapping(event.get("message")).get("content"))):
            if block.get("type") == "tool_use":
                tools.append(ToolCall(str(block.get("name")), json.dumps(block.get("input"))[:2000]))
                if block.get("name") == "Skill":
                    asked[str(block.get("id"))] = str(mapping(block.get("input")).get("skill"))
            elif str(block.get("tool_use_id")) in asked and not block.get("is_error"):
                fired.append(asked[str(block["tool_use_id"])])
        if event.get("subtype") == "init":
            model = str(event.get("model", ""))
        elif event.get("type") == "result":
            result = event
    if result is None:
        return Reply(error=f"Claude Code gave no result ({done.problem(0) or 'exit 0'})", outside=True)
    answer, cost = str(result.get("result") or ""), result.get("total_cost_usd")
    out_of_turns = result.get("subtype") == "error_max_turns"
    error = None
    if result.get("is_error") or out_of_turns:  # an API failure has the subtype "success"
        error = (
            "it ran out of turns" if out_of_turns else f"Claude Code: {one_line(answer, 200) or result.get('subtype')}"
        )
    spent = cost if isinstance(cost, int | float) else None
    tokens, outside = tokens_in(result.get("usage")), bool(error) and not out_of_turns
    return Reply(answer, tuple(tools), tuple(fired), tokens, cost=spent, model=model, error=error, outside=outside)
