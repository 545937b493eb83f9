"""Lines that YAML wants indented, and that libyaml reads all the same."""

from collections.abc import Iterator
from typing import Any

import yaml

from skillvow.core.yaml_reader import LOADER

_OPENS_A_BLOCK = (yaml.BlockMappingStartToken, yaml.BlockSequenceStartToken)
_OPENS_BRACKETS = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken)
_CLOSES_BRACKETS = (yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)


def unindented_lines(text: str) -> Iterator[int]:
    """The index of each line that goes on in quotes or brackets, and starts no further right than its key.

    The text must parse. A closing bracket may stand anywhere.

    >>> list(unindented_lines('a: "one\\ntwo\\n  three"\\nb: [\\n  four\\n]'))
    [1]
    """
    indents = [-1]
    depth = 0
    for token in yaml.scan(text, LOADER):
        if isinstance(token, _OPENS_A_BLOCK):
            indents.append(token.start_mark.column)
        elif isinstance(token, yaml.BlockEndToken):
            indents.pop()
        elif isinstance(token, _CLOSES_BRACKETS):
            depth -= 1
        elif depth and token.start_mark.column <= indents[-1]:
            yield token.start_mark.line
        if isinstance(token, _OPENS_BRACKETS):
            depth += 1
        if isinstance(token, yaml.ScalarToken) and token.style in ("'", '"'):
            yield from _later_lines(text, token, indents[-1])


def _later_lines(text: str, token: Any, indent: int) -> Iterator[int]:
    first, last = token.start_mark.line, token.end_mark.line
    if first == last:
        return
    for index, line in enumerate(text.split("\n")[first + 1 : last + 1], first + 1):
        if line.strip() and not line.startswith(" " * (indent + 1)):
            yield index
