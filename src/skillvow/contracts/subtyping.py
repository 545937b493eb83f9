"""Does one JSON Schema guarantee what another needs?

The answer is sound: if nothing is reported, every value that the producer allows is valid for the consumer. What
cannot be decided is reported as undecided, never guessed. Both schemas come with their `$ref`s inlined.
"""

import json
from collections.abc import Iterator
from itertools import chain, islice, product
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.keywords import (
    TYPES,
    SchemaParts,
    accepts,
    allowed_types,
    enumerate_values,
    has_unsupported_keyword,
    unmet_keywords,
)
from skillvow.core.documents import KeyPath, as_list, mapping
from skillvow.core.text import join_some
from skillvow.core.worker import OverLimitError, call_limited

_MAX_BRANCHES = 64
_MAX_STEPS = 20_000
_TOO_LARGE = "has a schema that is too large to compare"


class Incompatibility(Struct, frozen=True):
    certain: bool
    """True for a mismatch, False for what cannot be decided."""
    field: str
    """In the data, such as `stories[].title`. Empty for the whole value."""
    where: KeyPath
    """In the consumer's schema."""
    problem: str


def doubts(producer: Any, consumer: Any) -> list[Incompatibility]:
    """Each way in which a value that the producer allows may be invalid for the consumer.

    >>> [doubt.problem for doubt in doubts({"enum": [1, 2]}, {"maximum": 1})]
    ['may be 2, which is not accepted']
    """
    try:
        return call_limited(_compare_schemas, producer, consumer)
    except OverLimitError:
        return [_SchemaPosition("", ()).report(_TOO_LARGE, certain=False)]


def _compare_schemas(producer: Any, consumer: Any) -> list[Incompatibility]:
    incompatibilities = _SchemaComparison().compare([producer], consumer, _SchemaPosition("", ()))
    return list(dict.fromkeys(incompatibilities))


class _SchemaPosition(Struct, frozen=True):
    """How far the comparison has descended into the data, and into the consumer's schema."""

    field: str
    where: KeyPath

    def at(self, *steps: str | int) -> "_SchemaPosition":
        return _SchemaPosition(self.field, (*self.where, *steps))

    def of_items(self) -> "_SchemaPosition":
        return _SchemaPosition(f"{self.field}[]", self.where)

    def of_property(self, name: str) -> "_SchemaPosition":
        return _SchemaPosition(f"{self.field}.{name}" if self.field else name, self.where)

    def report(self, problem: str, *, certain: bool) -> Incompatibility:
        return Incompatibility(certain, self.field, self.where, problem)


