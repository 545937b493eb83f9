"""The answer to "which skills apply?"."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.text import did_you_mean
from skillvow.routing.derivation import FactChange
from skillvow.routing.facts import RoutingFacts
from skillvow.routing.ranking import Ranked
from skillvow.routing.table import TriggerTable

_RUNNER_UP = 0.7


class SelectedSkill(Struct, frozen=True, omit_defaults=True):
    skill: str
    reason: str
    source: Literal["table", "description"]
    score: float | None = None


class RowOutcome(Struct, frozen=True):
    reason: str
    line: int
    unmet: str | None
    """The first condition that failed."""


class RouteResult(Struct, frozen=True, tag_field="schema", tag="skillvow.route.v1"):
    level: str
    facts: RoutingFacts
    selected: list[SelectedSkill]
    moves: list[FactChange]
    why: list[RowOutcome]
    remarks: list[str]


def by_table(table: TriggerTable, facts: RoutingFacts) -> list[SelectedSkill]:
    return [SelectedSkill(skill, reason, "table") for skill, reason in table.select(facts)]


def by_description(ranked: Sequence[Ranked], top: int | None) -> list[SelectedSkill]:
    """Nothing unless the best fits. Then the `top` that fit, or by default up to three that come close to the best."""
    if not ranked or not ranked[0].fits:
        return []
    kept = [entry for entry in ranked if entry.fits and (top or entry.score >= _RUNNER_UP * ranked[0].score)]
    return [
        SelectedSkill(entry.skill.id, "DESCRIPTION_MATCH", "description", entry.score) for entry in kept[: top or 3]
    ]


def why(table: TriggerTable | None, skill: str, facts: RoutingFacts) -> list[RowOutcome]:
    if table is None or skill not in table.rows:
        raise SkillvowError(
            f"no trigger table has rows for '{skill}'{did_you_mean(skill, table.rows if table else ())}"
        )
    return [RowOutcome(row.reason, row.line, row.unmet(facts)) for row in table.rows[skill]]
