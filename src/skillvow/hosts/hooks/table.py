"""The hosts that the hook supports. The choices of `init --hooks`, installation and dispatch all come from here."""

from skillvow.hosts.hooks.claude import ClaudeHooks, ClaudeLocalHooks
from skillvow.hosts.hooks.codex import CodexHooks
from skillvow.hosts.hooks.copilot import CopilotHooks, CopilotInClaudeSettings
from skillvow.hosts.hooks.cursor import CursorInClaudeSettings
from skillvow.hosts.hooks.gemini import GeminiHooks
from skillvow.hosts.hooks.protocol import HookHost, JsonObject

HOOK_HOSTS: list[HookHost] = [
    ClaudeHooks(),
    ClaudeLocalHooks(),
    CodexHooks(),
    GeminiHooks(),
    CopilotHooks(),
]
_GUESTS: list[HookHost] = [CopilotInClaudeSettings(), CursorInClaudeSettings()]
"""Hosts that run the hooks in Claude Code's settings, so nothing is installed for them."""


def sender_of(payload: JsonObject) -> HookHost:
    """The host that sent a payload. The table is asked from its end, because Claude Code accepts any payload."""
    return next(host for host in reversed(HOOK_HOSTS + _GUESTS) if host.recognises(payload))
