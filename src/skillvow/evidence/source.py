"""What the text of a test file says: the tests that it declares, and whether it holds any code."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from skillvow.core import paths
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.titles import Titles

_CALL = r"(?<![\w.])(?:test|it|describe|suite)(?:\.\w+)*+"
_TITLE = rf"({_CALL}[( ]|\.test\(|[)`]\s*\()\s*([\"'`])((?:\\.|(?!\2).)*+)\2"
"""The last form is the title after the table of a `test.each`."""
_SLASH_COMMENT = r"//.*|/\*[\s\S]*?\*/"
_SHELL_OPTIONS = r"(?:set|shopt)(?:[ \t]+(?:[-+]\w+|[a-z_]+))++[ \t]*(?:;|$|(?=#))"
_NOT_CODE = {
    r"sh|bash|bats|zsh|ksh|": rf"#.*|{_SHELL_OPTIONS}",
    r"py": r"#.*|" + r'"""(?:(?!>>>)[\s\S])*?"""',
    r"rb": r"#.*|^=begin[\s\S]*?^=end",
    r"[cm]?[jt]sx?|go|rs|java|kt|swift|cs|c|cc|cpp": rf"#!.*|{_SLASH_COMMENT}|# .*",
}
"""By extension, what a file may hold and still test nothing."""
_ANY_COMMENT = rf"#.*|--\s.*|{_SLASH_COMMENT}"
_RUST_TEST = r"(?m)^[ \t]*#\[(?:\w+::)*(?:rs)?test\b.*?\]\s*(?:#\[.*\]\s*)*(?:pub\s+)?(?:async\s+)?fn (\w+)"


class MarkedSource:
    """A test file that names a skill."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.extension = paths.name(path).rpartition(".")[2] if "." in paths.name(path) else ""
        self.stem = path.removesuffix(f".{self.extension}")

    @cached_property
    def holds_code(self) -> bool:
        """False for a file of comments, and for a script that only sets options, as with `set -e`."""
        not_code = _ANY_COMMENT
        for extensions, pattern in _NOT_CODE.items():
            if re.fullmatch(extensions, self.extension):
                not_code = pattern
        return not re.fullmatch(rf"(?m)(?:\s|{not_code})*+", self.text)

    @cached_property
    def functions(self) -> set[str]:
        """The functions of a Go or Rust file."""
        return set(re.findall(r"(?:func|fn) (\w+)\(", self.text))

    @cached_property
    def titles(self) -> Titles:
        """The titles of its tests and of their groups."""
        return Titles(title for _, title in _titled_calls(self.text))

    @cached_property
    def computes_titles(self) -> bool:
        """Whether it has a test whose title cannot be read from its text, as in `it(title, f)`."""
        if not re.fullmatch(r"[cm]?[jt]sx?", self.extension):
            return False
        concatenation = r"""(["'])[^"'\n]*\1\s*\+"""
        if re.search(rf"{_CALL}(?<!\.each)\(\s*(?:\w|{concatenation})", self.text):
            return True
        return self.titles.has_bare_placeholder

    @cached_property
    def switches_a_test_off(self) -> bool:
        """Whether it skips a test on every machine, as `it.skip` does."""
        return bool(re.search(r"\b(?:it|test|describe|mark|unittest)\.(?:skip|todo)\b|\bxit\(|#\[ignore", self.text))

    def ran(self, cases: Iterable[JUnitCase]) -> list[JUnitCase]:
        """The cases without the passes that stand for no test. `node --test` passes an empty file or `describe`."""
        return [case for case in cases if case.outcome != "pass" or not self._stands_for_no_test(case)]

    def _stands_for_no_test(self, case: JUnitCase) -> bool:
        if not self.holds_code or case.name in self._group_titles:
            return True
        is_a_script = re.search(r"^(?:/.*|[A-Z]:\\.*|\S*)\.[cm]?js$", case.name)
        return bool(is_a_script) and self._names_this_file(case.name) and case.name not in self.titles.fixed

    def _names_this_file(self, name: str) -> bool:
        return paths.name(name.replace("\\", "/")) == paths.name(self.path)

    @cached_property
    def _group_titles(self) -> set[str]:
        """The titles that only groups have."""
        calls = list(_titled_calls(self.text))
        groups = {title for call, title in calls if _opens_a_group(call)}
        return groups - {title for call, title in calls if not _opens_a_group(call)}

    def test_id(self, case: JUnitCase) -> str:
        """A name for the case that tells it from a namesake in another class or group of this file."""
        name = case.name.strip()
        if self.extension == "py":
            return "::".join([*_python_classes(case), name])
        groups = [place for place in reversed(case.places) if place in self._group_titles and place not in name]
        return " ".join([*dict.fromkeys(groups), name])

    def is_test(self, case: JUnitCase) -> bool:
        """False for a case that is about the whole file, such as an import error or a failed `beforeAll`."""
        if case.is_suite or self._names_this_file(case.name):
            return False
        if self.extension == "py":
            return not f".{self.stem}".replace("/", ".").endswith(f".{case.name}")
        if self.extension == "go":
            return case.name != "TestMain"
        if self.extension == "rs" or self.computes_titles or not self._test_titles.fixed:
            return True
        name = case.name.strip()
        return name not in self._group_titles and (self.titles.match(name) or self.titles.end(name))

    def is_covered_by(self, cases: list[JUnitCase]) -> bool:
        """Whether there is a case for each test that the text declares, apart from those that it switches off."""
        names = {case.name.strip() for case in cases}
        if self.extension == "py":
            reported = {self.test_id(case).partition("[")[0] for case in cases}
            return all(test in reported or test.rpartition("::")[2] in reported for test in _python_tests(self.text))
        if self.extension == "go":
            return set(re.findall(r"(?m)^func (Test(?!Main\()\w*)\(", self.text)) <= names
        if self.extension == "rs":
            declared = {test[1] for test in re.finditer(_RUST_TEST, self.text) if "#[ignore" not in test[0]}
            return declared <= {segment for name in names for segment in name.split("::")}
        return self._test_titles.all_among(names)

    @cached_property
    def _test_titles(self) -> Titles:
        """The titles of the tests that are switched on. In a shell script, `test "$x"` is no title."""
        if not re.fullmatch(r"[cm]?[jt]sx?|bats|rb", self.extension):
            return Titles([])
        code = re.sub(r"(?m)^[ \t]*(?://|#|test ).*|^[ \t]*/\*[\s\S]*?\*/", "", self.text)
        is_test_call = re.compile(r"(?:test|it)(?:\.only|\.concurrent)?[( ]").fullmatch
        return Titles(title for call, title in _titled_calls(code) if is_test_call(call))


