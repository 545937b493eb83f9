"""Fenced samples of whole documents, as their authors meant them.

A fence inside one closes it early for a parser, but the rest is still a sample to whoever reads the source.
"""

import re
from collections.abc import Iterator

_FENCE = r"(?m)^[ \t]*(?P<marks>```+)[ \t]*+(?P<language>[^\s`]*+)[^`\n]*$"
_MARKDOWN = ("markdown", "md")
_MAY_HOLD_FENCES = (*_MARKDOWN, "", "text", "txt", "yaml", "xml", "mdx")


def samples(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of the first and last fence of each block of Markdown, and of each other block that holds blocks."""
    if "```" not in text:
        return
    outer = None
    depth = 0
    is_a_sample = False
    for fence in re.finditer(_FENCE, text):
        if outer is None:
            outer = fence
            is_a_sample = fence["language"] in _MARKDOWN
        elif _opens_inside(outer, fence, depth):
            depth += 1
            is_a_sample = True
        elif fence["language"]:
            continue
        elif depth:
            depth -= 1
        elif len(fence["marks"]) >= len(outer["marks"]):
            if is_a_sample:
                yield outer.start(), fence.start()
            outer = None


def _opens_inside(outer: re.Match[str], fence: re.Match[str], depth: int) -> bool:
    """A bare fence opens a block if it follows a colon or an empty line, and text follows it at once."""
    if fence["language"]:
        return outer["language"] in _MAY_HOLD_FENCES
    if depth or outer["language"] not in _MARKDOWN:
        return False
    before = fence.string[max(fence.start() - 10, 0) : fence.start()]
    is_announced = before.endswith("\n\n") or before.rstrip("\n *").endswith(":")
    return is_announced and bool(fence.string[fence.end() : fence.end() + 2].strip())
