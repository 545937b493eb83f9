"""The blocks of one Markdown section read as a value of the type that its schema expects."""

import re
from typing import Any

from msgspec import Struct

from skillvow.contracts.shape import DocumentShape, snake_case
from skillvow.core.documents import as_list
from skillvow.core.outline import Block, undecorated, words
from skillvow.core.yaml_reader import plain_scalar

_BOOLEAN_WORDS = {"yes": "true", "no": "false"}


class LocatedValue(Struct, frozen=True):
    value: Any
    line: int


def parse_scalar(text: str, schema: dict[str, Any]) -> Any:
    """Text, or the number, truth value or member of an enum that the schema expects it to spell.

    >>> parse_scalar("**High.**", {"enum": ["low", "high"]}), parse_scalar("Yes", {"type": "boolean"})
    ('high', True)
    """
    word = undecorated(text)
    for option in as_list(schema.get("enum")):
        if str(option).casefold() == word.rstrip(".").casefold():
            return option
    if _excludes_strings(schema):
        return plain_scalar(_BOOLEAN_WORDS.get(word.lower(), word))
    return text.strip() if "\n" in text else word


def read_scalar(body: list[Block], schema: dict[str, Any]) -> LocatedValue | None:
    """The value of a section, or None if it gives none. "N/A" is an empty string where text is expected."""
    if not body:
        return None
    first = body[0]
    is_only_punctuation = first.text and not words(first.text)
    if is_only_punctuation:
        return None

    if expects_word(schema):  # one word is expected, and later blocks explain it
        if _gives_no_value(_markdown_of(first), schema):
            return None
        return LocatedValue(parse_scalar(first.text, schema), first.line)

    text = "\n\n".join(_markdown_of(block) for block in body)
    if says_none(text):
        return LocatedValue("", first.line)
    return LocatedValue(parse_scalar(text, schema), first.line)


def read_array(body: list[Block], item_schema: dict[str, Any]) -> list[LocatedValue]:
    """An array's values: from a table, a list, or one line of words between commas."""
    rows = [block for block in body if block.kind == "row"]
    if rows and item_schema.get("type", "object") == "object":
        return _table_objects(rows, DocumentShape.of_schema(item_schema))
    return [
        LocatedValue(parse_scalar(undecorated(entry.text), item_schema), entry.line)
        for entry in _list_entries(body)
        if entry.text and not says_none(entry.text)
    ]


def column_keys(header: Block, shape: DocumentShape) -> list[str]:
    return [shape.key_for(title) or snake_case(title) for title in header.cells]


def _table_objects(rows: list[Block], shape: DocumentShape) -> list[LocatedValue]:
    """The rows of all tables, each read by its own table's header."""
    keys: list[str] = []
    objects = []
    for row in rows:
        if row.is_header_row:
            keys = column_keys(row, shape)
            continue
        cells = zip(keys, row.cells, strict=False)
        values = {key: parse_scalar(cell, shape.schema_of(key)) for key, cell in cells if cell}
        objects.append(LocatedValue(values, row.line))
    return objects


def _list_entries(body: list[Block]) -> list[Block]:
    """The outermost list items. Without a list, the first block: `a, b` is two entries, and `a b, c` is one."""
    if items := [block for block in body if block.kind == "item"]:
        outermost = min(item.level for item in items)
        return [item for item in items if item.level == outermost]
    if not body:
        return []
    first = body[0]
    parts = [part.strip() for part in re.split(r"[,\n]", first.text)]
    if any(" " in part for part in parts):
        return [first]
    return [Block("item", first.line, part) for part in parts]


def _markdown_of(block: Block) -> str:
    if block.kind == "fence":
        return f"```{block.info}\n{block.text}```"
    if block.kind == "item":
        return f"- {block.text}"
    return block.text or " | ".join(block.cells)


def expects_array(schema: dict[str, Any]) -> bool:
    return "array" in as_list(schema.get("type")) or "items" in schema


def expects_word(schema: dict[str, Any]) -> bool:
    return "enum" in schema or _excludes_strings(schema)


def is_word_of(text: str, schema: dict[str, Any]) -> bool:
    """Whether the text is a member of the schema's enum, or without one, a number or a truth value."""
    value = parse_scalar(text, schema)
    if "enum" in schema:
        return value in as_list(schema["enum"])
    return isinstance(value, int | float)


def _excludes_strings(schema: dict[str, Any]) -> bool:
    types = as_list(schema.get("type"))
    return bool(types) and "string" not in types


def says_none(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)[(_*]*(?:none|n/a|-|—)\.?[)_*]*\.?", text))


def _gives_no_value(text: str, schema: dict[str, Any]) -> bool:
    """The word "none" is a value only where the enum lists it."""
    return says_none(text) and parse_scalar(text, schema) not in schema.get("enum", ())
