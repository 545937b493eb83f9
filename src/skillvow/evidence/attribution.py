"""Which test file a JUnit case comes from. Each runner says so differently, and some do not say."""

import fnmatch
import glob
import re
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from skillvow.core import paths
from skillvow.evidence.junit import JUnitCase

_SOURCE_FILE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|sh|bats)$"
_CALL = r"(?<![\w.])(?:test|it|describe|suite)(?:\.\w+)*+"
_TITLE = rf"(?:{_CALL}[( ]|\.test\(|[)`]\s*\()\s*([\"'`])((?:\\.|(?!\1).)*+)\1"
"""The last form is the title after the table of a `test.each`."""
_PLACEHOLDER = r"%[psdifjo#$]|\$\{[^}]*\}|\$[\w.]+"


def named_file(case: JUnitCase) -> str | None:
    """The source file that the report gives for the case, if it gives one."""
    for place in (*case.places, case.name):
        path = place.replace("\\", "/").removeprefix("./")
        if re.search(_SOURCE_FILE, path) and " " not in paths.name(path):
            return path
    return None


class _TitlePatterns(Struct, frozen=True):
    """Patterns for a name that is one of a file's titles, that starts with one, and that ends with one."""

    whole: re.Pattern[str]
    at_start: re.Pattern[str]
    at_end: re.Pattern[str]


class MarkedSource:
    """A test file that names a skill."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.stem, _, self.extension = path.rpartition(".")

    def holds(self, case: JUnitCase) -> bool:
        """Whether the case may come from this file."""
        if file := named_file(case):
            return _ends_with_path(file, self.path) or _ends_with_path(self.path, file)
        if self.extension == "py":
            return self._holds_python_case(case)
        if self.extension == "go":
            return self._holds_go_case(case)
        if self.extension == "rs":
            return self._holds_rust_case(case)
        return self._holds_title(case)

    def _holds_python_case(self, case: JUnitCase) -> bool:
        """pytest gives a dotted module and then any classes. For a collection error it gives only a name."""
        classname = case.places[0] if case.places else ""
        module = re.sub(r"(?:\.[A-Z]\w*)+$", "", classname)
        own_module = "." + self.stem.replace("/", ".")
        return any(own_module.endswith(f".{name}") for name in (module, classname, case.name) if name)

    def _holds_go_case(self, case: JUnitCase) -> bool:
        """gotestsum gives a package, and a function with any subtests."""
        folder = paths.parent(self.path)
        if folder and not any(_ends_with_path(place, paths.name(folder)) for place in case.places):
            return False
        function = case.name.partition("/")[0]
        return f"func {function}(" in self.text

    def _holds_rust_case(self, case: JUnitCase) -> bool:
        """nextest gives `crate::binary`, and a name such as `module::function::generated_case`."""
        segments = case.name.split("::")
        is_function = [f"fn {segment}(" in self.text for segment in segments]
        if not any(is_function):
            return False
        own_module = paths.name(re.sub(r"/(?:lib|main|mod)$", "", self.stem)).replace("-", "_")
        if own_module != "src":
            full_name = "::".join((*case.places, case.name)).replace("-", "_")
            return own_module in re.split(r"::|/", full_name)
        # This file is the crate's root. It holds the unit tests that are in no other file's module.
        is_unit_test = all("::" not in place or "::bin/" in place for place in case.places)
        is_in_another_file = not is_function[0] and f"mod {segments[0]};" in self.text
        return is_unit_test and not is_in_another_file

    def _holds_title(self, case: JUnitCase) -> bool:
        """Jest and node name no file by default, only titles. Jest puts the titles of the groups in front."""
        name = case.name.strip()
        titles = self._title_patterns
        if titles.whole.match(name):
            return True
        is_in_a_group = titles.at_start.match(name) or any(titles.whole.match(place) for place in case.places)
        return bool(is_in_a_group and titles.at_end.match(name))

    @cached_property
    def _titles(self) -> list[list[str]]:
        """Each title, as the pieces between its placeholders: "weighs %i kg" gives ["weighs ", " kg"]."""
        unescaped = (re.sub(r"\\(.)", r"\1", title) for _, title in re.findall(_TITLE, self.text))
        return [re.split(_PLACEHOLDER, title.strip()) for title in unescaped]

    @cached_property
    def _title_patterns(self) -> _TitlePatterns:
        globs = {"*".join(map(glob.escape, pieces)) for pieces in self._titles if _has_fixed_text(pieces)}
        return _TitlePatterns(
            whole=_any_of(globs),
            at_start=_any_of(f"{title} *" for title in globs),
            at_end=_any_of(f"* {title}" for title in globs),
        )

    @cached_property
    def computes_titles(self) -> bool:
        """Whether it has a test whose title cannot be read from its text, as in `it(title, f)`."""
        if not re.fullmatch(r"[cm]?[jt]sx?", self.extension):
            return False
        concatenation = r"""(["'])[^"'\n]*\1\s*\+"""
        if re.search(rf"{_CALL}(?<!\.each)\(\s*(?:\w|{concatenation})", self.text):
            return True
        return not all(_has_fixed_text(pieces) for pieces in self._titles)


def _ends_with_path(path: str, suffix: str) -> bool:
    return f"/{path}".endswith(f"/{suffix}")


def _has_fixed_text(pieces: list[str]) -> bool:
    return bool("".join(pieces).strip())


def _any_of(globs: Iterable[str]) -> re.Pattern[str]:
    """A pattern for any of the globs. With no glob, it matches nothing."""
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")
