"""A row's conditions as a box: an interval for each score, and a set of values for each other fact.

`{"cmisMin": 50, "riskIn": ["high"]}` is the box in which cmis is 50 to 100 and risk is high. Matching a task is then a
test for membership, and an audit compares or intersects boxes.
"""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

from skillvow.core.text import did_you_mean
from skillvow.routing.facts import MAX_SCORE, NO_CODE, SCORES, VALUES, RoutingFacts, is_number

_NUMBER_CONDITIONS = tuple(f"{score}{end}" for score in SCORES for end in ("Min", "Max"))
_LIST_CONDITIONS = ("profileIn", "riskIn", "blastRadiusIn", "complexityNotIn", "flagsAll")


def condition_error(key: str, value: Any, known_flags: Collection[str]) -> str | None:
    """What is wrong with one condition of a row, if anything."""
    if key in _NUMBER_CONDITIONS:
        return None if is_number(value) else f"{key} must be a number"
    if key not in _LIST_CONDITIONS:
        return f"unknown condition '{key}'{did_you_mean(key, (*_NUMBER_CONDITIONS, *_LIST_CONDITIONS))}"
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return f"{key} must be a list of names"
    if key == "flagsAll":
        for flag in value:
            if flag not in known_flags:
                return f"flagsCatalog has no flag '{flag}'{did_you_mean(flag, known_flags)}"
    return None


class Interval(Struct, frozen=True):
    """Both ends are included."""

    low: float
    high: float

    def is_empty(self) -> bool:
        return self.low > self.high

    def contains(self, other: "Interval") -> bool:
        return self.low <= other.low and other.high <= self.high

    def __and__(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))


class Box(Struct, frozen=True):
    intervals: dict[str, Interval]
    values: dict[str, frozenset[str | None]]
    """None stands for a fact that is absent."""
    flags: frozenset[str]
    """All of these must be set."""

    @classmethod
    def of(cls, conditions: Mapping[str, Any], *, is_row: bool = True) -> "Box":
        """Under the profile `no-code`, a row matches only if its `profileIn` names it."""
        return cls(
            intervals={score: _allowed_interval(conditions, score) for score in SCORES},
            values={fact: _allowed_values(conditions, fact, is_row=is_row) for fact in VALUES},
            flags=frozenset(conditions.get("flagsAll", ())),
        )

    def unmet(self, facts: RoutingFacts) -> str | None:
        """The first condition that the facts fail."""
        for score, interval in self.intervals.items():
            number = getattr(facts, score)
            if number < interval.low:
                return f"{score}Min {interval.low}, but {score} is {number}"
            if number > interval.high:
                return f"{score}Max {interval.high}, but {score} is {number}"
        for fact, allowed in self.values.items():
            value = getattr(facts, fact)
            if value in allowed:
                continue
            if value == NO_CODE:
                return "profileIn does not name no-code, which is the profile"
            operator = "NotIn" if None in allowed else "In"
            return f"{fact}{operator}, but {fact} is {value or 'absent'}"
        if missing_flags := self.flags.difference(facts.flags):
            return f"flagsAll, but {min(missing_flags)} is not set"
        return None

    def empty_fact(self) -> str | None:
        """A fact for which no value is allowed."""
        for score, interval in self.intervals.items():
            if interval.is_empty():
                return score
        for fact, allowed in self.values.items():
            if not allowed:
                return fact
        return None

    def contains(self, other: "Box") -> bool:
        """Whether all facts that match the other box match this one."""
        return (
            self.flags <= other.flags
            and all(interval.contains(other.intervals[score]) for score, interval in self.intervals.items())
            and all(other.values[fact] <= allowed for fact, allowed in self.values.items())
        )

    def __and__(self, other: "Box") -> "Box":
        return Box(
            intervals={score: interval & other.intervals[score] for score, interval in self.intervals.items()},
            values={fact: allowed & other.values[fact] for fact, allowed in self.values.items()},
            flags=self.flags | other.flags,
        )

    def witness(self) -> dict[str, Any]:
        """An example of facts inside the box, each at its lowest allowed value."""
        facts: dict[str, Any] = {score: interval.low for score, interval in self.intervals.items()}
        for fact, allowed in self.values.items():
            if choices := [value for value in VALUES[fact] if value in allowed]:
                facts[fact] = choices[0]
        facts["flags"] = sorted(self.flags)
        return facts


def _allowed_interval(conditions: Mapping[str, Any], score: str) -> Interval:
    written = Interval(conditions.get(f"{score}Min", 0), conditions.get(f"{score}Max", MAX_SCORE))
    return written & Interval(0, MAX_SCORE)


def _allowed_values(conditions: Mapping[str, Any], fact: str, *, is_row: bool) -> frozenset[str | None]:
    allowed: frozenset[str | None] = frozenset((*VALUES[fact], None))
    if f"{fact}In" in conditions:
        allowed &= set(conditions[f"{fact}In"])
    elif is_row:
        allowed -= {NO_CODE}
    return allowed - set(conditions.get(f"{fact}NotIn", ()))
