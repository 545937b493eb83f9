"""Typed access to the values of an eval file, with each error at its line."""

import math
import re
from collections.abc import Iterator
from typing import Any

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot

SECONDS_PER_UNIT = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|s|m|h)\s*")


def has_top_key(snapshot: Snapshot, path: str, *keys: str) -> bool:
    """Whether a YAML file has one of the keys at its top level. It is not parsed, so a broken file is recognised too."""
    try:
        text = snapshot.text(path)
    except SkillvowError:
        return False
    if not any(key in text for key in keys):
        return False
    key = rf"[\"']?(?:{'|'.join(map(re.escape, keys))})[\"']?[ \t]*:"
    first = re.search(r"^( *)(?!---|[#%\s])(.)", text, re.MULTILINE)
    if first is None:
        return False
    if first[2] == "{":
        return re.search(rf"[{{,]\s*{key}", text) is not None
    return re.search(rf"^{first[1]}{key}", text, re.MULTILINE) is not None


class Field:
    """A value in a document, which may be absent: `Field.root(document)["defaults"]["runs"].integer()`.

    A null counts as absent. A value of the wrong type raises `SkillvowError`.
    """

    def __init__(self, document: Document, where: KeyPath, value: Any) -> None:
        self.document = document
        self.where = where
        self.value = value

    @classmethod
    def root(cls, document: Document) -> "Field":
        return cls(document, (), document.data)

    def __bool__(self) -> bool:
        """Whether it is present, so `top["defaults"] or top["config"]` is the first that is."""
        return self.value is not None

    def __getitem__(self, key: str) -> "Field":
        return Field(self.document, (*self.where, key), self.mapping().get(key))

    def __iter__(self) -> Iterator["Field"]:
        """The items of a list. An absent one has none."""
        if self and not isinstance(self.value, list):
            raise self.must_be("a list")
        for index, item in enumerate(self.value or ()):
            yield Field(self.document, (*self.where, index), item)

    @property
    def line(self) -> int:
        return self.document.line(*self.where)

    def error(self, message: str) -> SkillvowError:
        return SkillvowError(message, self.document.path, self.line)

    def must_be(self, what: str) -> SkillvowError:
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.where).lstrip(".")
        subject = f"`{place}`" if place else "the file"
        return self.error(f"{subject} must be {what}" if self else f"{subject} is missing: it must be {what}")

    def mapping(self) -> dict[str, Any]:
        if self and not isinstance(self.value, dict):
            raise self.must_be("a mapping")
        return self.value or {}

    def entries(self) -> list[tuple[str, "Field"]]:
        return [(str(key), self[key]) for key in self.mapping()]

    def one_or_many(self) -> list["Field"]:
        """The items of a list, or the value alone."""
        if self and not isinstance(self.value, list):
            return [self]
        return list(self)

    def text(self, default: str | None = None) -> str:
        """With no default, it must be present. A number is read as text."""
        if not self and default is not None:
            return default
        if isinstance(self.value, bool) or not isinstance(self.value, str | int | float):
            raise self.must_be("text")
        return str(self.value)

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.one_or_many())

    def flag(self, default: bool = False) -> bool:
        if not self:
            return default
        if not isinstance(self.value, bool):
            raise self.must_be("true or false")
        return self.value

    def number(self, default: float | None = None) -> float:
        """A number that is not negative. With no default, it must be present."""
        if not self and default is not None:
            return default
        if isinstance(self.value, bool) or not isinstance(self.value, int | float) or not 0 <= self.value < math.inf:
            raise self.must_be("a number, 0 or more")
        return self.value

    def integer(self, minimum: int = 0) -> int | None:
        """None if it is absent."""
        if not self:
            return None
        if isinstance(self.value, bool) or not isinstance(self.value, int) or self.value < minimum:
            raise self.must_be(f"a whole number, {minimum} or more")
        return self.value

    def seconds(self, bare_unit: str = "s") -> float | None:
        """A duration such as `90s`, `10m` or `1h30m`, or None if it is absent. A bare number is in `bare_unit`."""
        if not self:
            return None
        if not isinstance(self.value, str):
            return self.number() * SECONDS_PER_UNIT[bare_unit]
        written = self.value.strip()
        if written.isdecimal():
            written += bare_unit
        if not written or DURATION_PART.sub("", written):
            raise self.must_be("a duration, such as 90s or 10m")
        return sum(float(count) * SECONDS_PER_UNIT[unit] for count, unit in DURATION_PART.findall(written))

    def repository_path(self, folder: str) -> str:
        """The path that it names, seen from a folder. One that leaves the repository is refused."""
        path = paths.join(folder, self.text().replace("\\", "/"))
        if paths.escapes(path) or _enters_git(path):
            raise self.error(f"'{self.value}' is outside the repository's files")
        return path

    def workspace_path(self) -> str:
        """The place in the workspace that it names, with "" for the root. One that leaves the workspace is refused."""
        path = paths.join("", self.text().replace("\\", "/"))
        if paths.escapes(path) or _enters_git(path):
            raise self.error(f"'{self.value}' is outside the workspace")
        return path


def _enters_git(path: str) -> bool:
    return ".git" in path.lower().split("/")
