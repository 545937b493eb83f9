"""GitHub Copilot CLI, headless, read from its event stream."""

import json
import os
import re
import uuid
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from skillvow.core.config import RunnerSettings
from skillvow.core.documents import as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.core.text import decode, one_line
from skillvow.runners.asking import asking_for_skill
from skillvow.runners.base import BaseRunner
from skillvow.runners.calls import Calls
from skillvow.runners.conversation import converse
from skillvow.runners.launch import launch, no_result, stream_events, token_count
from skillvow.runners.personal import personal_names, scratch_home, with_environment
from skillvow.runners.skill_names import host_name

_HEADLESS = ("--output-format", "json", "--allow-all-tools", "--no-ask-user", "--no-auto-update")
_PERSONAL_KEYS = ("installedPlugins", "enabledPlugins", "skillDirectories")


class CopilotRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        """A home of its own has the user's login and settings, and no skill, plugin or transcript."""
        with scratch_home() as home:
            _write_settings(home, task)
            session = _CopilotSession(self.settings, self.timeout(task), home / "usage.json")
            how = "with the skill tool"
            if task.skill and _is_for_users_only(task):
                how = f"by reading {task.skill.path} with the view tool"
            return converse(with_environment(task, COPILOT_HOME=str(home)), asking_for_skill(session.run_turn, how))


def _is_for_users_only(task: Task) -> bool:
    """Copilot's skill tool does not have a skill with `disable-model-invocation`."""
    return task.invoke and task.skill not in task.offered


def _write_settings(home: Path, task: Task) -> None:
    """Copilot reads two folders of skills outside its own home, so those are turned off by name."""
    users_home = Path(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"))
    config, settings = (_read_object(users_home / name) for name in ("config.json", "settings.json"))
    roots = [Path(os.path.expanduser(f"~/{folder}/skills")) for folder in (".agents", ".claude")]
    config.pop("disabledSkills", None)
    settings["disabledSkills"] = personal_names(roots, task)
    for name, values in (("config.json", config), ("settings.json", settings)):
        (home / name).write_text(json.dumps({key: values[key] for key in values if key not in _PERSONAL_KEYS}))


def _read_object(file: Path) -> dict[str, Any]:
    """Copilot starts its files with lines of comment."""
    try:
        text = decode(file.read_bytes(), str(file))
        return dict(mapping(json.loads(re.sub(r"(?m)^\s*//.*", "", text))))
    except (OSError, SkillvowError, ValueError, RecursionError):
        return {}


class _CopilotSession:
    def __init__(self, settings: RunnerSettings, timeout: float, usage_file: Path) -> None:
        self._settings = settings
        self._timeout = timeout
        self._usage_file = usage_file
        self._id = str(uuid.uuid4())
        self._tokens_so_far: Counter[str] = Counter()

    def run_turn(self, task: Task) -> Reply:
        settings = self._settings
        command = [*(settings.command or ("copilot",)), *_HEADLESS, "--usage-output-file", str(self._usage_file)]
        command += ["--session-id", self._id]
        if settings.model:
            command += ["--model", settings.model]
        return launch(
            [*command, *settings.args],
            with_environment(task, COPILOT_ALLOW_ALL="true"),  # trusts the folder, in a resumed session too
            prompt=task.prompt,
            timeout=self._timeout,
            read_reply=lambda process: self._read_reply(process, task),
        )

    def _read_reply(self, process: ProcessResult, task: Task) -> Reply:
        stream = _CopilotStream()
        for event in stream_events(process.stdout):
            stream.add_event(event)
        if stream.exit_code is None and not stream.error:
            return no_result("Copilot CLI", process)
        tokens = self._tokens_of_turn()
        reply = Reply(
            answer=stream.messages[-1] if stream.messages else "",
            tools=tuple(stream.calls.tools),
            fired=(*stream.calls.fired, *_read_on_request(stream, task)),
            tokens=tokens.total(),
            cost=self._settings.cost(tokens["inputTokens"], tokens["outputTokens"]),
            model=stream.model,
            messages=tuple(stream.messages),
            model_turns=stream.model_turns,
            refused=tuple(stream.calls.refused),
        )
        if stream.exit_code == 0:
            return reply
        problem = stream.error or process.problem(0) or f"exit {stream.exit_code}"
        return replace(reply, error=f"Copilot CLI: {one_line(problem, 200)}", outside=True)

    def _tokens_of_turn(self) -> Counter[str]:
        """Copilot counts from the start of the session."""
        earlier = self._tokens_so_far
        self._tokens_so_far = Counter()
        for metrics in mapping(_read_object(self._usage_file).get("modelMetrics")).values():
            for key in ("inputTokens", "outputTokens"):
                self._tokens_so_far[key] += token_count(mapping(metrics).get("usage"), key)
        return self._tokens_so_far - earlier


class _CopilotStream:
    """What the events of a stream have shown so far. `exit_code` is None until the last one."""

    def __init__(self) -> None:
        self.calls = Calls("skill", "skill")
        self.messages: list[str] = []
        self.loaded_skills: list[Any] = []
        self.model = ""
        self.model_turns = 0
        self.error = ""
        self.exit_code: Any = None

    def add_event(self, event: dict[str, Any]) -> None:
        event_type = event.get("type")
        data = mapping(event.get("data"))
        if event_type == "assistant.message" and not (data.get("parentToolCallId") or event.get("agentId")):
            self.model_turns += 1
            self.model = self.model or str(data.get("model", ""))
            if data.get("content"):
                self.messages.append(str(data["content"]))
        elif event_type == "tool.execution_start":
            self.calls.start(data.get("toolCallId"), data.get("toolName"), data.get("arguments"))
        elif event_type == "tool.execution_complete":
            error = mapping(data.get("error"))
            self.calls.finish(
                data.get("toolCallId"),
                error.get("message") or mapping(data.get("result")).get("content"),
                failed=not data.get("success") or bool(mapping(data.get("shellExecution")).get("exitCode")),
                refused=error.get("code") == "denied",
            )
        elif event_type == "session.skills_loaded":
            self.loaded_skills = [mapping(skill).get("name") for skill in as_list(data.get("skills"))]
        elif event_type == "session.error":
            self.error = str(data.get("message", ""))
        elif event_type == "result":
            self.exit_code = event.get("exitCode")


def _read_on_request(stream: _CopilotStream, task: Task) -> list[str]:
    """A skill for users only has fired if Copilot could load it, and the agent read its file."""
    skill = task.skill
    if skill is None or not _is_for_users_only(task) or (name := host_name(skill, task)) not in stream.loaded_skills:
        return []
    reads = (call.input.replace("\\\\", "/") for call in stream.calls.tools if call.name == "view" and not call.failed)
    was_read = any(skill.path in read for read in reads)
    return [name] if was_read and name not in stream.calls.fired else []
