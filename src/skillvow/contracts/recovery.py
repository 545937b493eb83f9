"""What is done about a broken soft rule."""

from collections.abc import Iterator
from typing import Any

from skillvow.contracts.shape import flatten_all_of
from skillvow.core.documents import as_list, mapping
from skillvow.core.text import did_you_mean

RECOVERIES = ("log", "fill-median", "resample", "ask")


def recovery_error(recover: str) -> str | None:
    """What is wrong with the text of a `recover:` span, or None."""
    name, *arguments = recover.split()
    if name not in RECOVERIES:
        return f"there is no recovery '{name}'{did_you_mean(name, RECOVERIES, 0)}"
    if name == "fill-median" and len(arguments) != 1:
        return "fill-median takes one path, such as tasks.size"
    return None


def fill_median(data: Any, path: str, schema: Any) -> int:
    """Give each item that lacks the value the lower median of the others, and return how many were filled.

    >>> data = {"t": [{"n": 5}, {"n": 1}, {}]}
    >>> fill_median(data, "t.n", None), data["t"][2]
    (1, {'n': 1})
    """
    steps = path.removeprefix("output.").replace("[]", "").split(".")
    key = steps[-1]
    objects = list(_objects_at(data, steps[:-1]))
    values = [item[key] for item in objects if item.get(key) is not None]
    ranked = _ranked(values, _schema_at(schema, steps))
    if not ranked:
        return 0
    lower_median = ranked[(len(ranked) - 1) // 2]
    incomplete = [item for item in objects if item.get(key) is None]
    for item in incomplete:
        item[key] = lower_median
    return len(incomplete)


def _ranked(values: list[Any], schema: dict[str, Any]) -> list[Any]:
    """The values in the order of the schema's enum, or without one, the numbers by size. Others are left out."""
    if options := as_list(schema.get("enum")):
        return sorted((value for value in values if value in options), key=options.index)
    return sorted(value for value in values if type(value) in (int, float))


def _schema_at(schema: Any, steps: list[str]) -> dict[str, Any]:
    current = flatten_all_of(schema)
    for step in steps:
        if "items" in current:
            current = flatten_all_of(current["items"])
        current = flatten_all_of(mapping(current.get("properties")).get(step))
    return current


def _objects_at(value: Any, steps: list[str]) -> Iterator[dict[str, Any]]:
    """The objects that the keys lead to, through every item of any list on the way."""
    if isinstance(value, list):
        for item in value:
            yield from _objects_at(item, steps)
    elif isinstance(value, dict):
        if steps:
            yield from _objects_at(value.get(steps[0]), steps[1:])
        else:
            yield value
