"""Markdown read as data, through the shape that its contract gives."""

import re
from typing import Any

from msgspec import Struct, field

from skillvow.contracts.shape import Shape, snake_case
from skillvow.contracts.values import parse_scalar, read_array, read_scalar
from skillvow.core.documents import Document, KeyPath, as_list
from skillvow.core.outline import Block, parse_label, undecorated


def read_markdown(outline: list[Block], path: str, shape: Shape) -> Document:
    if any(block.is_hash_heading for block in outline):
        outline = [_without_underline(block) for block in outline]
    reader = _StructureReader(shape)
    data = reader.read(outline)
    return Document(data, path, lambda: reader.lines)


def _without_underline(block: Block) -> Block:
    """Markdown makes a heading of a line with `---` right below it. Among `#` headings, it is meant as a value."""
    if block.info == "underlined":
        return Block("paragraph", block.line, block.text)
    return block


class _OpenObject(Struct):
    """An object that is being filled: the document, an item of an array, or the value of one key."""

    shape: Shape
    where: KeyPath
    level: int = 0
    data: dict[str, Any] = field(default_factory=dict)
    item_level: int = 0
    """The level of the headings of its items, or 0 before the first item."""


class _OpenField(Struct, frozen=True):
    """The key that the coming blocks are the value of, with the level and line of its heading."""

    key: str
    level: int
    line: int


