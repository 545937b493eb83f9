"""Checks that compare the items of a list with each other, or with those of another list."""

import json
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from skillvow.contracts.model import Side
from skillvow.contracts.prose.checks import Check, Payloads, UndecidedError, Violation, shown
from skillvow.contracts.prose.schema_fields import SchemaField
from skillvow.core.documents import KeyPath, pointer

ReferenceFault = Literal["unknown", "later", "itself", "cycle"]
_IDENTITY_WORDS = (("id",), ("key", "slug", "name", "code", "sku", "number"))


def identity_of(item: SchemaField) -> SchemaField | None:
    """The field that names each item: its `id` or `task_id`, or else its one key, slug, name, code, SKU or number."""
    for words in _IDENTITY_WORDS:
        names = [(*prefix, word) for word in words for prefix in ((), item.name, item.name[-1:])]
        found = [field for field in item.children if field.name in names and field.is_scalar]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _key(value: Any) -> str:
    """Markdown gives `"7"` where YAML gives `7`."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, default=str)


class _GroupedCheck(Check, frozen=True):
    within: SchemaField
    """The list, or the whole payload, in which values are compared."""

    def _groups(self, payloads: Payloads) -> list[list[tuple[KeyPath, Any]]]:
        groups: dict[KeyPath, list[tuple[KeyPath, Any]]] = {}
        for where, value in self._values(payloads):
            groups.setdefault(where[: len(self.within.path)], []).append((where, value))
        return list(groups.values())


class Unique(_GroupedCheck, frozen=True):
    def describe(self) -> str:
        return f"{self.field} is unique in {self.within}"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        for group in self._groups(payloads):
            first_places: dict[str, KeyPath] = {}
            for where, value in group:
                first = first_places.setdefault(_key(value), where)
                if first != where:
                    yield self._violation(where, "repeated", f"repeats {shown(value)} from {pointer(first)}")

    def is_in_schema(self) -> bool:
        return self.field is self.within.item and self.within.schema.get("uniqueItems") is True


class Sequential(_GroupedCheck, frozen=True):
    start: int | None = None
    in_order: bool = True

    def describe(self) -> str:
        start = "" if self.start is None else f" from {self.start}"
        return f"{self.field} {'counts up by one' if self.in_order else 'has no gap'}{start}"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        """Only the first break is given, since each item after it is out of step too."""
        for group in self._groups(payloads):
            numbered = []
            for where, value in group:
                if digits := re.search(r"(?<!\d)(\d{1,18})\D*$", _key(value)):
                    numbered.append((int(digits[1]), where, value))
                else:
                    yield self._violation(where, "out of sequence", f"is {shown(value)}, which has no number")
            if not self.in_order:
                numbered = sorted({entry[0]: entry for entry in numbered}.values())
            expected = self.start
            for number, where, value in numbered:
                if expected is not None and number != expected:
                    yield self._violation(where, "out of sequence", f"is {shown(value)} where {expected} is next")
                    break
                expected = number + 1


class References(Check, frozen=True):
    target: SchemaField
    fault: ReferenceFault
    """What it forbids."""

    def describe(self) -> str:
        demands = {
            "unknown": f"names an existing {self.target}",
            "later": f"names no later {self.target}",
            "itself": f"does not name its own {self.target}",
            "cycle": f"forms no cycle through {self.target}",
        }
        return f"{self.field} {demands[self.fault]}"

    def sides(self) -> set[Side]:
        return {self.field.side, self.target.side}

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        depth = len(self.target.lists[0].path)
        positions: dict[str, int] = {}
        for where, value in self.target.values(payloads[self.target.side]):
            positions.setdefault(_key(value), int(where[depth]))
        references = [(where, value) for where, value in self._values(payloads) if value != ""]
        if self.fault == "unknown":
            for where, value in references:
                if _key(value) not in positions:
                    yield self._violation(where, self.fault, f"is {shown(value)}, which is no {self.target}")
            return
        links = {
            (int(where[depth]), positions[_key(value)]): (where, value)
            for where, value in references
            if _key(value) in positions
        }
        details = {"later": "comes later", "itself": "is the item itself", "cycle": "leads back to this item"}
        for link in self._forbidden(list(links)):
            where, value = links[link]
            yield self._violation(where, self.fault, f"is {shown(value)}, which {details[self.fault]}")

    def _forbidden(self, links: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """A link is the position of an item, and that of an item which it names."""
        if self.fault == "later":
            return [(source, target) for source, target in links if target > source]
        if self.fault == "itself":
            return [(source, target) for source, target in links if target == source]
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for source, target in links:
            sorter.add(source, target)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = error.args[1]
            return [min(zip(cycle[1:], cycle, strict=False))]
        return []


class Unchanged(Check, frozen=True):
    """The output's `field` has the values that the input's `source` has. Items are paired by their identity."""

    source: SchemaField
    may_add: bool = False

    @property
    def binds_next_step(self) -> bool:
        """The next step's input is this skill's output, so the field is compared with itself."""
        return self.source is self.field

    def describe(self) -> str:
        additions = ", apart from additions" if self.may_add else ""
        if self.binds_next_step:
            return f"the next step keeps {self.field}{additions}"
        return f"{self.field} equals {self.source}{additions}"

    def sides(self) -> set[Side]:
        return {"input", "output"}

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        before = _by_identity(self.source, payloads["input"])
        after = _by_identity(self.field, payloads["output"])
        if _is_identity(self.field) and before and after:
            lost = [value for key, (_, value) in before.items() if key not in after]
            for key, (where, value) in after.items():
                if lost and key not in before:
                    yield self._violation(where, "changed", f"is {shown(value)}, and {shown(lost[0])} is gone")
            return
        pairs = [(before[key][1], *after[key]) for key in after if key in before and before[key][1] is not None]
        if all(new is None for _, _, new in pairs):
            raise UndecidedError(f"the output does not repeat {self.source}")
        for old, where, new in pairs:
            if not self._is_kept(old, new):
                yield self._violation(where, "changed", f"was {shown(old)} and is {shown(new)}")

    def _is_kept(self, old: Any, new: Any) -> bool:
        if old == new or _key(old) == _key(new):
            return True
        if not self.may_add:
            return False
        if isinstance(old, list) and isinstance(new, list):
            return all(item in new or any(self._is_kept(item, other) for other in new) for item in old)
        if isinstance(old, dict) and isinstance(new, dict):
            return all(self._is_kept(value, new.get(key)) for key, value in old.items())
        return isinstance(old, str) and isinstance(new, str) and old in new


def _is_identity(field: SchemaField) -> bool:
    return bool(field.parent and field.parent.is_item and identity_of(field.parent) is field)


def _by_identity(field: SchemaField, data: Any) -> dict[Any, tuple[KeyPath, Any]]:
    """The field's place and value in each object that may hold it, by the names of the items on the way there."""
    assert field.parent
    identities = [(identity_of(outer.each), len(outer.path)) for outer in field.lists]
    found = {}
    for where, _ in field.parent.values(data):
        names = [_key(name.value_beside(data, where)) if name else where[depth] for name, depth in identities]
        found[tuple(names)] = ((*where, str(field.path[-1])), field.value_beside(data, where))
    return found
