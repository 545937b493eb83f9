"""The file tools that the `openai` runner gives a model. None of them can leave the scratch copy."""

import os
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode

_MAX_RESULT_LENGTH = 100_000


class ToolResult(Struct, frozen=True):
    text: str
    """What to tell the model."""
    path_read: str | None = None
    failed: bool = False


class _Tool(Struct, frozen=True):
    description: str
    parameters: tuple[str, ...]
    """Every parameter is a required string."""
    function: Callable[[str, dict[str, str]], ToolResult]
    """Takes the place on disk that the `path` argument names, and all the arguments."""


def _read_file(file: str, arguments: dict[str, str]) -> ToolResult:
    path = arguments["path"]
    text = decode(files.read_bytes(file, path, limits.SOURCE_BYTES), path, lossy=True)
    return ToolResult(text[:_MAX_RESULT_LENGTH], path_read=path)


def _list_files(folder: str, _arguments: dict[str, str]) -> ToolResult:
    names = []
    for entry in os.scandir(folder):
        if entry.name != ".git":
            names.append(f"{entry.name}/" if entry.is_dir() else entry.name)
    return ToolResult("\n".join(sorted(names))[:_MAX_RESULT_LENGTH])


def _write_file(file: str, arguments: dict[str, str]) -> ToolResult:
    files.write_file(file, arguments["content"], arguments["path"])
    return ToolResult("written")


_TOOLS = {
    "read_file": _Tool("Read a file of the repository.", ("path",), _read_file),
    "list_files": _Tool("List a folder of the repository. The root is '.'.", ("path",), _list_files),
    "write_file": _Tool("Write a whole file, making its folders.", ("path", "content"), _write_file),
}


def _definition(name: str, tool: _Tool) -> dict[str, Any]:
    properties = {parameter: {"type": "string"} for parameter in tool.parameters}
    schema = {"type": "object", "properties": properties, "required": tool.parameters}
    return {"type": "function", "function": {"name": name, "description": tool.description, "parameters": schema}}


TOOL_DEFINITIONS = [_definition(name, tool) for name, tool in _TOOLS.items()]


def call_tool(folder: str, name: str, arguments: dict[str, Any]) -> ToolResult:
    """Run one tool in `folder`. A wrong call gets an error text that the model can act on."""
    tool = _TOOLS.get(name)
    if tool is None:
        return _failure(f"the tools are {', '.join(_TOOLS)}")
    if not all(isinstance(arguments.get(parameter), str) for parameter in tool.parameters):
        return _failure(f"the arguments must be a JSON object with the strings {', '.join(tool.parameters)}")
    try:
        return tool.function(files.inside(folder, arguments["path"]), arguments)
    except SkillvowError as error:
        return _failure(error.message)
    except OSError as error:
        return _failure(str(error.strerror))
    except ValueError:
        return _failure("a bad path")


def _failure(reason: str) -> ToolResult:
    return ToolResult(f"error: {reason}", failed=True)
