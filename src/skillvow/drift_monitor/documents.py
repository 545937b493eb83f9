"""The files that an agent read, from the arguments of its tool calls."""

import json
from collections.abc import Iterator

from skillvow.core.documents import members
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evidence.digests import Digests
from skillvow.skills.model import Skill

_READS_NO_FILE = (
    "Write",
    "write_file",
    "Glob",
    "LS",
    "list_files",
    "TodoWrite",
    "Skill",
    "create",
    "write",
    "glob",
    "list_directory",
    "todowrite",
    "write_todos",
    "skill",
    "activate_skill",
)
_WRITTEN_TEXT = (
    "content",
    "new_string",
    "old_string",
    "description",
    "pattern",
    "new_str",
    "old_str",
    "newString",
    "oldString",
    "instruction",
)
"""The arguments of a tool in which a path is only text."""


def documents_read(reply: Reply, skill: Skill, digests: Digests) -> list[str] | None:
    """The repository's files that a run read, besides its SKILL.md. None if no call shows its arguments."""
    if not any(call.input for call in reply.tools):
        return None
    read = {path for call in reply.tools for path in read_by(call, digests)}
    return sorted(path for path in read if digests.snapshot.is_file(path) and path not in (skill.source, skill.path))


def read_by(call: ToolCall, digests: Digests) -> Iterator[str]:
    if call.name in _READS_NO_FILE:
        return
    names = digests.dependencies.names
    for argument in _arguments(call):
        named = digests.dependencies.named_in_command([argument])
        yield from named.inputs
        for path in (argument, *(word.text for word in named.unresolved)):
            if path.startswith("/"):
                yield from names.at_the_end_of(path)


def _arguments(call: ToolCall) -> Iterator[str]:
    """The strings in a call's input."""
    try:
        pending = [json.loads(call.input)]
    except (ValueError, RecursionError):
        pending = [call.input]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        pending += [member for key, member in members(value) if key not in _WRITTEN_TEXT]
