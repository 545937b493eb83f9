"""What Claude Code expands as it loads a skill or a command: `$1` and shell commands. From runs of version 2.1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PLACEHOLDER = r"\$(?<![A-Z]\$)(?<!(?<!\\)\\\$)\d(?!\w|\.\d|,\d{3})"
_AWK_PRINT = r"\bg?awk (?:-F ?\S{1,20} )?'\{ *print \$\d+(?:, *\$\d+)* *\}'"
"""An awk program that only prints fields is left alone. Any other has its fields replaced."""
_BLOCK = r"```!\s*+(.*?)```"
_INLINE = r"!(?<!\S!)`([^`]+)`"
_SINGLE_BACKTICK = r"(?<!`)`(?!`)"
_MAX_LOOK_BEHIND = 10_000


class LoadCommand(NamedTuple):
    offset: int
    """Of the `!`, or of the backticks that open a block."""
    command: str


def placeholders(text: str, start: int = 0) -> list[int]:
    r"""The offset of each `$0` to `$9` that an argument replaces, in prose and in code alike.

    >>> placeholders(r"$5/month, but not $10, $1.50, $1,000, $5k, US$5, \$5 or awk '{print $1}'")
    [0]
    """
    if not re.compile(_PLACEHOLDER, re.ASCII).search(text, start):
        return []  # this search is many times faster than the next
    pattern = re.compile(f"{_AWK_PRINT}|({_PLACEHOLDER})", re.ASCII)
    return [match.start() for match in pattern.finditer(text, start) if match[1]]


def may_have_load_commands(text: str) -> bool:
    """A quick test, which most files fail."""
    return "!`" in text or "```!" in text


def load_commands(text: str, start: int = 0) -> list[LoadCommand]:
    """The commands from `start` on, in order. A fence or an HTML comment does not stop one from running.

    >>> [found.command for found in load_commands("Now: !`date`, but not x!`ls` or `a !` b`")]
    ['date']
    """
    return sorted([*_blocks(text, start), *_inline(text, start)])


def _blocks(text: str, start: int) -> Iterator[LoadCommand]:
    for match in re.compile(_BLOCK, re.DOTALL).finditer(text, start):
        yield LoadCommand(match.start(), match[1].strip())


def _inline(text: str, start: int) -> Iterator[LoadCommand]:
    pattern = re.compile(_INLINE)
    while match := pattern.search(text, start):
        if _follows_open_backtick(text, match.start()):
            start = match.start(1)
            continue
        yield LoadCommand(match.start(), match[1].strip())
        start = match.end()


def _follows_open_backtick(text: str, offset: int) -> bool:
    before = text[max(offset - _MAX_LOOK_BEHIND, 0) : offset].rpartition("\n")[2]
    return len(re.findall(_SINGLE_BACKTICK, before)) % 2 == 1
