"""What stands round a name beyond its own line: its heading, its paragraph, its column in a table."""

import re
from functools import lru_cache
from typing import NamedTuple

from skillvow.core.headings import Heading, headings
from skillvow.core.markdown import Markdown

_REACH = 3
"""How many lines before and after a name are near it."""
_LONGEST_LIST = 30
_ITEM = r"\s*(?:[-*+]|\d+\.) "
_OPENS_A_BLOCK = re.compile(r"[\s>]*(?:[-*+] |\d+\. |\||#)")
_TABLE_RULE = re.compile(r"\s*\|[\s:|-]*-[\s:|-]*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Column(NamedTuple):
    header_line: int
    position: int
    title: str
    """In lower case, without markup."""


class Tables:
    """The tables of one file."""

    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown
        self._headers: dict[int, tuple[int, list[str]]] = {}
        """For the line of each row, the line and the titles of its header."""
        header = None
        for number, line in enumerate(markdown.text.split("\n"), start=1):
            if "|" not in line or not line.lstrip().startswith("|"):
                header = None
            elif header:
                self._headers[number] = header
            elif _TABLE_RULE.fullmatch(line):
                header = (number - 1, _CELL_BORDER.split(markdown.line_text(number - 1).lower()))

    def column_at(self, offset: int) -> Column | None:
        header = self._headers.get(self._markdown.line(offset))
        if header is None:
            return None
        header_line, titles = header
        text = self._markdown.text
        position = len(_CELL_BORDER.findall(text, text.rfind("\n", 0, offset) + 1, offset))
        if position >= len(titles):
            return None
        return Column(header_line, position, titles[position].strip(" *`_"))


def heading_above(text: str, offset: int) -> str:
    """The nearest heading before the offset, in lower case, or "" if none is near."""
    start = text.rfind("\n#", max(offset - 5000, 0), offset)
    if start < 0:
        return ""
    return text[start + 1 : start + 80].partition("\n")[0].lower()


def enclosing_headings(markdown: Markdown, offset: int) -> list[str]:
    """The titles of the section that holds the offset and of those round it, in lower case, without the page's own."""
    line = markdown.line(offset)
    enclosing: list[Heading] = []
    for heading in headings_of(markdown):
        if heading.line > line:
            break
        enclosing = [*(outer for outer in enclosing if outer.level < heading.level), heading]
    return [heading.title.lower() for heading in enclosing if heading.level > 1]


def is_under_an_example_heading(markdown: Markdown, offset: int) -> bool:
    return any(re.match(r"\W*(?:worked |usage )?examples?\b", title) for title in enclosing_headings(markdown, offset))


def section(markdown: Markdown, offset: int) -> str:
    """The text between the headings before and after the offset, in lower case."""
    line = markdown.line(offset)
    lines = [heading.line for heading in headings_of(markdown)]
    first = max((each for each in lines if each <= line), default=1)
    end = min((each for each in lines if each > line), default=markdown.line(len(markdown.text)) + 1)
    return "\n".join(map(markdown.line_text, range(first, end))).lower()


@lru_cache(maxsize=16)
def headings_of(markdown: Markdown) -> list[Heading]:
    return list(headings(markdown.text))


def list_intro(markdown: Markdown, line: int) -> str:
    """The line that introduces the list in which this line is an item, or "" if it is none."""
    for number in range(line, max(line - _LONGEST_LIST, 0), -1):
        text = markdown.line_text(number)
        if text.strip() and not re.match(_ITEM, text):
            return text if number < line else ""
    return ""


def lead_of_its_list(markdown: Markdown, line: int) -> int | None:
    """For an item, the line of the item that it is nested in, or else of the sentence before its list."""
    if not re.match(_ITEM, markdown.line_text(line)):
        return None
    depth = indent_of(markdown.line_text(line))
    for number in range(line - 1, max(line - _LONGEST_LIST, 0), -1):
        text = markdown.line_text(number)
        if text.strip() and (indent_of(text) < depth or not re.match(_ITEM, text)):
            return number
    return None


def passage(markdown: Markdown, offset: int) -> str:
    """The near lines of the offset's paragraph, list item or table row, and the prose that follows it.

    It is one line in lower case. The next item or row is about something else, and is left out.
    """
    line = markdown.line(offset)
    first = line
    while first > max(line - _REACH, 1) and _continues(markdown, first):
        first -= 1
    last = line
    while last < line + _REACH and not _OPENS_A_BLOCK.match(markdown.line_text(last + 1)):
        last += 1
    lines = (markdown.line_text(number)[:1000].strip("> \t") for number in range(first, last + 1))
    return " ".join(lines).lower()


def list_leads(markdown: Markdown, line: int) -> list[str]:
    """The list items under which the line is nested, innermost first, in lower case."""
    leads = []
    depth = indent_of(markdown.line_text(line))
    for number in range(line - 1, max(line - _LONGEST_LIST, 0), -1):
        if depth == 0:
            break
        text = markdown.line_text(number)
        if text.strip() and indent_of(text) < depth:
            leads.append(text.lower())
            depth = indent_of(text)
    return leads


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


def _continues(markdown: Markdown, line: int) -> bool:
    """Whether the line goes on from the one before it."""
    return bool(markdown.line_text(line - 1).strip("> \t")) and not _OPENS_A_BLOCK.match(markdown.line_text(line))
