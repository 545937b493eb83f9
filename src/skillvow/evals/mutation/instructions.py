"""The instructions of a Markdown file: its list items, paragraphs, table rows and fences."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skillvow.core.markdown import events, require_parsable
from skillvow.core.text import Lines, one_line

_BLOCKS = ("Item", "Paragraph", "TableRow", "CodeBlock", "HtmlBlock")
_FRONTMATTER = r"(?s)\A---[ \t]*\n(?:.*?\n)?---[ \t]*(?:\n|\Z)"
_LEADING_MARKS = r"\A[\s>]*(?:(?:[-+*]|\d{1,9}[.)])\s+)*"
_COMMENT_OR_TAG = r"(?s)<!--.*?(?:-->|\Z)|<[^<>]*>"


class Instruction(NamedTuple):
    path: str
    lines: tuple[int, ...]
    """Those of a list item leave out the items and fences inside it."""
    text: str
    section: int
    """How many headings stand above it."""
    repeat: int
    """How many instructions above it have the same text."""


class _Block(NamedTuple):
    kind: str
    section: int
    lines: set[int]


class MarkdownFile:
    def __init__(self, path: str, text: str) -> None:
        require_parsable(text, path)
        self.path = path
        self.text = text
        self._lines = text.split("\n")
        self.instructions = list(self._find_instructions())

    def without(self, removed: Collection[Instruction]) -> str:
        """Instructions are matched by text, not by line, so they may come from another copy of this file."""
        wanted = {(instruction.text, instruction.repeat) for instruction in removed}
        gone = {line for own in self.instructions if (own.text, own.repeat) in wanted for line in own.lines}
        return "\n".join(text for line, text in enumerate(self._lines, 1) if line not in gone)

    def _find_instructions(self) -> Iterator[Instruction]:
        seen: Counter[str] = Counter()
        for block in _blocks(self.text):
            lines = tuple(line for line in sorted(block.lines) if self._lines[line - 1].strip() or _is_code(block))
            source = "\n".join(self._lines[line - 1] for line in lines)
            text = one_line(re.sub(_LEADING_MARKS, "", source))
            words = text if _is_code(block) else re.sub(_COMMENT_OR_TAG, "", text)
            if any(character.isalnum() for character in words):
                yield Instruction(self.path, lines, text, block.section, seen[text])
                seen[text] += 1


def _is_code(block: _Block) -> bool:
    return block.kind == "CodeBlock"


def _blocks(text: str) -> list[_Block]:
    frontmatter = re.match(_FRONTMATTER, text)
    offset = frontmatter.end() if frontmatter else 0
    body = text[offset:].encode("ascii", "replace").decode()  # one byte per character, so the offsets are ours
    line_at = Lines(text).at
    blocks = []
    owners: dict[int, _Block] = {}
    section = 0
    for event, span in events(body):
        opened = event.get("Start") if isinstance(event, dict) else None
        kind = next(iter(opened)) if isinstance(opened, dict) else opened
        if kind == "Heading":
            section += 1
        if kind not in _BLOCKS:
            continue
        source = body[span["start"] : span["end"]]
        first = line_at(offset + span["start"] + len(source) - len(source.lstrip()))
        last = first + source.strip().rstrip("> \t").rstrip().count("\n")
        if kind == "Paragraph" and first in owners:
            continue  # it belongs to its list item
        block = _Block(kind, section, set(range(first, last + 1)))
        for line in block.lines:
            if line in owners:
                owners[line].lines.discard(line)
            owners[line] = block
        blocks.append(block)
    return blocks
