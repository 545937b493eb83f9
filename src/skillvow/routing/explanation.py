"""`route --why` for a skill that has no rows: why it is not listed, or where its description ranks."""

import re

from msgspec import Struct

from skillvow.core.text import storable
from skillvow.routing.bm25 import terms_of
from skillvow.routing.ranking import Ranker, why_not_selectable
from skillvow.routing.signals import MAX_REQUEST_CHARS
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_MAX_WORDS = 8


class RankExplanation(Struct, frozen=True):
    skill: str
    not_listed: dict[str, str]
    """The reason for each host that has the skill and does not show it to its model."""
    not_ranked: str | None = None
    """Why it has no rank."""
    rank: int | None = None
    score: float | None = None
    fits: bool = False
    """Whether it has enough in common with the request to be selected."""
    words: list[str] = []
    """The request's words that it has."""
    first: str | None = None
    """The skill that ranks first, if that is another."""
    first_words: list[str] = []
    """The request's words that count more for that skill, the weightiest first."""


def explain_rank(catalog: Catalog, skill: Skill, ranker: Ranker, request: str) -> RankExplanation:
    not_listed = _not_listed(catalog, skill)
    if reason := why_not_selectable(skill):
        return RankExplanation(skill.id, not_listed, not_ranked=storable(reason))
    if not request:
        return RankExplanation(skill.id, not_listed, not_ranked="has no rows, and there is no request to rank it for")

    ranking = ranker.rank(request, most=None)
    rank = next((number for number, entry in enumerate(ranking, 1) if entry.skill is skill), None)
    own = _word_scores(ranker, skill, request)
    first = ranking[0].skill if ranking and rank != 1 else None
    rival = _word_scores(ranker, first, request) if first else {}
    return RankExplanation(
        skill=skill.id,
        not_listed=not_listed,
        not_ranked=None if rank else "shares no word with the request",
        rank=rank,
        score=ranking[rank - 1].score if rank else None,
        fits=ranking[rank - 1].fits if rank else False,
        words=_weightiest(own),
        first=first.id if first else None,
        first_words=_weightiest({word: score - own[word] for word, score in rival.items()}),
    )


def _not_listed(catalog: Catalog, skill: Skill) -> dict[str, str]:
    from skillvow.visibility.listing import list_hosts

    reasons = {}
    for listing in list_hosts(catalog).hosts:
        rows = [row for row in listing.skills if row.id == skill.id]
        if rows and not any(row.listed for row in rows):
            reasons[listing.host] = rows[0].why or ""
    return reasons


def _word_scores(ranker: Ranker, skill: Skill, request: str) -> dict[str, float]:
    words = dict.fromkeys(re.findall(r"\w+", request[:MAX_REQUEST_CHARS]))
    return {word: ranker.score_of(skill, terms_of(word)) for word in words}


def _weightiest(scores: dict[str, float]) -> list[str]:
    return sorted((word for word in scores if scores[word] > 0), key=lambda word: -scores[word])[:_MAX_WORDS]
