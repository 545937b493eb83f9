"""Counting vague acceptance criteria, such as "it works as expected", in an output."""

import re
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import members
from skillvow.core.errors import TooLargeError
from skillvow.core.outline import blocks
from skillvow.execution.run_checks import CheckedRun

_VAGUE = (
    r"(?i)\b(?:should work|works? (?:well|fine|correctly)|properly|correctly|as (?:expected|intended|needed|appropriate)|"
    r"appropriately|user.friendly|intuitive|looks? (?:good|nice|right)|feels? (?:good|right)|fast enough|seamless(?:ly)?|"
    r"reasonabl[ey]|etc\b)"
)


def vague_criteria(checked: CheckedRun) -> int | None:
    """How many criteria are vague in the worst list of them. None when the output has none that can be read."""
    criteria_lists: list[list[Any]] = []
    for payload in checked.payloads:
        criteria_lists += _lists_in_data(payload.document.data)
    if not criteria_lists:
        try:
            criteria_lists = _lists_in_markdown(checked.text)
        except TooLargeError:
            return None
    return max(map(_count_vague, criteria_lists), default=None)


def _count_vague(criteria: list[Any]) -> int:
    return sum(1 for criterion in criteria if re.search(_VAGUE, str(criterion)))


def _lists_in_data(value: Any) -> Iterator[list[Any]]:
    """The lists under keys such as `acceptance_criteria`."""
    for key, item in members(value):
        if "criteria" in str(key).lower() and isinstance(item, list):
            yield item
        else:
            yield from _lists_in_data(item)


def _lists_in_markdown(text: str) -> list[list[str]]:
    """The list items under each heading such as `## Acceptance Criteria`."""
    criteria_lists: list[list[str]] = []
    in_criteria = False
    for block in blocks(text):
        if block.kind == "heading":
            in_criteria = "criteria" in block.text.lower()
            if in_criteria:
                criteria_lists.append([])
        elif in_criteria and block.kind == "item":
            criteria_lists[-1].append(block.text)
    return criteria_lists
