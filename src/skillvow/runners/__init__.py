"""One file for each kind of agent that can run a skill."""

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import Runner


def runner_for(settings: RunnerSettings) -> Runner:
    if settings.kind == "openai":
        from skillvow.runners.openai import OpenAIRunner

        return OpenAIRunner(settings)
    from skillvow.runners import claude, codex, command

    if settings.kind == "command":
        return command.CommandRunner(settings)
    return claude.ClaudeRunner(settings) if settings.kind == "claude" else codex.CodexRunner(settings)