class _StructureReader:
    def __init__(self, shape: Shape) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._objects = [_OpenObject(shape, ())]
        self._field: _OpenField | None = None
        self._body: list[Block] = []
        self._has_seen_heading = False

    @property
    def _current(self) -> _OpenObject:
        return self._objects[-1]

    def read(self, outline: list[Block]) -> dict[str, Any]:
        headings = [block for block in outline if block.kind == "heading"]
        next_headings = iter(headings[1:])
        for block in outline:
            if block.kind == "heading":
                self._read_heading(block, next(next_headings, None))
            elif self._field and (key := self._bold_label_key(block)):
                self._close_field()
                self._open_bold_label(key, block)
            else:
                self._body.append(block)
        self._close_field()
        return self._objects[0].data

    def _bold_label_key(self, block: Block) -> str | None:
        """The key for `**Size:**`, which a model often writes where the structure has a heading."""
        if block.kind != "paragraph":
            return None
        bold = re.match(r"\*\*([^*\n]{1,80})\*\*", block.text)
        if bold is None:
            return None
        has_colon = ":" in block.text[: bold.end() + 1]
        if not has_colon and bold[0] != block.text:
            return None
        key = self._current.shape.key_for(bold[1])
        return None if key in self._current.data else key

    def _open_bold_label(self, key: str, paragraph: Block) -> None:
        self._field = _OpenField(key, self._current.level + 1, paragraph.line)
        first_line, _, rest = paragraph.text.partition("\n")
        label = parse_label(first_line)
        if label and label.value:
            self._body = [Block("paragraph", paragraph.line, f"{label.value}\n{rest}".strip())]
        elif rest:
            self._body = [Block("paragraph", paragraph.line + 1, rest.strip())]

    def _read_heading(self, heading: Block, next_heading: Block | None) -> None:
        title = _plain_title(heading)
        known_key = self._current.shape.key_for(title) or self._inline_key(title)
        if not known_key and self._is_inside_field(heading):
            self._body.append(heading)
            return
        self._close_field()
        # A key that the current object still lacks belongs to it, whatever the heading's level.
        if not known_key or known_key in self._current.data:
            while self._current.level >= heading.level:
                self._objects.pop()
        self._open_heading(heading, title, next_heading)
        self._has_seen_heading = True

    def _is_inside_field(self, heading: Block) -> bool:
        if self._field is None or self._field.key in self._current.shape.repeated:
            return False
        return heading.level > self._field.level

    def _inline_key(self, title: str) -> str | None:
        """The key of a heading that carries its value, such as `### Size: large`."""
        label = parse_label(title)
        return self._current.shape.key_for(label.name) if label else None

    def _open_heading(self, heading: Block, title: str, next_heading: Block | None) -> None:
        """Read the heading as a known key, the document's title, an item, a key with its value, or a new key."""
        shape = self._current.shape
        is_first = not self._has_seen_heading
        may_be_document_title = is_first and heading.level == 1
        if key := shape.key_for(title):
            self._field = _OpenField(key, heading.level, heading.line)
            return

        array_key = self._array_key(heading, title, next_heading, trust_template=not may_be_document_title)
        if array_key is not None:
            self._open_item(array_key, heading, title)
        elif is_first and (texts := shape.match_title(title)) is not None:
            self._set_from_title(texts, heading.line)
        elif (label := parse_label(title)) and (key := shape.key_for(label.name)):
            self._field = _OpenField(key, heading.level, heading.line)
            self._body = [Block("paragraph", heading.line, label.value)]
        elif not may_be_document_title:
            self._field = _OpenField(snake_case(title), heading.level, heading.line)

    def _array_key(self, heading: Block, title: str, next_heading: Block | None, *, trust_template: bool) -> str | None:
        """The array that a heading adds to. One that misses the template still does if an item's sections follow."""
        is_at_item_level = self._current.item_level in (0, heading.level)
        for key, item_shape in self._current.shape.repeated.items():
            if next_heading and next_heading.level > heading.level and item_shape.key_for(next_heading.text):
                return key
            if trust_template and is_at_item_level and item_shape.match_title(title) is not None:
                return key
        return None

    def _open_item(self, key: str, heading: Block, title: str) -> None:
        parent = self._current
        if not isinstance(parent.data.get(key), list):
            self._set(parent, key, [], heading.line)
        items = parent.data[key]
        item = _OpenObject(parent.shape.repeated[key], (*parent.where, key, len(items)), heading.level)
        items.append(item.data)
        parent.item_level = heading.level
        self.lines[item.where] = heading.line
        self._objects.append(item)
        self._set_from_title(item.shape.match_title(title) or {}, heading.line)

    def _set_from_title(self, texts: dict[str, str], line: int) -> None:
        for key, text in texts.items():
            self._set(self._current, key, parse_scalar(text, self._current.shape.schema_of(key)), line)

    def _close_field(self) -> None:
        """Give the blocks since the last heading to its field, or read them as labelled lines."""
        if self._field is None:
            self._read_labelled_lines(self._current, self._body)
        elif self._field.key not in self._current.shape.repeated:
            self._read_value(self._current, self._field.key, self._body, self._field.line)
        self._field = None
        self._body = []

    def _read_labelled_lines(self, target: _OpenObject, body: list[Block]) -> None:
        """Fill keys from lines such as `Size: large`. A label with no value takes the list below it."""
        for index, block in enumerate(body):
            if block.kind == "fence":
                continue
            for line, text in enumerate(block.text.split("\n"), block.line):
                label = parse_label(text)
                if label is None:
                    continue
                key = target.shape.key_for(label.name)
                if not key or key in target.data:
                    continue
                items = [] if label.value else _items_below(body, index)
                self._read_value(target, key, items or [Block("paragraph", line, label.value)], line)

    def _read_value(self, target: _OpenObject, key: str, body: list[Block], line: int) -> None:
        schema = target.shape.schema_of(key)
        where = (*target.where, key)
        if _is_array(schema, body):
            entries = read_array(body, target.shape.item_schema_of(key))
            self._set(target, key, [entry.value for entry in entries], line)
            for index, entry in enumerate(entries):
                self.lines[(*where, index)] = entry.line
        elif _is_object(schema):
            inner = _OpenObject(Shape.of_schema(schema), where)
            self._set(target, key, inner.data, line)
            self._read_labelled_lines(inner, body)
        elif scalar := read_scalar(body, schema):
            self._set(target, key, scalar.value, scalar.line)

    def _set(self, target: _OpenObject, key: str, value: Any, line: int) -> None:
        target.data[key] = value
        self.lines[(*target.where, key)] = line


def _plain_title(heading: Block) -> str:
    """`Size`, from `**Size:**` or from `**Size**:`."""
    title = undecorated(heading.text).rstrip(":")
    return undecorated(title).rstrip(":")


def _is_array(schema: dict[str, Any], body: list[Block]) -> bool:
    if not schema:
        return any(block.kind == "item" for block in body)
    return "array" in as_list(schema.get("type")) or "items" in schema


def _is_object(schema: dict[str, Any]) -> bool:
    return "object" in as_list(schema.get("type")) or "properties" in schema


def _items_below(body: list[Block], index: int) -> list[Block]:
    """The list that follows a paragraph, or that is nested in an item."""
    parent = body[index]
    end = index + 1
    while end < len(body) and body[end].kind == "item":
        if parent.kind == "item" and body[end].level <= parent.level:
            break
        end += 1
    return body[index + 1 : end]
