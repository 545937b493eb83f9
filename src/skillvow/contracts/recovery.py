"""What is done about a broken soft rule."""

from collections.abc import Iterator
from typing import Any

from skillvow.contracts.shape import merged
from skillvow.core.documents import as_list, mapping
from skillvow.core.text import did_you_mean

RECOVERIES = ("log", "fill-median", "resample", "ask")


def recovery_error(recover: str) -> str | None:
    kind, *rest = recover.split()
    if kind not in RECOVERIES:
        return f"there is no recovery '{kind}'{did_you_mean(kind, RECOVERIES, 0)}"
    return "fill-median takes one path, such as tasks.size" if kind == "fill-median" and len(rest) != 1 else None


def fill_median(data: Any, path: str, schema: Any) -> int:
    """Give each item that lacks the value the lower median of the others, and return how many were filled.

    >>> data = {"t": [{"n": 5}, {"n": 1}, {}]}
    >>> fill_median(data, "t.n", None), data["t"][2]
    (1, {'n': 1})
    """
    *steps, key = path.removeprefix("output.").replace("[]", "").split(".")
    for step in (*steps, key):
        schema = merged(schema)
        schema = mapping(merged(schema.get("items", schema)).get("properties")).get(step)
    holders, order = list(_holders(data, steps)), as_list(merged(schema).get("enum"))
    given = [holder[key] for holder in holders if holder.get(key) is not None]
    if order:
        ranked = sorted((value for value in given if value in order), key=order.index)
    else:
        ranked = sorted(value for value in given if type(value) in (int, float))
    lacking = [holder for holder in holders if holder.get(key) is None] if ranked else []
    for holder in lacking:
        holder[key] = ranked[(len(ranked) - 1) // 2]
    return len(lacking)


def _holders(value: Any, steps: list[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _holders(item, steps)
    elif isinstance(value, dict):
        yield from _holders(value.get(steps[0]), steps[1:]) if steps else [value]
