"""The fields of a file table: `## Steps`, `Owner:`, `Status: Ready` and a bare `Layer`."""

import re
from typing import Literal

from msgspec import Struct

from skillvow.core.outline import Block, blocks, parse_label, title_words, words

# A name with one of these is a pattern or a key path, such as `TR-[system]-NNN` or `rates.base`.
_NOT_A_LITERAL_NAME = r"[\[\]<>{}*]|NNN|\w\.\w"
# A value with one of these is a placeholder or a choice, such as `[name]` or `Ready | Done`.
_NOT_A_LITERAL_VALUE = r"[\[<{|]"
# What separates labels on one line: `Owner: a | Status: b`, or `{"owner": "a", "status": "b"}`.
_LABEL_SEPARATOR = r" [|·] |(?<=[{,]) ?(?=\")"


class TableField(Struct, frozen=True):
    kind: Literal["heading", "label", "bare"]
    name: str
    value: str = ""
    """What a label's value must start with. Empty if any value will do."""


class FieldProblem(Struct, frozen=True):
    reason: str
    line: int = 1


class LabelValue(Struct, frozen=True):
    text: str
    """As it is written."""
    line: int


def parse_field(text: str) -> TableField | None:
    """The field that a file table names, or None for one that cannot be located reliably.

    >>> parse_field("Status: Ready"), parse_field("TR-[system]-NNN")
    (TableField(kind='label', name='status', value='ready'), None)
    """
    text = text.replace("**", "").strip()
    is_heading = text.startswith("#")
    label = None if is_heading else parse_label(text)
    name = label.name if label else text
    if re.search(_NOT_A_LITERAL_NAME, name) or not words(text):
        return None
    if label is None:
        return TableField("heading" if is_heading else "bare", words(name))
    if re.search(_NOT_A_LITERAL_VALUE, label.value):
        return TableField("label", words(name))
    return TableField("label", words(name), words(label.value))


def guarantees(promised: TableField, needed: TableField) -> bool:
    """Whether a producer's promise of one field covers a consumer's need of another."""
    kinds_agree = promised.kind == needed.kind or "bare" in (promised.kind, needed.kind)
    values_agree = not needed.value or needed.value == promised.value
    return promised.name == needed.name and kinds_agree and values_agree


class FileFields:
    """The headings, table columns and labels of one file."""

    def __init__(self, text: str) -> None:
        self._headings: set[str] = set()
        self._columns: set[str] = set()
        self._labels: dict[str, list[LabelValue]] = {}
        self.blocks = blocks(text)
        for block in self.blocks:
            self._add_block(block)
        self._add_labelled_lines(text)

    def _add_block(self, block: Block) -> None:
        if block.kind == "heading":
            self._headings.update(_heading_names(block))
        elif block.is_header_row:
            self._columns.update(words(cell) for cell in block.cells)
        elif block.kind == "row" and len(block.cells) == 2:
            name, value = block.cells
            self._add_label(name, value, block.line)

    def _add_labelled_lines(self, text: str) -> None:
        in_fence = False
        for number, line in enumerate(text.split("\n"), 1):
            if line.startswith(("```", "~~~")):
                in_fence = not in_fence
            if in_fence or ":" not in line:
                continue
            for part in re.split(_LABEL_SEPARATOR, line):
                if label := parse_label(part):
                    self._add_label(label.name, label.value, number)

    def _add_label(self, name: str, value: str, line: int) -> None:
        self._labels.setdefault(words(name), []).append(LabelValue(value, line))

    def label(self, name: str) -> LabelValue | None:
        """The first label of this name. A header's `Status:` is the file's, and one further down is a part's."""
        return min(self._labels.get(name, []), key=lambda value: value.line, default=None)

    def section(self, name: str) -> list[Block]:
        """The first heading of this name, then all that stands under it. Empty if there is no such heading."""
        section: list[Block] = []
        for block in self.blocks:
            is_heading = block.kind == "heading"
            if section and is_heading and block.level <= section[0].level:
                break
            if section or (is_heading and name in _heading_names(block)):
                section.append(block)
        return section

    def lacks(self, field: TableField) -> FieldProblem | None:
        """Why the file does not have the field, or None if it has."""
        if field.kind == "heading":
            return None if field.name in self._headings else FieldProblem("no such heading")
        if field.name in self._labels:
            return _wrong_value(self._labels[field.name], field.value)
        if field.kind == "label":
            return FieldProblem("no such label")
        if field.name in self._headings or field.name in self._columns:
            return None
        return FieldProblem("no such label, heading or column")


def _heading_names(heading: Block) -> set[str]:
    without_remark = re.split(r"[(:]|\s[—–-]\s", heading.text)[0]
    return {words(heading.text), title_words(without_remark)}


def _wrong_value(values: list[LabelValue], expected: str) -> FieldProblem | None:
    """One value must start with the expected words: `ready for review` meets `ready`, and `readying` does not."""
    if not expected or any(f"{words(value.text)} ".startswith(f"{expected} ") for value in values):
        return None
    first = values[0]
    return FieldProblem(f"it says '{words(first.text)[:60]}'", first.line)
