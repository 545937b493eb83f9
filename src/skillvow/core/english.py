"""The little English that exact checks need: sentences, stems, and words that deny."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

NEGATIONS = frozenset(("not", "no", "never", "neither", "nor", "none", "nothing", "nobody", "cannot", "without"))
_STOP = """a about after all also am an and any are as at be been being but by can could did do does each for from had has
have he her here him his how i if in into is it its just me more most my of on or other our out over s she should so
some such than that the their them then there these they this those to too up us very was we were what when where
which while who whom why will with would you your"""
STOP_WORDS = frozenset(_STOP.split())
NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TYPOGRAPHY = str.maketrans("‘’‚‛′“”„«»–—‑‐", "'''''\"\"\"\"\"----", "\u00ad\u200b\ufeff")
_SENTENCE_BREAK = r"((?:(?<=[.!?])|(?<=[.!?][\"”*)]))\s+|\n(?=\s*(?:\n|[-*#>|] |\d+\. )))"


def plain(text: str) -> str:
    """Lower case, with straight quotes and plain hyphens."""
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()


def tokens(text: str) -> list[str]:
    """The words and numbers, with contractions spelled out.

    >>> tokens("It isn't 2.5 km")
    ['it', 'is', 'not', '2.5', 'km']
    """
    text = plain(text).replace("can't", "can not").replace("won't", "will not")
    text = re.sub(r"n't\b", " not", text).replace("cannot", "can not")
    return re.findall(r"\d+(?:[.,]\d+)+|[^\W_]+", text)


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


@cache
def stem(word: str) -> str:
    return str(_stemmer().stemWord(word))


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in tokens(text) if word not in STOP_WORDS]


class Sentence(NamedTuple):
    text: str
    line: int


def sentences(text: str) -> list[Sentence]:
    """Each sentence with its line. A line break ends one only before a blank line, a bullet or a heading."""
    result = []
    line = 1
    for piece in re.split(_SENTENCE_BREAK, text):
        if piece.strip():
            leading_space = piece.removesuffix(piece.lstrip())
            result.append(Sentence(" ".join(piece.split()), line + leading_space.count("\n")))
        line += piece.count("\n")
    return result


def squeezed(text: str) -> str:
    """The text without what a quote may differ in: spacing, case and typographic quotes."""
    return "".join(plain(text).split())
