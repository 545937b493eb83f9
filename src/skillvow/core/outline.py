"""A Markdown text as a flat list of blocks, each with its source text and its line."""

import re
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.errors import TooLargeError, too_deep_error
from skillvow.core.markdown import events, require_parsable

BlockKind = Literal["heading", "paragraph", "item", "row", "fence"]
# A line that opens more quotes and lists than the limit allows. A search for `\n` is faster than one for `^`.
_TOO_DEEP = rf"(?m)\n(?:[ \t]*+(?:>|[-*+] |\d+[.)] )){{{limits.DEPTH + 1}}}(?![-*> ]*+$)"
_ITEM_MARK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*")
_QUOTE_MARK = re.compile(r"\n> ?")
_EMPHASES = ("Strong", "Emphasis")
_LABEL = (
    r"(?:[\s>#+-]|\d+\. |\[[ xX]\])*+"  # the marks of a quote, a heading, a list or a check box
    r"(?P<emphasis>[*_]*+)(?P<name>[^:：`|\n]{1,80}+)[:：](?!//)"
)


class Block(Struct):
    kind: BlockKind
    line: int
    """For a fence, the line on which its contents start."""
    text: str = ""
    level: int = 0
    """Of a heading, or how deep an item is nested. 1 for a table's header row."""
    cells: tuple[str, ...] = ()
    info: str = ""
    """A fence's language, or "underlined" for a heading without `#`."""
    starts_list: bool = False
    """Whether it is the first item of a list that is not nested."""

    @property
    def is_hash_heading(self) -> bool:
        return self.kind == "heading" and not self.info

    @property
    def is_header_row(self) -> bool:
        return self.kind == "row" and self.level == 1


class Label(NamedTuple):
    name: str
    value: str


def blocks(text: str, first_line: int = 1, path: str = "<text>") -> list[Block]:
    """The blocks in order. An item's text leaves out the lists and fences inside it, which follow as their own."""
    require_parsable(text, path)
    text = text.replace("\u00a0", " ")  # pasted text has these after `#` and `-`, where Markdown wants a space
    if too_deep := re.search(_TOO_DEEP, f"\n{text}"):
        raise too_deep_error(path, first_line + text.count("\n", 0, too_deep.start()))
    builder = _OutlineBuilder(text, first_line, path)
    for event, span in events(text):
        if not isinstance(event, dict):
            continue
        if "Text" in event:
            if builder.is_in_fence:  # the other blocks keep their source
                builder.blocks[-1].text += event["Text"]
        elif "Start" in event:
            if event["Start"] not in _EMPHASES:
                builder.start_element(event["Start"], span["start"], span["end"])
        elif "End" in event:
            builder.is_in_fence = False
            if event["End"] == "Item":
                builder.end_item(span["end"])
    return builder.blocks


class _OpenItem(Struct):
    block: Block
    offset: int
    """Where the source starts that is not yet in the block's text."""


