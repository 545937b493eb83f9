"""What the keywords of a JSON Schema allow for one type of value."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from skillvow.core.documents import Document, as_list
from skillvow.core.errors import SkillvowError
from skillvow.core.schemas import Schema

TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_MAX_LISTED_INTEGERS = 64

# The keywords that the comparison cannot reason about.
_UNSUPPORTED_FOR_ANY_TYPE = ("not", "if", "$ref", "$dynamicRef", "$recursiveRef")
_UNSUPPORTED_BY_TYPE = {
    "array": ("prefixItems", "additionalItems", "contains", "minContains", "maxContains", "unevaluatedItems"),
    "object": (
        "patternProperties",
        "propertyNames",
        "dependencies",
        "dependentRequired",
        "dependentSchemas",
        "unevaluatedProperties",
    ),
}
_UNSUPPORTED = frozenset(_UNSUPPORTED_FOR_ANY_TYPE).union(*_UNSUPPORTED_BY_TYPE.values())

SchemaParts = list[dict[str, Any]]
"""Schemas that a value must all meet. Their `anyOf`, `oneOf` and `allOf` are expanded already."""


class UnmetKeyword(Struct, frozen=True, kw_only=True):
    """A keyword of the consumer's schema that the producer's schema does not guarantee."""

    keyword: str
    problem: str
    certain: bool


class _NumberBound(NamedTuple):
    """A limit on a number. An upper limit is stored negated, so the greater of two bounds is always the tighter."""

    value: float
    exclusive: bool


def allowed_types(schema: dict[str, Any]) -> set[str]:
    """The types that `type` allows. `number` includes `integer`."""
    types = set(as_list(schema.get("type", list(TYPES))))
    if "number" in types:
        types.add("integer")
    return types


def accepts(schema: Any, value: Any) -> bool | None:
    """Whether the value is valid, or None if the schema does not compile on its own."""
    try:
        return Schema(Document(schema, "")).accepts(value)
    except SkillvowError:
        return None


def has_unsupported_keyword(parts: SchemaParts) -> bool:
    return any(not _UNSUPPORTED.isdisjoint(part) for part in parts)


def enumerate_values(parts: SchemaParts, value_type: str) -> list[Any] | None:
    """Every value of this type that the producer allows, or None if there are too many to list.

    >>> enumerate_values([{"minimum": 1, "maximum": 5, "multipleOf": 2}], "integer")
    [2, 4]
    """
    candidates = _candidate_values(parts, value_type)
    if candidates is None:
        return None
    try:
        schema = Schema(Document({"allOf": [*parts, {"type": value_type}]}, ""))
    except SkillvowError:
        return candidates
    return [value for value in candidates if schema.accepts(value)]


def _candidate_values(parts: SchemaParts, value_type: str) -> list[Any] | None:
    for part in parts:
        if "const" in part:
            return [part["const"]]
        if "enum" in part:
            options: list[Any] = part["enum"]
            return options
    if value_type == "null":
        return [None]
    if value_type == "boolean":
        return [False, True]
    if value_type == "integer":
        lowest = _lower_bound(parts, value_type).value
        highest = -_upper_bound(parts, value_type).value
        if lowest > -math.inf and highest < lowest + _MAX_LISTED_INTEGERS:
            return list(range(int(lowest), int(highest) + 1))
    return None


def _lower_bound(parts: SchemaParts, value_type: str) -> _NumberBound:
    return _tightest_bound(parts, value_type, "minimum", "exclusiveMinimum", sign=1)


def _upper_bound(parts: SchemaParts, value_type: str) -> _NumberBound:
    return _tightest_bound(parts, value_type, "maximum", "exclusiveMaximum", sign=-1)


def _tightest_bound(
    parts: SchemaParts, value_type: str, keyword: str, exclusive_keyword: str, *, sign: int
) -> _NumberBound:
    bounds = [_NumberBound(-math.inf, exclusive=False)]
    for part in parts:
        # `exclusiveMinimum` is a flag on `minimum` in draft 4, and a number of its own in later drafts.
        exclusive: Any = part.get(exclusive_keyword)
        if keyword in part:
            bounds.append(_NumberBound(sign * part[keyword], exclusive=exclusive is True))
        if type(exclusive) in (int, float):
            bounds.append(_NumberBound(sign * exclusive, exclusive=True))
    tightest = max(bounds)
    if value_type != "integer" or tightest.value == -math.inf:
        return tightest
    if tightest.exclusive:
        return _NumberBound(math.floor(tightest.value) + 1, exclusive=False)
    return _NumberBound(math.ceil(tightest.value), exclusive=False)


def unmet_keywords(producer: SchemaParts, value_type: str, consumer: dict[str, Any]) -> Iterator[UnmetKeyword]:
    """The consumer's keywords that a value of this type may break. Items and properties are compared elsewhere."""
    for keyword in (*_UNSUPPORTED_BY_TYPE.get(value_type, ()), *_UNSUPPORTED_FOR_ANY_TYPE):
        if keyword in consumer:
            yield UnmetKeyword(keyword=keyword, problem=f"is not shown to meet `{keyword}`", certain=False)
    if "enum" in consumer or "const" in consumer:
        certain = value_type in ("string", "integer", "number") and not _is_narrowed(producer)
        yield UnmetKeyword(keyword="enum", problem="is not limited to the accepted values", certain=certain)
    if value_type in ("integer", "number"):
        yield from _unmet_bounds(producer, value_type, consumer)
        if "multipleOf" in consumer:
            yield from _unmet_multiple(producer, value_type, consumer["multipleOf"])
    for keyword, compare in _COMPARISONS.get(value_type, {}).items():
        if keyword in consumer:
            yield from compare(producer, keyword, consumer[keyword])


