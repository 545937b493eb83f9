"""Comparing two lists in which an item may repeat."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")
Keyed = list[tuple[Hashable, T]]


def keyed(items: Iterable[T], key: Callable[[T], Hashable]) -> Keyed[T]:
    return [(key(item), item) for item in items]


def unmatched(ours: Keyed[T], theirs: Keyed[T]) -> tuple[list[T], list[T]]:
    """What is left of each side once items with equal keys are paired off, earliest first.

    >>> unmatched(keyed("aAb", str.lower), keyed("ac", str.lower))
    (['A', 'b'], ['c'])
    """
    return _beyond(ours, theirs), _beyond(theirs, ours)


def _beyond(items: Keyed[T], others: Keyed[T]) -> list[T]:
    spare, left = Counter(key for key, _ in others), []
    for key, item in items:
        spare[key] -= 1
        if spare[key] < 0:
            left.append(item)
    return left
