"""Signs that a heading of a Markdown payload was lost or malformed."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from skillvow.contracts.shape import DocumentShape
from skillvow.contracts.values import expects_array, expects_word, is_word_of, says_none
from skillvow.core.outline import Block, blocks, parse_label

_MAX_HEADING_LENGTH = 300
_HTML_HEADING = r"(?im)^ {0,3}<h[1-6]\b[^>\n]{0,200}>([^<\n]{1,300})</h"


class WrittenSection(Struct):
    key: str | None
    """None for the blocks between an object's own heading and its first section."""
    line: int
    body: list[Block]
    ends_document: bool = False


def short_lines(body: list[Block]) -> Iterator[tuple[int, str]]:
    """Each line outside fences that could be meant as a heading, with its number."""
    for block in body:
        if block.kind == "fence":
            continue
        for number, text in enumerate(block.text.split("\n"), block.line):
            if len(text) <= _MAX_HEADING_LENGTH:
                yield number, text.strip()


def named_key(text: str, shape: DocumentShape) -> str | None:
    """The key that a line such as `Size` or `Size: large` names."""
    label = parse_label(text)
    return shape.key_for(label.name if label else text)


def item_key(text: str, shape: DocumentShape) -> str | None:
    """The key that a line names in an item of the shape, at any depth."""
    for item in shape.repeated.values():
        if key := named_key(text, item) or item_key(text, item):
            return key
    return None


def is_malformed_heading(text: str, shape: DocumentShape) -> bool:
    """Whether a line of text, such as `###Size`, is meant as one of the shape's headings. `#12 is fixed` is not."""
    match = re.fullmatch(r"\\?([#＃]+)\s*(.+)", text)
    if match is None:
        return False
    marks, title = match.groups()
    if named_key(title, shape) in shape.section_keys:
        return True
    return len(marks) > 1 and any(item.match_title(title) is not None for item in shape.repeated.values())


def html_heading_line(text: str, shape: DocumentShape) -> int | None:
    """The first line such as `<h3>Size</h3>` that is meant as one of the shape's headings.

    Markdown leaves out such a line, and the lines right below it.
    """
    if not re.search(_HTML_HEADING, text):
        return None
    fenced_lines: set[int] = set()
    for block in blocks(text):
        if block.kind == "fence":
            fenced_lines.update(range(block.line, block.line + len(block.text.splitlines())))
    for number, line in enumerate(text.split("\n"), 1):
        match = None if number in fenced_lines else re.match(_HTML_HEADING, line)
        if match and (item_key(match[1], shape) or is_malformed_heading(f"## {match[1]}", shape)):
            return number
    return None


def starts_item(title: str, next_heading: Block | None, shape: DocumentShape) -> bool:
    """Whether a heading has the form of an item's, such as `[ID]: [TITLE]`, and an item's first section follows."""
    if next_heading is None:
        return False
    for item in shape.repeated.values():
        follows_template = len(item.title_keys) > 1 and item.match_title(title) is not None
        if follows_template and item.key_for(next_heading.text) in item.section_keys[:1]:
            return True
    return False


def is_label_of_item(text: str, shape: DocumentShape) -> bool:
    """Whether a line such as `Size: large` fills a key of an item, where items have labels and no sections."""
    label = parse_label(text) if shape.repeated else None
    if label is None or shape.key_for(label.name):
        return False
    return any(item.key_for(label.name) and not item.section_keys for item in shape.repeated.values())


def trace_of(key: str, section: WrittenSection, shape: DocumentShape) -> int | None:
    """The line in the section at which a key that has no heading seems to start."""
    if section.key is not None and not shape.key_for(section.key):
        is_misspelling = get_close_matches(section.key, [key.lower()], cutoff=0.75)
        return section.line if is_misspelling else None
    for line, text in _lines_outside_lists(section.body):
        if named_key(text, shape) == key:
            return line
    if section.key is None:
        surplus = [block for block in section.body if block.kind != "fence" and not parse_label(block.text)]
        holds_prose = key != shape.section_keys[0]
    elif section.key in shape.section_keys[: shape.section_keys.index(key)]:
        schema = shape.schema_of(section.key)
        surplus = _surplus_blocks(section.body, schema)
        holds_prose = not expects_array(schema) and not expects_word(schema)
    else:
        return None
    may_be_prose = holds_prose or section.ends_document  # chat may follow the document
    for block in surplus:
        if _could_be_value(block, shape.schema_of(key), may_be_prose=may_be_prose):
            return block.line
    return None


def _lines_outside_lists(body: list[Block]) -> Iterator[tuple[int, str]]:
    """Markdown joins a line right below a list to its last item. If it is not indented, it may be meant as its own."""
    for block in body:
        if block.kind != "item":
            yield from short_lines([block])
            continue
        for number, text in enumerate(block.text.split("\n")[1:], block.line + 1):
            if len(text) <= _MAX_HEADING_LENGTH and not text.startswith((" ", "\t")):
                yield number, text


def _surplus_blocks(body: list[Block], schema: dict[str, Any]) -> list[Block]:
    """Each paragraph, list or table that starts after the section's own value."""
    starts = [block for block in body if block.kind == "paragraph" or block.starts_list or block.is_header_row]
    if expects_array(schema):
        for index, block in enumerate(starts):
            if block.kind != "paragraph" or says_none(block.text):  # the paragraphs before it introduce the list
                return starts[index + 1 :]
    return starts[1:]


def _could_be_value(block: Block, schema: dict[str, Any], *, may_be_prose: bool) -> bool:
    """Whether a block reads as a value of the schema. `may_be_prose` says that a paragraph is usual where it stands."""
    if block.kind != "paragraph":
        return expects_array(schema) or not schema
    if says_none(block.text):
        return True
    if expects_array(schema):
        return not may_be_prose and " " not in block.text.replace(", ", ",")
    if expects_word(schema):
        return is_word_of(block.text, schema)
    return not may_be_prose