class _SchemaComparison:
    def __init__(self) -> None:
        self._steps_left = _MAX_STEPS

    @property
    def _gave_up(self) -> bool:
        return self._steps_left < 0

    def compare(
        self, producer_schemas: list[Any], consumer: Any, position: _SchemaPosition
    ) -> Iterator[Incompatibility]:
        """Compare the values that meet all of the producer's schemas with the consumer's schema."""
        if consumer is True or consumer == {}:
            return
        branches = self._branches(producer_schemas)
        if self._gave_up:
            yield position.report(_TOO_LARGE, certain=False)
            return
        for branch in branches:
            if not any(_is_same_schema(part, consumer) for part in branch):
                yield from self._compare_branch(branch, consumer, position)

    def _branches(self, schemas: list[Any]) -> list[SchemaParts]:
        """The alternatives that the schemas allow together. `oneOf` is widened to `anyOf`.

        For example, `{"anyOf": [A, B]}` together with `C` has two: A with C, and B with C.
        """
        branches: list[SchemaParts] = [[]]
        for schema in schemas:
            self._steps_left -= 1
            if schema is False:
                return []
            if not isinstance(schema, dict) or self._gave_up:
                continue
            choices = [branches, [[schema]], self._branches(as_list(schema.get("allOf")))]
            for keyword in ("anyOf", "oneOf"):
                if keyword in schema:
                    options = as_list(schema[keyword])
                    choices.append([branch for option in options for branch in self._branches([option])])
            combinations = islice(product(*choices), _MAX_BRANCHES + 1)
            branches = [list(chain.from_iterable(combination)) for combination in combinations]
            if len(branches) > _MAX_BRANCHES:
                self._steps_left = -1
        return branches

    def _compare_branch(self, producer: SchemaParts, consumer: Any, position: _SchemaPosition) -> list[Incompatibility]:
        types = [name for name in TYPES if all(name in allowed_types(part) for part in producer)]
        type_position = position.at("type")
        incompatibilities = []
        wrong_types = []
        for value_type in types:
            for incompatibility in self._compare_type(producer, value_type, consumer, position):
                incompatibilities.append(incompatibility)
                if incompatibility.where == type_position.where:
                    wrong_types.append(value_type)

        if len(wrong_types) > 1:  # several wrong types are one fault
            problem = f"may be of type {join_some(wrong_types, 6)}"
            if len(types) == len(TYPES):
                problem = "may be of any type"
            incompatibilities = [other for other in incompatibilities if other.where != type_position.where]
            incompatibilities.append(type_position.report(problem, certain=True))

        if has_unsupported_keyword(producer):  # that keyword may be what rules the mismatch out
            return [replace(incompatibility, certain=False) for incompatibility in incompatibilities]
        return incompatibilities

    def _compare_type(
        self, producer: SchemaParts, value_type: str, consumer: Any, position: _SchemaPosition
    ) -> Iterator[Incompatibility]:
        """Compare the producer's values of one type with the consumer's schema."""
        self._steps_left -= 1
        values = enumerate_values(producer, value_type)
        if consumer is True or values == []:
            return
        if self._gave_up:
            yield position.report(_TOO_LARGE, certain=False)
            return
        if consumer is False:
            yield position.report("may be present, which is not accepted", certain=True)
            return

        consumer_types = allowed_types(consumer)
        # Listed numbers are tried whatever the consumer's type is, since they may all be integers.
        if values is not None and (value_type in consumer_types or value_type == "number"):
            yield from _refused_values(values, consumer, position)
            return
        if value_type not in consumer_types:
            has_step = any("multipleOf" in part for part in producer)
            may_all_be_integers = value_type == "number" and "integer" in consumer_types and has_step
            yield position.at("type").report(f"may be of type {value_type}", certain=not may_all_be_integers)
            return

        for index, schema in enumerate(as_list(consumer.get("allOf"))):
            yield from self._compare_type(producer, value_type, schema, position.at("allOf", index))
        for keyword in ("anyOf", "oneOf"):
            if keyword in consumer:
                yield from self._compare_options(producer, value_type, consumer, keyword, position)
        for unmet in unmet_keywords(producer, value_type, consumer):
            yield position.at(unmet.keyword).report(unmet.problem, certain=unmet.certain)
        if value_type == "array":
            yield from self._compare_items(producer, consumer, position)
        elif value_type == "object":
            yield from _missing_properties(producer, consumer, position)
            yield from self._compare_properties(producer, consumer, position)

    def _compare_options(
        self, producer: SchemaParts, value_type: str, consumer: dict[str, Any], keyword: str, position: _SchemaPosition
    ) -> Iterator[Incompatibility]:
        """Compare with the consumer's `anyOf` or `oneOf`."""
        options = as_list(consumer[keyword])
        position = position.at(keyword)
        faults_by_option = [
            list(self._compare_type(producer, value_type, option, position.at(index)))
            for index, option in enumerate(options)
            if option is not False and value_type in allowed_types(mapping(option))
        ]
        if not faults_by_option:
            yield position.report(f"may be of type {value_type}", certain=True)
        elif sum(_may_match_type(option, value_type) for option in options) == 1:
            yield from faults_by_option[0]
        elif keyword == "oneOf" or all(faults_by_option):
            yield position.report(f"is not shown to meet `{keyword}`", certain=False)

    def _compare_items(
        self, producer: SchemaParts, consumer: dict[str, Any], position: _SchemaPosition
    ) -> Iterator[Incompatibility]:
        if "items" not in consumer:
            return
        position = position.at("items")
        if isinstance(consumer["items"], list):
            yield position.report("is not shown to meet `items`", certain=False)
            return
        is_always_empty = any(part.get("maxItems") == 0 for part in producer)
        if not is_always_empty:
            item_schemas = [part["items"] for part in producer if _describes_every_item(part)]
            yield from self.compare(item_schemas, consumer["items"], position.of_items())

    def _compare_properties(
        self, producer: SchemaParts, consumer: dict[str, Any], position: _SchemaPosition
    ) -> Iterator[Incompatibility]:
        consumer_properties = mapping(consumer.get("properties"))
        producer_names: list[str] = []
        for part in producer:
            producer_names.extend(mapping(part.get("properties")))
            producer_names.extend(as_list(part.get("required")))

        for name in dict.fromkeys([*consumer_properties, *producer_names]):
            if name in consumer_properties:
                inner = position.of_property(name).at("properties", name)
            else:
                inner = position.of_property(name).at("additionalProperties")
            schemas = [_property_schema(part, name) for part in producer]
            incompatibilities = list(self.compare(schemas, _property_schema(consumer, name), inner))
            if name in producer_names:
                yield from incompatibilities
            elif incompatibilities and name not in as_list(consumer.get("required")):
                yield inner.report("is not described, so it could hold anything", certain=False)

        other_schemas = [_other_properties_schema(part) for part in producer]
        if any(self.compare(other_schemas, _other_properties_schema(consumer), position.of_property("*"))):
            yield position.at("additionalProperties").report("may have more keys than it describes", certain=False)


