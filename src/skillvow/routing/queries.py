"""Trigger queries: requests that should, or should not, make an agent pick a skill."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.model import Skill

_SHOULD_TRIGGER = {
    "trigger": True,
    "true": True,
    "yes": True,
    "no-trigger": False,
    "no_trigger": False,
    "false": False,
    "no": False,
}


class TriggerQuery(Struct, frozen=True):
    text: str
    should_trigger: bool
    path: str
    index: int


def queries_of(snapshot: Snapshot, skill: Skill) -> list[TriggerQuery]:
    """The queries in the JSON files right under a skill's `evals/`."""
    folder = paths.join(skill.folder, "evals")
    queries: list[TriggerQuery] = []
    for path in snapshot.under(folder):
        if path.endswith(".json") and paths.parent(path) == folder:
            queries.extend(queries_in(snapshot.document(path)))
    return queries


def queries_in(document: Document) -> Iterator[TriggerQuery]:
    """Reads a list of `query` and `should_trigger`, or of `q` and `expect`, at the root or under a top-level key."""
    candidates: dict[KeyPath, Any] = {(key,): value for key, value in mapping(document.data).items()}
    candidates[()] = document.data
    for where, items in candidates.items():
        if isinstance(items, list) and any(map(_is_query, items)):
            for index, item in enumerate(items):
                yield _read_query(mapping(item), document, where, index)


def _is_query(item: Any) -> bool:
    keys = mapping(item)
    return "should_trigger" in keys or ("q" in keys and "expect" in keys)


def _read_query(item: dict[str, Any], document: Document, where: KeyPath, index: int) -> TriggerQuery:
    text = item.get("query", item.get("q", item.get("prompt")))
    expectation = item.get("should_trigger", item.get("expect"))
    should_trigger = _SHOULD_TRIGGER.get(str(expectation).lower())
    if not isinstance(text, str) or should_trigger is None:
        message = "a trigger query needs a `query` and `should_trigger: true` or `false`"
        raise SkillvowError(message, document.path, document.line(*where, index))
    return TriggerQuery(text, should_trigger, document.path, index)
