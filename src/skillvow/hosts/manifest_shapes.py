"""The keys that each host checks in a manifest. All accept keys that are not listed here."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import KeyPath
from skillvow.core.text import is_one_typo_apart


class Text(Struct, frozen=True):
    wanted: str = "a string"
    pattern: str = "(?s).*"


class Flag(Struct, frozen=True):
    wanted: str = "true or false"


class Number(Struct, frozen=True):
    wanted: str = "a number"


class ListOf(Struct, frozen=True):
    item: "Shape"
    wanted: str = "a list"


class Record(Struct, frozen=True):
    keys: "dict[str, Shape]" = {}
    required: tuple[str, ...] = ()
    wanted: str = "an object"
    values: "Shape | None" = None
    """The shape of the keys that `keys` does not list."""
    names: Text | None = None
    """The shape of the keys themselves."""
    nullable: bool = False
    """Whether null stands for an optional key that is absent."""


class Either(Struct, frozen=True):
    """Shapes of different JSON types."""

    options: "tuple[Shape, ...]"
    wanted: str


Shape = Text | Flag | Number | ListOf | Record | Either
_MISTAKEN_KEYS = {"author": "owner", "path": "source"}
_JSON_TYPES: dict[type, tuple[type, ...]] = {
    Text: (str,),
    Flag: (bool,),
    Number: (int, float),
    ListOf: (list,),
    Record: (dict,),
}


def misfits(value: Any, shape: Shape, where: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each place at which the value is not of the shape, with what is wrong there."""
    options = shape.options if isinstance(shape, Either) else (shape,)
    chosen = next((option for option in options if isinstance(value, _JSON_TYPES[type(option)])), None)
    if chosen is None:
        yield where, f"must be {shape.wanted}"
    elif isinstance(chosen, Text) and not re.fullmatch(chosen.pattern, value):
        yield where, f"must be {chosen.wanted}"
    elif isinstance(chosen, ListOf):
        for index, item in enumerate(value):
            yield from misfits(item, chosen.item, (*where, index))
    elif isinstance(chosen, Record):
        yield from _record_misfits(value, chosen, where)