class _OutlineBuilder:
    """Turns the Markdown parser's events into blocks. The parser's offsets count UTF-8 bytes."""

    def __init__(self, text: str, first_line: int, path: str) -> None:
        self.blocks: list[Block] = []
        self.is_in_fence = False
        self._data = text.encode("utf-8", "replace")
        self._path = path
        self._open_items: list[_OpenItem] = []
        self._line = first_line
        self._counted_to = 0
        """The offset up to which lines have been counted."""
        self._previous_element = ""

    def start_element(self, element: str | dict[str, Any], start: int, end: int) -> None:
        detail = None
        if isinstance(element, dict):
            element, detail = next(iter(element.items()))
        self._line += self._data.count(b"\n", self._counted_to, start)
        self._counted_to = max(start, self._counted_to)
        if len(self._open_items) > limits.DEPTH:
            raise too_deep_error(self._path, self._line)
        if self._open_items and element in ("List", "CodeBlock", "Table"):
            self._leave_out_of_item(start, end)

        if element == "Item":
            item = Block("item", self._line, level=len(self._open_items))
            item.starts_list = self._previous_element == "List" and not self._open_items
            self.blocks.append(item)
            self._open_items.append(_OpenItem(item, start))
        elif element == "CodeBlock":
            self.blocks.append(_fence(self._line, detail))
            self.is_in_fence = True
        elif element == "TableHead":
            self.blocks.append(Block("row", self._line, level=1))
        elif element == "TableRow":
            self.blocks.append(Block("row", self._line))
        elif element == "TableCell":
            cell = self._source(start, end).strip().replace("\\|", "|")
            self.blocks[-1].cells += (cell,)
        elif element == "Heading" and not self._open_items:
            self.blocks.append(_heading(self._source(start, end).strip(), self._line, detail))
        elif element == "Paragraph" and not self._open_items:
            unquoted = _QUOTE_MARK.sub("\n", self._source(start, end).strip())
            self.blocks.append(Block("paragraph", self._line, unquoted))
        self._previous_element = element

    def end_item(self, end: int) -> None:
        item = self._open_items.pop()
        source = item.block.text + self._source(item.offset, end)
        if mark := _ITEM_MARK.match(source):
            source = source[mark.end() :]
        item.block.text = source.rstrip()

    def _leave_out_of_item(self, start: int, end: int) -> None:
        item = self._open_items[-1]
        item.block.text += self._source(item.offset, start)
        item.offset = end

    def _source(self, start: int, end: int) -> str:
        if end - start > limits.SOURCE_BYTES:
            message = f"has a block past the limit of {limits.SOURCE_BYTES // limits.MIB} MiB"
            raise TooLargeError(message, self._path, self._line)
        return self._data[start:end].decode("utf-8", "replace")


def _fence(line: int, detail: Any) -> Block:
    language = "indented"
    if isinstance(detail, dict):
        info_words = detail["Fenced"].lower().split()
        language = info_words[0] if info_words else ""
    first_content_line = line if language == "indented" else line + 1
    return Block("fence", first_content_line, info=language)


def _heading(source: str, line: int, detail: Any) -> Block:
    level = int(detail["level"][1])  # from "H2"
    if not source.startswith("#") or "\n" in source:
        without_underline = source.rpartition("\n")[0]
        return Block("heading", line, without_underline.strip(), level, info="underlined")
    title = source.lstrip("#").strip()
    without_closing_marks = title.rstrip("#")
    if without_closing_marks.endswith(" "):  # `## Title ##`, but not `## C#`
        title = without_closing_marks.rstrip()
    return Block("heading", line, title, level)


def words(text: str) -> str:
    """The text as lower-case words, without decoration, for loose comparison.

    >>> words("⚠️ **Read-Only?**")
    'read only'
    """
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def title_words(title: str) -> str:
    """The words of a title, without the number in front.

    >>> title_words("2.1 Hard Rules")
    'hard rules'
    """
    return words(title).lstrip("0123456789 ")


def undecorated(text: str) -> str:
    """One line, without a leading check box or the marks around the whole."""
    text = re.sub(r"^\[[ xX]\]\s+", "", " ".join(text.split()))
    for mark in ("**", "__", "`", "*"):
        if _is_wrapped_in(text, mark):
            text = text[len(mark) : -len(mark)]
    return text


def _is_wrapped_in(text: str, mark: str) -> bool:
    """`*a b*` is wrapped in `*`, and `*a* *b*` is not."""
    has_content = len(text) > 2 * len(mark)
    return has_content and text.startswith(mark) and text.endswith(mark) and text.count(mark) == 2


def parse_label(line: str) -> Label | None:
    """The name and the value of a labelled line, however it is decorated.

    >>> parse_label("> **Owner**: x"), parse_label("- **Owner:** x")
    (Label(name='Owner', value='x'), Label(name='Owner', value='x'))
    """
    match = re.match(_LABEL, line)
    if match is None:
        return None
    emphasis = match["emphasis"]
    value = line[match.end() :]
    closes_after_colon = emphasis and not match["name"].rstrip().endswith(emphasis[-1])
    if closes_after_colon:
        # One `*` may be a bullet, so it closes only right after the colon.
        value = value.removeprefix("*") if emphasis == "*" else value.replace(emphasis, "", 1)
    return Label(match["name"].strip("*_ \t"), value.strip())
