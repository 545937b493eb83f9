"""Does one JSON Schema guarantee what another needs?

The answer is sound: with no doubt reported, every value that the producer allows is valid for the consumer. What
cannot be decided is reported as undecided, never guessed. Both schemas come with their `$ref`s inlined.
"""

import json
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from msgspec import Struct

from skillvow.contracts.keywords import TYPES, UNDECIDED, SchemaParts, accepts, few_values, kinds_of, unmet_keywords
from skillvow.core.documents import KeyPath, as_list, mapping
from skillvow.core.text import join_some

_MOST_BRANCHES = 64
_MOST_STEPS = 20_000


class Incompatibility(Struct, frozen=True):
    certain: bool
    """True for a mismatch, False for what cannot be decided."""
    field: str
    where: KeyPath
    """In the consumer's schema."""
    problem: str


def doubts(producer: Any, consumer: Any) -> list[Incompatibility]:
    """
    >>> [doubt.problem for doubt in doubts({"enum": [1, 2]}, {"maximum": 1})]
    ['may be 2, which is not accepted']
    """
    return list(dict.fromkeys(_Comparison().compare([producer], consumer, "", ())))


def _branches(schemas: list[Any], budget: list[int]) -> list[SchemaParts]:
    """The alternatives that the schemas allow together. `oneOf` is widened to `anyOf`."""
    found: list[SchemaParts] = [[]]
    for schema in schemas:
        budget[0] -= 1
        if schema is False:
            return []
        if not isinstance(schema, dict) or budget[0] < 0:
            continue
        choices = [[[schema]], _branches(as_list(schema.get("allOf")), budget)]
        for key in ("anyOf", "oneOf"):
            if key in schema:
                choices.append([parts for option in as_list(schema[key]) for parts in _branches([option], budget)])
        joined = [
            [part for parts in chosen for part in parts]
            for chosen in islice(product(found, *choices), _MOST_BRANCHES + 1)
        ]
        budget[0] = budget[0] if len(joined) <= _MOST_BRANCHES else -1
        found = joined
    return found


