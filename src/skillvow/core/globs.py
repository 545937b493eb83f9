"""Path globs: `*`, `?` and `[a-z]` within a name, `**` across folders, and `{a,b}`.

Names are matched by `fnmatch`, which is cheap enough to import in the hook and does not backtrack exponentially.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

_MAX_ALTERNATIVES = 256


@lru_cache(maxsize=4096)
def _alternatives(glob: str) -> list[list[str]]:
    """The glob with its braces expanded, and each alternative split at its slashes.

    >>> _alternatives("a/*.{md,txt}")
    [['a', '*.txt'], ['a', '*.md']]
    """
    expanded: list[list[str]] = []
    pending = [glob]
    while pending and len(expanded) < _MAX_ALTERNATIVES:
        pattern = pending.pop()
        if braces := re.search(r"\{([^{},]*,[^{}]*)\}", pattern):
            pending += [pattern[: braces.start()] + word + pattern[braces.end() :] for word in braces[1].split(",")]
        else:
            expanded.append(pattern.removeprefix("./").strip("/").split("/"))
    return expanded


def _name_matches(name: str, part: str) -> bool:
    """Only a part with a wildcard among other characters needs `fnmatch`, which compiles a pattern for each."""
    if part == "*":
        return True
    if "*" in part or "?" in part or "[" in part:
        return fnmatchcase(name, part)
    return name == part


def _matches(pattern: list[str], names: list[str]) -> bool:
    positions = {0}  # how many names the parts so far may have matched
    for part in pattern:
        if part == "**":
            positions = set(range(min(positions), len(names) + 1))
        else:
            positions = {index + 1 for index in positions if index < len(names) and _name_matches(names[index], part)}
        if not positions:
            return False
    return len(names) in positions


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
    wildcard = re.search(r"[*?\[{]", glob)
    if wildcard is None:
        return glob.rstrip("/")
    return glob[: wildcard.start()].rpartition("/")[0]
