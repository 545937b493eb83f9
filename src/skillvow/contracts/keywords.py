"""What the keywords of a JSON Schema allow for one type of value."""

import math
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import Document, as_list
from skillvow.core.errors import SkillvowError
from skillvow.core.schemas import Schema

TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_DECIDED = {
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "string": ("minLength", "maxLength", "pattern", "format"),
    "array": ("minItems", "maxItems", "uniqueItems", "items"),
    "object": ("required", "properties", "additionalProperties", "minProperties", "maxProperties"),
}
UNDECIDED = {
    "array": ("prefixItems", "additionalItems", "contains", "minContains", "maxContains", "unevaluatedItems"),
    "object": (
        "patternProperties",
        "propertyNames",
        "dependencies",
        "dependentRequired",
        "dependentSchemas",
        "unevaluatedProperties",
    ),
    "any": ("not", "if", "$ref", "$dynamicRef", "$recursiveRef"),
}

SchemaParts = list[dict[str, Any]]
"""Schemas that all hold, none with a branch."""


def kinds_of(schema: dict[str, Any]) -> set[str]:
    kinds = set(as_list(schema.get("type", list(TYPES))))
    return kinds | {"integer"} if "number" in kinds else kinds


def accepts(schema: Any, value: Any) -> bool | None:
    try:
        return Schema(Document(schema, "")).accepts(value)
    except SkillvowError:
        return None


def _bound(parts: SchemaParts, kind: str, sign: int) -> tuple[float, bool]:
    """The tightest lower (`sign` 1) or upper (-1) bound, times the sign, and whether it is itself excluded."""
    closed, excluded = ("minimum", "exclusiveMinimum") if sign > 0 else ("maximum", "exclusiveMaximum")
    bounds = [(-math.inf, False)]
    for part in parts:
        bounds += [(sign * part[closed], part.get(excluded) is True)] if closed in part else []
        bounds += [(sign * part[excluded], True)] if type(part.get(excluded)) in (int, float) else []
    value, is_open = max(bounds)
    if kind == "integer" and value != -math.inf:
        return math.floor(value) + 1 if is_open else math.ceil(value), False
    return value, is_open


def few_values(parts: SchemaParts, kind: str) -> list[Any] | None:
    """Every value of this kind that the producer allows, if there are few."""
    listing: list[Any] | None = next(
        ([p["const"]] if "const" in p else p["enum"] for p in parts if "const" in p or "enum" in p), None
    )
    low, high = _bound(parts, kind, 1)[0], -_bound(parts, kind, -1)[0]
    if listing is None and kind == "integer" and low > -math.inf and high < low + 64:
        listing = list(range(int(low), int(high) + 1))
    if listing is None and kind not in ("null", "boolean"):
        return None
    if listing is None:
        listing = [None] if kind == "null" else [False, True]
    try:
        schema = Schema(Document({"allOf": [*parts, {"type": kind}]}, ""))
    except SkillvowError:
        return listing
    return list(filter(schema.accepts, listing))


def unmet_keywords(parts: SchemaParts, kind: str, needed: dict[str, Any]) -> Iterator[tuple[bool, str, str]]:
    """Whether each unmet keyword is certain, its name, and the problem."""

    def given(key: str) -> list[Any]:
        return [part[key] for part in parts if key in part]

    family = "number" if kind == "integer" else kind
    narrowed = bool(given("pattern") or given("format") or given("multipleOf"))
    for key in (*UNDECIDED.get(family, ()), *UNDECIDED["any"]):
        if key in needed:
            yield False, key, f"is not shown to meet `{key}`"
    if "enum" in needed or "const" in needed:
        yield not narrowed and family in ("string", "number"), "enum", "is not limited to the accepted values"
    for sign, word in ((1, "below"), (-1, "above")) if family == "number" else ():
        if _bound(parts, kind, sign) < (limit := _bound([needed], kind, sign)):
            yield (
                not narrowed,
                "minimum" if sign > 0 else "maximum",
                f"may be {'at or ' * limit[1]}{word} {sign * limit[0]}",
            )
    for key in (key for key in _DECIDED.get(family, ()) if key in needed):
        want, have = needed[key], given(key)
        if key.startswith("min") and key != "minimum":
            floor = max([*have, *(len(set(names)) for names in given("required") if key == "minProperties"), 0])
            if floor < want:
                yield not narrowed, key, f"may fall short of {key} {want}"
        elif key.startswith("max") and key != "maximum" and min([*have, math.inf]) > want:
            yield not narrowed and key != "maxProperties", key, f"may exceed {key} {want}"
        elif key in ("pattern", "format") and want not in have:
            yield not narrowed, key, f"is not shown to have the {key} {want}"
        elif key == "uniqueItems" and want and True not in have and min([*given("maxItems"), 2]) > 1:
            yield True, key, "may repeat an item"
        elif key == "multipleOf" and not any(step % want == 0 for step in [*have, *([1] if kind == "integer" else [])]):
            yield not have, key, f"may not be a multiple of {want}"
