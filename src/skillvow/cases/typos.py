"""Mistyped keys. `check` for `checks` would silently check nothing, while a team's own `notes` is no mistake."""

from collections.abc import Collection, Iterable

from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError

_SHORT_KEY = 3
"""Too many words are one letter from a key this short, as `uid` is from `id`."""


def refuse_typos(keys: Iterable[object], known: Collection[str], document: Document, where: KeyPath = ()) -> None:
    """Raises for the first key that is one slip from a known one. `where` leads to the mapping with the keys."""
    for key in map(str, keys):
        if meant := meant_key(key, known):
            message = f"`{key}` is not a key; did you mean `{meant}`?"
            raise SkillvowError(message, document.path, document.line(*where, key))


def meant_key(key: str, known: Collection[str]) -> str | None:
    """
    >>> [meant_key(key, ["checks", "id"]) for key in ("check", "Checks", "chekcs", "checks", "notes", "uid")]
    ['checks', 'checks', 'checks', None, None, None]
    """
    if key in known:
        return None
    typed = key.lower()
    return next((real for real in known if abs(len(typed) - len(real)) <= 1 and _is_one_slip(typed, real)), None)


def _is_one_slip(typed: str, real: str) -> bool:
    """Whether they differ by at most one letter that is added, dropped, changed or swapped with the next."""
    start = 0
    while start < len(real) and typed[start : start + 1] == real[start]:
        start += 1
    typed_rest = typed[start:]
    real_rest = real[start:]
    is_swap = typed_rest[:2] == real_rest[:2][::-1] and typed_rest[2:] == real_rest[2:]
    if typed == real or is_swap:
        return True
    if len(real) <= _SHORT_KEY:
        return False
    return typed_rest[1:] in (real_rest, real_rest[1:]) or typed_rest == real_rest[1:]
