"""The hosts that the hook supports. The choices of `init --hooks`, installation and dispatch all come from here."""

from skillvow.hosts.hooks.claude import ClaudeHooks
from skillvow.hosts.hooks.codex import CodexHooks
from skillvow.hosts.hooks.protocol import HookHost, JsonObject

HOOK_HOSTS: list[HookHost] = [
    ClaudeHooks(),
    CodexHooks(),
]


def sender_of(payload: JsonObject) -> HookHost:
    """The host that sent a payload. The table is asked from its end, because Claude Code accepts any payload."""
    return next(host for host in reversed(HOOK_HOSTS) if host.recognises(payload))
