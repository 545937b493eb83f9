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
    if file != "-":
        return decode(files.read_bytes(file, file, limit), file), file.replace("\\", "/").removeprefix("./")
    if len(data := sys.stdin.buffer.read(limit + 1)) > limit:
        raise files.too_large(STDIN, limit)
    return decode(data, STDIN), STDIN


def read_data(text: str, path: str, first_line: int = 1, language: str = "") -> Document:
    """JSON or YAML, by the language, the file's name, or failing those the first character."""
    said_yaml = language in ("yaml", "yml") or (not language and path.endswith((".yaml", ".yml")))
    if not said_yaml and (language.startswith("json") or path.endswith(".json") or looks_like_json(text)):
        return read_json(text, path, first_line)
    return read_yaml(text, path, first_line)


def looks_like_json(text: str) -> bool:
    return bool(re.match(r"\s*(?:\{|\[\s*(?:[\[{\"\]]|-?\d+\s*[,\]]))", text))


def is_fenced(text: str) -> bool:
    return bool(re.search(r"(?m)^(?:```|~~~)", text))


def data_fences(outline: list[Block]) -> list[Block]:
    """The fences that say they hold JSON or YAML, or if there are none, those without a language that seem to."""
    fences = [block for block in outline if block.kind == "fence"]
    said = [fence for fence in fences if fence.info in ("json", "jsonc", "yaml", "yml")]
    return said or [f for f in fences if not f.info and (looks_like_json(f.text) or re.match(r"[\w-]+:\s", f.text))]


def the_one_fence(fences: list[Block], path: str) -> Document:
    if len(fences) > 1:
        raise SkillvowError("a second fence of data; keep one", path, fences[1].line - 1)
    return read_data(
        fences[0].text, path, fences[0].line, fences[0].info or ("json" if looks_like_json(fences[0].text) else "yaml")
    )
