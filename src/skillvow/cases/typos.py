"""Mistyped keys. `check` for `checks` would silently check nothing, while a team's own `notes` is no mistake."""

from collections.abc import Collection, Iterable

from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import ForeignCasesError, SkillvowError
from skillvow.core.text import is_one_typo_apart

_SHORT_KEY = 3
"""Too many words are one letter from a key this short, as `uid` is from `id`, so only swapped letters count."""


def refuse_typos(keys: Iterable[object], known: Collection[str], document: Document, where: KeyPath = ()) -> None:
    """Raises for the first key that is one typo from a known one. `where` leads to the mapping with the keys."""
    for key in map(str, keys):
        if meant := meant_key(key, known):
            message = f"`{key}` is not a key; did you mean `{meant}`?"
            kind = ForeignCasesError if _is_in_camel_case(key, meant) else SkillvowError
            raise kind(message, document.path, document.line(*where, key))


def _is_in_camel_case(key: str, meant: str) -> bool:
    """As `shouldTrigger` is for `should_trigger`."""
    return key != key.lower() and "_" in meant and key.lower() == meant.replace("_", "")


def meant_key(key: str, known: Collection[str]) -> str | None:
    """
    >>> [meant_key(key, ["checks", "id"]) for key in ("check", "Checks", "chekcs", "checks", "notes", "uid")]
    ['checks', 'checks', 'checks', None, None, None]
    """
    if key in known:
        return None
    typed = key.lower()
    return next((real for real in known if _is_typo_of(typed, real)), None)


def _is_typo_of(typed: str, real: str) -> bool:
    if typed == real:
        return True
    if len(real) <= _SHORT_KEY and sorted(typed) != sorted(real):
        return False
    return is_one_typo_apart(typed, real)
