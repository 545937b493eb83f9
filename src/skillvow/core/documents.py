"""Parsed data that remembers the line of every value."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

KeyPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""


class Document:
    """Data from one file. Lines are worked out only when a finding asks for one."""

    def __init__(self, data: Any, path: str, locate: Callable[[], dict[KeyPath, int]] = dict) -> None:
        self.data = data
        self.path = path
        self._locate = locate

    @cached_property
    def lines(self) -> dict[KeyPath, int]:
        return self._locate()

    def at(self, *where: str | int) -> Any:
        """The value, or None if a key is absent. Each index must exist, in the sense of `as_list`."""
        value = self.data
        for step in where:
            value = as_list(value)[step] if isinstance(step, int) else mapping(value).get(step)
        return value

    def line(self, *where: str | int) -> int:
        """The line of the value, or of the nearest thing that holds it."""
        while where and where not in self.lines:
            where = where[:-1]
        return self.lines.get(where, 1)


def pointer(where: Iterable[str | int]) -> str:
    """An RFC 6901 pointer.

    >>> pointer(["a/b", 0])
    '/a~1b/0'
    """
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in where)


def mapping(value: Any) -> dict[str, Any]:
    """The value if it is a mapping, else an empty one: for other tools' files, which we read and do not judge."""
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """A list as it is, nothing as an empty list, and anything else as a list of one."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def members(value: Any) -> Iterable[tuple[str | int, Any]]:
    """The keys or indexes of a mapping or a list, with their values. Anything else has none."""
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list):
        return enumerate(value)
    return ()


def strings(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]
