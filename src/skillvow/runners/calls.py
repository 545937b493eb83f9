"""The tool calls of a stream that gives each call and its result as separate events."""

from typing import Any

from msgspec.structs import replace

from skillvow.core.documents import mapping
from skillvow.core.protocols import ToolCall
from skillvow.runners.base import tool_call


class Calls:
    """A skill has fired when a call of `skill_tool`, which names it in `skill_argument`, has succeeded."""

    def __init__(self, skill_tool: str, skill_argument: str) -> None:
        self.tools: list[ToolCall] = []
        self.fired: list[str] = []
        self.refused: list[str] = []
        self._skill_tool = skill_tool
        self._skill_argument = skill_argument
        self._waiting: dict[str, tuple[int, Any]] = {}

    def start(self, call_id: Any, name: Any, tool_input: Any) -> None:
        self._waiting[str(call_id)] = len(self.tools), tool_input
        self.tools.append(tool_call(str(name), tool_input))

    def finish(self, call_id: Any, result: Any, *, failed: bool, refused: bool = False) -> None:
        if str(call_id) not in self._waiting:
            return
        index, tool_input = self._waiting.pop(str(call_id))
        call = replace(self.tools[index], result=result if isinstance(result, str) else None, failed=failed)
        self.tools[index] = call
        if refused:
            self.refused.append(call.name)
        if call.name == self._skill_tool and not failed:
            self.fired.append(str(mapping(tool_input).get(self._skill_argument)))
