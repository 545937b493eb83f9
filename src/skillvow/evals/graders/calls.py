"""Which of a run's tool calls fit a `CallPattern`."""

import json
from typing import Any

from skillvow.cases.assertions import CallPattern, Pattern
from skillvow.core.documents import as_list, mapping
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evals.graders.patterns import PatternMatcher
from skillvow.runners.base import tool_call

_SKILL_TOOL = "Skill"
_HOST_ARGUMENTS = {
    "command": ("command", "cmd"),
    "path": ("path", "file_path", "filePath", "notebook_path"),
    "skill": ("skill", "name"),
}


class NoResultError(Exception):
    """The runner does not tell what a tool returned."""


def compact_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def input_of(call: ToolCall) -> Any:
    """The input as data, or as text if an older recording kept only its start."""
    try:
        return json.loads(call.input)
    except (ValueError, RecursionError):
        return call.input


def describe(pattern: CallPattern) -> str:
    """Such as `Bash with /git push/`."""
    tool = pattern.tool.source.removeprefix("^").removesuffix("$")
    details = [detail for detail in (pattern.input, *pattern.arguments.values(), pattern.result) if detail]
    if not details:
        return tool
    return f"{tool} with " + " and ".join(f"/{detail.source}/" for detail in details)


class CallMatcher:
    def __init__(self) -> None:
        self._matcher = PatternMatcher()

    def positions(self, pattern: CallPattern, reply: Reply) -> list[int]:
        """The places in `reply.tools` of the calls that fit. Raises `NoResultError`, or what `PatternMatcher` does."""
        return [place for place, call in enumerate(reply.tools) if self._fits(pattern, call)]

    def count(self, pattern: CallPattern, reply: Reply) -> int:
        if not self.asks_for_missing_skill_tool(pattern, reply):
            return len(self.positions(pattern, reply))
        return sum(any(self._fits(pattern, call) for call in _skill_calls(name, pattern)) for name in reply.fired)

    def asks_for_missing_skill_tool(self, pattern: CallPattern, reply: Reply) -> bool:
        """A host with no Skill tool still tells which skills fired, but not when."""
        if not reply.fired or any(call.name == _SKILL_TOOL for call in reply.tools):
            return False
        return _SKILL_TOOL.lower() in pattern.tool.source.lower() and self._is_found(pattern.tool, [_SKILL_TOOL])

    def _fits(self, pattern: CallPattern, call: ToolCall) -> bool:
        if not self._is_found(pattern.tool, [call.name, *pattern.tool_aliases.get(call.name, ())]):
            return False
        tool_input = input_of(call)
        if pattern.input and not self._is_found(pattern.input, [compact_json(tool_input)]):
            return False
        for name, argument_pattern in pattern.arguments.items():
            if not self._is_found(argument_pattern, _argument_texts(tool_input, name)):
                return False
        if pattern.result is None:
            return True
        if call.result is None:
            raise NoResultError
        return self._is_found(pattern.result, [call.result])

    def _is_found(self, pattern: Pattern, texts: list[str]) -> bool:
        return any(self._matcher.count(pattern, texts))


def _skill_calls(name: str, pattern: CallPattern) -> list[ToolCall]:
    """The calls that could stand for a fired skill. Its host leaves out the `plugin:` that the pattern may have."""
    import regex

    sources = " ".join(detail.source for detail in (pattern.input, *pattern.arguments.values()) if detail)
    prefixes = ["", *regex.findall(r"[\w-]++:", sources)]
    return [tool_call(_SKILL_TOOL, {"skill": prefix + name}) for prefix in prefixes]


def _argument_texts(tool_input: Any, name: str) -> list[str]:
    """Codex gives a command as a bare string, and a patch as a list of changes that each have a path."""
    if isinstance(tool_input, str):
        return [tool_input] if name == "command" else []
    keys = _HOST_ARGUMENTS.get(name, (name,))
    values = [item[key] for item in map(mapping, [tool_input, *as_list(tool_input)]) for key in keys if key in item]
    return [value if isinstance(value, str) else compact_json(value) for value in values]
