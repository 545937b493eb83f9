"""The fields of a schema as a tree, and their values in a payload."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from skillvow.contracts.model import Side
from skillvow.contracts.prose.tokens import lemma
from skillvow.contracts.shape import flatten_all_of
from skillvow.core.documents import KeyPath, as_list, mapping, strings

FieldKind = Literal["text", "number", "boolean", "list", "object", "unknown"]
Name = tuple[str, ...]
"""Words in the form that `name_of` gives."""

_MAX_FIELDS = 2000
_KINDS: dict[str, FieldKind] = {
    "string": "text",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "array": "list",
    "object": "object",
}
_SYNONYMS = {"identifier": "id", "dep": "dependency", "num": "count", "qty": "quantity", "pct": "percent"}


class TooManyFieldsError(Exception):
    """A schema that is too large to look a noun up in."""


class SchemaField(Struct, eq=False):
    side: Side
    path: tuple[str | None, ...]
    """The keys that lead to it. None stands for each item of a list."""
    name: Name
    """An item has the name of its list."""
    schema: dict[str, Any]
    parent: "SchemaField | None" = None
    is_required: bool = False
    """Whether the schema refuses both its absence and null."""
    children: "list[SchemaField]" = []
    item: "SchemaField | None" = None

    def __str__(self) -> str:
        return self.side + "".join("[]" if key is None else f".{key}" for key in self.path)

    @property
    def kind(self) -> FieldKind:
        types = [name for name in _types(self.schema) if name != "null"]
        if types:
            kinds = {_KINDS.get(name, "unknown") for name in types}
            return kinds.pop() if len(kinds) == 1 else "unknown"
        if self.children:
            return "object"
        if self.item:
            return "list"
        if self.options and all(isinstance(option, str) for option in self.options):
            return "text"
        return "unknown"

    @property
    def options(self) -> list[Any]:
        if "const" in self.schema:
            return [self.schema["const"]]
        return as_list(self.schema.get("enum"))

    @property
    def is_item(self) -> bool:
        return self.path[-1:] == (None,)

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("text", "number")

    @property
    def each(self) -> "SchemaField":
        """The item of a list, and any other field itself."""
        return self.item or self

    @property
    def whole(self) -> "SchemaField":
        """The list of an item, and any other field itself."""
        return self.parent if self.parent and self.is_item else self

    @property
    def owner(self) -> "SchemaField | None":
        """The object that holds it, or that holds its list."""
        return self.whole.parent

    @property
    def lists(self) -> "list[SchemaField]":
        """The lists that it is inside, from the outermost in."""
        if self.parent is None:
            return []
        if self.is_item:
            return [*self.parent.lists, self.parent]
        return self.parent.lists

    def is_inside(self, other: "SchemaField") -> bool:
        return self.side == other.side and self.path[: len(other.path)] == other.path

    def descendants(self) -> Iterator["SchemaField"]:
        for child in self.each.children:
            yield child
            yield from child.descendants()

    def values(self, data: Any) -> list[tuple[KeyPath, Any]]:
        """Each value that a payload has for the field, with its place. Null counts as no value."""
        found: list[tuple[KeyPath, Any]] = [((), data)]
        for key in self.path:
            if key is None:
                found = [((*at, index), item) for at, value in found for index, item in enumerate(as_list(value))]
            else:
                found = [((*at, key), mapping(value).get(key)) for at, value in found]
        return [(at, value) for at, value in found if value is not None]

    def value_beside(self, data: Any, where: KeyPath) -> Any:
        """Its value in the same list items as the place `where`, or None."""
        for depth, key in enumerate(self.path):
            data = as_list(data)[int(where[depth])] if key is None else mapping(data).get(key)
        return data


@lru_cache(maxsize=4096)
def name_of(text: str) -> Name:
    """The same words for a key and for the way that prose writes it.

    >>> name_of("lineItems"), name_of("Line-item"), name_of("taskIDs"), name_of("depends_on")
    (('line', 'item'), ('line', 'item'), ('task', 'id'), ('dependency',))
    """
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", text).lower()
    spaced = re.sub(r"\bdepends?[\W_]on\b", "dependency", spaced)
    lemmas = (lemma(word) for word in re.findall(r"[^\W_]+", spaced))
    return tuple(_SYNONYMS.get(word, word) for word in lemmas)


def field_tree(side: Side, schema: Any) -> SchemaField:
    """The whole payload as a field. `schema` has its `$ref`s inlined."""
    root = SchemaField(side, (), (), _without_null(schema))
    fields = [root]
    for field in fields:
        if len(fields) > _MAX_FIELDS:
            raise TooManyFieldsError
        required = strings(field.schema.get("required"))
        for key, member in mapping(field.schema.get("properties")).items():
            child = SchemaField(side, (*field.path, key), name_of(str(key)), _without_null(member), field)
            child.is_required = key in required and _refuses_null(flatten_all_of(member))
            field.children.append(child)
        fields += field.children
        if "array" in _types(field.schema) or "items" in field.schema:
            items = None if "prefixItems" in field.schema else field.schema.get("items")
            field.item = SchemaField(side, (*field.path, None), field.name, _without_null(items), field)
            fields.append(field.item)
    return root


def _types(schema: dict[str, Any]) -> list[str]:
    declared = schema.get("type")
    return [declared] if isinstance(declared, str) else strings(declared)


def _refuses_null(schema: dict[str, Any]) -> bool:
    if types := _types(schema):
        return "null" not in types
    return "enum" in schema and None not in as_list(schema["enum"])


def _without_null(schema: Any) -> dict[str, Any]:
    """The schema of a value that is there. For `anyOf: [X, null]` that is X."""
    flat = flatten_all_of(schema)
    branches = [flatten_all_of(branch) for branch in as_list(flat.get("anyOf") or flat.get("oneOf"))]
    others = [branch for branch in branches if branch.get("type") != "null"]
    return others[0] | flat if len(others) == 1 else flat
