"""The outline of an output: its headings or keys, however many items it has."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import members
from skillvow.core.outline import blocks, words
from skillvow.execution.run_checks import CheckedRun

_VAGUE = (
    r"(?i)\b(?:should work|works? (?:well|fine|correctly)|properly|correctly|as (?:expected|intended|needed|appropriate)|"
    r"appropriately|user.friendly|intuitive|looks? (?:good|nice|right)|feels? (?:good|right)|fast enough|seamless(?:ly)?|"
    r"reasonabl[ey]|etc\b)"
)


def outline_of(made: CheckedRun) -> frozenset[str]:
    """Where a contract says how the Markdown reads, its keys are the outline."""
    found: set[str] = set()
    for payload in made.payloads:
        found.update((not made.shaped and _headings(payload.text)) or _keys(payload.document.data, ""))
    return frozenset(found)


def _keys(value: Any, above: str) -> Iterator[str]:
    for item in value if isinstance(value, list) else ():
        yield from _keys(item, above)
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{above}/{key}"
        yield from _keys(item, f"{above}/{key}")


def _headings(text: str) -> set[str]:
    """A title, a numbered heading, and headings that repeat one set of sub-headings all count as `*`."""
    headings = [
        (block.level, words(block.text)) for block in blocks(text) if block.kind == "heading" and not block.info
    ]
    first_below = [
        (level, after[1] if after[0] > level else "")
        for (level, _), after in zip(headings, [*headings[1:], (0, "")], strict=False)
    ]
    repeats, found = Counter(first_below), set()
    for number, ((level, title), below) in enumerate(zip(headings, first_below, strict=True)):
        is_item = re.search(r"\d", title) or (below[1] and repeats[below] > 1) or (number == 0 and level == 1)
        found.add(f"{'#' * level} {'*' if is_item else title}")
    return found


def vague_criteria(made: CheckedRun) -> int | None:
    """How many criteria are vague in the worst item. None when the output has no criteria."""
    lists = [found for payload in made.payloads for found in _criteria(payload.document.data)]
    if not lists:
        inside = False
        for block in blocks(made.text):
            if block.kind == "heading" and (inside := "criteria" in block.text.lower()):
                lists.append([])
            elif inside and block.kind == "item":
                lists[-1].append(block.text)
    return max((sum(bool(re.search(_VAGUE, str(criterion))) for criterion in found) for found in lists), default=None)


def _criteria(value: Any) -> Iterator[list[Any]]:
    for key, item in members(value):
        yield from [item] if "criteria" in str(key).lower() and isinstance(item, list) else _criteria(item)
