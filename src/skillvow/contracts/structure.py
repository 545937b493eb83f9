"""Markdown read as data, through the shape that its contract gives."""

import re
from itertools import pairwise
from typing import Any

from msgspec import Struct

from skillvow.contracts.shape import Shape, merged, snake
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.outline import Block, label, undecorated, words
from skillvow.core.yaml_reader import plain_scalar

_NOTHING = r"(?i)[(_*]*(?:none|n/a|-|—)\.?[)_*]*\.?"


class _Open(Struct):
    shape: Shape
    data: dict[str, Any]
    where: KeyPath
    level: int
    item_level: int = 0


class _Reading:
    def __init__(self, shape: Shape) -> None:
        self.opened = [_Open(shape, {}, (), 0)]
        self.lines: dict[KeyPath, int] = {}
        self.field: tuple[str, Block] | None = None
        self.body: list[Block] = []
        self.titled = False

    def read(self, outline: list[Block]) -> dict[str, Any]:
        headings = [block for block in outline if block.kind == "heading"]
        following = {id(block): after for block, after in pairwise(headings)}
        for block in outline:
            if block.kind == "heading":
                self.heading(block, following.get(id(block)))
            elif self.field and block.kind == "paragraph" and (key := self.bold_label(block)):
                self.close()
                first, _, rest = block.text.partition("\n")
                text, line = (label(first) or ("", ""))[1], block.line
                self.field = key, Block("heading", line, level=self.opened[-1].level + 1)
                self.body = [Block("paragraph", line + (not text), f"{text}\n{rest}".strip())] if text or rest else []
            else:
                self.body.append(block)
        self.close()
        return self.opened[0].data

    def bold_label(self, block: Block) -> str | None:
        """The key for `**Size:**`, which a model often writes where the structure has a heading."""
        top, bold = self.opened[-1], re.match(r"\*\*([^*\n]{1,80})\*\*", block.text)
        key = (
            top.shape.key(bold[1]) if bold and (":" in block.text[: bold.end() + 1] or bold[0] == block.text) else None
        )
        return key if key not in top.data else None

    def put(self, holder: _Open, key: str, value: Any, line: int) -> None:
        holder.data[key] = value
        self.lines[(*holder.where, key)] = line

    def heading(self, block: Block, after: Block | None) -> None:
        title = undecorated(undecorated(block.text).rstrip(":")).rstrip(":")
        top = self.opened[-1]
        inline = label(title)
        known = top.shape.key(title) or (inline and top.shape.key(inline[0]))
        if (
            self.field
            and block.level > self.field[1].level
            and not known
            and self.field[0] not in dict(top.shape.repeated)
        ):
            self.body.append(block)
            return
        self.close()
        while self.opened[-1].level >= block.level and not (known and known not in top.data):
            self.opened.pop()
        top, first = self.opened[-1], not self.titled
        self.titled = True
        if key := top.shape.key(title):
            self.field = key, block
        elif (
            first
            and (captured := top.shape.captured(title)) is not None
            and not self.is_item(top, block, title, after, sure=True)
        ):
            self.fill(top, captured, block.line)
        elif item := self.is_item(top, block, title, after, sure=first):
            self.open_item(top, *item, block, title)
        elif inline and (key := top.shape.key(inline[0])):
            self.field, self.body = (key, block), [Block("paragraph", block.line, inline[1])]
        elif not (first and block.level == 1):
            self.field = snake(title), block

    def is_item(
        self, top: _Open, block: Block, title: str, after: Block | None, *, sure: bool
    ) -> tuple[str, Shape] | None:
        """The array that a heading adds to. One that misses the pattern still does if an item's sections follow it."""
        for key, shape in top.shape.repeated:
            has_sections = bool(after and after.level > block.level and shape.key(after.text))
            fits = shape.captured(title) is not None and top.item_level in (0, block.level)
            if has_sections or (fits and not (sure and block.level == 1)):
                return key, shape
        return None

    def open_item(self, top: _Open, key: str, shape: Shape, block: Block, title: str) -> None:
        if not isinstance(top.data.get(key), list):
            self.put(top, key, [], block.line)
        item = _Open(shape, {}, (*top.where, key, len(top.data[key])), block.level)
        top.data[key].append(item.data)
        top.item_level = block.level
        self.lines[item.where] = block.line
        self.opened.append(item)
        self.fill(item, shape.captured(title) or {}, block.line)

    def fill(self, holder: _Open, texts: dict[str, str], line: int) -> None:
        for key, text in texts.items():
            self.put(holder, key, _scalar(text, merged(holder.shape.properties.get(key))), line)

    def close(self) -> None:
        """Give the blocks since the last heading to its field, or read them as labelled lines."""
        top, body = self.opened[-1], self.body
        if self.field is None:
            self.labelled(top, body)
        elif (key := self.field[0]) not in dict(top.shape.repeated):
            self.value(top, key, body, self.field[1].line)
        self.field, self.body = None, []

    def labelled(self, holder: _Open, body: list[Block]) -> None:
        for at, block in enumerate(body):
            for number, text in enumerate(block.text.split("\n") if block.kind != "fence" else (), block.line):
                if (named := label(text)) and (key := holder.shape.key(named[0])) and key not in holder.data:
                    below = [] if named[1] else _items_after(body, at)
                    self.value(holder, key, below or [Block("paragraph", number, named[1])], number)

    def value(self, holder: _Open, key: str, body: list[Block], line: int) -> None:
        schema, where = merged(holder.shape.properties.get(key)), (*holder.where, key)
        kinds = as_list(schema.get("type"))
        if "array" in kinds or "items" in schema or (not schema and any(block.kind == "item" for block in body)):
            entries = _entries(body, merged(schema.get("items")))
            self.put(holder, key, [entry for entry, _ in entries], line)
            self.lines.update({(*where, index): at for index, (_, at) in enumerate(entries)})
        elif "object" in kinds or "properties" in schema:
            inner = _Open(Shape(mapping(schema.get("properties"))), {}, where, 0)
            self.put(holder, key, inner.data, line)
            self.labelled(inner, body)
        elif body and words(body[0].text or "x"):
            is_word = "enum" in schema or (kinds and "string" not in kinds)
            text = "\n\n".join(_source(block) for block in (body[:1] if is_word else body))
            if not re.fullmatch(_NOTHING, text) or _scalar(text, schema) in schema.get("enum", ()):
                self.put(holder, key, _scalar(body[0].text if is_word else text, schema), body[0].line)
            elif not is_word:
                self.put(holder, key, "", body[0].line)


