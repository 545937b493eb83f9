"""OpenCode, headless, read from its event stream."""

import contextlib
import json
import os
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from skillvow.core import processes
from skillvow.core.config import RunnerSettings
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import Reply, Task
from skillvow.core.text import one_line
from skillvow.runners.asking import asking_for_skill
from skillvow.runners.base import BaseRunner
from skillvow.runners.calls import Calls
from skillvow.runners.conversation import converse
from skillvow.runners.launch import launch, no_result, reported_cost, stream_events, token_count
from skillvow.runners.personal import personal_names, with_environment
from skillvow.runners.skill_names import folder_names

_HEADLESS = ("run", "--format", "json", "--title", "skillvow")
"""With a title, OpenCode does not ask the model for one."""
_DELETE_SECONDS = 30
_PACKAGE_FILES = (".gitignore", "package.json", "package-lock.json", "bun.lock")
_CONFIG_FILES = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
_ADDED_SCHEMA = rb'^\s*\{\s*"\$schema": "[^"]*",'


class OpenCodeRunner(BaseRunner):
    def run(self, task: Task) -> Reply:
        """`--command` would run a built-in command of the skill's name, and rewrites `$10.00`, so the model is asked."""
        task = with_environment(task, OPENCODE_PERMISSION=_permissions(task))
        session = _OpenCodeSession(self.settings, self.timeout(task))
        host_files = _HostFiles(Path(task.folder).resolve())
        try:
            reply = converse(task, asking_for_skill(session.run_turn, "with the skill tool"))
        finally:
            session.delete(task)
        host_files.restore(reply)
        return reply


def _permissions(task: Task) -> str:
    """A skill that is denied is not shown to the model."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")
    homes = [config, *(Path(os.path.expanduser(f"~/{name}")) for name in (".opencode", ".claude", ".agents"))]
    names = personal_names([home / name for home in homes for name in ("skills", "skill")], task)
    try:
        permissions = mapping(json.loads(os.environ.get("OPENCODE_PERMISSION", "{}")))
    except ValueError:
        permissions = {}
    if names:
        rules = permissions.get("skill")
        rules = {"*": rules} if isinstance(rules, str) else mapping(rules)
        permissions["skill"] = rules | dict.fromkeys(names, "deny")
    return json.dumps(permissions)


class _HostFiles:
    """OpenCode installs a package in `.opencode`, and adds `$schema` to its config. Neither is the skill's write."""

    def __init__(self, folder: Path) -> None:
        own_folder = folder / ".opencode"
        packages = [own_folder / name for name in _PACKAGE_FILES if own_folder.is_dir()]
        self._packages = {file: _contents(file) for file in packages}
        self._configs = {folder / name: _contents(folder / name) for name in _CONFIG_FILES}
        modules = own_folder / "node_modules"
        self._new_modules = modules if packages and not os.path.lexists(modules) else None

    def restore(self, reply: Reply) -> None:
        """A file that one of the agent's calls names stays as it is."""
        inputs = [call.input.replace("\\\\", "/") for call in reply.tools if call.name != "read"]
        for file, before in self._packages.items():
            if not any(f".opencode/{file.name}" in text for text in inputs):
                _put_back(file, before)
        for file, before in self._configs.items():
            if before and re.sub(_ADDED_SCHEMA, b"{", _contents(file) or b"") == before.lstrip():
                _put_back(file, before)
        if self._new_modules and self._new_modules.resolve() == self._new_modules:
            shutil.rmtree(self._new_modules, ignore_errors=True)