def _record_misfits(value: dict[str, Any], record: Record, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    for key in record.required:
        if key not in value:
            yield (*where, key), "is required" + _written_instead(key, value, record)
    for key, member in value.items():
        if record.names and not re.fullmatch(record.names.pattern, key):
            yield (*where, key), f"is a key, and must be {record.names.wanted}"
            continue
        is_absent = member is None and record.nullable and key not in record.required
        shape = record.keys.get(key, record.values)
        if shape is not None and not is_absent:
            yield from misfits(member, shape, (*where, key))


def _written_instead(key: str, value: dict[str, Any], record: Record) -> str:
    """Advice for a required key that is there under another name, as a plugin's `author` is for a marketplace's `owner`."""
    for written in sorted(value.keys() - record.keys.keys()):
        if is_one_typo_apart(written.lower(), key) or written.lower() == key or _MISTAKEN_KEYS.get(written) == key:
            return f" (rename `{written}`)"
    return ""


def _one_of(*words: str) -> Text:
    return Text("one of " + ", ".join(words), "|".join(words))


def _paths(path: Text) -> Either:
    return Either((path, ListOf(path)), "a path or a list of paths")


def _paths_or_inline(path: Text) -> Either:
    item = Either((path, Record()), "a path or an object")
    return Either((path, Record(), ListOf(item)), "a path, an object or a list of them")


_TEXT = Text()
_TEXTS = ListOf(_TEXT, "a list of strings")
_PATH = Text("a path that starts with ./", r"\./.*")
_JSON_PATH = Text("a path that starts with ./ and ends in .json", r"\./.*\.json")
_PERSON = Record(
    {"name": Text("a name", "(?s).+"), "email": _TEXT, "url": _TEXT}, ("name",), 'an object such as {"name": "Ada"}'
)
_CLAUDE_NAME = Text("a name without spaces", "[^ ]+")
_CLAUDE_OPTION = Record(
    {"type": _one_of("string", "number", "boolean", "directory", "file")},
    ("type", "title"),
    names=_one_of(
        *("type", "title", "description", "required", "default", "multiple", "sensitive"), *("min", "max", "options")
    ),
)
_IDENTIFIER = Text("made of letters, digits and underscores", r"[A-Za-z_][A-Za-z0-9_]*")
_CLAUDE_KEYS: dict[str, Shape] = {
    "name": _CLAUDE_NAME,
    "displayName": _TEXT,
    "version": _TEXT,
    "description": _TEXT,
    "author": _PERSON,
    "homepage": Text("a URL", r"(?s)\s*[A-Za-z][A-Za-z0-9+.-]*:.*"),
    "repository": _TEXT,
    "license": _TEXT,
    "keywords": _TEXTS,
    "dependencies": ListOf(Either((_TEXT, Record()), "a plugin's name or an object")),
    "userConfig": Record(values=_CLAUDE_OPTION, names=_IDENTIFIER),
    "skills": _paths(Text(_PATH.wanted, r"\.|\./.*")),
    "agents": _paths(Text("the path of one file, starting with ./ and ending in .md", r"\./.*\.md")),
    "commands": Either((_PATH, ListOf(_PATH), Record()), "a path, a list of paths or an object"),
    "outputStyles": _paths(_PATH),
    "hooks": _paths_or_inline(_JSON_PATH),
    "lspServers": _paths_or_inline(_JSON_PATH),
    "mcpServers": _paths_or_inline(Text(_JSON_PATH.wanted, r"\./.*\.(?:json|mcpb|dxt)|\w+://.*")),
}
_SOURCE = Either((_TEXT, Record()), "a path or an object")
_CLAUDE_ENTRY_KEYS: dict[str, Shape] = {
    "source": _SOURCE,
    "category": _TEXT,
    "tags": _TEXTS,
    "strict": Flag(),
    "hooks": Record(wanted="an object of hooks; name a file of hooks in plugin.json"),
}

CLAUDE_COMPONENTS = ("skills", "agents", "commands", "outputStyles", "hooks", "mcpServers", "lspServers")
CLAUDE_PLUGIN = Record(_CLAUDE_KEYS, ("name",))
CLAUDE_UNCHECKED_KEYS = (
    *("metadata", "defaultEnabled", "themes", "monitors", "workflows", "channels", "settings", "experimental"),
    *("network", "icon", "binaries", "types", "engines", "bugs", "screenshots"),
    *("documentationUrl", "supportUrl", "privacyPolicyUrl", "termsOfServiceUrl"),
)
"""The other keys that Claude Code 2.1 knows in a plugin.json."""
CLAUDE_MARKETPLACE = Record(
    {
        "name": _CLAUDE_NAME,
        "version": _TEXT,
        "owner": _PERSON,
        "metadata": Record({"pluginRoot": _TEXT, "version": _TEXT, "description": _TEXT}),
        "plugins": ListOf(Record(_CLAUDE_KEYS | _CLAUDE_ENTRY_KEYS, ("name", "source"))),
    },
    ("name", "owner", "plugins"),
)
CLAUDE_RESERVED_MARKETPLACES = (
    *("agent-skills", "anthropic-agent-skills", "claude-code-marketplace", "claude-code-plugins", "claude-community"),
    *("claude-for-financial-services", "claude-for-legal", "financial-services-plugins", "first-party-plugins"),
    *("healthcare", "knowledge-work-plugins", "life-sciences", "builtin", "inline", "skills-dir"),
)
CLAUDE_OFFICIAL_SOUNDING = (
    r"official[-_.]*(?:anthropic|claude)|(?:anthropic|claude)[-_.]*official"
    r"|^(?:anthropic|claude)[-_.]*(?:marketplace|plugins)"
)
"""Claude Code does not add anybody else's marketplace with such a name, or with one of those above."""
CLAUDE_RESERVED_PLUGINS = r"(?:claude|anthropics?)(?:-.*)?|cc-plugin-.*"
"""`claude plugin validate` fails anybody else's plugin of such a name, though it installs."""
CLAUDE_REMOTE_SOURCES = {
    "github": Record({"repo": _TEXT}, ("repo",)),
    "url": Record({"url": _TEXT}, ("url",)),
    "git-subdir": Record({"url": _TEXT, "path": _TEXT}, ("url", "path")),
    "npm": Record({"package": _TEXT}, ("package",)),
}
CLAUDE_REFUSED_SOURCES = ("local", "git", "directory", "file")
"""Kinds of source that Codex or a whole marketplace may have, and a plugin in Claude Code may not."""

CLAUDE_HOOK_TYPES = {
    "command": Record({"command": _TEXT}, ("command",)),
    "prompt": Record({"prompt": _TEXT}, ("prompt",)),
    "agent": Record({"prompt": _TEXT}, ("prompt",)),
    "http": Record({"url": _TEXT}, ("url",)),
    "mcp_tool": Record({"server": _TEXT, "tool": _TEXT}, ("server", "tool")),
}
_CLAUDE_HOOK = Record({"type": _one_of(*CLAUDE_HOOK_TYPES), "timeout": Number()}, ("type",))
CLAUDE_HOOK_GROUPS = ListOf(Record({"matcher": _TEXT, "hooks": ListOf(_CLAUDE_HOOK)}, ("hooks",)))
CLAUDE_SETTINGS = ".claude/settings.json"
CLAUDE_HOOK_EVENTS = (
    *("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "PermissionRequest", "PermissionDenied"),
    *("UserPromptSubmit", "UserPromptExpansion", "SessionStart", "SessionEnd", "Setup", "Notification"),
    *("Stop", "StopFailure", "Interrupt", "SubagentStart", "SubagentStop", "TeammateIdle", "TaskCreated"),
    *("TaskCompleted", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "Elicitation"),
    *("ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded"),
    *("CwdChanged", "FileChanged", "DirectoryAdded", "MessageDisplay"),
)
CLAUDE_GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
"""A faulty hook of these events is an error. One of any other event is skipped."""
CLAUDE_TOOL_EVENTS = (*CLAUDE_GUARD_EVENTS, "PostToolUse", "PostToolUseFailure", "PermissionDenied")
"""Their matcher is compared with the tool's name."""
CLAUDE_SESSION_STARTS = ("startup", "resume", "clear", "compact", "fork")

_CODEX_POLICY = Record(
    {
        "installation": _one_of("NOT_AVAILABLE", "AVAILABLE", "INSTALLED_BY_DEFAULT"),
        "authentication": _one_of("ON_INSTALL", "ON_USE"),
    },
    nullable=True,
)
_CODEX_ENTRY = Record({"name": _TEXT, "category": _TEXT, "policy": _CODEX_POLICY}, ("name", "source"), nullable=True)

CODEX_COMPONENTS = ("skills", "hooks", "mcpServers", "apps")
CODEX_PLUGIN = Record(
    {
        "name": Text("made of letters, digits, `.`, `_` and `-`", "[A-Za-z0-9._-]*"),
        "version": Text("a string of letters, digits, `.`, `+`, `_` and `-`", "[A-Za-z0-9.+_-]*"),
        "description": _TEXT,
        "keywords": _TEXTS,
        "apps": Text("one path"),
        "interface": Record({"displayName": _TEXT, "capabilities": _TEXTS}, nullable=True),
    },
    nullable=True,
)
CODEX_MARKETPLACE = Record(
    {
        "name": Text("made of letters, digits, `_` and `-`", "[A-Za-z0-9_-]+"),
        "interface": Record(),
        "plugins": ListOf(_CODEX_ENTRY),
    },
    ("name", "plugins"),
    nullable=True,
)
CODEX_MAX_DEFAULT_PROMPTS = 3
CODEX_PICTURES = ("logo", "logoDark", "composerIcon", "screenshots")
"""Keys of a plugin's `interface`."""
CODEX_HOOK_FILE_KEYS = ("hooks", "description")
CODEX_SIDECAR = Record(
    {"interface": Record(), "policy": Record({"allow_implicit_invocation": Flag()}, nullable=True)}, nullable=True
)
CODEX_SIDECAR_SECTIONS = {
    "interface": ("display_name", "short_description", "default_prompt"),
    "policy": ("allow_implicit_invocation",),
}

GEMINI_EXTENSION = Record({"name": Text("made of letters, digits and `-`", "[A-Za-z0-9-]+")}, ("name", "version"))

_COPILOT_NAME = Text("made of letters, digits, `.` and `-`", "[A-Za-z0-9.-]+")
_COPILOT_ENTRY_KEYS: dict[str, Shape] = {
    **{key: _CLAUDE_KEYS[key] for key in ("version", "author", "homepage", "repository", "license", "keywords")},
    **{key: _CLAUDE_ENTRY_KEYS[key] for key in ("source", "category", "tags", "strict")},
    "name": _COPILOT_NAME,
    "skills": _paths(_TEXT),
}
COPILOT_MARKETPLACE = Record(
    {
        "name": _COPILOT_NAME,
        "owner": _PERSON,
        "metadata": Record(),
        "plugins": ListOf(Record(_COPILOT_ENTRY_KEYS, ("name", "source"))),
    },
    ("name", "owner", "plugins"),
)

CURSOR_PLUGIN = Record({"name": _TEXT, "author": _PERSON, "repository": _TEXT, "keywords": _TEXTS}, ("name",))
CURSOR_MARKETPLACE = Record(
    {"name": _TEXT, "owner": _PERSON, "plugins": ListOf(Record(required=("name", "source")))}, ("name", "plugins")
)
"""From the schemas in Cursor's own repository of plugins."""
