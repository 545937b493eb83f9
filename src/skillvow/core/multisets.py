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
    return _unpaired(ours, theirs), _unpaired(theirs, ours)


def _unpaired(items: Keyed[T], others: Keyed[T]) -> list[T]:
    available = Counter(key for key, _ in others)
    unpaired = []
    for key, item in items:
        if available[key]:
            available[key] -= 1
        else:
            unpaired.append(item)
    return unpaired