def _contents(file: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        return file.read_bytes() if file.is_file() else None
    return None


def _put_back(file: Path, before: bytes | None) -> None:
    """Nothing is written through a link."""
    if os.path.realpath(file) != str(file) or _contents(file) == before:
        return
    with contextlib.suppress(OSError):
        if before is None:
            file.unlink()
        else:
            file.write_bytes(before)


class _OpenCodeSession:
    """One conversation. OpenCode keeps it in a database in the user's home."""

    def __init__(self, settings: RunnerSettings, timeout: float) -> None:
        self._settings = settings
        self._program = settings.command or ("opencode",)
        self._timeout = timeout
        self._id = ""

    def run_turn(self, task: Task) -> Reply:
        command = [*self._program, *_HEADLESS]
        if task.turn > 1:
            if not self._id:
                return Reply(error="OpenCode named no session to resume", outside=True)
            command += ["--session", self._id]
        if self._settings.model:
            command += ["--model", self._settings.model]
        return launch(
            [*command, *self._settings.args],
            task,
            prompt=task.prompt,
            timeout=self._timeout,
            read_reply=lambda process: self._read_reply(process, task),
            watch=self._note_id,
        )

    def delete(self, task: Task) -> None:
        if not self._id:
            return
        with contextlib.suppress(SkillvowError):
            command = [*self._program, "session", "delete", self._id]
            processes.run(command, task.folder, _DELETE_SECONDS, env=task.agent.env)

    def _note_id(self, process: ProcessResult) -> None:
        ids = (event.get("sessionID") for event in stream_events(process.stdout))
        self._id = self._id or str(next(filter(None, ids), ""))

    def _read_reply(self, process: ProcessResult, task: Task) -> Reply:
        stream = _OpenCodeStream()
        for event in stream_events(process.stdout):
            stream.add_event(event)
        if not stream.error and (process.status != 0 or not stream.is_complete):
            return no_result("OpenCode", process)
        error = stream.error or _shadowed(stream, task)
        priced = self._settings.cost(stream.tokens["read"], stream.tokens["written"])
        return Reply(
            answer=stream.messages[-1] if stream.messages else "",
            tools=tuple(stream.calls.tools),
            fired=tuple(stream.calls.fired),
            tokens=stream.tokens.total(),
            cost=stream.cost or priced,  # it reports 0 for a model whose price it does not know
            model=self._settings.model or "",
            error=error,
            outside=bool(error),
            messages=tuple(stream.messages),
            model_turns=stream.steps,
        )


class _OpenCodeStream:
    """What the events of a stream have shown so far."""

    def __init__(self) -> None:
        self.calls = Calls("skill", "name")
        self.messages: list[str] = []
        self.tokens: Counter[str] = Counter()
        self.cost = 0.0
        self.steps = 0
        self.is_complete = False
        """There is no last event. A run ends with a step that calls no tool, or with one whose call was refused."""
        self._step_has_error = False
        self.skill_folders: dict[str, str] = {}
        self.error: str | None = None

    def add_event(self, event: dict[str, Any]) -> None:
        event_type = event.get("type")
        part = mapping(event.get("part"))
        if event_type == "step_start":
            self.is_complete = False
            self._step_has_error = False
        elif event_type == "text" and part.get("text"):
            self.messages.append(str(part["text"]))
        elif event_type == "tool_use":
            state = mapping(part.get("state"))
            failed = state.get("status") != "completed" or bool(mapping(state.get("metadata")).get("exit"))
            self._step_has_error |= state.get("status") == "error"
            self.calls.start(part.get("callID"), part.get("tool"), state.get("input"))
            self.calls.finish(part.get("callID"), state.get("error") or state.get("output"), failed=failed)
            if part.get("tool") == "skill" and (folder := mapping(state.get("metadata")).get("dir")):
                self.skill_folders[str(mapping(state.get("input")).get("name"))] = str(folder)
        elif event_type == "step_finish":
            self._add_step(part)
        elif event_type == "error":
            error = mapping(event.get("error"))
            message = mapping(error.get("data")).get("message") or error.get("name")
            self.error = self.error or f"OpenCode: {one_line(str(message), 200)}"

    def _add_step(self, part: dict[str, Any]) -> None:
        tokens = mapping(part.get("tokens"))
        cached = token_count(tokens.get("cache"), "read") + token_count(tokens.get("cache"), "write")
        self.steps += 1
        self.is_complete = part.get("reason") != "tool-calls" or self._step_has_error
        self.tokens["read"] += token_count(tokens, "input") + cached
        self.tokens["written"] += token_count(tokens, "output") + token_count(tokens, "reasoning")
        self.cost += reported_cost(part.get("cost")) or 0


def _shadowed(stream: _OpenCodeStream, task: Task) -> str | None:
    """OpenCode may prefer the user's skill to the repository's of the same name. Such a run tests the wrong skill."""
    names = folder_names(task)
    workspace = os.path.realpath(task.folder)
    for name, folder in stream.skill_folders.items():
        if name in names and not Path(os.path.realpath(folder)).is_relative_to(workspace):
            return f"OpenCode loaded {name} from {one_line(folder, 200)}, not from the repository: move that copy away"
    return None