def _source(block: Block) -> str:
    if block.kind == "fence":
        return f"```{block.info}\n{block.text}```"
    return f"- {block.text}" if block.kind == "item" else block.text or " | ".join(block.cells)


def _items_after(body: list[Block], at: int) -> list[Block]:
    deeper = body[at].level if body[at].kind == "item" else -1
    end = next((n for n in range(at + 1, len(body)) if body[n].kind != "item" or body[n].level <= deeper), len(body))
    return body[at + 1 : end]


def _entries(body: list[Block], schema: dict[str, Any]) -> list[tuple[Any, int]]:
    """An array's values with their lines: from a table, a list, or one line of words between commas."""
    if (rows := [block for block in body if block.kind == "row"]) and schema.get("type", "object") == "object":
        shape = Shape(mapping(schema.get("properties")))
        keys = [shape.key(title) or snake(title) for title in rows[0].cells]
        cells = ((zip(keys, row.cells, strict=False), row.line) for row in rows if not row.level)
        return [({k: _scalar(c, merged(shape.properties.get(k))) for k, c in row if c}, line) for row, line in cells]
    items = [block for block in body if block.kind == "item"]
    outermost = min((item.level for item in items), default=0)
    texts = [(item.text, item.line) for item in items if item.level == outermost]
    if not items and body:
        parts = [part.strip() for part in re.split(r"[,\n]", body[0].text)]
        texts = [(part, body[0].line) for part in (parts if all(" " not in part for part in parts) else [body[0].text])]
    return [
        (_scalar(undecorated(text), schema), line) for text, line in texts if text and not re.fullmatch(_NOTHING, text)
    ]


def _scalar(text: str, schema: dict[str, Any]) -> Any:
    """Text, or the number, truth value or member of an enum that the schema expects it to spell."""
    word, kinds = undecorated(text), as_list(schema.get("type"))
    for option in as_list(schema.get("enum")):
        if str(option).casefold() == word.rstrip(".").casefold():
            return option
    if kinds and "string" not in kinds:
        return plain_scalar({"yes": "true", "no": "false"}.get(word.lower(), word))
    return text.strip() if "\n" in text else word


def read_markdown(outline: list[Block], path: str, shape: Shape) -> Document:
    if any(block.kind == "heading" and not block.info for block in outline):
        # A value with `---` right below it is a value and a rule, though Markdown makes a heading of it.
        outline = [Block("paragraph", b.line, b.text) if b.info == "underlined" else b for b in outline]
    reading = _Reading(shape)
    data = reading.read(outline)
    return Document(data, path, lambda: reading.lines)