def _refused_values(values: list[Any], consumer: Any, position: _SchemaPosition) -> Iterator[Incompatibility]:
    refused = []
    certain = True
    for value in values:
        accepted = accepts(consumer, value)
        if accepted is None:
            certain = False
        if not accepted:
            refused.append(json.dumps(value, ensure_ascii=False))
    if refused:
        yield position.at("enum").report(f"may be {join_some(refused, 5)}, which is not accepted", certain=certain)


def _missing_properties(
    producer: SchemaParts, consumer: dict[str, Any], position: _SchemaPosition
) -> Iterator[Incompatibility]:
    guaranteed = {name for part in producer for name in as_list(part.get("required"))}
    for index, name in enumerate(as_list(consumer.get("required"))):
        if name not in guaranteed:
            yield position.of_property(name).at("required", index).report("may be missing", certain=True)


def _may_match_type(option: Any, value_type: str) -> bool:
    """Whether some value of the type passes the option's `type`. Some numbers are integers."""
    types = allowed_types(mapping(option))
    return value_type in types or (value_type == "number" and "integer" in types)


def _describes_every_item(schema: dict[str, Any]) -> bool:
    return isinstance(schema.get("items"), dict | bool) and "prefixItems" not in schema


def _property_schema(schema: dict[str, Any], name: str) -> Any:
    return mapping(schema.get("properties")).get(name, _other_properties_schema(schema))


def _other_properties_schema(schema: dict[str, Any]) -> Any:
    """The schema of a property that `properties` does not list. With `patternProperties` it could be anything."""
    if "patternProperties" in schema:
        return True
    return schema.get("additionalProperties", True)


def _is_same_schema(part: dict[str, Any], consumer: Any) -> bool:
    if part != consumer:
        return False
    text = json.dumps(consumer)
    if "$ref" in text or "Ref" in text:  # a reference that was not inlined could mean something else in each
        return False
    return json.dumps(part) == text  # in Python, `True == 1`
