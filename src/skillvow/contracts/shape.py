"""What a contract's Output Structure and schema say that a Markdown document holds."""

import re
from typing import Any

from msgspec import Struct, field

from skillvow.core.documents import as_list, mapping
from skillvow.core.outline import Block, blocks, words

_PLACEHOLDER = r"\[([^\]]+)\]"


def snake(text: str) -> str:
    return words(text).replace(" ", "_")


def merged(schema: Any) -> dict[str, Any]:
    """A schema with its `allOf` folded in, as far as reading needs."""
    whole = dict(mapping(schema))
    for part in map(merged, as_list(whole.pop("allOf", None))):
        properties = mapping(part.get("properties")) | mapping(whole.get("properties"))
        whole = part | whole | ({"properties": properties} if properties else {})
    return whole


class Shape(Struct):
    """What a document, or one of its repeated sections, holds."""

    properties: dict[str, Any]
    pattern: str = ""
    captures: list[str] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)
    repeated: list[tuple[str, "Shape"]] = field(default_factory=list)

    def key(self, title: str) -> str | None:
        """The key that a heading or label fills, if it is one that this shape knows."""
        for name in (snake(title), snake(title.partition("(")[0])):
            for key in (*self.properties, *self.fields):
                if name and key.lower().replace("_", "").replace("-", "") == name.replace("_", ""):
                    return key
        return None

    def capture(self, heading: str) -> None:
        """Take on the pattern of a template heading. `[STORY_TITLE]` fills `story_title`, or else `title`."""
        parts = re.split(_PLACEHOLDER, heading.rstrip(":"))
        for name in map(snake, parts[1::2]):
            tails = (name.split("_", n)[-1] for n in range(name.count("_") + 1))
            self.captures.append(next(filter(None, map(self.key, tails)), name))
        literals = [
            r"(?:\s*:\s*|\s+[—–-]\s+)" if part.strip() in (":", "—", "–", "-") else re.escape(part)
            for part in parts[::2]
        ]
        self.pattern = "(?i)" + "(.+?)".join(literals[:5])

    def captured(self, title: str) -> dict[str, str] | None:
        found = re.fullmatch(self.pattern, title[:300]) if self.pattern else None
        return dict(zip(self.captures, found.groups(), strict=False)) if found else None


def shape_of(structure: str | None, schema: Any) -> Shape:
    headings = [block for block in blocks(structure or "") if block.kind == "heading" and not block.info]
    root = Shape(mapping(merged(schema).get("properties")))
    opened: list[tuple[int, Shape, str | None]] = [(0, root, None)]
    for number, heading in enumerate(headings):
        while opened[-1][0] >= heading.level:
            opened.pop()
        _, shape, under = opened[-1]
        names = [snake(name) for name in re.findall(_PLACEHOLDER, heading.text)]
        if number == 0 and _is_title(heading, headings, names, root):
            root.capture(heading.text)
        elif not names:
            shape.fields.add(key := shape.key(heading.text) or snake(heading.text))
            opened.append((heading.level, shape, key))
        else:
            key = _array_for(shape, under, names)
            items = merged(merged(shape.properties.get(key)).get("items"))
            child = Shape(mapping(items.get("properties")))
            child.capture(heading.text)
            if key not in dict(shape.repeated):  # a second one only shows that the first repeats
                shape.repeated.append((key, child))
            opened.append((heading.level, child, None))
    return root


def _arrays(shape: Shape) -> dict[str, Shape]:
    items = {key: merged(merged(schema).get("items")) for key, schema in shape.properties.items()}
    return {
        key: Shape(mapping(i.get("properties")))
        for key, i in items.items()
        if "properties" in i or i.get("type") == "object"
    }


def _is_title(heading: Block, headings: list[Block], names: list[str], root: Shape) -> bool:
    if any(other.level <= heading.level for other in headings[1:]) or (not names and root.key(heading.text)):
        return False
    repeats_below = any(re.search(_PLACEHOLDER, other.text) for other in headings[1:])
    of_an_item = any(
        item.key(name) or item.key(name.rpartition("_")[2]) for item in _arrays(root).values() for name in names
    )
    return repeats_below or (heading.level == 1 and not of_an_item)


def _array_for(shape: Shape, under: str | None, names: list[str]) -> str:
    arrays = _arrays(shape)
    if under and (under in arrays or not arrays):
        return under
    fitting = (key for key, item in arrays.items() if any(item.key(n) or item.key(n.rpartition("_")[2]) for n in names))
    noun = names[0].partition("_")[0]
    return next(fitting, next(iter(arrays), noun[:-1] + "ies" if noun.endswith("y") else noun + "s"))
