"""Ranking skills for a request by their own words: BM25 over the name, the description and the body."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from skillvow.core.english import content_stems
from skillvow.core.protocols import Similarity
from skillvow.skills.model import Skill

_WEIGHTS = {"name": 0.3, "description": 1.0, "when": 0.3, "body": 1.0}
_PAIR_WEIGHT = 0.45
_EMBEDDING_WEIGHT = 1.0
_MOST_EMBEDDED = 200
_FITS = 0.08
"""The least share of the request's words, weighted by rarity, that a skill's name and description must hold."""
_FITS_IN_BODY = 0.45
_FITS_BY_EMBEDDING = 0.35
_NOT_FOR = r"(?i)(?:\b(?:do not|don't|never) (?:use|trigger)|\bnot (?:for|when)\b|\bskip (?:for|when)\b).*?(?:\.\s|$)"


class Ranked(Struct, frozen=True):
    skill: Skill
    score: float
    fits: bool


def _terms(text: str) -> list[str]:
    words = content_stems(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    return [*words, *(f"{a} {b}" for a, b in pairwise(words))]


def _fields(skill: Skill) -> dict[str, str]:
    """What a skill says it is not for is left out, since those words would draw the very requests that it turns away."""
    sections = re.split(r"\n(?=#+ )", skill.body[:100_000])
    kept = [
        s
        for s in sections
        if not re.match(r"(?i)#+ .*(?:\bnot\b|n't|related|see also|out of scope)", s.partition("\n")[0])
    ]
    description = f"{skill.description} {skill.frontmatter.text('when_to_use')}"
    return {
        "name": skill.name,
        "description": f"{skill.name}. {re.sub(_NOT_FOR, ' ', description)}",
        "when": " ".join(s if re.match(r"(?i)#+ (?:when|trigger|use )", s) else s.partition("\n")[0] for s in kept),
        "body": "\n".join(kept),
    }


class _Index:
    def __init__(self, texts: Sequence[str]) -> None:
        counts = [Counter(_terms(text)) for text in texts]
        average = sum(count.total() for count in counts) / max(len(counts), 1) or 1
        self.size = len(texts)
        self.postings: dict[str, dict[int, float]] = defaultdict(dict)
        for number, count in enumerate(counts):
            damping = 1.5 * (0.25 + 0.75 * count.total() / average)
            for term, times in count.items():
                self.postings[term][number] = times * 2.5 / (times + damping)

    def rarity(self, term: str) -> float:
        holders = len(self.postings.get(term, ()))
        return math.log(1 + (self.size - holders + 0.5) / (holders + 0.5))


class Ranker:
    def __init__(self, skills: Sequence[Skill], similarity: Similarity | None = None) -> None:
        self.skills, self.similarity = skills, similarity
        self._texts = [_fields(skill) for skill in skills]
        self._indexes = {field: _Index([texts[field] for texts in self._texts]) for field in _WEIGHTS}

    @property
    def method(self) -> str:
        return f"words and {self.similarity.method}" if self.similarity else "words"

    def rank(self, request: str) -> list[Ranked]:
        """The skills that share anything with the request, best first."""
        terms = list(dict.fromkeys(_terms(request[:20_000])))
        scores: dict[int, float] = defaultdict(float)
        for field, index in self._indexes.items():
            for term in terms:
                weight = _WEIGHTS[field] * index.rarity(term) * (_PAIR_WEIGHT if " " in term else 1)
                for number, strength in index.postings.get(term, {}).items():
                    scores[number] += weight * strength
        best = max(scores.values(), default=1)
        scores = {number: score / best for number, score in scores.items()}
        close = self._by_embedding(request, scores)
        for number, cosine in close.items():
            scores[number] = (scores.get(number, 0) + _EMBEDDING_WEIGHT * cosine) / (1 + _EMBEDDING_WEIGHT)
        words = [term for term in terms if " " not in term and not term[0].isdigit()]
        ranked = sorted(scores, key=lambda number: (-scores[number], number))
        return [Ranked(self.skills[n], round(scores[n], 3), self._fits(n, words, close.get(n, 0))) for n in ranked[:50]]

    def _by_embedding(self, request: str, scores: dict[int, float]) -> dict[int, float]:
        if self.similarity is None:
            return {}
        numbers = sorted(range(len(self.skills)), key=lambda number: -scores.get(number, 0))[:_MOST_EMBEDDED]
        cosines = self.similarity.scores([request], [self._texts[number]["description"] for number in numbers])[0]
        return dict(zip(numbers, cosines, strict=True))

    def _fits(self, number: int, words: list[str], cosine: float) -> bool:
        described, body = self._indexes["description"], self._indexes["body"]
        weights = {word: 1 + min(described.rarity(word), math.log(2 + described.size / 1.5)) for word in words}

        def held(index: _Index) -> list[float]:
            return [weight for word, weight in weights.items() if number in index.postings.get(word, ())]

        total = sum(weights.values()) or 1
        share, in_body = sum(held(described)) / total, held(body)
        # One shared word is chance, unless the request has few others.
        by_description = share >= _FITS and (len(held(described)) > 1 or share > 0.3 or len(in_body) > 2)
        return (
            by_description
            or (len(in_body) > 2 and sum(in_body) / total >= _FITS_IN_BODY)
            or cosine >= _FITS_BY_EMBEDDING
        )
