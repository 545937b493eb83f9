"""Matching the titles in a test file with the names in a report."""

import fnmatch
import glob
import re
from collections.abc import Iterable

_PLACEHOLDER = r"%[psdifjo#$]|\$\{[^}]*\}|\$[\w.]+"


class Titles:
    """Titles such as "sorts mail" and "weighs %i kg", in which a placeholder matches anything."""

    def __init__(self, titles: Iterable[str]) -> None:
        self.fixed: set[str] = set()
        self.globs: set[str] = set()
        self.has_bare_placeholder = False
        for title in titles:
            pieces = re.split(_PLACEHOLDER, title)
            if not "".join(pieces).strip():
                self.has_bare_placeholder = True
            elif len(pieces) == 1:
                self.fixed.add(title)
            else:
                self.globs.add("*".join(map(glob.escape, pieces)))

    def match(self, name: str) -> bool:
        return name in self.fixed or self._matches_a_glob(name, "{}")

    def start(self, name: str) -> bool:
        return not self.fixed.isdisjoint(beginnings(name)) or self._matches_a_glob(name, "{} *")

    def end(self, name: str) -> bool:
        return not self.fixed.isdisjoint(endings(name, " ")) or self._matches_a_glob(name, "* {}")

    def all_among(self, names: set[str]) -> bool:
        """Whether each title is one of the names, or ends one."""
        tails = {tail for name in names for tail in (name, *endings(name, " "))}
        return self.fixed <= tails and all(_any_matches(title, tails) for title in self.globs)

    def _matches_a_glob(self, name: str, shape: str) -> bool:
        return any(fnmatch.fnmatchcase(name, shape.format(title)) for title in self.globs)


def _any_matches(title: str, names: set[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, title) for name in names)


def beginnings(name: str) -> list[str]:
    """What comes before each space.

    >>> beginnings("a b c")
    ['a', 'a b']
    """
    return [name[: space.start()] for space in re.finditer(" ", name[:1000])]


def endings(name: str, separator: str) -> list[str]:
    """What comes after each separator.

    >>> endings("a/b/c", "/")
    ['b/c', 'c']
    """
    tail = name[-1000:]
    return [tail[found.end() :] for found in re.finditer(re.escape(separator), tail)]
