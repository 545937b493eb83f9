"""The hashing that every digest method shares."""

from collections.abc import Iterable

import msgspec

from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot

SETTINGS = "settings:"
"""Before the name of a config table, where an input is not a path."""
_SNIFFED_BYTES = 8000
"""As for git, a file is binary if there is a zero among this many of its first bytes."""


def nfc(text: str) -> str:
    import unicodedata

    return unicodedata.normalize("NFC", text)


def settings_digest(table: object) -> str:
    import hashlib

    return hashlib.sha256(msgspec.json.encode(table, order="sorted")).hexdigest()


def listing_digest(values: Iterable[tuple[str, str]]) -> str:
    """One digest for some paths, each with the value that stands for it."""
    import hashlib

    total = hashlib.sha256()
    for name, value in sorted((nfc(path), value) for path, value in values):
        total.update(f"{name}\0{value}\n".encode("utf-8", "surrogateescape"))
    return total.hexdigest()


def content_digest(snapshot: Snapshot, path: str) -> str:
    """A symlink that leads to no file counts as its target's name."""
    try:
        return stream_digest(snapshot.chunks(path))
    except SkillvowError:
        return stream_digest([snapshot.listing.links.get(path, "\0").encode("utf-8", "surrogateescape")])


def stream_digest(chunks: Iterable[bytes]) -> str:
    r"""The SHA-256 of the bytes. In text, CRLF is read as LF.

    >>> stream_digest([b"a\r", b"\nb"]) == stream_digest([b"a\nb"])
    True
    """
    import hashlib
    from itertools import chain

    rest = iter(chunks)
    head = b""
    while len(head) < _SNIFFED_BYTES and (piece := next(rest, None)) is not None:
        head += piece
    is_binary = b"\0" in head[:_SNIFFED_BYTES]

    total = hashlib.sha256()
    held_back = b""  # a final CR, since the next chunk may start with its LF
    for chunk in chain([head], rest):
        if is_binary:
            total.update(chunk)
            continue
        text = (held_back + chunk).replace(b"\r\n", b"\n")
        held_back = b"\r" if text.endswith(b"\r") else b""
        total.update(text.removesuffix(held_back))
    total.update(held_back)
    return total.hexdigest()
