"""Data in a file that someone names: JSON, YAML, or Markdown that carries one of them."""

import re
import sys

from skillvow.core import files, limits
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.outline import Block
from skillvow.core.text import decode
from skillvow.core.yaml_reader import read_yaml

STDIN = "<stdin>"
DATA_FILES = (".json", ".yaml", ".yml")


def read_argument(file: str, limit: int = limits.PAYLOAD_BYTES) -> tuple[str, str]:
    """The text of a file that the user named, and what to call it. `-` is standard input."""
    if file == "-":
        data = sys.stdin.buffer.read(limit + 1)
        if len(data) > limit:
            raise files.too_large(STDIN, limit)
        return decode(data, STDIN), STDIN
    text = decode(files.read_bytes(file, file, limit), file)
    name = file.replace("\\", "/").removeprefix("./")
    return text, name


def read_data(text: str, path: str, first_line: int = 1, language: str = "") -> Document:
    """JSON or YAML, by the language, the file's name, or failing those the first character."""
    if _is_json(text, path, language):
        return read_json(text, path, first_line)
    return read_yaml(text, path, first_line)


def _is_json(text: str, path: str, language: str) -> bool:
    if language in ("yaml", "yml"):
        return False
    if not language and path.endswith((".yaml", ".yml")):
        return False
    return language.startswith("json") or path.endswith(".json") or looks_like_json(text)


def looks_like_json(text: str) -> bool:
    """Whether the text starts like an object or an array. `[1, 2]` does, and `[a link](url)` does not."""
    return bool(re.match(r"\s*(?:\{|\[\s*(?:[\[{\"\]]|-?\d+\s*[,\]]))", text))


def _looks_like_data(text: str) -> bool:
    starts_with_yaml_key = re.match(r"[\w-]+:\s", text)
    return bool(starts_with_yaml_key) or looks_like_json(text)


def is_fenced(text: str) -> bool:
    return bool(re.search(r"(?m)^(?:```|~~~)", text))


def data_fences(outline: list[Block]) -> list[Block]:
    """The fences that say they hold JSON or YAML, or if there are none, those without a language that seem to."""
    fences = [block for block in outline if block.kind == "fence"]
    if declared := [fence for fence in fences if fence.info in ("json", "jsonc", "yaml", "yml")]:
        return declared
    return [fence for fence in fences if not fence.info and _looks_like_data(fence.text)]


def the_one_fence(fences: list[Block], path: str) -> Document:
    """The data in the only fence. A second fence is an error."""
    if len(fences) > 1:
        raise SkillvowError("a second fence of data; keep one", path, fences[1].line - 1)
    fence = fences[0]
    language = fence.info
    if not language:
        language = "json" if looks_like_json(fence.text) else "yaml"
    return read_data(fence.text, path, fence.line, language)
