"""A Markdown file's frontmatter, read as far as it can be."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from typing import Any

from msgspec import Struct

from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.markdown import Markdown
from skillvow.core.yaml_indents import unindented_lines
from skillvow.core.yaml_reader import read_yaml
from skillvow.hosts.table import KEYS

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
# The other patterns are for faulty files only, so they are compiled when they are needed.
_LATE_OPENING = r"(?m)^[ \t]*---[ \t]*\n(?=(?:.*\n){0,5}?(?:name|description):)"
_TOP_LEVEL_KEY = r"(?m)^([\w.-]+)[ \t]*:(?=\s|\Z)"
_KEY_IN_PROSE = r"[A-Z][a-z]+|user|assistant"
_MAX_LATE_OPENING_OFFSET = 2000
_MAX_RECOVERED_CHARACTERS = 100_000
_TEXT_KEYS = ("name", "description", "when_to_use", "argument-hint", "compatibility", "license")
_MAPPING_KEYS = ("metadata", "hooks")
_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class FrontmatterEntry(Struct, frozen=True):
    """A top-level key as it was typed."""

    key: str
    line: int
    raw: str
    """Everything after the colon, up to the next key."""

    @property
    def plain(self) -> bool:
        """Whether the value has no quotes, and is no block scalar or nested block."""
        first_line, _, later_lines = self.raw.partition("\n")
        if first_line.strip():
            return not re.match(r"\s*(?:[\"'#]|[|>][-+\d]*\s*(?:#.*)?$)", first_line)
        if not later_lines.strip():
            return False
        return not re.match(r"\s*(?:[\"'#|>]|- |[\w.-]+:(?:\s|$))", later_lines)

    @property
    def lacks_quotes(self) -> bool:
        """Whether the value has no quotes and does not parse, as in `description: Does: this`."""
        return self.plain and not self.parses

    @property
    def parses(self) -> bool:
        try:
            self._parse()
        except SkillvowError:
            return False
        return True

    @property
    def is_json(self) -> bool:
        """Some YAML parsers refuse what JSON writes for an emoji, such as `"\\ud83d\\udce8"`."""
        try:
            json.loads(self.raw)
        except (ValueError, RecursionError):
            return False
        return True

    @property
    def has_a_stray_line(self) -> bool:
        """Whether a line below it is not indented and has no key, as `model sonnet` does."""
        return bool(re.search(r"\n\w", self.raw))

    @property
    def quotes_would_mend_it(self) -> bool:
        later_lines = self.raw.split("\n")[1:]
        return self.lacks_quotes and not self.is_meant_as_data and not any(map(_may_be_a_key, later_lines))

    @property
    def is_meant_as_data(self) -> bool:
        """Whether it is an alias, or a list or mapping with a fault inside. Quotes would turn it into text."""
        if self.is_list_with_stray_comma:
            return True
        if self.key in _TEXT_KEYS or re.search(r"\]\s*\[", self.raw):
            return False
        return bool(re.match(r"\s*(?:[\[{]|- |[*&]\w+\s)", self.raw)) or self.key in _MAPPING_KEYS

    @property
    def is_list_with_stray_comma(self) -> bool:
        """As in `tools: [a, b],`."""
        return bool(re.fullmatch(r"\[[^][]*\]\s*,", self.raw.strip()))

    @property
    def is_cut_by_hash(self) -> bool:
        """Whether YAML takes the end of the value for a comment, as in `description: Sorts bin #4`."""
        return self.plain and bool(re.search(r"\S[ \t]+#", self.raw))

    @property
    def may_have_comment(self) -> bool:
        """Whether a `#` looks like a real comment: it follows a full sentence, or two spaces."""
        return bool(re.search(r"[.!?][ \t]+# |\S {2,}# ", self.raw))

    def key_at(self, line: int) -> str:
        """The key to blame for a fault on this line of the entry."""
        lines = self.raw.split("\n")
        index = line - self.line
        match = re.match(r"(?P<indent> *)(?P<key>[\w-]+):", lines[index]) if 0 < index < len(lines) else None
        if match is None:
            return self.key
        if match["indent"]:
            return f"metadata.{match['key']}" if self.key == "metadata" else self.key
        # With no space after its colon, as in `model:opus`, a key does not start an entry of its own.
        return match["key"] if match["key"] in KEYS else self.key

    def value(self) -> Any:
        """The parsed value, or else the text that its author typed."""
        try:
            return self._parse()
        except SkillvowError:
            return " ".join(self.raw.split()).strip("\"'")

    def _parse(self) -> Any:
        return mapping(read_yaml(f"key:{self.raw}", "", repeats=True).data).get("key")


def _may_be_a_key(line: str) -> bool:
    """Whether a line below a key may be another key, mistyped or indented by mistake, and no part of the value."""
    if line.startswith((" ", "\t")):
        return line.strip().partition(":")[0] in KEYS and ":" in line
    return bool(line) and not line.startswith("#")


class Frontmatter(Struct, frozen=True, dict=True):
    document: Document
    raw: str = ""
    first_line: int = 2
    body: int = 0
    """The offset at which the body starts."""
    missing: str | None = None
    """Why a host sees no frontmatter."""
    error: SkillvowError | None = None
    is_absent: bool = False
    """The file has none at all, not even one that is misplaced or never closed."""
    is_closed_by_dots: bool = False

    @cached_property
    def data(self) -> dict[str, Any]:
        return mapping(self.document.data)

    def text(self, key: str) -> str:
        value = self.data.get(key)
        return value.strip() if isinstance(value, str) else ""

    def meta(self, *keys: str) -> Any:
        """A value under `metadata`, whether its key is written with dots or nested."""
        value: Any = mapping(self.data.get("metadata"))
        dotted = ".".join(keys)
        if dotted in value:
            return value[dotted]
        for key in keys:
            value = mapping(value).get(key)
        return value

    def flag(self, key: str) -> bool | None:
        value = self.data.get(key)
        return None if value is None else _FLAGS.get(str(value).lower())

    def entries(self) -> Iterator[FrontmatterEntry]:
        return _entries(self.raw, self.first_line)

    @cached_property
    def unindented_line(self) -> int | None:
        """The first on which a value in quotes or brackets goes on with too little indent. Claude Code cannot read that."""
        has_one_line_for_each_key = self.raw.count("\n") <= len(self.data)
        if self.error or self.missing or has_one_line_for_each_key:
            return None
        index = next(unindented_lines(self.raw), None)
        return None if index is None else self.first_line + index

    def line_of_joined_closing(self) -> int | None:
        """The line of a `---# Title`, where the body starts too early."""
        joined = re.search(r"(?m)^--- ?[^\s-]", self.raw)
        return self.first_line + self.raw.count("\n", 0, joined.start()) if joined else None

    def entry_at_error(self) -> FrontmatterEntry | None:
        """The entry in which the YAML stops parsing."""
        if self.error is None:
            return None
        error_line = self.error.line or 1
        earlier = [entry for entry in self.entries() if entry.line <= error_line]
        return earlier[-1] if earlier else None

    def interrupted_block(self) -> FrontmatterEntry | None:
        """The entry whose `>` or `|` has no text, if keys were put between it and the indented lines at the fault."""
        faulty = self.entry_at_error()
        if faulty is None or not re.search(r"\S.*\n +\S", faulty.raw):
            return None
        earlier = (each for each in self.entries() if each.line < faulty.line)
        return next((each for each in earlier if re.fullmatch(r"[|>][-+]?", each.raw.strip())), None)

    def runaway_description(self) -> FrontmatterEntry | None:
        """The description, if it has a fault and unindented lines go on from it, such as `Examples:`."""
        faulty = self.entry_at_error()
        if faulty and faulty.key == "description" and faulty.plain:
            faulty = next((each for each in self.entries() if each.line > faulty.line), None)
        if faulty is None or not re.fullmatch(_KEY_IN_PROSE, faulty.key):
            return None
        real = [
            each for each in self.entries() if each.line < faulty.line and not re.fullmatch(_KEY_IN_PROSE, each.key)
        ]
        return real[-1] if real and real[-1].key == "description" else None


def read_frontmatter(text: str, path: str) -> Frontmatter:
    """Never raises: after a fault, the result holds the fault and whatever could be recovered."""
    opening = _OPENING.match(text) or re.search(_LATE_OPENING, text[:_MAX_LATE_OPENING_OFFSET])
    if not opening:
        return Frontmatter(Document({}, path), missing="has no frontmatter", is_absent=True)

    closing = _CLOSING.search(text, opening.end() - 1)
    if closing:
        end = closing.start()
        body = closing.end()
        missing = None if opening.re is _OPENING else _late_opening_message(text[: opening.start()])
    else:
        # Take the first blank line for its end.
        end = (text + "\n\n").find("\n\n", opening.end())
        body = end
        missing = "opens its frontmatter with `---` and never closes it"

    is_closed_by_dots = text.startswith("\n...", end) and not _OPENING.match(text, body)
    raw = text[opening.end() : end + 1]
    first_line = text.count("\n", 0, opening.end()) + 1
    error: SkillvowError | None = None
    try:
        document = _read_mapping(raw, path, first_line)
    except TooLargeError as too_large:
        document = Document({}, path)
        error = too_large
    except SkillvowError as invalid:
        document = _recover(raw, path, first_line)
        error = invalid
    return Frontmatter(
        document=document,
        raw=raw,
        first_line=first_line,
        body=body,
        missing=missing,
        error=error,
        is_closed_by_dots=is_closed_by_dots,
    )


def _late_opening_message(above: str) -> str:
    what = "text" if above.strip() else "a blank line"
    return f"has {what} above its frontmatter, which must start on the first line"


def _read_mapping(raw: str, path: str, first_line: int) -> Document:
    document = read_yaml(raw, path, first_line)
    if not isinstance(document.data, dict | None):
        raise SkillvowError("not a list of `key: value` lines", path, first_line)
    return document


def _recover(raw: str, path: str, first_line: int) -> Document:
    """Read each entry on its own, so that one bad value does not lose the others."""
    entries = list(_entries(raw[:_MAX_RECOVERED_CHARACTERS], first_line))
    lines: dict[KeyPath, int] = {(entry.key,): entry.line for entry in entries}
    return Document({entry.key: entry.value() for entry in entries}, path, lambda: lines)


def _entries(raw: str, first_line: int) -> Iterator[FrontmatterEntry]:
    keys = list(re.finditer(_TOP_LEVEL_KEY, raw))
    line = first_line
    counted_to = 0
    for key, next_key in zip_longest(keys, keys[1:]):
        line += raw.count("\n", counted_to, key.start())
        counted_to = key.start()
        end = next_key.start() if next_key else len(raw)
        yield FrontmatterEntry(key[1], line, raw[key.end() : end])


def is_only_a_path(markdown: Markdown) -> bool:
    return bool(re.fullmatch(r"\.\.?/[^\n]*\.md\n?", markdown.text))


def why_missing(frontmatter: Frontmatter, markdown: Markdown) -> str:
    """Frontmatter that stands in a code block is a sample, and not the file's own in a wrong place."""
    if not markdown.text.strip():
        return "is empty, and so has no frontmatter"
    if is_only_a_path(markdown):
        return "has no frontmatter and holds only a path; it seems to be a symlink that was saved as a plain file"
    if frontmatter.is_absent and re.match(r"(?:name|description): ", markdown.text):
        return "has no frontmatter, since its keys lack the `---` lines above and below them"
    is_sample = frontmatter.raw and markdown.region(markdown.text.find(frontmatter.raw)) == "block"
    return "has no frontmatter" if is_sample else frontmatter.missing or ""
