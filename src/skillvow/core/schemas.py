"""JSON Schema, drafts 4 to 2020-12, with `format` asserted and `$ref` confined to local files."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote, urljoin

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.documents import Document, KeyPath, mapping, members, pointer
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.findings import Finding, finding
from skillvow.core.text import one_line
from skillvow.core.worker import OverLimitError, call_limited

Loader = Callable[[str], Any]
"""Reads the schema at a path that is relative to the schema which refers to it."""

# The validator resolves `$ref`s as URLs. This one is never fetched, and its folders leave room for `../`.
_BASE_URL = "https://schema.invalid/1/2/3/4/5/6/7/8/9/"
_MAX_MESSAGE_LENGTH = 240
_MAX_INLINE_DEPTH = 100
_MAX_VIOLATIONS = 10_000

_DEFINITION_KEYWORDS = ("$defs", "definitions")
_SCHEMA_MAP_KEYWORDS = ("properties", "patternProperties", "dependentSchemas")
_DATA_KEYWORDS = ("const", "enum", "default", "examples")
_ANNOTATION_KEYWORDS = {"title", "description", "$schema", "$id", "default"}


class Schema:
    def __init__(self, document: Document, load: Loader | None = None) -> None:
        """Compile the schema, or raise an error at the line that is wrong."""
        import jsonschema_rs

        self.document = document
        self.data = document.data
        self.files: set[str] = set()
        """The relative paths that it refers to."""
        self._load = load
        self._resources: dict[str, Any] = {}
        """What each URL that it refers to holds."""
        if not isinstance(self.data, dict | bool):
            raise SkillvowError("a schema is an object", document.path, document.line())
        self.inlined = self._inline()
        """The schema with each `$ref` replaced by its target. One that recurs or cannot be followed stays."""
        file_url = _BASE_URL + quote(posixpath.basename(document.path), errors="replace")
        self._file_url = file_url
        declared_id = mapping(self.data).get("$id") or mapping(self.data).get("id")
        try:
            self._url = urljoin(file_url, declared_id) if isinstance(declared_id, str) else file_url
            self._validator = jsonschema_rs.validator_for(
                self.data, validate_formats=True, retriever=self._retrieve, base_uri=file_url
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise self._compile_error(error) from None

    def _inline(self) -> Any:
        """Definitions that refer to each other expand a lot in ordinary schemas, so those are inlined in part."""
        inliner = _Inliner(self._load)
        inlined = inliner.inline(self.data, _SchemaFile("", self.data), depth=0)
        if inliner.overflowed and not inliner.recurs:
            raise self._too_large(f"the schema's $refs expand past the limit of {limits.SCHEMA_NODES:,} subschemas")
        return inlined

    def _too_large(self, message: str) -> TooLargeError:
        return TooLargeError(message, self.document.path, self.document.line())

    def _compile_error(self, error: Exception) -> SkillvowError:
        message = one_line(getattr(error, "message", str(error)).replace(_BASE_URL, ""), 300)
        where = getattr(error, "instance_path", None)
        if not where:  # the validator names a `$ref` that it cannot follow, but does not say where that stands
            where = next(_references_named_in(message, self.data, ()), ())
        return SkillvowError(f"the schema does not compile: {message}", self.document.path, self.document.line(*where))

    def _retrieve(self, url: str) -> Any:
        """Load the local file that the URL of a `$ref` stands for."""
        site = urljoin(self._url, "/")
        if self._load is None or not url.startswith(site):
            raise ValueError("a $ref must name a local file")
        target = "/" + url.removeprefix(site)
        folder = "/" + urljoin(self._url, ".").removeprefix(site)
        relative = unquote(posixpath.relpath(target, folder))
        self.files.add(relative)
        self._resources[url] = self._load(relative)
        return self._resources[url]

    def accepts(self, value: Any) -> bool:
        """This has no limit of its own. It is for code that already runs in the worker process."""
        return bool(self._validator.is_valid(value))

    def violations(self, document: Document, skill: str | None = None, fix: str = "") -> Iterator[Finding]:
        """Every violation at once, each with its pointer and line."""
        try:
            errors = call_limited(_validate, self.data, self._file_url, self._resources, document.data)
        except OverLimitError:
            raise self._too_large(f"the schema passes the limit of memory or time on {document.path}") from None
        for where, message in errors:
            json_pointer = pointer(where)
            if json_pointer:
                message = f"{json_pointer}: {message}"
            line = document.line(*where)
            yield finding("schema", document.path, line, message, skill=skill, fix=fix, pointer=json_pointer)


def _validate(schema: Any, url: str, resources: dict[str, Any], value: Any) -> list[tuple[KeyPath, str]]:
    """The place and the message of each violation."""
    import jsonschema_rs

    validator = jsonschema_rs.validator_for(
        schema, validate_formats=True, retriever=lambda uri: resources[uri], base_uri=url
    )
    errors = []
    for error in islice(validator.iter_errors(value), _MAX_VIOLATIONS):
        message = one_line(error.message)
        if len(message) > _MAX_MESSAGE_LENGTH:  # it starts with the whole value, and ends with what is wrong
            message = f"{message[:80]} … {message[-150:]}"
        errors.append((tuple(error.instance_path), message))
    return errors


def _references_named_in(message: str, value: Any, where: KeyPath) -> Iterator[KeyPath]:
    """Where the `$ref`s are that the validator's message names."""
    for key, item in members(value):
        if key == "$ref" and isinstance(item, str):
            target = item.lstrip("#./").partition("#")[0]
            if target in message:
                yield (*where, key)
        yield from _references_named_in(message, item, (*where, key))


