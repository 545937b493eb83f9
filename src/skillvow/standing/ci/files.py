"""The files that a CI job can see, and a cheap test of whether a script could lead to `skillvow verify`."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from skillvow.core import paths
from skillvow.core.config_reader import read_toml
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.snapshot import Snapshot
from skillvow.core.yaml_reader import read_yaml
from skillvow.standing.ci.hook_filters import HookFilters

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
JUSTFILES = ("justfile", "Justfile", ".justfile")
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
HOOK_RUNNERS = ("pre-commit", "pre_commit", "prek")
_TOOL_FILES: dict[str, tuple[str, ...]] = {
    "make": MAKEFILES,
    "gmake": MAKEFILES,
    "just": JUSTFILES,
    "tox": ("tox.ini", "tox.toml", "pyproject.toml"),
    **dict.fromkeys(PACKAGE_MANAGERS, ("package.json",)),
    **dict.fromkeys(HOOK_RUNNERS, (".pre-commit-config.yaml",)),
}
_SCRIPT_SUFFIXES = (".sh", ".bash", ".mk", ".just")


def names_verify(text: str) -> bool:
    return "verify" in text and ("skillvow" in text or "skills verify" in text)


class CiFiles:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.errors: dict[str, TooLargeError] = {}
        self._data: dict[str, dict[str, Any]] = {}
        self._leads: dict[str, bool] = {}
        self._dead_ends: set[str] = set()

    def data(self, path: str, *, after_header: bool = False) -> dict[str, Any]:
        """Another tool's settings, or nothing if they cannot be read. GitLab's files may have a `spec:` header."""
        if path not in self._data:
            self._data[path] = self._read(path, after_header=after_header)
        return self._data[path]

    def _read(self, path: str, *, after_header: bool) -> dict[str, Any]:
        if not self.snapshot.is_file(path):
            return {}
        try:
            if path.endswith(".toml"):
                return read_toml(self.snapshot.text(path), path)
            if after_header and re.search(r"(?m)^spec:", self.text(path)):
                body = re.split(r"(?m)^--- *$", self.text(path))[-1]
                return mapping(read_yaml(body, path, repeats=True).data)
            return mapping(self.snapshot.document(path, repeats=True).data)
        except TooLargeError as error:
            self.errors[path] = error
        except SkillvowError:
            pass
        return {}

    def text(self, path: str) -> str:
        if not self.snapshot.is_file(path):
            return ""
        try:
            return self.snapshot.text(path)
        except SkillvowError:
            return ""

    def first_line(self, path: str, script: str) -> int:
        """The line of a file on which a script starts, or 1."""
        rows = [row.strip() for row in script.strip().split("\n")]
        lines = self.text(path).split("\n")
        first_row = rows[0].rstrip("\"' ")
        for start, (first, last) in enumerate(zip(lines, lines[len(rows) - 1 :], strict=False)):
            if first.rstrip("\"' ").endswith(first_row) and rows[-1] in last:
                return start + 1
        return 1

    def could_verify(self, script: str) -> bool:
        """Whether the script names `skillvow verify`, or names a script or a tool whose file does, at any depth."""
        if script not in self._leads:
            self._leads[script] = self._search(script)
        return self._leads[script]

    def _search(self, script: str) -> bool:
        seen: set[str] = set()
        pending = [script]
        while pending:
            text = pending.pop()
            if names_verify(text):
                return True
            for word in set(re.findall(r"[\w.-]+", text)):
                for name in _TOOL_FILES.get(word, (word,)):
                    if name not in seen and name not in self._dead_ends:
                        seen.add(name)
                        pending += map(self.text, self._scripts_by_name.get(name, ()))
        self._dead_ends |= seen
        return False

    @cached_property
    def hook_filters(self) -> HookFilters:
        return HookFilters(self.snapshot.listing.files)

    @cached_property
    def _scripts_by_name(self) -> dict[str, list[str]]:
        tool_files = {name for names in _TOOL_FILES.values() for name in names}
        found = defaultdict(list)
        for path in self.snapshot.listing.files:
            name = paths.name(path)
            if "." not in name or name.endswith(_SCRIPT_SUFFIXES) or name in tool_files:
                found[name].append(path)
        return found
