"""What a sentence can ask of one file. Each requirement describes itself, and finds the file's problem."""

import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from skillvow.contracts.fields import FieldProblem, FileFields, LabelValue, TableField
from skillvow.core import paths
from skillvow.core.outline import Block, undecorated, words
from skillvow.core.text import count

ItemKind = Literal["item", "row", "checkbox"]
_REMARK = r"\s+(?:[(#]|<!--|[—–-]\s)"


class CheckedFile(Struct, frozen=True):
    path: str
    fields: FileFields
    exists: Callable[[str], bool]
    """Whether a path of the repository is a file."""


class FilePart(Struct, frozen=True):
    """A field or a section, with its name as the sentence spells it."""

    kind: Literal["heading", "label", "bare"]
    title: str

    @property
    def field(self) -> TableField:
        return TableField(self.kind, words(self.title))

    def __str__(self) -> str:
        spellings = {"heading": f"`## {self.title}`", "label": f"`{self.title}:`", "bare": f"`{self.title}`"}
        return spellings[self.kind]

    def value_in(self, file: CheckedFile) -> LabelValue | None:
        """The label's value, or the first text under the heading."""
        name = self.field.name
        if self.kind != "heading" and (label := file.fields.label(name)):
            return label
        section = file.fields.section(name)
        if self.kind == "label" or not section:
            return None
        for block in section[1:]:
            if text := _visible(block.text or " ".join(block.cells)):
                return LabelValue(text, block.line)
        return LabelValue("", section[0].line)


class Has(Struct, frozen=True):
    part: FilePart

    def __str__(self) -> str:
        return f"has {self.part}"

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        if self.part.value_in(file) is None:
            return _missing(self.part)
        return None


class Lacks(Struct, frozen=True):
    part: FilePart

    def __str__(self) -> str:
        return f"has no {self.part}"

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        value = self.part.value_in(file)
        if value is None:
            return None
        return FieldProblem(f"it has {self.part}", value.line)


class Filled(Struct, frozen=True):
    part: FilePart

    def __str__(self) -> str:
        return f"{self.part} is not empty"

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        value = self.part.value_in(file)
        if value is None:
            return _missing(self.part)
        if self._has_content(value, file):
            return None
        return FieldProblem(f"{self.part} is empty", value.line)

    def _has_content(self, value: LabelValue, file: CheckedFile) -> bool:
        name = self.part.field.name
        if self.part.kind == "heading" or not file.fields.label(name):
            return any(_is_content(block) for block in file.fields.section(name)[1:])
        return bool(words(_visible(value.text))) or self._has_list_below(value, file)

    def _has_list_below(self, value: LabelValue, file: CheckedFile) -> bool:
        """`Owners:` may have its value in a list that starts on the next line."""
        below = [block for block in file.fields.blocks if block.kind == "item" and block.line == value.line + 1]
        return any(block.starts_list or block.level for block in below)


class HasValue(Struct, frozen=True):
    part: FilePart
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.part} is {' or '.join(self.values)}"

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        value = self.part.value_in(file)
        if value is None:
            return _missing(self.part)
        first_line = value.text.partition("\n")[0]
        if any(_says(first_line, allowed) for allowed in self.values):
            return None
        return FieldProblem(f"{self.part} says '{first_line[:60]}'", value.line)


class ExistingPath(Struct, frozen=True):
    part: FilePart

    def __str__(self) -> str:
        return f"{self.part} is the path of a file that exists"

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        value = self.part.value_in(file)
        if value is None:
            return _missing(self.part)
        path = _path_in(value.text)
        candidates = [paths.join(folder, path) for folder in ("", paths.parent(file.path))]
        if path and any(file.exists(candidate) for candidate in candidates):
            return None
        return FieldProblem(f"{self.part} names '{path[:200]}', which is no file", value.line)


class Items(Struct, frozen=True):
    part: FilePart
    kind: ItemKind
    least: int
    most: int | None = None

    def __str__(self) -> str:
        if self.most is None:
            return f"{self.part} has at least {count(self.least, self._noun)}"
        return f"{self.part} has {self.least} to {count(self.most, self._noun)}"

    @property
    def _noun(self) -> str:
        return "checkbox item" if self.kind == "checkbox" else self.kind

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        section = file.fields.section(self.part.field.name)
        if not section:
            return _missing(self.part)
        found = self._count(section[1:])
        if found >= self.least and (self.most is None or found <= self.most):
            return None
        return FieldProblem(f"{self.part} has {count(found, self._noun)}", section[0].line)

    def _count(self, body: list[Block]) -> int:
        rows = len(_filled_rows(body))
        items = [block for block in body if block.kind == "item"]
        if self.kind == "row":
            return rows
        if self.kind == "checkbox":
            return sum(bool(re.match(r"\[[ xX]\]\s+\S", item.text)) for item in items)
        listed = sum(item.level == 0 and bool(words(undecorated(item.text))) for item in items)
        subsections = sum(block.kind == "heading" for block in body)
        return listed or rows or subsections


