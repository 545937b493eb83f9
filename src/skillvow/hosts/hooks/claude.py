"""Claude Code's hooks. Other hosts copy this format, so their classes may extend this one."""

import os
import re
from collections.abc import Mapping

from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookHost, HookReply, JsonObject, ReplyKind, string_at

_MAX_REPLY_CHARACTERS = 9_000  # Claude Code cuts a hook's text at 10,000
_TIMEOUT_SECONDS = 30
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
_FILE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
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
        "PreToolUse": "Skill|Write|Edit|MultiEdit|NotebookEdit|Bash",
        "Stop": None,
    }
    """The events to install the hook for, each with the tools that it is limited to."""

    def recognises(self, payload: JsonObject) -> bool:
        """No key is Claude Code's alone, so it takes every payload that no other host claims."""
        return True

    def parse(self, payload: JsonObject) -> HookEvent | None:
        if not all(isinstance(payload.get(key), str) for key in _REQUIRED_KEYS):
            raise ValueError("an event needs hook_event_name, session_id and cwd")
        event_name = string_at(payload, "hook_event_name")
        if event_name in _IGNORED_EVENTS:
            return None
        if event_name not in _EVENT_KINDS:
            raise ValueError(f"unknown event '{event_name}'")

        kind = _EVENT_KINDS[event_name]
        skills = self._starting_skills(kind, payload)
        if kind is EventKind.TOOL_CALL and skills:
            kind = EventKind.SKILL_START
        return HookEvent(
            kind,
            host=self.name,
            session_id=string_at(payload, "session_id"),
            cwd=string_at(payload, "cwd"),
            prompt=string_at(payload, "prompt"),
            skills=skills,
            tool=string_at(payload, "tool_name"),
            written_paths=_written_paths(payload),
            answer=string_at(payload, "last_assistant_message"),
            model=string_at(payload, "model"),
        )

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
        if payload.get("tool_name") != "Skill":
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
            entry["hooks"] = [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]
            hooks[event_name] = [entry]
        return {"hooks": hooks}

    def commands_in(self, entry: object) -> list[str]:
        from skillvow.core.documents import as_list, mapping

        hooks = as_list(mapping(entry).get("hooks"))
        return [str(mapping(hook).get("command", "")) for hook in hooks]


def _written_paths(payload: JsonObject) -> list[str]:
    tool = string_at(payload, "tool_name")
    arguments = payload.get("tool_input")
    if tool in _FILE_TOOLS:
        paths = [string_at(arguments, "file_path") or string_at(arguments, "notebook_path")]
    elif tool == "apply_patch":  # the editing tool of OpenAI's models
        patch = string_at(arguments, "command") or string_at(arguments, "input")
        paths = re.findall(_PATCH_HEADER, patch)
    else:
        return []
    cwd = string_at(payload, "cwd")
    return [os.path.join(cwd, path) for path in paths if path]
