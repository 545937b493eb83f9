"""What a contract's Output Structure and schema say that a Markdown document holds."""

import re
from typing import Any

from msgspec import Struct, field

from skillvow.core.documents import as_list, mapping
from skillvow.core.outline import Block, blocks, words

_PLACEHOLDER = r"\[([^\]]+)\]"
_ANY_SEPARATOR = r"(?:\s*:\s*|\s+[—–-]\s+)"
# These two keep the matching of a heading from taking very long.
_MAX_PLACEHOLDERS = 4
_MAX_TITLE_LENGTH = 300


def snake_case(text: str) -> str:
    return words(text).replace(" ", "_")


def flatten_all_of(schema: Any) -> dict[str, Any]:
    """A schema with its `allOf` folded in. This is enough for reading a document, but not for validating one."""
    return _flatten(schema, {})


def _flatten(schema: Any, flattened: dict[int, dict[str, Any]]) -> dict[str, Any]:
    """`flattened` holds each member that is done, by identity, since inlined `$ref`s share them."""
    flat = dict(mapping(schema))
    for member in as_list(flat.pop("allOf", None)):
        if id(member) not in flattened:
            flattened[id(member)] = _flatten(member, flattened)
        part = flattened[id(member)]
        properties = mapping(part.get("properties")) | mapping(flat.get("properties"))
        flat = part | flat
        if properties:
            flat["properties"] = properties
    return flat


class DocumentShape(Struct):
    """What a document, or one of its repeated sections, holds."""

    properties: dict[str, Any]
    """The schema of each key."""
    title_pattern: str = ""
    title_keys: list[str] = field(default_factory=list)
    """The key that each group of `title_pattern` fills."""
    section_keys: list[str] = field(default_factory=list)
    """The keys that have a heading of their own in the structure, in its order."""
    repeated: dict[str, "DocumentShape"] = field(default_factory=dict)
    """Each array whose items are sections, with the shape of an item."""

    @classmethod
    def of_schema(cls, schema: dict[str, Any]) -> "DocumentShape":
        return cls(mapping(schema.get("properties")))

    def schema_of(self, key: str) -> dict[str, Any]:
        return flatten_all_of(self.properties.get(key))

    def item_schema_of(self, key: str) -> dict[str, Any]:
        return flatten_all_of(self.schema_of(key).get("items"))

    def key_for(self, title: str) -> str | None:
        """The known key that a heading or label fills. `Story ID (short)` fills `story_id` or `storyId`."""
        without_remark = title.partition("(")[0]
        for candidate in (title, without_remark):
            name = words(candidate).replace(" ", "")
            if not name:
                continue
            for key in (*self.properties, *self.section_keys):
                if key.lower().replace("_", "").replace("-", "") == name:
                    return key
        return None

    def set_title_template(self, template: str) -> None:
        """Match titles against a heading of the structure, such as `[STORY_ID]: [STORY_TITLE]`."""
        parts = re.split(_PLACEHOLDER, template.rstrip(":"))
        literals = parts[::2]
        placeholders = parts[1::2]
        self.title_keys += [self._key_for_placeholder(snake_case(name)) for name in placeholders]
        patterns = [_literal_pattern(literal) for literal in literals[: _MAX_PLACEHOLDERS + 1]]
        self.title_pattern = "(?i)" + "(.+?)".join(patterns)

    def _key_for_placeholder(self, name: str) -> str:
        """`[STORY_TITLE]` fills `story_title`, or else `title`."""
        parts = name.split("_")
        for start in range(len(parts)):
            if key := self.key_for("_".join(parts[start:])):
                return key
        return name

    def match_title(self, title: str) -> dict[str, str] | None:
        """The text that the title gives each key, or None if it does not follow the template."""
        if not self.title_pattern:
            return None
        match = re.fullmatch(self.title_pattern, title[:_MAX_TITLE_LENGTH])
        if match is None:
            return None
        return dict(zip(self.title_keys, match.groups(), strict=False))


def _literal_pattern(literal: str) -> str:
    """A colon or a dash between two placeholders matches either, since models swap them."""
    if literal.strip() in (":", "—", "–", "-"):
        return _ANY_SEPARATOR
    return re.escape(literal)


class _TemplateHeading(Struct, frozen=True):
    """A heading of the structure that later headings may be nested in."""

    level: int
    shape: DocumentShape
    key: str | None = None
    """The key that it fills, if it has no placeholder."""


def shape_of(structure: str | None, schema: Any) -> DocumentShape:
    """A heading of the structure with a placeholder is an item of an array. One without is a key."""
    headings = [block for block in blocks(structure or "") if block.is_hash_heading]
    root = DocumentShape.of_schema(flatten_all_of(schema))
    if headings and _starts_with_title(headings, root):
        root.set_title_template(headings.pop(0).text)

    stack = [_TemplateHeading(0, root)]
    for heading in headings:
        while stack[-1].level >= heading.level:
            stack.pop()
        parent = stack[-1]
        if placeholders := _placeholders_in(heading):
            key = _array_key(parent, placeholders)
            item = DocumentShape.of_schema(parent.shape.item_schema_of(key))
            item.set_title_template(heading.text)
            parent.shape.repeated.setdefault(key, item)  # a second one only shows that the first repeats
            stack.append(_TemplateHeading(heading.level, item))
        else:
            key = parent.shape.key_for(heading.text) or snake_case(heading.text)
            if key not in parent.shape.section_keys:
                parent.shape.section_keys.append(key)
            stack.append(_TemplateHeading(heading.level, parent.shape, key))
    return root


def _placeholders_in(heading: Block) -> list[str]:
    return [snake_case(name) for name in re.findall(_PLACEHOLDER, heading.text)]


def _starts_with_title(headings: list[Block], root: DocumentShape) -> bool:
    """Whether the first heading is the title of the whole document, and not a key or an item."""
    first, *others = headings
    if any(other.level <= first.level for other in others):
        return False
    placeholders = _placeholders_in(first)
    if not placeholders and root.key_for(first.text):
        return False
    if any(_placeholders_in(other) for other in others):
        return True
    describes_item = any(_has_key_for_any(item, placeholders) for item in _object_arrays(root).values())
    return first.level == 1 and not describes_item


def _object_arrays(shape: DocumentShape) -> dict[str, DocumentShape]:
    """Each array of objects in the schema, with the shape of an item."""
    arrays = {}
    for key in shape.properties:
        item_schema = shape.item_schema_of(key)
        if "properties" in item_schema or item_schema.get("type") == "object":
            arrays[key] = DocumentShape.of_schema(item_schema)
    return arrays


def _has_key_for_any(item: DocumentShape, placeholders: list[str]) -> bool:
    return any(item.key_for(name) or item.key_for(name.rpartition("_")[2]) for name in placeholders)


def _array_key(parent: _TemplateHeading, placeholders: list[str]) -> str:
    """The array that a heading with these placeholders is an item of. With no schema, `[STORY_ID]` gives `stories`."""
    arrays = _object_arrays(parent.shape)
    if parent.key and (parent.key in arrays or not arrays):
        return parent.key
    for key, item in arrays.items():
        if _has_key_for_any(item, placeholders):
            return key
    if arrays:
        return next(iter(arrays))
    noun = placeholders[0].partition("_")[0]
    return noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
