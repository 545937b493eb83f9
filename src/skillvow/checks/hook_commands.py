"""The shell commands that a host runs by itself: those of hooks, and the status line's."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillvow.core.documents import Document, KeyPath, as_list, mapping, strings
from skillvow.core.findings import Cause, Finding, finding

PLUGIN_ROOT = r"\$\{?CLAUDE_PLUGIN_ROOT\}?\"?/"
PROJECT_FOLDER = (
    r"(?:\$\{?(?:CLAUDE|GEMINI|CURSOR)_PROJECT_DIR(?::-[.$\w]+)?\}?|\$\(git rev-parse --show-toplevel\))\"?"
)
RELATIVE = r"(?=[\w.-]+/[\w./-]*\.\w)"
_INTERPRETER = (
    r"(?:(?:/usr/bin/env +|[\w./-]*/)?(?:python[\d.]*|(?:ba|z)?sh|node|bun|ruby|perl|source|(?:npx (?:-y )?)?tsx|(?:bun|uv|deno) run(?: python3?)?)"
    r"(?: +--with \S+| +-[\w-]+)*|(?:pwsh|powershell)(?:\.exe)?(?: +-?\w+)* +-File) +"
)


class HookCommand(NamedTuple):
    document: Document
    where: KeyPath
    text: str
    runner: str = "a hook"
    """What a message calls it."""

    @property
    def line(self) -> int:
        return self.document.line(*self.where)

    def not_shipped(self, message: str, subject: str, cause: Cause | None = None) -> Finding:
        return finding("file-not-shipped", self.document.path, self.line, message, subject=subject, cause=cause)


def script_in(command: str, root_pattern: str) -> re.Match[str] | None:
    """The script that a command starts with, if `root_pattern` matches the start of its path."""
    start = rf"(?:cd \"?{PROJECT_FOLDER} && )?(?:[A-Z_][A-Z_\d]*=[\w./-]* +)*(?:timeout \d+s? )?(?P<interpreter>{_INTERPRETER})?\"?{root_pattern}"
    match = re.match(rf"{start}(?P<path>[\w./-]+)(?=[\" ;]|\Z)", command)
    has_a_space_in_its_name = match and match[0].count('"') % 2 and command.startswith(" ", match.end())
    return None if has_a_space_in_its_name else match


def has_a_fallback(command: str) -> bool:
    return bool(re.search(r"\|\|(?! *exit [1-9])", command))


def tables_of_events(document: Document, where: KeyPath = ()) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    """Each object whose keys are events, with its place: `hooks` itself, or each item if `hooks` is a list."""
    hooks = document.at(*where, "hooks")
    if isinstance(hooks, list):
        yield from (((*where, "hooks", index), mapping(item)) for index, item in enumerate(hooks))
    else:
        yield (*where, "hooks"), mapping(hooks)


def commands_of_settings(document: Document) -> list[HookCommand]:
    status_line = _command_of(document, document.at("statusLine"), ("statusLine",))
    return hook_commands(document) + [each._replace(runner="the status line") for each in status_line]


def hook_commands(document: Document, where: KeyPath = ()) -> list[HookCommand]:
    """`where` leads to the object that has the key `hooks`, such as a marketplace's entry."""
    commands: list[HookCommand] = []
    for table, events in tables_of_events(document, where):
        for event, groups in events.items():
            for index, group in enumerate(as_list(groups)):
                commands += _commands_of_group(document, group, (*table, event, index))
    return commands


def _commands_of_group(document: Document, group: Any, where: KeyPath) -> Iterator[HookCommand]:
    yield from _command_of(document, group, where)  # Cursor and Copilot have no groups
    for index, hook in enumerate(as_list(mapping(group).get("hooks"))):
        yield from _command_of(document, hook, (*where, "hooks", index))


def _command_of(document: Document, hook: Any, where: KeyPath) -> Iterator[HookCommand]:
    fields = mapping(hook)
    if fields.get("cwd", ".") != ".":
        return
    for key in ("command", "bash"):
        if isinstance(fields.get(key), str):
            yield HookCommand(document, (*where, key), " ".join([fields[key], *strings(fields.get("args"))]))
