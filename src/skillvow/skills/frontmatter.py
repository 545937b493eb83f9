"""A Markdown file's frontmatter, read as far as it can be."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.yaml_reader import read_yaml

_OPEN = re.compile(r"---[ \t]*\n")
_CLOSE = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class FrontmatterEntry(Struct, frozen=True):
    """A top-level key as it was typed."""

    key: str
    line: int
    raw: str
    """Everything after the colon, up to the next key."""

    @property
    def plain(self) -> bool:
        """Whether the value has no quotes, and is no block scalar or nested block."""
        first, _, rest = self.raw.partition("\n")
        if first.strip():
            return not re.match(r"\s*(?:[\"'#]|[|>][-+\d]*\s*(?:#.*)?$)", first)
        return bool(rest.strip()) and not re.match(r"\s*(?:[\"'#|>]|- |[\w.-]+:(?:\s|$))", rest)


class Frontmatter(Struct, frozen=True):
    document: Document
    raw: str = ""
    first_line: int = 2
    body: int = 0
    """The offset at which the body starts."""
    missing: str | None = None
    """Why a host sees no frontmatter."""
    error: SkillvowError | None = None

    @property
    def data(self) -> dict[str, Any]:
        return mapping(self.document.data)

    def text(self, key: str) -> str:
        value = self.data.get(key)
        return value.strip() if isinstance(value, str) else ""

    def meta(self, *keys: str) -> Any:
        """A value under `metadata`, whether its key is written with dots or nested."""
        found: Any = mapping(self.data.get("metadata"))
        if (dotted := ".".join(keys)) in found:
            return found[dotted]
        for key in keys:
            found = mapping(found).get(key)
        return found

    def flag(self, key: str) -> bool | None:
        return {"true": True, "false": False}.get(str(self.data.get(key)).lower())

    def entries(self) -> Iterator[FrontmatterEntry]:
        return _entries(self.raw, self.first_line)


def read_frontmatter(text: str, path: str) -> Frontmatter:
    """Never raises: after a fault, the result holds the fault and whatever could be recovered."""
    opened, missing = _OPEN.match(text), None
    if not opened:
        opened = re.search(r"(?m)^[ \t]*---[ \t]*\n(?=(?:.*\n){0,5}?(?:name|description):)", text[:2000])
        if not opened:
            return Frontmatter(Document({}, path), missing="has no frontmatter")
        above = "a blank line" if not text[: opened.start()].strip() else "text"
        missing = f"has {above} above its frontmatter, which must start on the first line"
    closed = _CLOSE.search(text, opened.end() - 1)
    if not closed:
        missing = "opens its frontmatter with `---` and never closes it"
    end = closed.start() if closed else (text + "\n\n").find("\n\n", opened.end())
    raw, first_line = text[opened.end() : end + 1], text.count("\n", 0, opened.end()) + 1
    error: SkillvowError | None = None
    try:
        document = read_yaml(raw, path, first_line)
        if not isinstance(document.data, dict | None):
            raise SkillvowError("not a list of `key: value` lines", path, first_line)
    except TooLargeError as fault:
        document, error = Document({}, path), fault
    except SkillvowError as fault:
        document, error = _recover(raw, path, first_line), fault
    return Frontmatter(document, raw, first_line, closed.end() if closed else end, missing, error)


def _entries(raw: str, line: int) -> Iterator[FrontmatterEntry]:
    keys = list(re.finditer(r"(?m)^([\w.-]+)[ \t]*:(?=\s|\Z)", raw))
    counted = 0
    for key, following in zip(keys, [*keys[1:], None], strict=False):
        line += raw.count("\n", counted, key.start())
        counted = key.start()
        yield FrontmatterEntry(key[1], line, raw[key.end() : following.start() if following else None])


def entry_value(entry: FrontmatterEntry) -> tuple[Any, bool]:
    """The entry's value, and whether it parsed. One that does not is taken as the text that its author typed."""
    try:
        return mapping(read_yaml(f"key:{entry.raw}", "", repeats=True).data).get("key"), True
    except SkillvowError:
        return " ".join(entry.raw.split()).strip("\"'"), False


def _recover(raw: str, path: str, first_line: int) -> Document:
    entries = list(_entries(raw[:100_000], first_line))
    lines: dict[KeyPath, int] = {(entry.key,): entry.line for entry in entries}
    return Document({entry.key: entry_value(entry)[0] for entry in entries}, path, lambda: lines)
