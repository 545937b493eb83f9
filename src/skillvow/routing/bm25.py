"""An Okapi BM25 index over a list of texts. A text is known by its position in that list."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from skillvow.core.english import content_stems

_K1 = 1.5
"""How soon further repeats of a term stop counting."""
_B = 0.75
"""How much a long text is marked down."""


def terms_of(text: str) -> list[str]:
    """The stems of the text, then each pair of neighbouring stems. A camelCase name counts as separate words."""
    words = content_stems(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    pairs = [f"{first} {second}" for first, second in pairwise(words)]
    return words + pairs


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
