"""The command that runs a test file."""

from skillvow.core import globs, paths
from skillvow.core.config import Config

REPORT = "{report}"
"""In a command, where it is to write a JUnit report. Without one, only its exit status is known."""

_PYTEST = ("pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={REPORT}", "{path}")
_NODE = ("node", "--test", "--test-reporter=junit", f"--test-reporter-destination={REPORT}", "{path}")
_DEFAULTS: tuple[tuple[str, str, tuple[str, ...]], ...] = (
    # What it runs when marked, which of those are tests and not helpers, and the command.
    ("*.py", "{test_*,*_test}.py", _PYTEST),
    ("*.{sh,bash}", "*", ("bash", "{path}")),
    ("*.bats", "*", ("bats", "--tap", "{path}")),
    ("*.{js,mjs,cjs}", "*{test,spec}*", _NODE),
    ("*_test.go", "*", ("go", "test", "-count=1", "-v", ".")),
    ("*.rs", "*", ("cargo", "test")),
)


def command_for(config: Config, path: str, *, helpers: bool = True) -> tuple[str, ...] | None:
    """The command, with `{path}` still in it. Without `helpers`, only for a file that is named like a test."""
    for runner in config.tests.runners:
        if globs.matches(runner.glob, path) or globs.matches(runner.glob, paths.name(path)):
            return runner.command
    name = paths.name(path)
    for marked, tests, command in _DEFAULTS:
        if globs.matches(marked, name) and (helpers or globs.matches(tests, name)):
            return command
    return None