class _Comparison:
    def __init__(self) -> None:
        self.budget = [_MOST_STEPS]

    def compare(self, given: list[Any], needed: Any, field: str, where: KeyPath) -> Iterator[Incompatibility]:
        if needed is True or needed == {}:
            return
        branches = _branches(given, self.budget)
        if self.budget[0] < 0:
            yield Incompatibility(False, field, where, "has a schema that is too large to compare")
            return
        for parts in branches:
            if any(_same(part, needed) for part in parts):
                continue
            kinds = set(TYPES).intersection(*map(kinds_of, parts))
            # A keyword that we cannot reason about may be what rules the mismatch out.
            opaque = any(key in part for part in parts for keys in UNDECIDED.values() for key in keys)
            found = [
                doubt for kind in TYPES if kind in kinds for doubt in self.of_kind(parts, kind, needed, field, where)
            ]
            wrong = [
                doubt.problem.removeprefix("may be of type ") for doubt in found if doubt.where == (*where, "type")
            ]
            if len(wrong) > 1:
                found = [doubt for doubt in found if doubt.where != (*where, "type")]
                found.append(
                    Incompatibility(
                        True,
                        field,
                        (*where, "type"),
                        "may be of any type" if len(kinds) == len(TYPES) else f"may be of type {join_some(wrong, 6)}",
                    )
                )
            yield from (Incompatibility(False, d.field, d.where, d.problem) if opaque else d for d in found)

    def of_kind(
        self, parts: SchemaParts, kind: str, needed: Any, field: str, where: KeyPath
    ) -> Iterator[Incompatibility]:
        self.budget[0] -= 1
        values = few_values(parts, kind)
        if needed is True or values == []:
            return
        if self.budget[0] < 0:
            yield Incompatibility(False, field, where, "has a schema that is too large to compare")
        elif needed is False:
            yield Incompatibility(True, field, where, "may be present, which is not accepted")
        elif values is not None and (kind in kinds_of(needed) or kind == "number"):
            answers = [(json.dumps(value, ensure_ascii=False), accepts(needed, value)) for value in values]
            if refused := [text for text, accepted in answers if not accepted]:
                certain = all(accepted is not None for _, accepted in answers)
                yield Incompatibility(
                    certain, field, (*where, "enum"), f"may be {join_some(refused, 5)}, which is not accepted"
                )
        elif kind not in kinds_of(needed):
            whole = kind == "number" and "integer" in kinds_of(needed) and any("multipleOf" in part for part in parts)
            yield Incompatibility(not whole, field, (*where, "type"), f"may be of type {kind}")
        else:
            yield from self.combined(parts, kind, needed, field, where)
            for certain, key, problem in unmet_keywords(parts, kind, needed):
                yield Incompatibility(certain, field, (*where, key), problem)
            if kind == "array":
                yield from self.items(parts, needed, field, where)
            elif kind == "object":
                yield from self.members(parts, needed, field, where)

    def combined(
        self, parts: SchemaParts, kind: str, needed: dict[str, Any], field: str, where: KeyPath
    ) -> Iterator[Incompatibility]:
        for index, schema in enumerate(as_list(needed.get("allOf"))):
            yield from self.of_kind(parts, kind, schema, field, (*where, "allOf", index))
        for key in {"anyOf", "oneOf"} & needed.keys():
            fitting = [
                (n, s) for n, s in enumerate(as_list(needed[key])) if s is not False and kind in kinds_of(mapping(s))
            ]
            found = [list(self.of_kind(parts, kind, schema, field, (*where, key, n))) for n, schema in fitting]
            rivals = sum(
                bool({kind, "integer" if kind == "number" else kind} & kinds_of(mapping(s)))
                for s in as_list(needed[key])
            )
            if not found:
                yield Incompatibility(True, field, (*where, key), f"may be of type {kind}")
            elif rivals == 1:
                yield from found[0]
            elif key == "oneOf" or all(found):
                yield Incompatibility(False, field, (*where, key), f"is not shown to meet `{key}`")

    def items(
        self, parts: SchemaParts, needed: dict[str, Any], field: str, where: KeyPath
    ) -> Iterator[Incompatibility]:
        if isinstance(needed.get("items"), list):
            yield Incompatibility(False, field, (*where, "items"), "is not shown to meet `items`")
        elif "items" in needed and all(part.get("maxItems") != 0 for part in parts):
            given = [
                part["items"]
                for part in parts
                if isinstance(part.get("items"), dict | bool) and "prefixItems" not in part
            ]
            yield from self.compare(given, needed["items"], f"{field}[]", (*where, "items"))

    def members(
        self, parts: SchemaParts, needed: dict[str, Any], field: str, where: KeyPath
    ) -> Iterator[Incompatibility]:
        def named(key: str) -> str:
            return f"{field}.{key}" if field else key

        required = {key for part in parts for key in as_list(part.get("required"))}
        for index, key in enumerate(as_list(needed.get("required"))):
            if key not in required:
                yield Incompatibility(True, named(key), (*where, "required", index), "may be missing")
        wanted = mapping(needed.get("properties"))
        declared = [key for part in parts for key in (*mapping(part.get("properties")), *as_list(part.get("required")))]
        others = True if "patternProperties" in needed else needed.get("additionalProperties", True)
        rest = [True if "patternProperties" in part else part.get("additionalProperties", True) for part in parts]
        for key in dict.fromkeys([*wanted, *declared]):
            given = [mapping(part.get("properties")).get(key, other) for part, other in zip(parts, rest, strict=True)]
            place = (*where, "properties", key) if key in wanted else (*where, "additionalProperties")
            found = list(self.compare(given, wanted.get(key, others), named(key), place))
            if key in declared:
                yield from found
            elif found and key not in as_list(needed.get("required")):
                yield Incompatibility(False, named(key), place, "is not described, so it could hold anything")
        if any(self.compare(rest, others, named("*"), where)):
            yield Incompatibility(
                False, field, (*where, "additionalProperties"), "may have more keys than it describes"
            )


def _same(part: dict[str, Any], needed: Any) -> bool:
    """Whether the two are one schema. A reference that is left in could mean something else in each."""
    return (
        part == needed and "Ref" not in (text := json.dumps(needed)) and "$ref" not in text and json.dumps(part) == text
    )