def _values_of(parts: SchemaParts, keyword: str) -> list[Any]:
    return [part[keyword] for part in parts if keyword in part]


def _is_narrowed(producer: SchemaParts) -> bool:
    """Whether the producer rules out values in a way that we cannot count: `^a{3}$` also limits the length."""
    return any(keyword in part for part in producer for keyword in ("pattern", "format", "multipleOf"))


def _unmet_bounds(producer: SchemaParts, value_type: str, consumer: dict[str, Any]) -> Iterator[UnmetKeyword]:
    certain = not _is_narrowed(producer)
    lower = _lower_bound([consumer], value_type)
    if _lower_bound(producer, value_type) < lower:
        relation = "at or below" if lower.exclusive else "below"
        yield UnmetKeyword(keyword="minimum", problem=f"may be {relation} {lower.value}", certain=certain)
    upper = _upper_bound([consumer], value_type)
    if _upper_bound(producer, value_type) < upper:
        relation = "at or above" if upper.exclusive else "above"
        yield UnmetKeyword(keyword="maximum", problem=f"may be {relation} {-upper.value}", certain=certain)


def _unmet_multiple(producer: SchemaParts, value_type: str, divisor: float) -> Iterator[UnmetKeyword]:
    steps = _values_of(producer, "multipleOf")
    certain = not steps
    if value_type == "integer":
        steps.append(1)
    if not any(_is_multiple(step, divisor) for step in steps):
        yield UnmetKeyword(keyword="multipleOf", problem=f"may not be a multiple of {divisor}", certain=certain)


def _is_multiple(number: float, divisor: float) -> bool:
    """By the decimal digits, as the validator decides it. In binary floats, `1 % 0.01` is not 0."""
    from fractions import Fraction

    return Fraction(str(number)) % Fraction(str(divisor)) == 0


def _unmet_min_size(producer: SchemaParts, keyword: str, minimum: int) -> Iterator[UnmetKeyword]:
    sizes = _values_of(producer, keyword)
    if keyword == "minProperties":
        sizes += [len(set(required)) for required in _values_of(producer, "required")]
    if max([*sizes, 0]) < minimum:
        certain = not _is_narrowed(producer)
        yield UnmetKeyword(keyword=keyword, problem=f"may fall short of {keyword} {minimum}", certain=certain)


def _unmet_max_size(producer: SchemaParts, keyword: str, maximum: int) -> Iterator[UnmetKeyword]:
    if min(_values_of(producer, keyword), default=math.inf) > maximum:
        # `additionalProperties: false` can also limit the number of properties.
        certain = keyword != "maxProperties" and not _is_narrowed(producer)
        yield UnmetKeyword(keyword=keyword, problem=f"may exceed {keyword} {maximum}", certain=certain)


def _unmet_string_form(producer: SchemaParts, keyword: str, form: str) -> Iterator[UnmetKeyword]:
    """Only the same `pattern` or `format` is known to meet one."""
    if form not in _values_of(producer, keyword):
        certain = not _is_narrowed(producer)
        yield UnmetKeyword(keyword=keyword, problem=f"is not shown to have the {keyword} {form}", certain=certain)


def _unmet_uniqueness(producer: SchemaParts, keyword: str, must_be_unique: bool) -> Iterator[UnmetKeyword]:
    if not must_be_unique or True in _values_of(producer, keyword):
        return
    if min(_values_of(producer, "maxItems"), default=math.inf) > 1:
        yield UnmetKeyword(keyword=keyword, problem="may repeat an item", certain=True)


_COMPARISONS: dict[str, dict[str, Callable[[SchemaParts, str, Any], Iterator[UnmetKeyword]]]] = {
    "string": {
        "minLength": _unmet_min_size,
        "maxLength": _unmet_max_size,
        "pattern": _unmet_string_form,
        "format": _unmet_string_form,
    },
    "array": {"minItems": _unmet_min_size, "maxItems": _unmet_max_size, "uniqueItems": _unmet_uniqueness},
    "object": {"minProperties": _unmet_min_size, "maxProperties": _unmet_max_size},
}
