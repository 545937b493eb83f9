"""The file tools that the `openai` runner gives a model. None of them can leave the scratch copy."""

import json
import os
from typing import Any

from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode

_MOST_TEXT = 100_000
_TOOLS = {
    "read_file": ("Read a file of the repository.", ("path",)),
    "list_files": ("List a folder of the repository. The root is '.'.", ("path",)),
    "write_file": ("Write a whole file, making its folders.", ("path", "content")),
}
DEFINITIONS = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": description,
            "parameters": {"type": "object", "properties": {key: {"type": "string"} for key in keys}, "required": keys},
        },
    }
    for name, (description, keys) in _TOOLS.items()
]


def call_tool(folder: str, name: str, arguments: Any) -> tuple[str, str | None]:
    """What to tell the model, and the path that was read. A call that is wrong gets an error that it can act on."""
    if name not in _TOOLS:
        return f"error: the tools are {', '.join(_TOOLS)}", None
    try:
        given = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or not all(isinstance(given.get(key), str) for key in _TOOLS[name][1]):
        return f"error: the arguments must be a JSON object with the strings {', '.join(_TOOLS[name][1])}", None
    path = given["path"]
    try:
        file = files.inside(folder, path)
        if name == "read_file":
            return decode(files.read_bytes(file, path, limits.SOURCE_BYTES), path, lossy=True)[:_MOST_TEXT], path
        if name == "write_file":
            files.write_file(file, given["content"], path)
            return "written", None
        names = (entry.name + "/" * entry.is_dir() for entry in os.scandir(file) if entry.name != ".git")
        return "\n".join(sorted(names))[:_MOST_TEXT], None
    except (SkillvowError, OSError, ValueError) as error:
        return f"error: {getattr(error, 'message', None) or getattr(error, 'strerror', 'a bad path')}", None
