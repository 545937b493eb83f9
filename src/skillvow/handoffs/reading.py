"""Reading a handoff or its schema from a file, and pointing a finding at one of its values."""

import os
from typing import Any

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath, pointer
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.outline import blocks
from skillvow.core.payloads import data_fences, is_fenced, looks_like_json, read_argument, read_data, the_one_fence
from skillvow.core.schemas import Schema


def read_document(file: str, limit: int = limits.PAYLOAD_BYTES) -> Document:
    """JSON, YAML, or Markdown with one such fence."""
    text, path = read_argument(file, limit)
    if not text.strip():
        raise SkillvowError("is empty", path)
    is_markdown = path.endswith(".md") or (is_fenced(text) and not looks_like_json(text))
    if is_markdown:
        if fences := data_fences(blocks(text, 1, path)):
            return the_one_fence(fences, path)
        if not looks_like_json(text):
            raise SkillvowError("holds no fence of JSON or YAML", path)
    return read_data(text, path)


def read_schema(file: str) -> Schema:
    """A `$ref` to another file is resolved from this file's folder."""
    folder = os.path.dirname(file)

    def read_referenced(name: str) -> Any:
        return read_document(os.path.join(folder, name), limits.SOURCE_BYTES).data

    return Schema(read_document(file, limits.SOURCE_BYTES), read_referenced)


def finding_at(document: Document, code: str, where: KeyPath, message: str, *, fix: str) -> Finding:
    """A finding at one value of a handoff."""
    return finding(code, document.path, document.line(*where), message, fix=fix, pointer=pointer(where))
