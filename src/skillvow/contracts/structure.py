"""Markdown read as data, through the shape that its contract gives."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from msgspec import Struct, field

from skillvow.contracts import headings
from skillvow.contracts.shape import DocumentShape, snake_case
from skillvow.contracts.values import column_keys, expects_array, parse_scalar, read_array, read_scalar
from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath, as_list
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.outline import Block, parse_label, undecorated, words

_MAX_FAULTS = 100


class MarkdownReading(Struct, frozen=True):
    document: Document
    faults: tuple[SkillvowError, ...] = ()
    """Why the data may not be what the text says: a repeated, lost or malformed heading."""


def read_markdown(
    outline: list[Block], path: str, shape: DocumentShape, given: Collection[str] = ()
) -> MarkdownReading:
    """`given` are the keys that the frontmatter has, which the body need not."""
    if any(block.is_hash_heading for block in outline):
        outline = [_without_underline(block) for block in outline]
    reader = _StructureReader(shape, path)
    data = reader.read(outline, given)
    return MarkdownReading(Document(data, path, lambda: reader.lines), tuple(reader.faults.values()))


def _without_underline(block: Block) -> Block:
    """Markdown makes a heading of a line with `---` right below it. Among `#` headings, it is meant as a value."""
    if block.info == "underlined":
        return Block("paragraph", block.line, block.text)
    return block


class _OpenObject(Struct):
    """An object that is being filled: the document, an item of an array, or the value of one key."""

    shape: DocumentShape
    where: KeyPath
    level: int = 0
    data: dict[str, Any] = field(default_factory=dict)
    item_level: int = 0
    """The level of the headings of its items, or 0 before the first item."""
    key_lines: dict[str, int] = field(default_factory=dict)
    """Where each key was first given, with or without a value."""
    item_lines: dict[tuple[str, str], int] = field(default_factory=dict)
    """The line of each item, by its array and its title."""
    sections: list[headings.WrittenSection] = field(default_factory=list)


class _OpenField(Struct, frozen=True):
    """The key that the coming blocks are the value of, with the level and line of its heading."""

    key: str
    level: int
    line: int


class _StructureReader:
    def __init__(self, shape: DocumentShape, path: str) -> None:
        self.faults: dict[int, SkillvowError] = {}
        """The first fault on each line."""
        self._path = path
        self._has_structure = bool(shape.section_keys or shape.repeated)
        self._title: Block | None = None
        self._characters_read = 0
        self.lines: dict[KeyPath, int] = {}
        self._objects = [_OpenObject(shape, ())]
        self._field: _OpenField | None = None
        self._body: list[Block] = []
        self._has_seen_heading = False

    @property
    def _current(self) -> _OpenObject:
        return self._objects[-1]

    def _report(self, message: str, line: int) -> None:
        if len(self.faults) < _MAX_FAULTS:
            self.faults.setdefault(line, SkillvowError(message, self._path, line))

    def _report_repeat(self, name: str, line: int, first_line: int) -> None:
        self._report(f"'{name[:80]}' repeats line {first_line}; remove one, or restore a heading between them", line)

    def read(self, outline: list[Block], given: Collection[str]) -> dict[str, Any]:
        next_headings = iter([block for block in outline if block.kind == "heading"][1:])
        for block in outline:
            if block.kind == "heading":
                self._read_heading(block, next(next_headings, None))
            elif self._field and (key := self._bold_label_key(block)):
                self._close_field()
                self._open_bold_label(key, block)
            else:
                self._body.append(block)
        self._close_field()
        if self._current.sections:
            self._current.sections[-1].ends_document = True
        while len(self._objects) > 1:
            self._report_lost_sections(self._objects.pop())
        root = self._current
        self._report_lost_sections(root, given)
        lacking = [key for key in root.shape.title_keys if key not in root.data and key not in given]
        if lacking and root.data and self._title is None:
            self._report(f"the title that gives '{lacking[0]}' is lost or malformed", outline[0].line)
        return root.data

    def _report_lost_sections(self, target: _OpenObject, given: Collection[str] = ()) -> None:
        """A section may be left out. It is lost if its name or its value stands in another section."""
        for key in target.shape.section_keys:
            if key in target.key_lines or key in target.data or key in given:
                continue
            for section in target.sections:
                if line := headings.trace_of(key, section, target.shape):
                    self._report(f"the heading of '{key}' is lost or malformed here", line)
                    break

    def _open_field(self, key: str, level: int, line: int) -> None:
        self._field = _OpenField(key, level, line)
        first_line = self._current.key_lines.setdefault(key, line)
        is_data = self._has_structure or key in self._current.shape.properties
        if first_line != line and key and is_data:
            self._report_repeat(key, line, first_line)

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
        if key is None or key not in self._current.data:
            return key
        self._report_repeat(key, block.line, self.lines[(*self._current.where, key)])
        return None

    def _open_bold_label(self, key: str, paragraph: Block) -> None:
        self._open_field(key, self._current.level + 1, paragraph.line)
        first_line, _, rest = paragraph.text.partition("\n")
        label = parse_label(first_line)
        if label and label.value:
            self._body = [Block("paragraph", paragraph.line, f"{label.value}\n{rest}".strip())]
        elif rest:
            self._body = [Block("paragraph", paragraph.line + 1, rest.strip())]

    def _read_heading(self, heading: Block, next_heading: Block | None) -> None:
        title = _plain_title(heading)
        if self._has_structure and not title:
            self._report("this heading has no text", heading.line)
        known_key = self._current.shape.key_for(title) or self._inline_key(title)
        if self._has_structure and self._title and words(title) == words(self._title.text) and not known_key:
            self._report_repeat(title, heading.line, self._title.line)
        if not known_key and self._is_inside_field(heading):
            if any(headings.starts_item(title, next_heading, parent.shape) for parent in self._objects):
                self._report(f"'{title[:80]}' is at the wrong level, or the heading above it is", heading.line)
            self._body.append(heading)
            return
        self._close_field()
        if not self._has_seen_heading and heading.level == 1:
            self._current.key_lines.clear()  # a label above the title is chat, which a section overrides
        # A key that the current object still lacks belongs to it, whatever the heading's level.
        if not known_key or known_key in self._current.data:
            while self._current.level >= heading.level:
                self._report_lost_sections(self._objects.pop())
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
            self._open_field(key, heading.level, heading.line)
            return

        array_key = self._array_key(heading, title, next_heading, trust_template=not may_be_document_title)
        if array_key is not None:
            self._open_item(array_key, heading, title)
        elif is_first and (texts := shape.match_title(title)) is not None:
            self._title = heading
            self._set_from_title(texts, heading.line)
        elif (label := parse_label(title)) and (key := shape.key_for(label.name)):
            self._open_field(key, heading.level, heading.line)
            self._body = [Block("paragraph", heading.line, label.value)]
        elif not may_be_document_title:
            self._open_field(snake_case(title), heading.level, heading.line)
            if self._is_stray_section(heading, title):
                self._report(f"'{title[:80]}' belongs to an item whose heading is lost or malformed", heading.line)

    def _is_stray_section(self, heading: Block, title: str) -> bool:
        """A `## Notes` beside the items is the document's own, even if each item has a `### Notes`."""
        is_beside_items = heading.level <= self._current.item_level
        return not is_beside_items and headings.item_key(title, self._current.shape) is not None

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
        first_line = parent.item_lines.setdefault((key, title), heading.line)
        if first_line != heading.line:
            self._report_repeat(title, heading.line, first_line)
        if item.shape.match_title(title) is None:
            self._report(f"'{title[:80]}' does not follow the structure's heading for '{key}'", heading.line)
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
        self._report_malformed_headings()
        if self._field:
            self._current.sections.append(headings.WrittenSection(self._field.key, self._field.line, self._body))
        elif self._has_seen_heading:
            self._current.sections.append(headings.WrittenSection(None, 0, self._body))
        if self._field is None:
            self._read_labelled_lines(self._current, self._body)
        elif self._field.key not in self._current.shape.repeated:
            self._read_value(self._current, self._field.key, self._body, self._field.line)
        self._field = None
        self._body = []

    def _report_malformed_headings(self) -> None:
        shape = self._current.shape
        is_in_known_field = self._field and self._field.key not in shape.repeated and shape.key_for(self._field.key)
        expects_items = self._has_seen_heading and not is_in_known_field
        for line, text in headings.short_lines(self._body):
            if any(headings.is_malformed_heading(text, parent.shape) for parent in self._objects):
                self._report(f"'{text[:80]}' is a malformed heading", line)
            elif expects_items and headings.is_label_of_item(text, shape):
                self._report(f"'{text[:80]}' belongs to an item whose heading is lost or malformed", line)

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
                if not key:
                    continue
                if key in target.data:
                    is_chat = not self._has_seen_heading and self._has_structure
                    agrees = parse_scalar(label.value, target.shape.schema_of(key)) == target.data[key]
                    if not agrees and not is_chat:
                        self._report_repeat(key, line, self.lines[(*target.where, key)])
                    continue
                target.key_lines.setdefault(key, line)
                items = [] if label.value else _items_below(body, index)
                self._read_value(target, key, items or [Block("paragraph", line, label.value)], line)

    def _read_value(self, target: _OpenObject, key: str, body: list[Block], line: int) -> None:
        schema = target.shape.schema_of(key)
        where = (*target.where, key)
        if self._passes_limit(body):
            self.faults.setdefault(0, TooLargeError("the sections pass the limit of text", self._path, line))
        elif _is_array(schema, body):
            self._report_repeated_columns(body, DocumentShape.of_schema(target.shape.item_schema_of(key)))
            entries = read_array(body, target.shape.item_schema_of(key))
            self._set(target, key, [entry.value for entry in entries], line)
            for index, entry in enumerate(entries):
                self.lines[(*where, index)] = entry.line
        elif _is_object(schema):
            inner = _OpenObject(DocumentShape.of_schema(schema), where)
            self._set(target, key, inner.data, line)
            self._read_labelled_lines(inner, body)
        elif scalar := read_scalar(body, schema):
            self._set(target, key, scalar.value, scalar.line)

    def _passes_limit(self, body: list[Block]) -> bool:
        """Count the body as read. Each comma in it may make a value."""
        self._characters_read += sum(len(block.text) for block in body)
        values = len(self.lines) + sum(block.text.count(",") for block in body)
        return self._characters_read > limits.SOURCE_BYTES or values > limits.MARKDOWN_MARKS

    def _report_repeated_columns(self, body: list[Block], shape: DocumentShape) -> None:
        for block in body:
            if block.is_header_row:
                for key, times in Counter(column_keys(block, shape)).items():
                    if key and times > 1:
                        self._report(f"the column '{key[:80]}' is repeated", block.line)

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
    return expects_array(schema)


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
