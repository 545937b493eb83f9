"""The table of runners. To add one, write its class in `runners/` and add a line here.

The table is in `core` because the config is checked against it. It names each class in a string, so that reading the
config imports no runner.
"""

from msgspec import Struct


class RunnerKind(Struct, frozen=True):
    implementation: str
    """Its module and class below `skillvow.runners`, such as `codex.CodexRunner`."""
    skills_dir: str | None = None
    """Where its host looks for skills. None if the runner finds them by their paths."""
    observes: bool = False
    """Whether it can tell which tools were called and which skills fired."""
    loads_plugins: bool = False
    """Whether it loads the Claude Code plugins in `Task.plugins`, whose skills then need no copy in `skills_dir`."""
    instructions: tuple[str, ...] = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
    """Globs for the files that its host loads before any prompt. They are inputs of every case."""


RUNNER_KINDS = {
    "claude": RunnerKind(
        "claude.ClaudeRunner",
        skills_dir=".claude/skills",
        observes=True,
        loads_plugins=True,
        instructions=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    ),
    "codex": RunnerKind(
        "codex.CodexRunner",
        skills_dir=".agents/skills",
        observes=True,
        instructions=("AGENTS.md", "AGENTS.override.md"),
    ),
    "gemini": RunnerKind(
        "gemini.GeminiRunner",
        skills_dir=".gemini/skills",
        observes=True,
        instructions=("GEMINI.md",),
    ),
    "copilot": RunnerKind(
        "copilot.CopilotRunner",
        skills_dir=".github/skills",
        observes=True,
        instructions=(
            *("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/rules/**/*.md"),
            *(".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md"),
        ),
    ),
    "opencode": RunnerKind(
        "opencode.OpenCodeRunner",
        skills_dir=".agents/skills",  # OpenCode would install a package in a new `.opencode`
        observes=True,
        instructions=("AGENTS.md", "CLAUDE.md", "CONTEXT.md"),
    ),
    "openai": RunnerKind("openai.OpenAIRunner", observes=True),
    "command": RunnerKind("command.CommandRunner"),
}
