"""The little English that exact checks need: sentences, stems, and words that deny."""

import re
import unicodedata
from functools import cache
from typing import Any

NEGATIONS = frozenset(("not", "no", "never", "neither", "nor", "none", "nothing", "nobody", "cannot", "without"))
_STOP = """a about after all also am an and any are as at be been being but by can could did do does each for from had has
have he her here him his how i if in into is it its just me more most my of on or other our out over s she should so
some such than that the their them then there these they this those to too up us very was we were what when where
which while who whom why will with would you your"""
STOP_WORDS = frozenset(_STOP.split())
_TYPOGRAPHY = str.maketrans("‘’‚‛′“”„«»–—‑‐", "'''''\"\"\"\"\"----", "\u00ad\u200b\ufeff")


def plain(text: str) -> str:
    """Lower case, with straight quotes and plain hyphens."""
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()


def tokens(text: str) -> list[str]:
    """
    >>> tokens("It isn't 2.5 km")
    ['it', 'is', 'not', '2.5', 'km']
    """
    text = re.sub(r"n't\b", " not", plain(text).replace("can't", "can not").replace("won't", "will not"))
    return re.findall(r"\d+(?:[.,]\d+)+|[^\W_]+", text.replace("cannot", "can not"))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


@cache
def stem(word: str) -> str:
    return str(_stemmer().stemWord(word))


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in tokens(text) if word not in STOP_WORDS]


def sentences(text: str) -> list[tuple[str, int]]:
    """Each sentence with its line. A line break ends one only before a blank line, a bullet or a heading."""
    found, line = [], 1
    for piece in re.split(r"((?:(?<=[.!?])|(?<=[.!?][\"”*)]))\s+|\n(?=\s*(?:\n|[-*#>|] |\d+\. )))", text):
        if piece.strip():
            found.append((" ".join(piece.split()), line + piece[: len(piece) - len(piece.lstrip())].count("\n")))
        line += piece.count("\n")
    return found


def squeezed(text: str) -> str:
    """The text without what a quote may differ in: spacing, case and typographic quotes."""
    return "".join(plain(text).split())
