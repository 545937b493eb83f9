"""The conditions of GitHub Actions and GitLab CI, which share their operators. What cannot be told is UNKNOWN."""

import re
from collections.abc import Callable
from typing import Any

from skillvow.standing.ci.model import BASE, OWN_REPOSITORY, UNKNOWN

_MAX_TOKENS = 300
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|/(?:\\.|[^/\\])*/[a-z]*|[=!][=~]|&&|\|\||\$\{\w+\}|\$?[\w.*-]+|\S""")
_LITERALS = {"true": True, "false": False, "null": None, "0": 0}
_STATUS_FUNCTIONS = {"success": True, "always": True, "failure": False, "cancelled": False}


def is_unknown(value: Any) -> bool:
    return isinstance(value, str) and UNKNOWN in value


def truth(value: Any) -> bool | None:
    return None if is_unknown(value) else bool(value)


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict | list):
        return UNKNOWN
    return "" if value is None else str(value)


def evaluate(expression: str, lookup: Callable[[str], Any]) -> Any:
    """The value of an expression, whose names `lookup` gives.

    >>> evaluate("!(a == 'x') && startsWith(a, 'y')", lambda name: "yes")
    True
    """
    tokens = _TOKEN.findall(expression[:5_000])
    if len(tokens) > _MAX_TOKENS or len(expression) > 5_000:
        return UNKNOWN
    parser = _Parser(tokens, lookup)
    try:
        value = parser.either()
    except (IndexError, RecursionError):
        return UNKNOWN
    return UNKNOWN if parser.tokens else value


def regex_matches(literal: str, text: str) -> Any:
    """Whether a `/pattern/flags` is found in the text."""
    import regex

    pattern, slash, flags = literal.removeprefix("/").rpartition("/")
    if not slash or re.search(r"\{\d", pattern):  # counted repeats can take very long to compile
        return UNKNOWN
    try:
        return regex.search(pattern, text, regex.IGNORECASE if "i" in flags else 0, timeout=0.05) is not None
    except (regex.error, TimeoutError, RecursionError):
        return UNKNOWN


def _is_fork_guard(subject: Any, name: Any) -> bool:
    """Whether comparing the two is a test such as `github.repository == 'owner/name'`."""
    return subject == OWN_REPOSITORY and isinstance(name, str) and name != "" and not is_unknown(name)


class _Parser:
    def __init__(self, tokens: list[str], lookup: Callable[[str], Any]) -> None:
        self.tokens = tokens
        self._lookup = lookup

    def _take(self, *wanted: str) -> str | None:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def either(self) -> Any:
        value = self._both()
        while self._take("||"):
            other = self._both()
            if truth(value) is False or (is_unknown(value) and other is True):
                value = other
        return value

    def _both(self) -> Any:
        value = self._comparison()
        while self._take("&&"):
            other = self._comparison()
            if truth(value) or (is_unknown(value) and other is False):
                value = other
        return value

    def _comparison(self) -> Any:
        left = self._operand()
        operator = self._take("==", "!=", "=~", "!~")
        if operator is None:
            return left
        right = self._operand()
        if operator == "==" and (_is_fork_guard(left, right) or _is_fork_guard(right, left)):
            return True
        if is_unknown(left) or is_unknown(right):
            return UNKNOWN
        if operator.endswith("~"):
            result = regex_matches(as_text(right), as_text(left))
        elif BASE in (left, right) and left and right:
            result = UNKNOWN
        elif isinstance(left, bool) != isinstance(right, bool) and left and right:
            result = False  # true is not 'true'
        else:
            result = as_text(left or None).lower() == as_text(right or None).lower()
        if is_unknown(result):
            return UNKNOWN
        return result != operator.startswith("!")

    def _operand(self) -> Any:
        token = self.tokens.pop(0)
        if token == "!":
            value = self._operand()
            return UNKNOWN if is_unknown(value) else not value
        if token == "(":
            value = self.either()
            return value if self._take(")") else UNKNOWN
        if token[0] in "'\"":
            return token[1:-1].replace("''", "'")
        if token[0] == "/":
            return token
        if self._take("("):
            return self._call(token.lower())
        return _LITERALS[token] if token in _LITERALS else self._lookup(token)

    def _call(self, name: str) -> Any:
        arguments = []
        while not self._take(")"):
            arguments.append(as_text(self.either()).lower())
            self._take(",")
        if any(map(is_unknown, arguments)):
            return UNKNOWN
        match name, arguments:
            case "contains", [whole, part]:
                return part in whole
            case "startswith", [whole, part]:
                return whole.startswith(part)
            case "endswith", [whole, part]:
                return whole.endswith(part)
        return _STATUS_FUNCTIONS.get(name, UNKNOWN)
