"""JSON, within the limits, with lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError, too_deep_error

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'


class _NotJsonError(Exception):
    """Something that Python's parser takes and JSON does not."""


class _Value(Struct, frozen=True):
    where: KeyPath
    line: int
    """For a member of an object, the line of its key."""
    first_token: str


def read_json(text: str, path: str, first_line: int = 1, *, repeats: bool = False) -> Document:
    """Parse `text`, which starts at `first_line` of `path`. With `repeats`, the last of two equal keys wins."""
    try:
        data = json.loads(text, object_pairs_hook=None if repeats else _unique_keys, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise SkillvowError(f"not JSON: {_cause(error)}", path, error.lineno + first_line - 1) from None
    except RecursionError:
        raise too_deep_error(path, first_line) from None
    except (_NotJsonError, ValueError) as error:
        raise SkillvowError(f"not JSON: {error}", path, _line_of_refusal(text, first_line)) from None
    if _deeper_than(data, limits.DEPTH):
        raise too_deep_error(path, first_line)
    surrogate = _lone_surrogate(text)
    if surrogate is not None:
        raise SkillvowError("not JSON: half of a surrogate pair", path, text.count("\n", 0, surrogate) + first_line)
    return Document(data, path, lambda: {value.where: value.line for value in _values(text, first_line)})


def plain_json(text: str) -> str:
    """The text without comments and trailing commas, on the same lines.

    >>> plain_json('{"a": "//",/* b */}')
    '{"a": "//"}'
    """
    for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[\]}])"):
        text = re.sub(rf"(?s)({_STRING})|{extra}", lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return text


def _cause(error: json.JSONDecodeError) -> str:
    """The parser's complaint, in plainer words for the common mistakes."""
    rest = error.doc[error.pos : error.pos + 2]
    if not error.doc.strip():
        return "it is empty"
    if rest == "``":
        return "a Markdown fence stands around it"
    if rest in ("//", "/*"):
        return "comments are not allowed"
    if "trailing comma" in error.msg:  # Python 3.13 and later point at the comma
        return f"a comma before '{error.doc[error.pos + 1 :].lstrip()[0]}'"
    if rest[:1] in ("]", "}") and error.doc[: error.pos].rstrip().endswith(","):
        return f"a comma before '{rest[0]}'"
    if rest[:1] in ("“", "”", "'"):
        return f'strings take straight double quotes ("), not {rest[0]}'
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise _NotJsonError(f"duplicate key '{repeated}'")
    return members


def _refuse_constant(word: str) -> None:
    raise _NotJsonError(f"{word} is not a number")


def _line_of_refusal(text: str, first_line: int) -> int:
    """The line of the first repeated key, NaN or Infinity."""
    seen = set()
    for value in _values(text, first_line):
        if value.where in seen or value.first_token in ("NaN", "Infinity", "-Infinity"):
            return value.line
        seen.add(value.where)
    return first_line


def _lone_surrogate(text: str) -> int | None:
    """The offset of the first escape that is half of a surrogate pair."""
    if not re.search(r"\\u[dD][89a-fA-F]", text):
        return None
    for escape in re.finditer(r"(?i)\\(?:ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f])|.)", text):
        if escape["lone"]:
            return escape.start()
    return None


def _deeper_than(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    return True


def _values(text: str, line: int) -> Iterator[_Value]:
    """Each value in well-formed JSON that starts at `line`."""
    where: list[str | int] = []
    wants_key = False
    key_line = 0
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
            wants_key = False
            key_line = line
        else:
            yield _Value(tuple(where), key_line or line, token)
            key_line = 0
            if token in ("[", "{"):
                wants_key = token == "{"
                where.append("" if wants_key else 0)