def _titled_calls(text: str) -> Iterator[tuple[str, str]]:
    for call, _, title in re.findall(_TITLE, text):
        yield call, re.sub(r"\\(.)", r"\1", title).strip()


def _opens_a_group(call: str) -> bool:
    return "describe" in call or "suite" in call


def _python_classes(case: JUnitCase) -> list[str]:
    """pytest writes `tests.test_mail.TestSorting` for a test in the class `TestSorting`."""
    for place in case.places[:2]:
        if classes := re.search(r"(?:\.[A-Z]\w*)+$", place):
            return classes[0].split(".")[1:]
    return []


def _python_tests(text: str) -> Iterator[str]:
    """Each test as `test_x` or `TestSorting::test_x`."""
    import ast

    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return
    scopes = [("", module.body)]
    while scopes:
        prefix, statements = scopes.pop()
        for node in statements:
            if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                continue
            if any(re.search(r"\b(?:skip|fixture)\b", ast.unparse(mark)) for mark in node.decorator_list):
                continue
            if not isinstance(node, ast.ClassDef):
                if node.name.startswith("test"):
                    yield prefix + node.name
            elif node.name.startswith("Test") or any("TestCase" in ast.unparse(base) for base in node.bases):
                scopes.append((f"{prefix}{node.name}::", node.body))
