"""The outline of an output: its headings or keys, however many items it has."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from skillvow.core.errors import TooLargeError
from skillvow.core.outline import Block, blocks, words
from skillvow.execution.run_checks import CheckedRun

_HEADING_OR_FENCE = re.compile(r"^ {0,3}(?:#|```|~~~).{0,1000}", re.MULTILINE)


class _Heading(Struct, frozen=True):
    level: int
    title: str
    first_subheading: str
    """The title of the next heading if that is a deeper one, or else empty."""


def outline_of(checked: CheckedRun) -> frozenset[str]:
    """The output's headings. Its keys are used instead if it has no headings, or if the contract gives its shape."""
    outline: set[str] = set()
    for payload in checked.payloads:
        headings = set() if checked.has_declared_shape else _heading_outline(payload.text)
        outline.update(headings or _key_paths(payload.document.data))
    return frozenset(outline)


def _key_paths(value: Any, parent: str = "") -> Iterator[str]:
    """For `{"stories": [{"id": 1}]}`, these are `/stories` and `/stories/id`."""
    if isinstance(value, list):
        for item in value:
            yield from _key_paths(item, parent)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{parent}/{key}"
            yield from _key_paths(item, f"{parent}/{key}")


def _heading_outline(text: str) -> set[str]:
    """The headings, with `*` for the titles that differ from run to run. `## Story 3` becomes `## *`."""
    headings = _read_headings(text)
    openings = Counter((heading.level, heading.first_subheading) for heading in headings)
    outline = set()
    for position, heading in enumerate(headings):
        is_document_title = position == 0 and heading.level == 1
        is_numbered = re.search(r"\d", heading.title) is not None
        opens_like_another = heading.first_subheading != "" and openings[heading.level, heading.first_subheading] > 1
        title = "*" if is_document_title or is_numbered or opens_like_another else heading.title
        outline.add(f"{'#' * heading.level} {title}")
    return outline


def _blocks(text: str) -> list[Block]:
    """A block that is too large to read is no reason to fail a run, so the headings are then read on their own."""
    try:
        return list(blocks(text))
    except TooLargeError:
        return list(blocks("\n".join(_HEADING_OR_FENCE.findall(text))))


def _read_headings(text: str) -> list[_Heading]:
    heading_blocks = [block for block in _blocks(text) if block.is_hash_heading]
    headings = []
    for block, following in zip_longest(heading_blocks, heading_blocks[1:]):
        first_subheading = ""
        if following is not None and following.level > block.level:
            first_subheading = words(following.text)
        headings.append(_Heading(block.level, words(block.text), first_subheading))
    return headings
