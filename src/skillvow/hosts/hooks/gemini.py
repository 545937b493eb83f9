"""Gemini CLI's hooks. Its settings are nested as Claude Code's are, but its events, tools and replies are its own."""

import os
import re
from collections.abc import Mapping

from skillvow.hosts.hooks.claude import ClaudeHooks
from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookReply, JsonObject, ReplyKind, string_at


class GeminiHooks(ClaudeHooks):
    name = "gemini"
    title = "Gemini CLI"
    settings_path = ".gemini/settings.json"
    allows_comments = True
    install_note = "Gemini CLI runs these hooks only in a folder that you trust."
    timeout = 30_000  # milliseconds
    matchers: Mapping[str, str | None] = {
        "BeforeAgent": None,
        "BeforeTool": "^(activate_skill|write_file|replace|run_shell_command)$",
        "AfterAgent": None,
    }
    event_kinds: Mapping[str, EventKind] = {
        "BeforeAgent": EventKind.PROMPT,
        "BeforeTool": EventKind.TOOL_CALL,
        "AfterAgent": EventKind.STOP,
    }
    ignored_events = ("AfterTool", "BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress")
    file_tools = ("write_file", "replace")

    def recognises(self, payload: JsonObject) -> bool:
        return string_at(payload, "hook_event_name") in (*self.event_kinds, *self.ignored_events)

    def parse(self, payload: JsonObject) -> HookEvent | None:
        event = super().parse(payload)
        if event is not None:
            event.answer = string_at(payload, "prompt_response")
            event.answer_repeats_earlier = True
        return event

    def written_paths(self, payload: JsonObject) -> list[str]:
        cwd = string_at(payload, "cwd")
        return [_as_gemini_reads(path, cwd) for path in super().written_paths(payload)]

    def skills_in_tool_call(self, payload: JsonObject) -> list[str]:
        if payload.get("tool_name") != "activate_skill":
            return []
        return [string_at(payload.get("tool_input"), "name")]

    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        if reply.kind is ReplyKind.DENY:
            return {"decision": "deny", "reason": reply.text}
        return super().render(reply, payload)


def _as_gemini_reads(path: str, cwd: str) -> str:
    """Gemini drops NULs and the `@` of a file mention, unless a file has that name, and decodes `%20` and the like."""
    path = path.replace("\0", "")
    first_part = path.replace(os.sep, "/").partition("/")[0]
    if path.startswith("@") and not os.path.exists(os.path.join(cwd, first_part)):
        path = path[1:].lstrip("/\\")
    if "%" not in path or re.search(r"%(?![0-9A-Fa-f]{2})", path):  # one broken escape leaves them all undecoded
        return path

    from urllib.parse import unquote

    try:
        return unquote(path, errors="strict")
    except UnicodeDecodeError:
        return path
