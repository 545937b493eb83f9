"""Claude Code's hooks. Other hosts copy this format, so their classes may extend this one."""

import os
import re
from collections.abc import Mapping

from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookHost, HookReply, JsonObject, ReplyKind, string_at

_MAX_REPLY_CHARACTERS = 9_000  # Claude Code cuts a hook's text at 10,000
_FIRST_MATCHER = "Skill|Write|Edit|MultiEdit|NotebookEdit|Bash"
_MATCHER = f"{_FIRST_MATCHER}|PowerShell|skill"  # the last is Copilot's, which reads the same settings
_TASK_NOTIFICATION = "<task-notification>"
_REQUIRED_KEYS = ("hook_event_name", "session_id", "cwd")
_EVENT_KINDS = {
    "UserPromptSubmit": EventKind.PROMPT,
    "UserPromptExpansion": EventKind.SKILL_START,
    "PreToolUse": EventKind.TOOL_CALL,
    "Stop": EventKind.STOP,
    "SessionEnd": EventKind.SESSION_END,
}
_IGNORED_EVENTS = (
    "Notification",
    "PermissionRequest",
    "PostCompact",
    "PostToolUse",
    "PostToolUseFailure",
    "PreCompact",
    "SessionStart",
    "StopFailure",
    "SubagentStart",
    "SubagentStop",
)
# `/name` as the first word of a prompt.
_SLASH_COMMAND = r"\A\s*/([\w:-]+)(?!\S)"
# A line such as `*** Add File: out/a.txt` or `*** Move to: b.txt`.
_PATCH_HEADER = r"(?m)^[^\S\n]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"


class ClaudeHooks(HookHost):
    name = "claude"
    title = "Claude Code"
    settings_path = ".claude/settings.json"
    matchers: Mapping[str, str | None] = {
        "UserPromptSubmit": None,
        "UserPromptExpansion": None,
        "PreToolUse": _MATCHER,
        "Stop": None,
    }
    """The events to install the hook for, each with the tools that it is limited to."""
    timeout = 30
    event_kinds: Mapping[str, EventKind] = _EVENT_KINDS
    ignored_events: tuple[str, ...] = _IGNORED_EVENTS
    file_tools: tuple[str, ...] = ("Write", "Edit", "MultiEdit", "NotebookEdit")

    def recognises(self, payload: JsonObject) -> bool:
        """No key is Claude Code's alone, so it takes every payload that no other host claims."""
        return True

    def parse(self, payload: JsonObject) -> HookEvent | None:
        if not all(isinstance(payload.get(key), str) for key in _REQUIRED_KEYS):
            raise ValueError("an event needs hook_event_name, session_id and cwd")
        event_name = string_at(payload, "hook_event_name")
        if event_name in self.ignored_events:
            return None
        if event_name not in self.event_kinds:
            raise ValueError(f"unknown event '{event_name}'")

        kind = self.event_kinds[event_name]
        skills = self._starting_skills(kind, payload)
        if kind is EventKind.TOOL_CALL and skills:
            kind = EventKind.SKILL_START
        cwd = string_at(payload, "cwd")
        return HookEvent(
            kind,
            host=self.name,
            session_id=string_at(payload, "session_id"),
            cwd=cwd,
            prompt=string_at(payload, "prompt"),
            skills=skills,
            tool=string_at(payload, "tool_name"),
            written_paths=[os.path.join(cwd, path) for path in self.written_paths(payload) if path],
            answer=string_at(payload, "last_assistant_message"),
            model=string_at(payload, "model"),
            is_task_report=string_at(payload, "prompt").lstrip().startswith(_TASK_NOTIFICATION),
            has_background_tasks=bool(payload.get("background_tasks")),
        )

    def written_paths(self, payload: JsonObject) -> list[str]:
        tool = string_at(payload, "tool_name")
        if tool not in (*self.file_tools, "apply_patch"):  # the editing tool of OpenAI's models
            return []
        arguments = payload.get("tool_input")
        if isinstance(arguments, str):
            return re.findall(_PATCH_HEADER, arguments)
        for key in ("file_path", "notebook_path", "path"):
            if path := string_at(arguments, key):
                return [path]
        return re.findall(_PATCH_HEADER, string_at(arguments, "command") or string_at(arguments, "input"))

    def _starting_skills(self, kind: EventKind, payload: JsonObject) -> list[str]:
        if kind is EventKind.PROMPT:
            return self.skills_in_prompt(string_at(payload, "prompt"))
        if kind is EventKind.SKILL_START:
            return [string_at(payload, "command_name")]
        if kind is EventKind.TOOL_CALL:
            return self.skills_in_tool_call(payload)
        return []

    def skills_in_prompt(self, prompt: str) -> list[str]:
        return re.findall(_SLASH_COMMAND, prompt)

    def skills_in_tool_call(self, payload: JsonObject) -> list[str]:
        if payload.get("tool_name") not in ("Skill", "skill"):
            return []
        return [string_at(payload.get("tool_input"), "skill").lstrip("/")]

    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        """A reply has exactly the documented keys, because Codex lets a write through when a denial has one more."""
        text = reply.text[:_MAX_REPLY_CHARACTERS]
        event_name = payload["hook_event_name"]
        context = {"hookEventName": event_name, "additionalContext": text}
        match reply.kind:
            case ReplyKind.CONTEXT:
                return {"hookSpecificOutput": context}
            case ReplyKind.NOTICE:
                return {"systemMessage": text}
            case ReplyKind.WARNING:
                return {"hookSpecificOutput": context, "systemMessage": text}
            case ReplyKind.DENY:
                denial = {"hookEventName": event_name, "permissionDecision": "deny", "permissionDecisionReason": text}
                return {"hookSpecificOutput": denial}
            case ReplyKind.BLOCK_STOP:
                return {"decision": "block", "reason": text}

    def settings(self, command: str) -> JsonObject:
        hooks = {}
        for event_name, matcher in self.matchers.items():
            entry: JsonObject = {}
            if matcher:
                entry["matcher"] = matcher
            entry["hooks"] = [{"type": "command", "command": command, "timeout": self.timeout}]
            hooks[event_name] = [entry]
        return {"hooks": hooks}

    def commands_in(self, entry: object) -> list[str]:
        from skillvow.core.documents import as_list, mapping

        hooks = as_list(mapping(entry).get("hooks"))
        return [str(mapping(hook).get("command", "")) for hook in hooks]

    def upgraded(self, entry: object, old_command: str, command: str) -> list[object]:
        """The user's own hooks in the entry keep the matcher that they had."""
        if not isinstance(entry, dict) or not isinstance(entry.get("hooks"), list):
            return [entry]
        hooks = [
            hook | {"command": command} if string_at(hook, "command") == old_command else hook
            for hook in entry["hooks"]
        ]
        ours = [hook for hook in hooks if old_command in string_at(hook, "command")]
        if not ours or entry.get("matcher") != _FIRST_MATCHER:
            return [entry | {"hooks": hooks}]
        widened = entry | {"matcher": _MATCHER, "hooks": ours}
        others = [hook for hook in hooks if hook not in ours]
        return [entry | {"hooks": others}, widened] if others else [widened]


class ClaudeLocalHooks(ClaudeHooks):
    """Started in a subfolder, Claude Code reads the root's personal settings, but not its shared ones."""

    name = "claude-local"
    settings_path = ".claude/settings.local.json"
    install_note = "That file is for you alone: keep it out of git."

    def recognises(self, payload: JsonObject) -> bool:
        return False
