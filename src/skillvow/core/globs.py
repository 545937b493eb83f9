"""Path globs: `*`, `?` and `[a-z]` within a name, `**` across folders, and `{a,b}`.

Names are matched by `fnmatch`, which is cheap enough to import in the hook and does not backtrack exponentially.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

_MOST_ALTERNATIVES = 256


@lru_cache(maxsize=4096)
def _alternatives(glob: str) -> list[list[str]]:
    done: list[list[str]] = []
    todo = [glob]
    while todo and len(done) < _MOST_ALTERNATIVES:
        pattern = todo.pop()
        if braces := re.search(r"\{([^{},]*,[^{}]*)\}", pattern):
            todo += [pattern[: braces.start()] + word + pattern[braces.end() :] for word in braces[1].split(",")]
        else:
            done.append(pattern.removeprefix("./").strip("/").split("/"))
    return done


def _matches(pattern: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def matches(glob: str, path: str) -> bool:
    """Whether the glob names this path.

    >>> matches("a/**/*.{md,txt}", "a/b.md"), matches("a/*", "a/b/c")
    (True, False)
    """
    names = path.split("/")
    return any(_matches(pattern, names) for pattern in _alternatives(glob))


def covers(globs: Iterable[str], path: str) -> bool:
    """Whether a glob names this path or a folder above it."""
    return any(matches(glob.rstrip("/") + "/**", path) for glob in globs)


def escape(text: str) -> str:
    return re.sub(r"[*?\[{]", r"[\g<0>]", text)


def stem(glob: str) -> str:
    """The folder, or the file, that holds everything the glob can match."""
    glob = glob.removeprefix("./")
    wild = re.search(r"[*?\[{]", glob)
    return glob[: wild.start()].rpartition("/")[0] if wild else glob.rstrip("/")
