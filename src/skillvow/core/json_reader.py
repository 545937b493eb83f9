"""JSON, within the limits, with lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError, TooLargeError

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'


class _RefusedError(Exception):
    """Something that Python's parser takes and JSON does not."""


def read_json(text: str, path: str, first_line: int = 1, *, repeats: bool = False) -> Document:
    """Parse `text`, which starts at `first_line` of `path`. With `repeats`, the last of two equal keys wins."""
    try:
        data = json.loads(text, object_pairs_hook=None if repeats else _object, parse_constant=_no_number)
    except json.JSONDecodeError as error:
        raise SkillvowError(f"not JSON: {_cause(error)}", path, error.lineno + first_line - 1) from None
    except RecursionError:
        raise _too_deep(path, first_line) from None
    except (_RefusedError, ValueError) as error:
        raise SkillvowError(f"not JSON: {error}", path, _refused_line(text, first_line)) from None
    if _deeper_than(data, limits.DEPTH):
        raise _too_deep(path, first_line)
    if re.search(r"\\u[dD][89a-fA-F]", text) and (half := _lone_surrogate(text)) is not None:
        raise SkillvowError("not JSON: half of a surrogate pair", path, text.count("\n", 0, half) + first_line)
    return Document(data, path, lambda: {where: line for where, line, _ in _values(text, first_line)})


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 2]
    if not error.doc.strip():
        return "it is empty"
    if rest == "``":
        return "a Markdown fence stands around it"
    if rest in ("//", "/*"):
        return "it has no comments"
    if "trailing comma" in error.msg:  # Python 3.13 and later point at the comma
        return f"a comma before '{error.doc[error.pos + 1 :].lstrip()[0]}'"
    if rest[:1] in ("]", "}") and error.doc[: error.pos].rstrip().endswith(","):
        return f"a comma before '{rest[0]}'"
    if rest[:1] in ("“", "”", "'"):
        return f'strings take straight double quotes ("), not {rest[0]}'
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made = dict(pairs)
    if len(made) < len(pairs):
        raise _RefusedError(f"duplicate key '{Counter(key for key, _ in pairs).most_common(1)[0][0]}'")
    return made


def _no_number(word: str) -> None:
    raise _RefusedError(f"{word} is not a number")


def _refused_line(text: str, first_line: int) -> int:
    seen = set()
    for where, line, token in _values(text, first_line):
        if where in seen or token in ("NaN", "Infinity", "-Infinity"):
            return line
        seen.add(where)
    return first_line


def _lone_surrogate(text: str) -> int | None:
    escapes = re.finditer(r"(?i)\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f])|.)", text)
    return next((escape.start() for escape in escapes if escape[1]), None)


def _too_deep(path: str, line: int) -> TooLargeError:
    return TooLargeError(f"nested more than {limits.DEPTH} levels deep", path, line)


def _deeper_than(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth + 1):
        holders = [item for item in level if isinstance(item, dict | list)]
        if not holders:
            return False
        level = [child for item in holders for child in (item.values() if isinstance(item, dict) else item)]
    return True


def _values(text: str, line: int) -> Iterator[tuple[KeyPath, int, str]]:
    """The place, line and first token of each value in well-formed JSON. A member is at its key's line."""
    where: list[str | int] = []
    wants_key, key_line = False, 0
    for match in re.finditer(_STRING + r'|[\n\[\]{},]|[^\s\[\]{},:"]+', text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in ("]", "}"):
            del where[-1:]
            wants_key = False
        elif token == ",":
            if where and isinstance(where[-1], int):
                where[-1] += 1
            else:
                wants_key = True
        elif wants_key:
            where[-1:] = [json.loads(token) if "\\" in token else token[1:-1]]
            wants_key, key_line = False, line
        else:
            yield tuple(where), key_line or line, token
            key_line = 0
            if token in ("[", "{"):
                wants_key = token == "{"
                where.append("" if wants_key else 0)
