"""May a skill write a path? The hook asks on every write, so this module imports almost nothing."""

import os
import re

from skillvow.core import globs, paths

_WHY = {0: "it only reads", 2: "it cannot touch"}


class Boundary:
    def __init__(self, reads: list[str], writes: list[str], forbidden: list[str]) -> None:
        self.reads, self.writes, self.forbidden = reads, writes, forbidden

    def objection(self, path: str) -> str | None:
        """Why the path may not be written, or None.

        The matching pattern with the most literal characters decides. On a tie a write beats a read, and Cannot
        Touch beats both.

        >>> boundary = Boundary([], ["src/made/**"], ["src/**"])
        >>> boundary.objection("src/made/a"), boundary.objection("src/a")
        (None, 'it cannot touch src/**')
        """
        if paths.within(path, paths.STATE):
            return None
        matching = [
            (literals(glob), strength, glob)
            for strength, patterns in enumerate((self.reads, self.writes, self.forbidden))
            for glob in patterns
            if names(glob, path)
        ]
        if not matching:
            return "no pattern that it may write matches" if self.writes else None
        _, strength, glob = max(matching)
        return f"{_WHY[strength]} {glob}" if strength in _WHY else None

    def refusal(self, skill: str, path: str) -> str | None:
        """The objection as a sentence, with the patterns that the skill may write."""
        if (objection := self.objection(path)) is None:
            return None
        allowed = f"; it may write {', '.join(self.writes)}" if self.writes else ""
        return f"{path} is outside the boundary of '{skill}': {objection}{allowed}"


def names(glob: str, path: str) -> bool:
    """Whether a contract's pattern names the path. `docs/api` may be a folder that was written without its `/`."""
    return globs.matches(glob, path) or ("*" not in paths.name(glob) and globs.covers([glob], path))


def literals(glob: str) -> int:
    return len(re.sub(r"[*?]|\{.*?\}", "", glob))


def real_path(root: str, path: str) -> str | None:
    """The path in the repository that a write would land on, after `..` and symlinks. None if it lands outside."""
    top = os.path.join(os.path.realpath(root), "")
    real = os.path.realpath(os.path.join(root, path))
    return real[len(top) :].replace(os.sep, "/") if os.path.normcase(real).startswith(os.path.normcase(top)) else None
