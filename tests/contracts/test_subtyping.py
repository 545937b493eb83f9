import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillvow.contracts.subtyping import doubts

ATOMS = [None, True, False, -1, 0, 1, 2, 3, 100, 0.5, 1.5, "", "a", "b", "ab", "abc"]
small = st.integers(0, 3)


def schemas_of(kind, **keywords):
    return st.fixed_dictionaries({"type": kind}, optional=keywords)


schemas = st.recursive(
    st.sampled_from([{}, {"type": "boolean"}, {"type": ["string", "null"]}, {"not": {"const": 1}}])
    | st.fixed_dictionaries({"enum": st.lists(st.sampled_from(ATOMS), min_size=1, max_size=3)})
    | schemas_of(
        st.sampled_from(["integer", "number"]),
        minimum=small,
        exclusiveMaximum=small,
        multipleOf=st.sampled_from([1, 2]),
    )
    | schemas_of(st.just("string"), minLength=small, maxLength=small, pattern=st.sampled_from(["^a", "b$"])),
    lambda inner: (
        schemas_of(st.just("array"), items=inner, minItems=small, maxItems=small, uniqueItems=st.booleans())
        | schemas_of(
            st.just("object"),
            properties=st.dictionaries(st.sampled_from("ab"), inner),
            required=st.lists(st.sampled_from("ab"), unique=True),
            additionalProperties=st.booleans() | inner,
        )
        | st.dictionaries(
            st.sampled_from(["anyOf", "oneOf", "allOf"]), st.lists(inner, min_size=1, max_size=2), min_size=1
        )
    ),
    max_leaves=4,
)


def mutated(schema, random):
    """A schema much like this one, so that the pair is often compatible and seldom identical."""
    if isinstance(schema, list):
        return [mutated(item, random) if isinstance(item, dict) else item for item in schema]
    if isinstance(schema, dict):
        kept = {key: value for key, value in schema.items() if random.random() < 0.8}
        return {key: value if key in ("not", "multipleOf") else mutated(value, random) for key, value in kept.items()}
    return max(schema + random.choice([-1, 0, 1]), 0) if type(schema) is int else schema


def instance(schema, random):
    """A value that leans towards the schema."""
    if not isinstance(schema, dict) or random.random() < 0.1:
        return random.choice([*ATOMS, [], {}, [1, 1], {"c": 1}])
    for key in ("anyOf", "oneOf", "allOf"):
        if key in schema:
            return instance(random.choice(schema[key]), random)
    if schema.get("type") == "array":
        return [instance(schema.get("items"), random) for _ in range(random.randrange(5))]
    if schema.get("type") == "object":
        inner = schema.get("properties", {})
        keys = [key for key in "abc" if random.random() < 0.6]
        return {key: instance(inner.get(key, schema.get("additionalProperties")), random) for key in keys}
    return random.choice(schema.get("enum", ATOMS))


@settings(max_examples=600)
@given(schemas, schemas, st.randoms(use_true_random=True))
def test_whatever_the_producer_allows_is_valid_for_a_consumer_that_passes(one, other, random):
    near = mutated(one, random)
    for producer, consumer in ((one, other), (one, near), (near, one)):
        if not doubts(producer, consumer):
            gives, takes = jsonschema_rs.validator_for(producer), jsonschema_rs.validator_for(consumer)
            made = filter(gives.is_valid, (instance(producer, random) for _ in range(60)))
            assert [value for value in made if not takes.is_valid(value)] == []


def holding(schema, required=("a",)):
    return {"type": "object", "required": list(required), "properties": {"a": {"type": "array", "items": schema}}}


@pytest.mark.parametrize(
    ("given", "needed", "expected"),
    [
        ({"type": "integer", "minimum": 1}, {"type": "number", "exclusiveMinimum": 0}, []),
        ({"enum": ["x", "y"]}, {"type": "string", "pattern": "^[a-z]$"}, []),
        ({"type": "string"}, {"anyOf": [{"type": "string"}, {"type": "null"}]}, []),
        ({"type": "number"}, {"type": "integer"}, [True]),
        ({"type": "string"}, {"enum": ["x"]}, [True]),
        ({"type": "string", "maxLength": 9}, {"maxLength": 5}, [True]),
        ({"type": "string", "pattern": "^a"}, {"pattern": "^[a]"}, [False]),
        ({}, {"type": "string"}, [True]),
    ],
)
def test_a_mismatch_is_certain_and_the_undecidable_is_not(given, needed, expected):
    assert [(doubt.field, doubt.certain) for doubt in doubts(holding(given), holding(needed))] == [
        ("a[]", e) for e in expected
    ]


@pytest.mark.parametrize("producer", [{"type": "integer"}, {"type": "number", "multipleOf": 0.05}])
def test_a_decimal_step_is_divided_exactly(producer):
    assert doubts(producer, {"multipleOf": 0.01}) == []
    assert doubts(producer, {"multipleOf": 0.03}) != []
