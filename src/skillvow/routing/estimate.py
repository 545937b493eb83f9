"""`route --eval`: an offline estimate of how well descriptions trigger. `skillvow test` measures the real agent."""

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


def estimate(queries: Mapping[Skill, list[TriggerQuery]], among_all: Ranker, among_these: Ranker) -> RouteEvalResult:
    def winner(ranker: Ranker, query: TriggerQuery) -> Skill | None:
        return next((ranked.skill for ranked in ranker.rank(query.text)[:1] if ranked.fits), None)

    misses, hits = [], 0
    for skill, own in queries.items():
        for query in own:
            won = winner(among_all, query)
            hits += query.should_trigger and winner(among_these, query) is skill
            if (won is skill) != query.should_trigger:
                misses.append(
                    RoutingMiss(skill.id, query.text, query.should_trigger, won.id if won else None, query.path)
                )
    expected = [query.should_trigger for own in queries.values() for query in own]
    wanted, unwanted, missed = expected.count(True), expected.count(False), sum(miss.should_trigger for miss in misses)
    rates = (_rate(hits, wanted), _rate(wanted - missed, wanted), _rate(len(misses) - missed, unwanted))
    return RouteEvalResult(among_all.method, wanted, unwanted, *rates, misses)


def _rate(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
