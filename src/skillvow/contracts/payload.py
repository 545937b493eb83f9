"""A skill's input or output, read the way its contract describes it."""

import re
from typing import Any

from msgspec import Struct

from skillvow.contracts.shape import Shape, shape_of
from skillvow.contracts.structure import read_markdown
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import blocks
from skillvow.core.payloads import DATA_FILES, data_fences, is_fenced, looks_like_json, read_data, the_one_fence
from skillvow.core.yaml_reader import read_yaml
from skillvow.skills.frontmatter import read_frontmatter


class Payload(Struct, frozen=True):
    text: str
    document: Document


def read_payload(text: str, path: str, structure: str | None, schema: Any, first_line: int = 1) -> Payload:
    """Raises, with the line, for data that does not parse. Markdown always reads, as far as it fits."""
    if (path.endswith(DATA_FILES) and not is_fenced(text)) or looks_like_json(text):
        return Payload(text, read_data(text, path, first_line))
    body = "\n" * (first_line - 1) + text
    unwrapped = _unwrapped(body)
    start = len(unwrapped) - len(unwrapped.lstrip("\n"))
    frontmatter = read_frontmatter(unwrapped[start:], path) if unwrapped.startswith("---", start) else None
    shape = shape_of(structure, schema)
    if frontmatter is None or frontmatter.missing or not frontmatter.data:
        return Payload(text, _markdown(unwrapped, path, shape))
    head = read_yaml(frontmatter.raw, path, start + frontmatter.first_line)
    if structure is None:
        return Payload(text, head)
    rest = read_markdown(
        blocks(unwrapped[start + frontmatter.body :], unwrapped.count("\n", 0, start + frontmatter.body) + 1, path),
        path,
        shape,
    )
    return Payload(text, Document(rest.data | head.data, path, lambda: rest.lines | head.lines))


def _unwrapped(text: str) -> str:
    """The document inside a fence that a model put around it, on the same lines."""
    opening = re.search(r"(?m)^(`{3,}|~{3,})[ \t]*(?i:markdown|md|text)?[ \t]*\n(?=\s*(?:#+ |---\n))", text)
    if not opening or re.search(r"(?m)^(?:#+ |```|~~~)", text[: opening.start()]):
        return text
    closing = text.rfind(f"\n{opening[1]}", opening.end())
    return "\n" * text.count("\n", 0, opening.end()) + text[opening.end() : closing if closing > 0 else None]


def _markdown(text: str, path: str, shape: Shape) -> Document:
    outline = blocks(text, 1, path)
    read = read_markdown(outline, path, shape)
    known = {key for key in read.data if key in shape.properties or key in shape.fields}
    if any(key in read.data for key, _ in shape.repeated) or (shape.fields and known & shape.fields):
        return read
    if fences := data_fences(outline):
        return the_one_fence(fences, path) if len(fences) == 1 or not known else read
    return _bare_yaml(text, path, shape) or read


def _bare_yaml(text: str, path: str, shape: Shape) -> Document | None:
    """YAML that stands alone or below a heading, which YAML takes for a comment."""
    key = re.search(r"(?m)^([\w-]+):(?:\s|$)", text)
    if not key or (key[1] not in shape.properties and not key[1].islower()):
        return None
    try:
        document = read_yaml(text[key.start() :], path, text.count("\n", 0, key.start()) + 1)
    except SkillvowError as error:
        if key[1] in shape.properties or error.code == "too-large":
            raise
        return None
    return document if mapping(document.data) else None
