"""Repository paths: relative, with `/`, and "" for the root."""

import posixpath
import re
from collections.abc import Iterator

STATE = ".skillvow"


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, path: str) -> str:
    """The normal form of `path` as seen from `folder`.

    >>> join("a/b", "../c/"), join("", "./")
    ('a/c', '')
    """
    is_below = folder and not path.startswith("/") and not folder.endswith("/")
    joined = posixpath.normpath(f"{folder}/{path}" if is_below else posixpath.join(folder, path))
    return "" if joined == "." else joined


def escapes(path: str) -> bool:
    """Whether a normalised path lies outside the repository."""
    return path == ".." or path.startswith(("../", "/")) or path[1:3] in (":/", ":\\")


def without_leading_dots(path: str) -> str:
    """Without the `./` and `../` that it starts with."""
    return re.sub(r"^(?:\.\.?/)+", "", path)


def within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def ancestors(path: str) -> Iterator[str]:
    """Each folder above `path`, nearest first, ending with the root."""
    while path:
        path = parent(path)
        yield path
