"""Ranking skills for a request by their name, description and body, and by embeddings when there is a model."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from skillvow.core.protocols import Similarity
from skillvow.routing.bm25 import Bm25Index, is_pair, terms_of
from skillvow.routing.signals import MAX_REQUEST_CHARS
from skillvow.skills.model import Skill
from skillvow.skills.offering import why_not_offered

_RETIRED_STATUSES = ("deprecated", "suspended", "archived")
_MAX_RANKED = 50
_MAX_EMBEDDED = 200
_MAX_BODY_CHARS = 100_000

_FIELD_WEIGHTS = {"name": 0.3, "description": 1.0, "when": 0.3, "body": 1.0}
_PAIR_WEIGHT = 0.45
_EMBEDDING_WEIGHT = 1.0

# A share is the part of the request's words, weighted by rarity, that a field of the skill contains.
_MIN_DESCRIPTION_SHARE = 0.08
_MIN_SINGLE_WORD_SHARE = 0.3
_MIN_BODY_SHARE = 0.45
_MIN_BODY_WORDS = 3
_MIN_COSINE = 0.35

_EXCLUDING_SENTENCE = (
    r"(?i)(?:\b(?:do not|don't|never) (?:use|trigger)|\bnot (?:for|when)\b|\bskip (?:for|when)\b).*?(?:\.\s|$)"
)
_EXCLUDING_HEADING = r"(?i)#+ .*(?:\bnot\b|n't|related|see also|out of scope)"
_WHEN_HEADING = r"(?i)#+ (?:when|trigger|use )"


class RankedSkill(Struct, frozen=True):
    skill: Skill
    score: float
    fits: bool
    """Whether it has enough in common with the request to be selected. Even the best skill may not."""


class Ranker:
    """Each private method knows a skill by its position in the list of skills."""

    def __init__(self, skills: Sequence[Skill], similarity: Similarity | None = None) -> None:
        self._skills = skills
        self._similarity = similarity
        self._fields = [_searchable_fields(skill) for skill in skills]
        self._indexes = {name: Bm25Index([fields[name] for fields in self._fields]) for name in _FIELD_WEIGHTS}

    @property
    def method(self) -> str:
        return f"words and {self._similarity.method}" if self._similarity else "words"

    def rank(self, request: str, most: int | None = _MAX_RANKED) -> list[RankedSkill]:
        """The skills that share anything with the request, best first."""
        terms = list(dict.fromkeys(terms_of(request[:MAX_REQUEST_CHARS])))
        scores = self._word_scores(terms)
        cosines = self._cosines(request, scores)
        for position, cosine in cosines.items():
            scores[position] = (scores.get(position, 0) + _EMBEDDING_WEIGHT * cosine) / (1 + _EMBEDDING_WEIGHT)

        word_weights = self._word_weights(terms)
        best_first = sorted(scores, key=lambda position: (-scores[position], position))
        ranking = []
        for position in best_first[:most]:
            fits = self._fits_by_words(position, word_weights) or cosines.get(position, 0) >= _MIN_COSINE
            ranking.append(RankedSkill(self._skills[position], round(scores[position], 3), fits))
        return ranking

    def score_of(self, skill: Skill, terms: list[str]) -> float:
        """What these terms add to one skill's score, before it is scaled."""
        return self._bm25(terms).get(self._skills.index(skill), 0)

    def _word_scores(self, terms: list[str]) -> dict[int, float]:
        """Scaled so that the best skill has 1."""
        scores = self._bm25(terms)
        best = max(scores.values(), default=1)
        return {position: score / best for position, score in scores.items()}

    def _bm25(self, terms: list[str]) -> dict[int, float]:
        """Summed over the fields."""
        scores: dict[int, float] = defaultdict(float)
        for field, index in self._indexes.items():
            for term in terms:
                weight = _FIELD_WEIGHTS[field] * index.idf(term)
                if is_pair(term):
                    weight *= _PAIR_WEIGHT
                for position, term_weight in index.postings(term).items():
                    scores[position] += weight * term_weight
        return scores

    def _cosines(self, request: str, word_scores: dict[int, float]) -> dict[int, float]:
        """How close each description is to the request. Among many skills, only the best by words are embedded."""
        if self._similarity is None:
            return {}
        best_first = sorted(range(len(self._skills)), key=lambda position: -word_scores.get(position, 0))
        positions = best_first[:_MAX_EMBEDDED]
        descriptions = [self._fields[position]["description"] for position in positions]
        cosines = self._similarity.scores([request], descriptions)[0]
        return dict(zip(positions, cosines, strict=True))

    def _word_weights(self, terms: list[str]) -> dict[str, float]:
        """Rarer words weigh more, up to a cap, so that a word which no skill uses does not outweigh the rest."""
        index = self._indexes["description"]
        max_idf = math.log(2 + index.size / 1.5)
        words = [term for term in terms if not is_pair(term) and not term[0].isdigit()]
        return {word: 1 + min(index.idf(word), max_idf) for word in words}

    def _fits_by_words(self, position: int, word_weights: dict[str, float]) -> bool:
        total = sum(word_weights.values()) or 1
        in_description = self._weights_of_shared_words("description", position, word_weights)
        in_body = self._weights_of_shared_words("body", position, word_weights)
        body_shares_several_words = len(in_body) >= _MIN_BODY_WORDS
        if body_shares_several_words and sum(in_body) / total >= _MIN_BODY_SHARE:
            return True
        share = sum(in_description) / total
        if share < _MIN_DESCRIPTION_SHARE:
            return False
        # One shared word may be chance, unless it is much of the request or the body agrees.
        return len(in_description) > 1 or share > _MIN_SINGLE_WORD_SHARE or body_shares_several_words

    def _weights_of_shared_words(self, field: str, position: int, word_weights: dict[str, float]) -> list[float]:
        index = self._indexes[field]
        return [weight for word, weight in word_weights.items() if position in index.postings(word)]


def selectable(skills: Sequence[Skill]) -> list[Skill]:
    """The skills that an agent may pick by their description."""
    return [skill for skill in skills if why_not_selectable(skill) is None]


def why_not_selectable(skill: Skill) -> str | None:
    if skill.status in _RETIRED_STATUSES:
        return f"is {skill.status}"
    if reason := why_not_offered(skill):
        return reason
    return None if skill.description else "has no `description`"


def _searchable_fields(skill: Skill) -> dict[str, str]:
    """Text such as "Do not use for customs forms" is left out, or it would attract requests about customs forms."""
    body = []
    when = []
    for section in re.split(r"\n(?=#+ )", skill.body[:_MAX_BODY_CHARS]):
        heading = section.partition("\n")[0]
        if re.match(_EXCLUDING_HEADING, heading):
            continue
        body.append(section)
        when.append(section if re.match(_WHEN_HEADING, heading) else heading)
    description = f"{skill.description} {skill.frontmatter.text('when_to_use')}"
    return {
        "name": skill.name,
        "description": f"{skill.name}. {re.sub(_EXCLUDING_SENTENCE, ' ', description)}",
        "when": " ".join(when),
        "body": "\n".join(body),
    }
