"""A grader's regular expression, with a time limit."""

import re
import time
from collections.abc import Iterable

from skillvow.cases.assertions import Pattern
from skillvow.core.text import one_line
from skillvow.evals.graders.dialects import python_source

_MAX_SECONDS = 2
_MAX_COPIES = 500_000
"""`regex` compiles `a{n}` to n copies of `a`, with no limit on time or memory."""
_GROUPS_AND_REPEATS = r"(?s)\\.|\[(?:\\.|[^\]\\])*+\]|\{([0-9]{1,20})(?:,[0-9]*)?\}|."


class BadPatternError(Exception):
    """The pattern does not compile."""


class SlowPatternError(Exception):
    """The pattern ran out of time."""


class PatternMatcher:
    """Matches for one grader. Once it has run out of time, it does not spend that time again on each later run."""

    def __init__(self) -> None:
        self._has_timed_out = False

    def count(self, pattern: Pattern, texts: Iterable[str]) -> list[int]:
        """How often the pattern matches in each text. The time limit is for all the texts together."""
        import regex

        try:
            source = python_source(pattern)
            if _most_copies(source) > _MAX_COPIES:
                raise BadPatternError(f"it repeats something more than {_MAX_COPIES:,} times")
            compiled = regex.compile(source, int(pattern.flags))
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise BadPatternError(error) from None
        if not self._has_timed_out:
            deadline = time.monotonic() + _MAX_SECONDS
            try:
                return [len(compiled.findall(text, timeout=max(deadline - time.monotonic(), 0))) for text in texts]
            except (TimeoutError, MemoryError):
                self._has_timed_out = True
        raise SlowPatternError(f"/{one_line(pattern.source, 60)}/ did not finish within {_MAX_SECONDS} s; simplify it")


def _most_copies(source: str) -> int:
    """How often the most repeated part must occur.

    >>> _most_copies("(a{3}b{4}){5,9}c{6}")
    20
    """
    most_in_group = [1]
    last = 1
    for token in re.finditer(_GROUPS_AND_REPEATS, source):
        if token[1]:
            last *= max(int(token[1]), 1)
        elif token[0] == ")" and len(most_in_group) > 1:
            last = most_in_group.pop()
        else:
            last = 1
        if token[0] == "(":
            most_in_group.append(1)
        most_in_group[-1] = max(most_in_group[-1], last)
    return max(most_in_group)
