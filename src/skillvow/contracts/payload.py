"""A skill's input or output, read the way its contract describes it."""

import re
from typing import Any

from msgspec import Struct

from skillvow.contracts.headings import html_heading_line
from skillvow.contracts.shape import DocumentShape, shape_of
from skillvow.contracts.structure import MarkdownReading, read_markdown
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.markdown import require_parsable
from skillvow.core.outline import blocks
from skillvow.core.payloads import DATA_FILES, data_fences, is_fenced, looks_like_json, read_data, the_one_fence
from skillvow.core.yaml_reader import read_yaml
from skillvow.skills.frontmatter import read_frontmatter

# The opening of a fence whose contents start with a heading or with frontmatter.
_WRAPPING_FENCE = r"(?m)^(`{3,}|~{3,})[ \t]*(?i:markdown|md|text)?[ \t]*\n(?=\s*(?:#+ |---\n))"


class Payload(Struct, frozen=True):
    text: str
    document: Document
    faults: tuple[SkillvowError, ...] = ()
    """What rejects it whatever its data is, such as a repeated heading."""


def read_payload(text: str, path: str, structure: str | None, schema: Any, first_line: int = 1) -> Payload:
    """Raises, with the line, for data that does not parse. Markdown always reads, as far as it fits."""
    is_data_file = path.endswith(DATA_FILES) and not is_fenced(text)
    if is_data_file or looks_like_json(text):
        return Payload(text, read_data(text, path, first_line))
    require_parsable(text, path)
    # Blank lines in front keep the line numbers of the file that the text stands in.
    markdown = _without_wrapping_fence("\n" * (first_line - 1) + text)
    shape = shape_of(structure, schema)
    reading = _read_with_frontmatter(markdown, path, shape, read_body=structure is not None)
    if reading is None:
        reading = _read_without_frontmatter(markdown, path, shape)
    for fault in reading.faults:
        if isinstance(fault, TooLargeError):
            raise fault
    faults = reading.faults
    if structure is not None and (line := html_heading_line(markdown, shape)):
        faults += (SkillvowError("this heading is HTML; write it with `#`", path, line),)
    return Payload(text, reading.document, faults)


def _without_wrapping_fence(text: str) -> str:
    """The document inside a fence that a model put around it, on the same lines."""
    opening = re.search(_WRAPPING_FENCE, text)
    if opening is None:
        return text
    document_starts_earlier = re.search(r"(?m)^(?:#+ |```|~~~)", text[: opening.start()])
    if document_starts_earlier:
        return text
    end = text.rfind(f"\n{opening[1]}", opening.end())
    if end == -1:
        end = len(text)
    blank_lines = "\n" * text.count("\n", 0, opening.end())
    return blank_lines + text[opening.end() : end]


def _read_with_frontmatter(text: str, path: str, shape: DocumentShape, *, read_body: bool) -> MarkdownReading | None:
    """None if the text has no frontmatter. Where the body has the same key, the two must agree."""
    content = text.lstrip("\n")
    if not content.startswith("---"):
        return None
    frontmatter = read_frontmatter(content, path)
    if frontmatter.missing or not frontmatter.data:
        return None
    blank_lines = len(text) - len(content)
    head = read_yaml(frontmatter.raw, path, blank_lines + frontmatter.first_line)
    if not read_body:
        return MarkdownReading(head)
    body_line = blank_lines + content.count("\n", 0, frontmatter.body) + 1
    reading = read_markdown(blocks(content[frontmatter.body :], body_line, path), path, shape, given=head.data)
    body = reading.document
    conflicts = [
        SkillvowError(f"'{key}' differs from the frontmatter's, at line {head.line(key)}", path, body.line(key))
        for key, value in head.data.items()
        if key in body.data and not _is_same_value(value, body.data[key])
    ]
    document = Document(body.data | head.data, path, lambda: body.lines | head.lines)
    return MarkdownReading(document, (*reading.faults, *conflicts))


def _is_same_value(in_yaml: Any, in_markdown: Any) -> bool:
    """YAML reads `7` as a number, where a heading gives text."""
    return bool(in_yaml == in_markdown or str(in_yaml) == in_markdown)


def _read_without_frontmatter(text: str, path: str, shape: DocumentShape) -> MarkdownReading:
    """The sections if they follow the structure, else a fence of data, else bare YAML, else the sections anyway."""
    outline = blocks(text, 1, path)
    sections = read_markdown(outline, path, shape)
    follows_structure = any(key in shape.repeated or key in shape.section_keys for key in sections.document.data)
    if follows_structure:
        return sections
    fences = data_fences(outline)
    if not fences:
        bare_yaml = _read_bare_yaml(text, path, shape)
        return MarkdownReading(bare_yaml) if bare_yaml else sections
    has_schema_key = any(key in shape.properties for key in sections.document.data)
    if len(fences) > 1 and has_schema_key:
        return sections
    return MarkdownReading(the_one_fence(fences, path))


def _read_bare_yaml(text: str, path: str, shape: DocumentShape) -> Document | None:
    """YAML without a fence, from its first key on. It may stand alone or below a heading."""
    first_key = re.search(r"(?m)^([\w-]+):(?:\s|$)", text)
    if first_key is None:
        return None
    is_schema_key = first_key[1] in shape.properties
    if not is_schema_key and not first_key[1].islower():  # `Note: ...` is prose
        return None
    line = text.count("\n", 0, first_key.start()) + 1
    try:
        document = read_yaml(text[first_key.start() :], path, line)
    except TooLargeError:
        raise
    except SkillvowError:
        if is_schema_key:
            raise
        return None
    return document if mapping(document.data) else None
