"""YAML with 1.2 scalars, within the limits, with lines.

Values are built here from the parser's events, because PyYAML's own loaders accept duplicate keys, read `NO` and
dates as other types, and overflow the C stack on deep nesting.
"""

import re
from typing import Any

import yaml

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError, TooLargeError

_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = r"([-+]?\d{1,300}|0x[\da-fA-F]{1,200}|0o[0-7]{1,200})|[-+]?(?:\.\d+|\d{1,200}(?:\.\d*)?)(?:[eE][-+]?\d\d?)?"


def plain_scalar(text: str) -> Any:
    """What YAML 1.2 makes of an unquoted word.

    >>> [plain_scalar(word) for word in ("NO", "2026-03-01", "010", "1.5", "true")]
    ['NO', '2026-03-01', 10, 1.5, True]
    """
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "+-.0123456789" and (number := re.fullmatch(_NUMBER, text, re.ASCII)):
        return int(text, 0 if text[1:2] in ("x", "o") else 10) if number[1] else float(text)
    return text


def read_yaml(text: str, path: str, first_line: int = 1, *, repeats: bool = False) -> Document:
    """Parse `text`, which starts at `first_line` of `path`. With `repeats`, the last of two equal keys wins."""
    try:
        builder = _Builder(_LOADER(text), path, first_line, repeats)
        return Document(builder.document(), path, lambda: builder.lines)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):
            raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", path, first_line) from None
        unclosed = "end of stream" in (error.problem or "") or "expected ':'" in (error.problem or "")
        mark = (unclosed and error.context_mark) or error.problem_mark
        cause = _cause(error, text)
        raise SkillvowError(f"not YAML: {cause}", path, first_line + (mark.line if mark else 0)) from None
    except (yaml.YAMLError, ValueError):
        odd = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", text)
        line = first_line + text.count("\n", 0, odd.start() if odd else 0)
        raise SkillvowError("not YAML: it holds a control character", path, line) from None


def _cause(error: yaml.MarkedYAMLError, text: str) -> str:
    problem, mark = error.problem or "it does not parse", error.problem_mark
    line = next(iter(text.split("\n")[mark.line :]), "") if mark else ""
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return "a tab indents this line; use spaces"
    if "mapping values are not allowed" in problem:
        return "an unquoted ': ' in a value"
    if "end of stream" in problem and "quoted" in (error.context or ""):
        return "a quote is never closed"
    return problem


class _Builder:
    def __init__(self, parser: Any, path: str, first_line: int, repeats: bool) -> None:
        self.next = parser.get_event
        self.path, self.first_line, self.repeats = path, first_line, repeats
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        """The value of each anchor, its number of nodes and its height."""
        self.nodes = self.deepest = 0

    def document(self) -> Any:
        values: list[Any] = []
        while not isinstance(event := self.next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent) and (value := self.value(event, ())) is not None:
                if values:
                    raise SkillvowError("not YAML that we can use: a second document", self.path, self.line(event))
                values.append(value)
        return values[0] if values else None

    def line(self, event: Any) -> int:
        return int(event.start_mark.line) + self.first_line

    def value(self, event: Any, where: KeyPath) -> Any:
        self.lines.setdefault(where, self.line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise SkillvowError(f"not YAML: '*{event.anchor}' names no anchor", self.path, self.line(event))
            value, nodes, height = self.anchors[event.anchor]
            self.grow(event, nodes, len(where) + height)
            return value
        before, deepest = self.nodes, self.deepest
        self.deepest = 0
        if isinstance(event, yaml.ScalarEvent):
            self.grow(event, 1, len(where))
            value = event.value if event.style or event.tag == "tag:yaml.org,2002:str" else plain_scalar(event.value)
        else:
            self.grow(event, 1, len(where) + 1)
            value = self.members(where) if isinstance(event, yaml.MappingStartEvent) else self.items(where)
        if event.anchor:
            self.anchors[event.anchor] = value, self.nodes - before, self.deepest - len(where)
        self.deepest = max(deepest, self.deepest)
        return value

    def grow(self, event: Any, nodes: int, depth: int) -> None:
        self.nodes += nodes
        self.deepest = max(self.deepest, depth)
        if depth > limits.DEPTH:
            raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", self.path, self.line(event))
        if self.nodes > limits.YAML_NODES:
            message = f"more than {limits.YAML_NODES:,} values once aliases expand"
            raise TooLargeError(message, self.path, self.line(event))

    def items(self, where: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := self.next(), yaml.SequenceEndEvent):
            items.append(self.value(event, (*where, len(items))))
        return items

    def members(self, where: KeyPath) -> dict[str, Any]:
        members: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := self.next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                self.value(event, (*where, "?"))
                raise SkillvowError("not YAML that we can use: a key that is no string", self.path, self.line(event))
            key = event.value
            if key in members and not self.repeats:
                raise SkillvowError(f"duplicate key '{key}'", self.path, self.line(event))
            self.lines[(*where, key)] = self.line(event)
            value = self.value(self.next(), (*where, key))
            if key == "<<" and not event.style:
                for source in as_list(value):
                    merged = mapping(source) | merged
            else:
                members[key] = value
        return merged | members if merged else members
