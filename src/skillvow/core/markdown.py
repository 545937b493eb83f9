"""Where a Markdown text holds code and links."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.errors import TooLargeError
from skillvow.core.samples import samples
from skillvow.core.text import Lines

Region = Literal["prose", "span", "block", "comment"]
SHELL_LANGUAGES = ("sh", "bash", "shell", "zsh", "console")
# What can start an element: a line end, an inline mark, or the mark of a list item.
_MARK = r"[\n\r|*_`<>&\\\[\]]|[-+][ \t]|\d[.)][ \t]"
_POSSIBLE_LINK = r"\](?:\(|:[ \t])\s*(?!https?:)(<[^>\n]{1,500}>|[^\s)]{1,500})"
_SECTION_TAG = (
    r"(?m)^</?(?!(?i:(?:pre|code|script|style|python|bash|javascript|typescript|json)\b"
    r"|[\w-]*(?:example|sample|template|output|format|good|bad)))"
    r"[A-Za-z][\w-]*(?: [ -;=?-~]*)?>(?=[ \t]*\r?$)(?![ \t\r]*\n(?: {4}|\t))"
)
"""A tag that is alone on its line. One that opens a sample or indented text is left in."""


class _Range(Struct, frozen=True):
    """A stretch of the text that is not prose."""

    start: int
    end: int
    region: Region


def _has_too_many_marks(text: str) -> bool:
    if len(text) <= limits.MARKDOWN_MARKS:
        return False
    return any(islice(re.finditer(_MARK, text), limits.MARKDOWN_MARKS, None))


def require_parsable(text: str, path: str) -> None:
    """Raise for a text that has too many elements to read in reasonable memory and time."""
    if _has_too_many_marks(text):
        raise TooLargeError(f"has more lines and Markdown marks than the limit of {limits.MARKDOWN_MARKS:,}", path)


def events(text: str) -> Iterator[tuple[Any, Any]]:
    """The parser's events, each with its range in UTF-8 bytes. A text that `require_parsable` refuses has none."""
    if _has_too_many_marks(text):
        return iter(())
    import pyromark

    return iter(pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES))


def without_section_tags(text: str) -> str:
    """With spaces for tags such as `<steps>`. CommonMark takes what follows one for HTML, but an agent reads on."""
    return re.sub(_SECTION_TAG, lambda tag: " " * len(tag[0]), text) if "\n<" in text or text[:1] == "<" else text


class Markdown:
    """A text that is parsed only when a question needs it. Most files never are."""

    def __init__(self, text: str, *, reads_past_tags: bool = True) -> None:
        self.text = text
        self.line = Lines(text).at
        self._reads_past_tags = reads_past_tags

    @cached_property
    def _source(self) -> str:
        return without_section_tags(self.text) if self._reads_past_tags else self.text

    @cached_property
    def as_commonmark(self) -> "Markdown":
        """Stored digests were made with this reading, in which the text after a tag is HTML."""
        return self if self._source == self.text else Markdown(self.text, reads_past_tags=False)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def line_text(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    @cached_property
    def _ranges(self) -> list[_Range]:
        ranges = []
        # One byte per character, so that the parser's offsets are ours.
        for event, span in events(self._source.encode("ascii", "replace").decode()):
            if "Text" in event or "End" in event:  # most events are
                continue
            if isinstance(event, dict) and (region := self._region_of(event, span["start"])):
                ranges.append(_Range(span["start"], span["end"], region))
        return ranges

    @cached_property
    def _range_starts(self) -> list[int]:
        return [each.start for each in self._ranges]

    def _region_of(self, event: dict[str, Any], start: int) -> Region | None:
        if "Code" in event:
            return "span"
        opened = event.get("Start")
        if isinstance(opened, dict):
            return "block" if "CodeBlock" in opened else None
        if (opened == "HtmlBlock" or "InlineHtml" in event) and self.text.startswith("<!--", start):
            return "comment"
        return None

    @cached_property
    def _sample_edges(self) -> list[int]:
        """The first and last line of each sample."""
        return [self.line(offset) for sample in samples(self.text) for offset in sample]

    def _is_in_a_sample(self, line: int) -> bool:
        return bisect_right(self._sample_edges, line) % 2 == 1

    def region(self, offset: int) -> Region:
        """What holds the character: prose, a code span, a code block or an HTML comment."""
        if self._is_in_a_sample(self.line(offset)):
            return "block"
        index = bisect_right(self._range_starts, offset) - 1
        if index >= 0 and offset < self._ranges[index].end:
            return self._ranges[index].region
        return "prose"

    def fence(self, offset: int) -> str | None:
        """The word after the fence of the code block that holds the character, or None if no fence holds it."""
        if self._is_in_a_sample(self.line(offset)):
            return "markdown"
        if self.region(offset) != "block":
            return None
        start = self._range_starts[bisect_right(self._range_starts, offset) - 1]
        opening = re.compile(r"(?:`{3,}|~{3,})[ \t]*(\S*)").match(self.text, start)
        return opening[1].lower() if opening else None

    @cached_property
    def possible_links(self) -> tuple[str, ...]:
        """Whatever looks like a link's target, other than a web address. Parsing is slow, so ask this first."""
        return tuple({target.strip("<>") for target in re.findall(_POSSIBLE_LINK, self.text)})

    def links(self) -> Iterator[tuple[str, int]]:
        """The target and line of each link and image."""
        data = self.text.encode()
        line = 1
        counted_to = 0
        for event, span in events(self._source):
            if "Start" not in event:
                continue
            opened = event["Start"]
            if not isinstance(opened, dict):
                continue
            link = opened.get("Link") or opened.get("Image")
            if not link or link["link_type"] == "Email":
                continue
            line += data.count(b"\n", counted_to, span["start"])
            counted_to = span["start"]
            if not self._is_in_a_sample(line):
                yield link["dest_url"], line
