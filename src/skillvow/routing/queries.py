"""Trigger queries: requests that should, or should not, make an agent pick a skill."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.model import Skill

_EXPECTED = {"trigger": True, "true": True, "yes": True} | dict.fromkeys(
    ("no-trigger", "no_trigger", "false", "no"), False
)


class TriggerQuery(Struct, frozen=True):
    text: str
    should_trigger: bool
    path: str
    index: int


def eval_files(snapshot: Snapshot, skill: Skill) -> list[str]:
    """The JSON files right under a skill's `evals/`."""
    folder = paths.join(skill.folder, "evals")
    return [path for path in snapshot.under(folder) if path.endswith(".json") and paths.parent(path) == folder]


def _is_query(item: Any) -> bool:
    return isinstance(item, dict) and ("should_trigger" in item or ("q" in item and "expect" in item))


def queries_in(document: Document) -> Iterator[TriggerQuery]:
    """A list of `query` and `should_trigger`, or of `q` and `expect`, bare or under one key."""
    lists: dict[KeyPath, Any] = {(key,): value for key, value in mapping(document.data).items()}
    lists[()] = document.data
    for where, items in lists.items():
        for index, item in enumerate(items if isinstance(items, list) and any(map(_is_query, items)) else ()):
            item = mapping(item)
            text = item.get("query", item.get("q", item.get("prompt")))
            expected = _EXPECTED.get(str(item.get("should_trigger", item.get("expect"))).lower())
            if not isinstance(text, str) or expected is None:
                message = "a trigger query needs a `query` and `should_trigger: true` or `false`"
                raise SkillvowError(message, document.path, document.line(*where, index))
            yield TriggerQuery(text, expected, document.path, index)


def queries_of(snapshot: Snapshot, skill: Skill) -> list[TriggerQuery]:
    return [query for path in eval_files(snapshot, skill) for query in queries_in(snapshot.document(path))]
