"""The modules that a source file imports, as the paths that each may have."""

import re
import sys
from collections.abc import Callable, Iterator

from skillvow.core import paths

JAVASCRIPT = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
SHARED_PYTHON_CONFIG = ("pyproject.toml", "setup.cfg", "tox.ini")
"""Files that pytest takes settings from only if they have a section for it."""
_MAX_PACKAGE_DEPTH = 20

Module = tuple[str, ...]
"""The paths that one imported module may have. One that starts with `.` is relative to the importing file."""


def imported_modules(path: str, source: str) -> Iterator[Module]:
    extension = "." + path.rpartition(".")[2]
    reader = _READERS.get(extension, _embedded_python)
    if source.startswith("#!") and "python" in source.partition("\n")[0]:
        reader = _python
    return reader(source, extension)


def _python(source: str, _extension: str) -> Iterator[Module]:
    """Patterns and not `ast`, so that code in a shell script's heredoc, or for a newer Python, is read too.

    >>> [module[0] for module in _python("import os, a.b as c; from . import d", ".py")]
    ['a.py', 'a/b.py', './__init__.py', './d.py']
    """
    source = source.replace("\\\n", " ")
    statement = r"\b(?:from +([\w.]+) +)?import(?: *\(([^()]{0,5000})\)| +([\w.,* ]+))"
    for package, bracketed, plain in re.findall(statement, source):
        items = re.sub(r"#.*", "", bracketed or plain).split(",")
        names = [item.split()[0] for item in items if item.strip()]
        if package and not package.strip("."):
            yield (_python_folder(package) + "__init__.py",)
        for name in names:
            separator = "." if package.strip(".") else ""
            yield from _python_module(package + separator + name)
    for name in re.findall(r"(?:\bimport_module\(|\b__import__\(|\s-m[\s\"',])[\s\"',]{0,9}([\w.]+)", source):
        yield from _python_module(name)
        yield (name.replace(".", "/") + "/__main__.py",)
    for plugins in re.findall(r"\bpytest_plugins\b[^=\n]{0,40}= *([\[(][^\])]{0,5000}|.*)", source):
        for name in re.findall(r"[\"']([\w.]+)", plugins):
            yield from _python_module(name)


def _python_module(dotted: str) -> Iterator[Module]:
    """The module, and each package above it."""
    folder = _python_folder(dotted)
    names = dotted.lstrip(".").split(".")
    if not folder and names[0] in sys.stdlib_module_names:
        return
    for name in names[:_MAX_PACKAGE_DEPTH]:
        if name and name != "*":
            yield (f"{folder}{name}.py", f"{folder}{name}/__init__.py")
            folder += name + "/"


def _python_folder(dotted: str) -> str:
    dots = len(dotted) - len(dotted.lstrip("."))
    return "./" + "../" * (dots - 1) if dots else ""


def _embedded_python(source: str, extension: str) -> Iterator[Module]:
    """A shell script or a command may hold `python -m tool`, `node -e "require('./a')"` or bats's `load helper`."""
    if "python" in source:
        yield from _python(source, extension)
    if "node" in source:
        yield from _javascript(source, extension)
    for name in re.findall(r"(?m)^[ \t]*load +[\"']?([\w./-]+)", source):
        yield (f"./{name}.bash",)


def _javascript(source: str, _extension: str) -> Iterator[Module]:
    """TypeScript writes `./a.js` for `a.ts`, and `@/a` or `~/a` is the usual alias for the source folder."""
    for name in re.findall(r"\b(?:from|import|require|mock)[\s(]{0,20}[\"'`]([^\"'`\n]+)", source):
        if not re.match(r"\.|[@~]/", name):
            continue
        stem = re.sub(r"^[@~]/|\.[cm]?jsx?$", "", name)
        files = [stem + extension for extension in (*JAVASCRIPT, ".json")]
        yield (*files, *(f"{stem}/index{extension}" for extension in JAVASCRIPT))


def _ruby(source: str, _extension: str) -> Iterator[Module]:
    for name in re.findall(r"\brequire(?:_relative)?[ (]{1,3}[\"']([\w./-]+)", source):
        yield (f"{name}.rb",)


def _go(source: str, _extension: str) -> Iterator[Module]:
    """A package is a folder. Its import path starts with the module's name, which is of unknown length."""
    yield ("./*.go",)
    for name in re.findall(r"(?m)^(?:import)?[ \t]*(?:[\w.]+ )?\"([\w.-]+/[\w./-]+)\"", source):
        names = name.split("/")
        yield tuple("/".join(names[start:]) + "/*.go" for start in range(1, len(names)))


def _rust(source: str, _extension: str) -> Iterator[Module]:
    """A test is compiled with its whole crate."""
    yield ("src/**/*.rs",)
    for name in re.findall(r"\bmod +(\w+) *;", source):
        yield (f"./{name}.rs", f"./{name}/mod.rs")


def _by_class_name(source: str, extension: str) -> Iterator[Module]:
    """`import a.b.C` in Java and its like, and `use A::B` in Perl."""
    suffix = ".pm" if extension in (".pl", ".t") else extension
    for name in re.findall(r"(?m)^[ \t]*(?:import|use|require) +([\w.:]+)", source):
        yield (re.sub(r"\.|::", "/", name) + suffix,)


_READERS: dict[str, Callable[[str, str], Iterator[Module]]] = {
    ".py": _python,
    ".rb": _ruby,
    ".go": _go,
    ".rs": _rust,
    **dict.fromkeys(JAVASCRIPT, _javascript),
    **dict.fromkeys((".java", ".kt", ".scala", ".pl", ".pm", ".t"), _by_class_name),
}
_OTHER_CODE = (".sh", ".bash", ".bats", ".zsh", ".fish", ".ps1", ".mk", ".inc", ".env", ".php", ".lua", ".c", ".h")


def is_code(path: str) -> bool:
    """Whether a file may load others. One with no extension may be a script."""
    return path.endswith((*_READERS, *_OTHER_CODE)) or "." not in paths.name(path).lstrip(".")


def is_shell(path: str, source: str) -> bool:
    return path.endswith((".sh", ".bash", ".bats", ".zsh")) or bool(re.match(r"#!.*sh\b", source))


def loaded_by_test_runner(path: str) -> tuple[str, ...]:
    """The names of the files that a test's runner loads by itself, from the test's folder and those above it."""
    if path.endswith(".py"):
        return ("conftest.py", "pytest.ini", "__init__.py", *SHARED_PYTHON_CONFIG)
    if path.endswith(".go"):
        return ("go.mod",)
    if path.endswith(".rs"):
        return ("Cargo.toml",)
    return ()
