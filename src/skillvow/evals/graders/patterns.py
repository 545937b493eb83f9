"""A grader's regular expression, with a time limit."""

import time
from collections.abc import Iterable

from skillvow.cases.assertions import Pattern
from skillvow.core.text import one_line
from skillvow.evals.graders.dialects import python_source

_MAX_SECONDS = 2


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
            compiled = regex.compile(python_source(pattern), int(pattern.flags))
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise BadPatternError(error) from None
        if not self._has_timed_out:
            deadline = time.monotonic() + _MAX_SECONDS
            try:
                return [len(compiled.findall(text, timeout=max(deadline - time.monotonic(), 0))) for text in texts]
            except (TimeoutError, MemoryError):
                self._has_timed_out = True
        raise SlowPatternError(f"/{one_line(pattern.source, 60)}/ did not finish within {_MAX_SECONDS} s; simplify it")
