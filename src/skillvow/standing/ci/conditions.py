"""The shell's `test`, `[` and `[[`."""

import operator
import re

from skillvow.standing.ci.model import BASE, UNKNOWN

SOME_FAILURE = 255
"""The exit status of a program that failed, when nothing says with which number."""
_NUMERIC = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-gt": operator.gt,
    "-ge": operator.ge,
    "-lt": operator.lt,
    "-le": operator.le,
}


def holds(words: list[str]) -> bool | None:
    """The result of a test, or None if it cannot be told.

    >>> holds(["1", "-ne", "0"]), holds(["-z", "a"]), holds(["-f", "a"])
    (True, False, None)
    """
    if any(UNKNOWN in word for word in words):
        return None
    match words:
        case ["!", *rest] if len(rest) > 1:
            result = holds(rest)
            return None if result is None else not result
        case [word] | ["-n", word]:
            return bool(word)
        case ["-z", word]:
            return not word
        case [left, _, right] if _is_vague(left, right) or _is_vague(right, left):
            return None
        case [left, "=" | "==" | "!=" as comparison, right] if not re.search(r"[*?\[(]", right):
            return (left == right) != (comparison == "!=")
        case [left, comparison, right] if comparison in _NUMERIC and is_status(left) and is_status(right):
            return bool(_NUMERIC[comparison](int(left), int(right)))
    return None


def is_status(word: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}", word) is not None


def _is_vague(word: str, other: str) -> bool:
    """Whether a word stands for several values, which may compare differently with the other word."""
    if word == str(SOME_FAILURE):
        return other != "0"
    return BASE in word and other != ""
