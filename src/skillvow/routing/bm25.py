"""An Okapi BM25 index over a list of texts. A text is known by its position in that list."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from skillvow.core.english import content_stems

_K1 = 1.5
"""How soon further repeats of a term stop counting."""
_B = 0.75
"""How much a long text is marked down."""

_UNSPACED = r"[\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af]+"
"""A run of Han, kana or Hangul."""
_PARTICLES = r"[的了吗呢吧请我你\u3041-\u3096]+"
"""The commonest Chinese function words, and hiragana, in which Japanese writes its particles and endings."""


def terms_of(text: str) -> list[str]:
    """The stems of the text, then each pair of neighbouring stems. A camelCase name counts as separate words."""
    if not text.isascii():
        text = re.sub(_UNSPACED, _character_pairs, unicodedata.normalize("NFKC", text))
    words = content_stems(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    pairs = [f"{first} {second}" for first, second in pairwise(words)]
    return words + pairs


def _character_pairs(run: re.Match[str]) -> str:
    """Chinese and Japanese have no spaces, and Korean joins endings to words, so each two characters are a word."""
    pieces = [piece for piece in re.split(_PARTICLES, run[0]) if piece] or [run[0]]
    words = [piece[start : start + 2] for piece in pieces for start in range(max(len(piece) - 1, 1))]
    return f" {' '.join(words)} "


def is_pair(term: str) -> bool:
    return " " in term


class Bm25Index:
    def __init__(self, texts: Sequence[str]) -> None:
        self.size = len(texts)
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        counters = [Counter(terms_of(text)) for text in texts]
        total_length = sum(counter.total() for counter in counters)
        average_length = total_length / self.size if total_length else 1
        for position, counter in enumerate(counters):
            damping = _K1 * (1 - _B + _B * counter.total() / average_length)
            for term, count in counter.items():
                self._postings[term][position] = count * (_K1 + 1) / (count + damping)

    def postings(self, term: str) -> dict[int, float]:
        """The weight of the term in each text that has it."""
        return self._postings.get(term, {})

    def idf(self, term: str) -> float:
        """The inverse document frequency, which is higher for a rarer term."""
        texts_with_term = len(self.postings(term))
        return math.log(1 + (self.size - texts_with_term + 0.5) / (texts_with_term + 0.5))
