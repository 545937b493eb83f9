"""May a skill write a path? The hook asks on every write, so this module imports almost nothing."""

import os
import re

from skillvow.core import globs, paths

# What a pattern allows. Of two patterns that are equally specific, the one with the higher number decides.
_READ = 0
_WRITE = 1
_FORBIDDEN = 2

EVERYTHING = "**"
"""What a skill that writes nothing cannot touch."""


class Boundary:
    def __init__(self, reads: list[str], writes: list[str], forbidden: list[str]) -> None:
        self.reads = reads
        self.writes = writes
        self.forbidden = forbidden

    def objection(self, path: str, *, ignore_case: bool = False) -> str | None:
        """Why the path may not be written, or None.

        The matching pattern with the most literal characters decides. On a tie a write beats a read, and Cannot
        Touch beats both.

        >>> boundary = Boundary([], ["src/generated/**"], ["src/**"])
        >>> boundary.objection("src/generated/a"), boundary.objection("src/a")
        (None, 'it cannot touch src/**')
        """
        if paths.within(path, paths.STATE):
            return None
        fold = str.lower if ignore_case else str
        matches = []
        for access, patterns in ((_READ, self.reads), (_WRITE, self.writes), (_FORBIDDEN, self.forbidden)):
            matches += [(specificity(glob), access, glob) for glob in patterns if names(fold(glob), fold(path))]
        if not matches:
            return "no pattern that it may write matches" if self.writes else None
        _, access, glob = max(matches)
        if access == _READ:
            return f"it only reads {glob}"
        if access == _FORBIDDEN and glob == EVERYTHING and not self.writes:
            return "it writes nothing"
        if access == _FORBIDDEN:
            return f"it cannot touch {glob}"
        return None

    def refusal(self, skill: str, path: str, *, ignore_case: bool = False) -> str | None:
        """The objection as a sentence, with the patterns that the skill may write."""
        objection = self.objection(path, ignore_case=ignore_case)
        if objection is None:
            return None
        sentence = f"{path} is outside the boundary of '{skill}': {objection}"
        if self.writes:
            sentence += f"; it may write {', '.join(self.writes)}"
        return sentence


def names(glob: str, path: str) -> bool:
    """Whether a contract's pattern names the path. `docs/api` may be a folder that was written without its `/`.

    A `*` at the start, which is what an unbound `<code root>` becomes, matches no dot-folder such as `.github`.
    """
    if starts_with_any_name(glob) and path.startswith(".") and "/" in path:
        return False
    if globs.matches(glob, path):
        return True
    may_be_folder = "*" not in paths.name(glob)
    return may_be_folder and globs.covers([glob], path)


def starts_with_any_name(glob: str) -> bool:
    return glob.startswith("*") and not glob.startswith("**")


def specificity(glob: str) -> int:
    """The number of literal characters in the pattern."""
    return len(re.sub(r"[*?]|\{.*?\}", "", glob))


def ignores_case(root: str) -> bool:
    """Whether `Secret/x` and `secret/x` are one file on the repository's disk, as is usual on macOS and Windows."""
    try:
        return os.path.samefile(os.path.join(root, ".git"), os.path.join(root, ".GIT"))
    except OSError:
        return False


def real_path(root: str, path: str) -> str | None:
    """The path in the repository that a write would land on, after `..` and symlinks. None if it lands outside."""
    root_prefix = os.path.join(os.path.realpath(root), "")
    target = os.path.realpath(os.path.join(root, path))
    if not os.path.normcase(target).startswith(os.path.normcase(root_prefix)):
        return None
    return target[len(root_prefix) :].replace(os.sep, "/")
