"""JSON Schema, drafts 4 to 2020-12, with `format` asserted and `$ref` confined to local files."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urljoin

from skillvow.core.documents import Document, KeyPath, mapping, members, pointer
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.text import one_line

Loader = Callable[[str], Any]
"""Reads the schema at a path that is relative to the schema which refers to it."""

_BASE = "https://schema.invalid/1/2/3/4/5/6/7/8/9/"
_MAPS = ("properties", "patternProperties", "dependentSchemas")
_VALUES = ("const", "enum", "default", "examples", "$defs", "definitions")


class Schema:
    def __init__(self, document: Document, load: Loader | None = None) -> None:
        """Compile the schema, or raise an error at the line that is wrong."""
        import jsonschema_rs

        self.document, self.data, self._load = document, document.data, load
        self.files: set[str] = set()
        """The relative paths that it refers to."""
        declared = mapping(self.data).get("$id") or mapping(self.data).get("id")
        self._base = _BASE + quote(posixpath.basename(document.path), errors="replace")
        if not isinstance(self.data, dict | bool):
            raise SkillvowError("a schema is an object", document.path, document.line())
        try:
            self._home = urljoin(self._base, declared) if isinstance(declared, str) else self._base
            self._validator = jsonschema_rs.validator_for(
                self.data, validate_formats=True, retriever=self._retrieve, base_uri=self._base
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            message = one_line(getattr(error, "message", str(error)).replace(_BASE, ""), 300)
            where = getattr(error, "instance_path", None) or next(_references(self.data, (), message), ())
            raise SkillvowError(
                f"the schema does not compile: {message}", document.path, document.line(*where)
            ) from None

    def _retrieve(self, uri: str) -> Any:
        site, folder = urljoin(self._home, "/"), urljoin(self._home, ".")
        if self._load is None or not uri.startswith(site):
            raise ValueError("a $ref must name a local file")
        relative = unquote(posixpath.relpath("/" + uri.removeprefix(site), "/" + folder.removeprefix(site)))
        self.files.add(relative)
        return self._load(relative)

    def accepts(self, value: Any) -> bool:
        return bool(self._validator.is_valid(value))

    def violations(self, document: Document, skill: str | None = None, fix: str = "") -> Iterator[Finding]:
        """Every violation at once, each with its pointer and line."""
        for error in self._validator.iter_errors(document.data):
            where, message = tuple(error.instance_path), one_line(error.message)
            if len(message) > 240:  # it starts with the whole value, and ends with what is wrong
                message = f"{message[:80]} … {message[-150:]}"
            at = pointer(where)
            message = f"{at}: {message}" if at else message
            yield finding("schema", document.path, document.line(*where), message, skill=skill, fix=fix, pointer=at)

    @cached_property
    def inlined(self) -> Any:
        """The schema with each `$ref` replaced by its target. One that recurs or cannot be followed stays."""
        return _Inliner(self._load).inline(self.data, self.data, "", 0)


def _references(value: Any, where: KeyPath, message: str) -> Iterator[KeyPath]:
    """Where the `$ref`s are that an error's message speaks of."""
    for key, item in members(value):
        if key == "$ref" and isinstance(item, str) and item.lstrip("#./").partition("#")[0] in message:
            yield (*where, key)
        yield from _references(item, (*where, key), message)


class _Inliner:
    def __init__(self, load: Loader | None) -> None:
        self.load = load
        self.done: dict[tuple[str, str], Any] = {}

    def inline(self, schema: Any, root: Any, file: str, depth: int) -> Any:
        if isinstance(schema, list):
            return [self.inline(item, root, file, depth + 1) for item in schema]
        if not isinstance(schema, dict) or depth > 100:
            return schema
        own: dict[str, Any] = {}
        for key, value in schema.items():
            if key in _MAPS:
                own[key] = {name: self.inline(item, root, file, depth + 1) for name, item in mapping(value).items()}
            elif key not in ("$defs", "definitions"):
                own[key] = value if key in _VALUES else self.inline(value, root, file, depth + 1)
        if not isinstance(own.get("$ref"), str) or (target := self.follow(own["$ref"], root, file, depth)) is None:
            return own
        del own["$ref"]
        if isinstance(target, dict) and not (own.keys() - {"title", "description", "$schema", "$id", "default"}):
            return target | own
        return own | {"allOf": [target, *own.get("allOf", [])]}

    def follow(self, reference: str, root: Any, file: str, depth: int) -> Any:
        name, _, fragment = unquote(reference).partition("#")
        file = posixpath.normpath(posixpath.join(posixpath.dirname(file), name)) if name else file
        if (file, fragment) not in self.done and (not fragment or fragment.startswith("/")):
            self.done[file, fragment] = None
            try:
                root = (self.load(file) if self.load else None) if name else root
                target: Any = root
                for step in fragment.split("/")[1:]:
                    target = target[
                        int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")
                    ]
            except (SkillvowError, LookupError, TypeError, ValueError):
                return None
            self.done[file, fragment] = self.inline(target, root, file, depth + 1)
        return self.done.get((file, fragment))
