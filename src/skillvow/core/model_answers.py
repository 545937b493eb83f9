"""The JSON objects in a model's answer, wherever they stand among its prose and fences."""

import json
import re
from typing import Any

JsonPairs = list[tuple[str, Any]]
"""An object's keys and values in order, so that a repeated key still shows."""

_OBJECT_START = re.compile(r'\{\s*"')
_MAX_BROKEN_OBJECTS = 200


def objects_in(answer: str) -> list[JsonPairs]:
    """Every object, nested ones first. An answer with too many broken ones to try gives none.

    >>> objects_in('Well: {"a": 1, "a": 2}, or {"b": oops} {"c": null}')
    [[('a', 1), ('a', 2)], [('c', None)]]
    """
    objects: list[JsonPairs] = []

    def collect(pairs: JsonPairs) -> dict[str, Any]:
        objects.append(pairs)
        return dict(pairs)

    decoder = json.JSONDecoder(object_pairs_hook=collect, strict=False)
    offset = 0
    broken = 0
    while start := _OBJECT_START.search(answer, offset):
        try:
            _, offset = decoder.raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            offset = start.end()
            broken += 1
        if broken > _MAX_BROKEN_OBJECTS:
            return []
    return objects
