"""Copilot CLI's hooks: those of its own file, and those that it runs from Claude Code's settings."""

import json

from skillvow.hosts.hooks.claude import ClaudeHooks
from skillvow.hosts.hooks.protocol import HookEvent, HookHost, HookReply, JsonObject, ReplyKind, string_at

_EVENTS = ("userPromptSubmitted", "preToolUse", "agentStop")


class CopilotInClaudeSettings(ClaudeHooks):
    """Claude Code's envelope around Copilot's own arguments."""

    name = "copilot"
    file_tools = ("Write", "Edit", "create", "edit", "str_replace_editor")

    def recognises(self, payload: JsonObject) -> bool:
        is_claude_event = string_at(payload, "hook_event_name") in self.event_kinds
        return is_claude_event and "timestamp" in payload and not payload.keys() & {"prompt_id", "turn_id"}

    def written_paths(self, payload: JsonObject) -> list[str]:
        if string_at(payload.get("tool_input"), "command") == "view":  # `str_replace_editor` also reads
            return []
        return super().written_paths(payload)

    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        if reply.kind is ReplyKind.CONTEXT and "prompt" in payload:
            return {"additionalContext": reply.text}
        return super().render(reply, payload)


class CopilotHooks(HookHost):
    name = "copilot"
    title = "Copilot CLI"
    settings_path = ".github/hooks/skillvow.json"
    install_note = "Copilot CLI skips these hooks in silence until you trust the folder."

    def recognises(self, payload: JsonObject) -> bool:
        return "sessionId" in payload and "hook_event_name" not in payload

    def parse(self, payload: JsonObject) -> HookEvent | None:
        event_name = _event_name(payload)
        if event_name is None:
            return None
        envelope = {
            **payload,
            "hook_event_name": event_name,
            "session_id": payload["sessionId"],
            "tool_name": payload.get("toolName"),
            "tool_input": _decoded(payload.get("toolArgs")),
        }
        return CopilotInClaudeSettings().parse(envelope)

    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        match reply.kind:
            case ReplyKind.CONTEXT | ReplyKind.WARNING:
                return {"additionalContext": reply.text}
            case ReplyKind.NOTICE:
                return {"systemMessage": reply.text}
            case ReplyKind.DENY:
                return {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
            case ReplyKind.BLOCK_STOP:
                return {"decision": "block", "reason": reply.text}

    def settings(self, command: str) -> JsonObject:
        hooks = {name: [{"type": "command", "command": command, "timeoutSec": 30}] for name in _EVENTS}
        return {"version": 1, "hooks": hooks}

    def commands_in(self, entry: object) -> list[str]:
        return [string_at(entry, key) for key in ("command", "bash", "powershell")]


def _event_name(payload: JsonObject) -> str | None:
    """Claude Code's name for the event. Copilot sends none, so the keys must tell."""
    if "toolName" in payload:
        return None if payload.keys() & {"toolResult", "error"} else "PreToolUse"
    if "prompt" in payload:
        return "UserPromptSubmit"
    if payload.keys() & {"stopReason", "stop_hook_active"}:
        return None if "agentName" in payload else "Stop"
    return "SessionEnd" if "reason" in payload else None


def _decoded(arguments: object) -> object:
    """Some versions send a tool's arguments as JSON in a string. A patch is a string too, and stays one."""
    if not isinstance(arguments, str):
        return arguments
    try:
        return json.loads(arguments)
    except ValueError:
        return arguments
