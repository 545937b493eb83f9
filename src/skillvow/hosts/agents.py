"""What each host asks of an agent's or a command's frontmatter, and the agents that hosts ship.

What Claude Code requires comes from runs of version 2.1; the rest from the makers' documentation.
"""

import re
from collections.abc import Mapping
from enum import Enum

from msgspec import Struct

from skillvow.hosts.table import CLAUDE, HOSTS, Host

_MODEL_ID_WITHOUT_PREFIX = r"(?i)(?:sonnet|opus|haiku)[- ]?\d[\d.-]*(?:\[1m\])?|\d[\d.-]*-(?:sonnet|opus|haiku)"


class FileKind(Enum):
    AGENT = "agent"
    COMMAND = "command"
    """Copilot calls it a prompt."""


class KeyShape(Enum):
    """What a key may hold. The value is how a message says it."""

    TEXT = "text"
    NAMES = "a list of names, or text"
    LIST = "a list"
    MAPPING = "a mapping"
    FLAG = "true or false"

    def fits(self, value: object) -> bool:
        if self is KeyShape.TEXT:
            return not isinstance(value, list | dict)
        if self is KeyShape.NAMES:
            return isinstance(value, str | list)
        if self is KeyShape.LIST:
            return isinstance(value, list)
        if self is KeyShape.MAPPING:
            return isinstance(value, dict)
        return str(value).lower() in ("true", "false")


class FrontmatterRules(Struct, frozen=True):
    required: tuple[str, ...] = ()
    shapes: Mapping[str, KeyShape] = {}
    choices: Mapping[str, tuple[str, ...]] = {}
    harmless: Mapping[str, str] = {}
    """Values that the host does not know, and that mean the same as leaving the key out."""
    mistaken_keys: Mapping[str, str] = {}
    """Keys that the host ignores here, each with the one that it reads."""


FRONTMATTER_RULES: dict[tuple[Host | None, FileKind], FrontmatterRules] = {
    (CLAUDE, FileKind.AGENT): FrontmatterRules(
        required=("name", "description"),
        shapes={
            "name": KeyShape.TEXT,
            "description": KeyShape.TEXT,
            "model": KeyShape.TEXT,
            "tools": KeyShape.NAMES,
            "disallowedTools": KeyShape.NAMES,
            "skills": KeyShape.NAMES,
            "hooks": KeyShape.MAPPING,
            "background": KeyShape.FLAG,
        },
        choices={
            "permissionMode": ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
            "memory": ("user", "project", "local"),
        },
        harmless={"memory": "none"},
        mistaken_keys={
            "allowed-tools": "tools",
            "allowed_tools": "tools",
            "allowedTools": "tools",
            "disallowed-tools": "disallowedTools",
            "permission-mode": "permissionMode",
            "max-turns": "maxTurns",
            "max_turns": "maxTurns",
        },
    ),
    (CLAUDE, FileKind.COMMAND): FrontmatterRules(
        shapes={
            "description": KeyShape.TEXT,
            "model": KeyShape.TEXT,
            "allowed-tools": KeyShape.NAMES,
            "disable-model-invocation": KeyShape.FLAG,
        },
        mistaken_keys={
            "allowed_tools": "allowed-tools",
            "allowedTools": "allowed-tools",
            "argument_hint": "argument-hint",
        },
    ),
    (HOSTS["copilot"], FileKind.AGENT): FrontmatterRules(
        required=("description",),
        shapes={
            "name": KeyShape.TEXT,
            "description": KeyShape.TEXT,
            "tools": KeyShape.NAMES,
            "handoffs": KeyShape.LIST,
            "user-invocable": KeyShape.FLAG,
            "disable-model-invocation": KeyShape.FLAG,
        },
        choices={"target": ("vscode", "github-copilot")},
    ),
    (HOSTS["copilot"], FileKind.COMMAND): FrontmatterRules(
        shapes={"name": KeyShape.TEXT, "description": KeyShape.TEXT, "agent": KeyShape.TEXT, "tools": KeyShape.NAMES},
    ),
    (HOSTS["opencode"], FileKind.AGENT): FrontmatterRules(
        shapes={"description": KeyShape.TEXT, "model": KeyShape.TEXT, "tools": KeyShape.MAPPING},
        choices={"mode": ("primary", "subagent", "all")},
    ),
    (HOSTS["opencode"], FileKind.COMMAND): FrontmatterRules(
        shapes={"description": KeyShape.TEXT, "agent": KeyShape.TEXT, "model": KeyShape.TEXT, "subtask": KeyShape.FLAG},
    ),
    (HOSTS["gemini"], FileKind.AGENT): FrontmatterRules(
        required=("name", "description"),
        shapes={"name": KeyShape.TEXT, "description": KeyShape.TEXT, "tools": KeyShape.LIST},
        choices={"kind": ("local", "remote")},
    ),
}

OPENCODE_CONFIGS = ("opencode.json", "opencode.jsonc")
"""They can define agents too."""

CLAUDE_TOOLS = ("Bash", "Read", "Write", "Edit", "Grep", "Glob", "WebFetch", "WebSearch", "Skill", "Agent", "Task")
"""The usual ones of Claude Code."""
BUILT_IN_AGENTS = frozenset(
    (
        *("general-purpose", "explore", "plan", "bash", "claude", "claude-code-guide", "statusline-setup", "fork"),
        *("output-style-setup", "agent", "ask", "edit", "task", "code-review", "research", "rubber-duck", "copilot"),
        *("build", "general", "scout", "generalpurpose", "shell", "browser", "default", "worker", "explorer"),
        *("generalist", "codebase_investigator", "cli_help"),
    )
)
"""Those of every host, in lower case, since one skill is often written for several hosts."""


def claude_model_fault(model: object) -> str | None:
    """What is wrong with a `model` such as `sonnet-4-5`, which Claude Code sends as it is."""
    if not re.fullmatch(_MODEL_ID_WITHOUT_PREFIX, str(model)):
        return None
    return f"`model` is '{model}', which is neither an alias such as `sonnet` nor an id, which starts with `claude-`"
