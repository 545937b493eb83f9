"""The command that runs a test file."""

from msgspec import Struct

from skillvow.core import globs, paths
from skillvow.core.config import Config, FileRunner

REPORT = "{report}"
"""In a command, where it is to write a JUnit report. Without one, only its exit status is known."""

_PYTEST = ("pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={REPORT}", "{path}")
_NODE = ("node", "--test", "--test-reporter=junit", f"--test-reporter-destination={REPORT}", "{path}")


class _DefaultRunner(Struct, frozen=True):
    glob: str
    """The names of the files that it can run."""
    command: tuple[str, ...]
    test_glob: str = "*"
    """Which of those files are tests, and not their helpers."""


_DEFAULT_RUNNERS = (
    _DefaultRunner("*.py", _PYTEST, test_glob="{test_*,*_test}.py"),
    _DefaultRunner("*.{sh,bash}", ("bash", "{path}")),
    _DefaultRunner("*.bats", ("bats", "--tap", "{path}")),
    _DefaultRunner("*.{js,mjs,cjs}", _NODE, test_glob="*{test,spec}*"),
    _DefaultRunner("*_test.go", ("go", "test", "-count=1", "-v", ".")),
    _DefaultRunner("*.rs", ("cargo", "test")),
)


def configured_runner(config: Config, path: str) -> FileRunner | None:
    """The `[[tests.runners]]` entry for a test file."""
    for runner in config.tests.runners:
        if globs.matches(runner.glob, path) or globs.matches(runner.glob, paths.name(path)):
            return runner
    return None


def command_for(config: Config, path: str, *, helpers: bool = True) -> tuple[str, ...] | None:
    """The command, with `{path}` still in it. Without `helpers`, only for a file that is named like a test."""
    if runner := configured_runner(config, path):
        return runner.command
    name = paths.name(path)
    for default in _DEFAULT_RUNNERS:
        if globs.matches(default.glob, name) and (helpers or globs.matches(default.test_glob, name)):
            return default.command
    return None
