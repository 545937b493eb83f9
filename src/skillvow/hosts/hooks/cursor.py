"""Cursor, which runs the hooks in Claude Code's settings and takes its replies, but sends events of its own."""

from skillvow.hosts.hooks.claude import ClaudeHooks
from skillvow.hosts.hooks.protocol import HookEvent, HookReply, JsonObject, ReplyKind, string_at

_CLAUDE_EVENTS = {
    "beforeSubmitPrompt": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
    "stop": "Stop",
    "sessionEnd": "SessionEnd",
}


class CursorInClaudeSettings(ClaudeHooks):
    name = "cursor"
    file_tools = ("Write", "Edit", "Delete")

    def recognises(self, payload: JsonObject) -> bool:
        return string_at(payload, "hook_event_name")[:1].islower()

    def parse(self, payload: JsonObject) -> HookEvent | None:
        event_name = _CLAUDE_EVENTS.get(string_at(payload, "hook_event_name"))
        if event_name is None:
            return None
        if event_name == "Stop" and payload.get("status") in ("aborted", "error"):
            event_name = "SessionEnd"  # the agent must not be sent back to work
        roots = payload.get("workspace_roots")
        first_root = roots[0] if isinstance(roots, list) and roots else None
        envelope = {
            **payload,
            "hook_event_name": event_name,
            "session_id": payload.get("conversation_id") or payload.get("session_id"),
            "cwd": payload.get("cwd") or first_root,
        }
        return super().parse(envelope)

    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        event_name = _CLAUDE_EVENTS[string_at(payload, "hook_event_name")]
        rendered = super().render(reply, {"hook_event_name": event_name})
        if reply.kind is ReplyKind.DENY:
            return rendered | {"permission": "deny", "agent_message": reply.text}
        if reply.kind is ReplyKind.BLOCK_STOP:
            return rendered | {"followup_message": reply.text}
        return rendered