class _SchemaFile(Struct, frozen=True):
    path: str
    """Relative to the schema that is being inlined, and empty for that schema itself."""
    root: Any


class _Inliner:
    def __init__(self, load: Loader | None) -> None:
        self._load = load
        self._targets: dict[tuple[str, str], Any] = {}
        """The inlined schema at each path and fragment. It is None while in progress, which stops a recursion."""
        self._sizes: dict[tuple[str, str], int] = {}
        """How many subschemas each finished target has. It is shared, but whoever walks it meets it at each use."""
        self._size = 0
        self.overflowed = False
        self.recurs = False

    def inline(self, schema: Any, file: _SchemaFile, depth: int) -> Any:
        if isinstance(schema, list):
            return [self.inline(item, file, depth + 1) for item in schema]
        if not isinstance(schema, dict) or depth > _MAX_INLINE_DEPTH:
            return schema
        self._size += 1
        inlined = {
            keyword: self._inline_keyword(keyword, value, file, depth + 1)
            for keyword, value in schema.items()
            if keyword not in _DEFINITION_KEYWORDS
        }
        reference = inlined.get("$ref")
        if not isinstance(reference, str):
            return inlined
        target = self._follow(reference, file, depth)
        if target is None:
            return inlined
        del inlined["$ref"]
        if isinstance(target, dict) and inlined.keys() <= _ANNOTATION_KEYWORDS:
            return target | inlined
        return inlined | {"allOf": [target, *inlined.get("allOf", [])]}

    def _inline_keyword(self, keyword: str, value: Any, file: _SchemaFile, depth: int) -> Any:
        if keyword in _DATA_KEYWORDS:
            return value
        if keyword in _SCHEMA_MAP_KEYWORDS:
            return {name: self.inline(schema, file, depth) for name, schema in mapping(value).items()}
        return self.inline(value, file, depth)

    def _follow(self, reference: str, file: _SchemaFile, depth: int) -> Any:
        """The inlined target of a `$ref`, or None if it cannot be followed."""
        name, _, fragment = unquote(reference).partition("#")
        is_anchor = fragment and not fragment.startswith("/")
        if is_anchor:
            return None
        path = file.path
        if name:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), name))
        if (path, fragment) in self._targets:
            return self._reuse(path, fragment)

        self._targets[path, fragment] = None
        size_before = self._size
        try:
            if name:
                file = _SchemaFile(path, self._load(path) if self._load else None)
            target = _value_at(file.root, fragment)
        except (SkillvowError, LookupError, TypeError, ValueError):
            self._sizes[path, fragment] = 0
            return None
        self._targets[path, fragment] = self.inline(target, file, depth + 1)
        self._sizes[path, fragment] = self._size - size_before
        return self._targets[path, fragment]

    def _reuse(self, path: str, fragment: str) -> Any:
        """A target that was met before, or None if it is in progress or would make the schema too large."""
        size = self._sizes.get((path, fragment))
        if size is None:
            self.recurs = True
            return None
        if self._size + size > limits.SCHEMA_NODES:
            self.overflowed = True
            return None
        self._size += size
        return self._targets[path, fragment]


def _value_at(value: Any, json_pointer: str) -> Any:
    for step in json_pointer.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        value = value[int(step)] if isinstance(value, list) else value[key]
    return value
