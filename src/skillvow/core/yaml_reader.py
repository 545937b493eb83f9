"""Reading YAML with 1.2 scalars, within the size limits, keeping the line of every value.

Values are built here from the parser's events, because PyYAML's own loaders accept duplicate keys, read `NO` and
dates as other types, and overflow the C stack on deep nesting.
"""

import re
from typing import Any

import yaml
from msgspec import Struct

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError, TooLargeError, too_deep_error
from skillvow.core.yaml_errors import syntax_error

LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = r"[-+]?\d{1,300}|0x[\da-fA-F]{1,200}|0o[0-7]{1,200}"
_FLOAT = r"[-+]?(?:\.\d+|\d{1,200}(?:\.\d*)?)(?:[eE][-+]?\d\d?)?"
_NUMBER = f"(?P<integer>{_INTEGER})|{_FLOAT}"
_CONTROL_CHARACTER = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_STRING_TAG = "tag:yaml.org,2002:str"


class DuplicateKeyError(SkillvowError):
    """A mapping has the same key twice."""


def plain_scalar(text: str) -> Any:
    """What YAML 1.2 makes of an unquoted word.

    >>> [plain_scalar(word) for word in ("NO", "2026-03-01", "010", "1.5", "true")]
    ['NO', '2026-03-01', 10, 1.5, True]
    """
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    number = re.fullmatch(_NUMBER, text, re.ASCII)
    if not number:
        return text
    if not number["integer"]:
        return float(text)
    has_base_prefix = text.startswith(("0x", "0o"))
    return int(text, 0 if has_base_prefix else 10)


def read_yaml(text: str, path: str, first_line: int = 1, *, repeats: bool = False) -> Document:
    """Parse `text`, which starts at `first_line` of `path`. With `repeats`, the last of two equal keys wins."""
    try:
        builder = _Builder(LOADER(text), path, first_line, repeats)
        return Document(builder.read_document(), path, lambda: builder.lines)
    except yaml.MarkedYAMLError as error:
        raise syntax_error(error, text, path, first_line) from None
    except (yaml.YAMLError, ValueError):
        character = re.search(_CONTROL_CHARACTER, text)
        offset = character.start() if character else 0
        line = first_line + text.count("\n", 0, offset)
        raise SkillvowError("not YAML: it holds a control character", path, line) from None


class _Anchor(Struct, frozen=True):
    """An anchored value, and what each alias to it adds towards the limits."""

    value: Any
    nodes: int
    height: int


class _Builder:
    """Builds values from a parser's events. `where` is always the key path of the value being read."""

    def __init__(self, parser: Any, path: str, first_line: int, repeats: bool) -> None:
        self.next_event = parser.get_event
        self.path = path
        self.first_line = first_line
        self.repeats = repeats
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, _Anchor] = {}
        self.nodes = 0
        self.deepest = 0
        """The greatest depth reached inside the value being read."""

    def read_document(self) -> Any:
        """The one document that is not empty."""
        document = None
        while not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            if not isinstance(event, yaml.NodeEvent):
                continue
            value = self.read_value(event, ())
            if value is None:
                continue
            if document is not None:
                raise SkillvowError("not YAML that we can use: a second document", self.path, self.line(event))
            document = value
        return document

    def read_value(self, event: Any, where: KeyPath) -> Any:
        if where not in self.lines:  # a member of a mapping is at its key's line
            self.lines[where] = self.line(event)
        depth = len(where)
        if isinstance(event, yaml.AliasEvent):
            return self.read_alias(event, depth)

        nodes_before = self.nodes
        deepest_before = self.deepest
        self.deepest = 0
        if isinstance(event, yaml.ScalarEvent):
            self.count(event, 1, depth)
            is_string = event.style or event.tag == _STRING_TAG
            value = event.value if is_string else plain_scalar(event.value)
        elif isinstance(event, yaml.MappingStartEvent):
            self.count(event, 1, depth + 1)
            value = self.read_mapping(where)
        else:
            self.count(event, 1, depth + 1)
            value = self.read_list(where)
        if event.anchor:
            self.anchors[event.anchor] = _Anchor(value, nodes=self.nodes - nodes_before, height=self.deepest - depth)
        if deepest_before > self.deepest:
            self.deepest = deepest_before
        return value

    def read_alias(self, event: Any, depth: int) -> Any:
        anchor = self.anchors.get(event.anchor)
        if anchor is None:
            raise SkillvowError(f"not YAML: '*{event.anchor}' names no anchor", self.path, self.line(event))
        self.count(event, anchor.nodes, depth + anchor.height)
        return anchor.value

    def read_list(self, where: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := self.next_event(), yaml.SequenceEndEvent):
            items.append(self.read_value(event, (*where, len(items))))
        return items

    def read_mapping(self, where: KeyPath) -> dict[str, Any]:
        members: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := self.next_event(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                # Read the key first, so that a fault inside it is the one reported.
                self.read_value(event, (*where, "?"))
                raise SkillvowError("not YAML that we can use: a key that is no string", self.path, self.line(event))
            key = event.value
            if key in members and not self.repeats:
                raise DuplicateKeyError(f"duplicate key '{key}'", self.path, self.line(event))
            self.lines[(*where, key)] = self.line(event)
            value = self.read_value(self.next_event(), (*where, key))
            is_merge_key = key == "<<" and not event.style
            if is_merge_key:
                for source in as_list(value):
                    merged = mapping(source) | merged
            else:
                members[key] = value
        return merged | members if merged else members

    def count(self, event: Any, nodes: int, depth: int) -> None:
        """Count values towards the limits, and raise past either."""
        self.nodes += nodes
        if depth > self.deepest:
            self.deepest = depth
        if depth > limits.DEPTH:
            raise too_deep_error(self.path, self.line(event))
        if self.nodes > limits.YAML_NODES:
            message = f"more than {limits.YAML_NODES:,} values once aliases expand"
            raise TooLargeError(message, self.path, self.line(event))

    def line(self, event: Any) -> int:
        return int(event.start_mark.line) + self.first_line
