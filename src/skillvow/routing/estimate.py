"""`route --eval`: an offline estimate of how well descriptions trigger. `skillvow test` measures the real agent."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from skillvow.routing.queries import TriggerQuery
from skillvow.routing.ranking import Ranker
from skillvow.skills.model import Skill


class RoutingMiss(Struct, frozen=True):
    skill: str
    query: str
    should_trigger: bool
    won: str | None
    path: str


class RoutingConfusion(Struct, frozen=True):
    skill: str
    won: str
    queries: int
    """How many of the queries that should trigger `skill` go to `won`."""


class RouteEvalResult(Struct, frozen=True, tag_field="schema", tag="skillvow.route-eval.v1"):
    method: str
    should_trigger: int
    should_not_trigger: int
    accuracy: float | None
    """Top-1 on the queries that should trigger, among the skills that have queries. Selecting nothing is a miss."""
    accuracy_among_all: float | None
    false_trigger_rate: float | None
    """How often a skill wins, among all, a query that should not trigger it."""
    misses: list[RoutingMiss]
    confusions: list[RoutingConfusion] = []
    """The most frequent first."""
    unread: list[str] = []
    """Files of cases that could not be read, and may hold more queries."""


def estimate(queries: Mapping[Skill, list[TriggerQuery]], among_all: Ranker, among_queried: Ranker) -> RouteEvalResult:
    """`among_all` ranks every skill, and `among_queried` only the skills that have queries."""
    positives = 0
    negatives = 0
    hits_among_queried = 0
    misses = []
    for skill, skill_queries in queries.items():
        for query in skill_queries:
            winner = winner_of(among_all, query)
            if not is_right(winner, skill, query):
                misses.append(_miss(skill, query, winner))
            if query.should_trigger:
                positives += 1
                if is_right(winner_of(among_queried, query), skill, query):
                    hits_among_queried += 1
            else:
                negatives += 1

    false_negatives = sum(miss.should_trigger for miss in misses)
    false_positives = len(misses) - false_negatives
    return RouteEvalResult(
        method=among_all.method,
        should_trigger=positives,
        should_not_trigger=negatives,
        accuracy=_rate(hits_among_queried, positives),
        accuracy_among_all=_rate(positives - false_negatives, positives),
        false_trigger_rate=_rate(false_positives, negatives),
        misses=misses,
        confusions=_confusions(misses),
    )


def _confusions(misses: list[RoutingMiss]) -> list[RoutingConfusion]:
    counts = Counter((miss.skill, miss.won) for miss in misses if miss.should_trigger and miss.won)
    return [RoutingConfusion(skill, won, count) for (skill, won), count in counts.most_common()]


def is_right(winner: Skill | None, skill: Skill, query: TriggerQuery) -> bool:
    if not query.should_trigger:
        return winner is not skill
    return winner is not None and (winner is skill or winner.name in query.alternatives)


def winner_of(ranker: Ranker, query: TriggerQuery) -> Skill | None:
    ranking = ranker.rank(query.text)
    if ranking and ranking[0].fits:
        return ranking[0].skill
    return None


def _miss(skill: Skill, query: TriggerQuery, winner: Skill | None) -> RoutingMiss:
    return RoutingMiss(
        skill=skill.id,
        query=query.text,
        should_trigger=query.should_trigger,
        won=winner.id if winner else None,
        path=query.path,
    )


def _rate(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
