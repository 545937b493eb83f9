"""Where a Markdown text holds code and links."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from skillvow.core.text import Lines

Region = Literal["prose", "span", "block", "comment"]


def events(text: str) -> Iterator[tuple[Any, Any]]:
    """The parser's events, each with its range in UTF-8 bytes."""
    import pyromark

    return iter(pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES))


class Markdown:
    """A text that is parsed only when a question needs it. Most files raise none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line = Lines(text).at

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def line_text(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    @cached_property
    def _regions(self) -> tuple[list[int], list[tuple[int, Region]]]:
        starts: list[int] = []
        ends: list[tuple[int, Region]] = []
        # One byte per character, so that the parser's offsets are ours.
        for event, span in events(self.text.encode("ascii", "replace").decode()):
            if isinstance(event, dict) and (region := self._region_of(event, span["start"])):
                starts.append(span["start"])
                ends.append((span["end"], region))
        return starts, ends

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
    def _samples(self) -> list[int]:
        """The first and last line of each ```markdown fence, as its author meant it.

        A fence inside one closes it early for a parser, but the rest is still a sample to whoever reads the source.
        """
        edges: list[int] = []
        depth = first = 0
        for fence in re.finditer(r"(?m)^[ \t]*```(\w*)[ \t]*$", self.text) if "```m" in self.text else ():
            if depth:
                depth += 1 if fence[1] else -1
                edges += [] if depth else [first, self.line(fence.start())]
            elif fence[1] in ("markdown", "md"):
                depth, first = 1, self.line(fence.start())
        return edges

    def _is_in_a_sample(self, line: int) -> bool:
        return bisect_right(self._samples, line) % 2 == 1

    def region(self, offset: int) -> Region:
        """What holds the character: prose, a code span, a code block or an HTML comment."""
        if self._is_in_a_sample(self.line(offset)):
            return "block"
        starts, ends = self._regions
        at = bisect_right(starts, offset) - 1
        return ends[at][1] if at >= 0 and offset < ends[at][0] else "prose"

    def links(self) -> Iterator[tuple[str, int]]:
        """The target and line of each link and image."""
        data = self.text.encode()
        line, counted = 1, 0
        for event, span in events(self.text):
            opened = event.get("Start") if isinstance(event, dict) else None
            link = (opened.get("Link") or opened.get("Image")) if isinstance(opened, dict) else None
            if link and link["link_type"] != "Email":
                line += data.count(b"\n", counted, span["start"])
                counted = span["start"]
                if not self._is_in_a_sample(line):
                    yield link["dest_url"], line