class Table(Struct, frozen=True):
    part: FilePart | None
    """The section that holds the table. With none, any table of the file will do."""
    columns: tuple[str, ...] = ()
    is_filled: bool = False
    """Whether every row must have something in each of the columns."""
    values: tuple[str, ...] = ()
    """What the last of the columns may hold. Empty if anything will do."""
    least_rows: int = 0

    def __str__(self) -> str:
        text = f"{self.part} has a table" if self.part else "has a table"
        if self.columns:
            text += f" with the columns {', '.join(self.columns)}"
        if self.least_rows:
            text += f" with at least {count(self.least_rows, 'row')}"
        if self.is_filled:
            text += ", filled in every row"
        if self.values:
            text += f", where {self.columns[-1]} is {' or '.join(self.values)}"
        return text

    def problem(self, file: CheckedFile) -> FieldProblem | None:
        body = file.fields.blocks
        if self.part:
            body = file.fields.section(self.part.field.name)
            if not body:
                return _missing(self.part)
        problems = [self._table_problem(table) for table in _tables(body)]
        if not problems:
            return FieldProblem("there is no table", body[0].line if self.part else 1)
        return None if None in problems else problems[0]

    def _table_problem(self, table: list[Block]) -> FieldProblem | None:
        rows = len(_filled_rows(table))
        if rows < self.least_rows:
            return FieldProblem(f"the table has {count(rows, 'row')}", table[0].line)
        header = [_value_words(cell) for cell in table[0].cells]
        for column in self.columns:
            if _value_words(column) not in header:
                return FieldProblem(f"the table has no column '{column}'", table[0].line)
            position = header.index(_value_words(column))
            for row in table[1:]:
                cell = row.cells[position] if position < len(row.cells) else ""
                if self.is_filled and not cell:
                    return FieldProblem(f"the row has no '{column}'", row.line)
                if not self._allows(column, cell):
                    return FieldProblem(f"its '{column}' says '{cell[:60]}'", row.line)
        return None

    def _allows(self, column: str, cell: str) -> bool:
        if not self.values or column != self.columns[-1]:
            return True
        return any(_says(cell, allowed) for allowed in self.values)


Requirement = Has | Lacks | Filled | HasValue | ExistingPath | Items | Table


def _missing(part: FilePart) -> FieldProblem:
    return FieldProblem(f"it has no {part}")


def _visible(text: str) -> str:
    return re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL).strip()


def _is_content(block: Block) -> bool:
    """A table's header and a check box with no text are only a frame for content."""
    text = _visible(block.text or " ".join(block.cells))
    return not block.is_header_row and bool(words(re.sub(r"^\[[xX]\]", "", text)))


def _says(text: str, allowed: str) -> bool:
    """Whether the text is the allowed value, apart from a remark. An id such as `ADR-NNNN` may have more after it.

    >>> _says("Small (two days)", "small"), _says("Small enough", "small"), _says("ADR-7, ADR-9", "ADR-NNNN")
    (True, False, True)
    """
    wanted = _value_words(allowed)
    if "NNN" in allowed:
        pattern = re.sub(r"\bn{3,}\b", r"\\d+", " ".join(map(re.escape, wanted)))
        return bool(re.match(rf"{pattern}\b", " ".join(_value_words(text))))
    return wanted in (_value_words(text), _value_words(re.split(_REMARK, text)[0]))


def _value_words(text: str) -> tuple[str, ...]:
    """Words without decoration. `+` and `#` count, so that `C++` is not `C#`. A lone symbol stands for itself."""
    return tuple(re.findall(r"(?:[^\W_]|[+#])+", text.casefold())) or (text.strip("`* "),)


def _path_in(value: str) -> str:
    """The path in a link, in a code span, or before a remark.

    >>> _path_in("[Combat](../combat.md#rules)"), _path_in("`a/b.md` (draft)"), _path_in("a/b.md — draft")
    ('../combat.md', 'a/b.md', 'a/b.md')
    """
    marked = re.search(r"\]\(([^)#]+)", value) or re.search(r"`([^`#]+)", value)
    if marked:
        return marked[1].strip()
    return re.split(_REMARK, value)[0].partition("#")[0].strip("*\"', }")


def _filled_rows(body: list[Block]) -> list[Block]:
    return [block for block in body if block.kind == "row" and not block.is_header_row and any(block.cells)]


def _tables(body: list[Block]) -> list[list[Block]]:
    """Each table as its header row, then its other rows."""
    tables: list[list[Block]] = []
    for block in body:
        if block.is_header_row:
            tables.append([block])
        elif block.kind == "row" and tables:
            tables[-1].append(block)
    return tables
