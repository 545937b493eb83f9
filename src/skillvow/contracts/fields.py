"""The fields of a file table: `## Steps`, `Owner:`, `Status: Ready` and a bare `Layer`."""

import re
from typing import Literal

from msgspec import Struct

from skillvow.core.outline import blocks, label, words


class Field(Struct, frozen=True):
    kind: Literal["heading", "label", "bare"]
    name: str
    value: str = ""


def parse_field(written: str) -> Field | None:
    """None for one that cannot be located reliably.

    >>> parse_field("Status: Ready"), parse_field("TR-[system]-NNN")
    (Field(kind='label', name='status', value='ready'), None)
    """
    plain = written.replace("**", "").strip()
    named = label(plain) if not plain.startswith("#") else None
    if re.search(r"[\[\]<>{}*]|NNN|\w\.\w", named[0] if named else plain) or not words(plain):
        return None
    if named:
        return Field("label", words(named[0]), "" if re.search(r"[\[<{|]", named[1]) else words(named[1]))
    return Field("heading" if plain.startswith("#") else "bare", words(plain))


def guarantees(given: Field, needed: Field) -> bool:
    """Whether a producer's promise of one field covers a consumer's need of another."""
    same_kind = given.kind == needed.kind or "bare" in (given.kind, needed.kind)
    return given.name == needed.name and same_kind and needed.value in ("", given.value)


class FileFields:
    """What one file holds."""

    def __init__(self, text: str) -> None:
        self.headings: set[str] = set()
        self.columns: set[str] = set()
        self.labels: dict[str, list[tuple[str, int]]] = {}
        for block in blocks(text):
            if block.kind == "heading":
                self.headings |= {
                    words(block.text),
                    words(re.split(r"[(:]|\s[—–-]\s", block.text)[0]).lstrip("0123456789 "),
                }
            elif block.kind == "row" and block.level:
                self.columns.update(map(words, block.cells))
            elif block.kind == "row" and len(block.cells) == 2:
                self.labels.setdefault(words(block.cells[0]), []).append((words(block.cells[1]), block.line))
        fenced = False
        for number, line in enumerate(text.split("\n"), 1):
            fenced ^= line.startswith(("```", "~~~"))
            for part in re.split(r" [|·] |(?<=[{,]) ?(?=\")", line) if not fenced and ":" in line else ():
                if named := label(part):
                    self.labels.setdefault(words(named[0]), []).append((words(named[1]), number))

    def lacks(self, field: Field) -> tuple[str, int] | None:
        """What is wrong, and on which line."""
        labelled = self.labels.get(field.name, [])
        if field.kind == "heading":
            return None if field.name in self.headings else ("no such heading", 1)
        if not labelled:
            met = field.kind == "bare" and field.name in self.headings | self.columns
            return None if met else ("no such label" + (", heading or column" if field.kind == "bare" else ""), 1)
        if not field.value or any(f"{value} ".startswith(f"{field.value} ") for value, _ in labelled):
            return None
        return f"it says '{labelled[0][0][:60]}'", labelled[0][1]
