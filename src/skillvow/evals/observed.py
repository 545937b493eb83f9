"""The inputs that only a run can show: the skills that fired, and the files that the agent read."""

import json
from collections.abc import Iterable, Iterator

from skillvow.cases.model import Case
from skillvow.core.documents import members
from skillvow.core.protocols import ToolCall
from skillvow.evidence.digests import Digests
from skillvow.execution.executor import Run

_READS_NO_FILE = ("Write", "write_file", "Glob", "LS", "list_files", "TodoWrite", "Skill")
_WRITTEN_TEXT = ("content", "new_string", "old_string", "description", "pattern")
"""The arguments of a tool in which a path is only text."""


def observed_inputs(case: Case, runs: Iterable[Run], digests: Digests) -> set[str]:
    dependencies = digests.dependencies
    inputs = set()
    read: set[str] = set()
    for run in runs:
        for name in run.reply.fired:
            for skill in digests.catalog.resolve(name, case.skill.source):
                inputs |= dependencies.of_skill(skill)
        for call in run.reply.tools:
            read.update(_read_by(call, digests))
    return inputs | dependencies.through_code(key for key in read if digests.members(key))


def _read_by(call: ToolCall, digests: Digests) -> Iterator[str]:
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
