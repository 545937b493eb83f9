"""A row's conditions as a box: an interval or a set for each fact. Matching and every audit are then set algebra."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct

from skillvow.core.text import did_you_mean
from skillvow.routing.facts import NO_CODE, SCORES, VALUES, RoutingFacts

BOUNDS = tuple(f"{score}{end}" for score in SCORES for end in ("Min", "Max"))
LISTS = ("profileIn", "riskIn", "blastRadiusIn", "complexityNotIn", "flagsAll")


def condition_error(key: str, value: Any, catalogue: Collection[str]) -> str | None:
    if key in BOUNDS:
        return None if type(value) in (int, float) else f"{key} must be a number"
    if key not in LISTS:
        return f"unknown condition '{key}'{did_you_mean(key, (*BOUNDS, *LISTS))}"
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return f"{key} must be a list of names"
    unknown = next((flag for flag in value if key == "flagsAll" and flag not in catalogue), None)
    return None if unknown is None else f"flagsCatalog has no flag '{unknown}'{did_you_mean(unknown, catalogue)}"


class Box(Struct, frozen=True):
    ranges: dict[str, tuple[float, float]]
    values: dict[str, frozenset[str | None]]
    """None stands for a fact that is absent."""
    flags: frozenset[str]

    @classmethod
    def of(cls, conditions: Mapping[str, Any], *, is_row: bool = True) -> "Box":
        """Under the profile `no-code`, a row matches only if its `profileIn` names it."""
        ranges = {s: (max(conditions.get(f"{s}Min", 0), 0), min(conditions.get(f"{s}Max", 100), 100)) for s in SCORES}
        values = {}
        for fact, known in VALUES.items():
            allowed: frozenset[str | None] = frozenset((*known, None))
            if f"{fact}In" in conditions:
                allowed &= set(conditions[f"{fact}In"])
            elif is_row:
                allowed -= {NO_CODE}
            values[fact] = allowed - set(conditions.get(f"{fact}NotIn", ()))
        return cls(ranges, values, frozenset(conditions.get("flagsAll", ())))

    def unmet(self, facts: RoutingFacts) -> str | None:
        """The first condition that the facts fail."""
        for score, (low, high) in self.ranges.items():
            if not low <= (value := getattr(facts, score)) <= high:
                return (
                    f"{score}Min {low}, but {score} is {value}"
                    if value < low
                    else f"{score}Max {high}, but {score} is {value}"
                )
        for fact, allowed in self.values.items():
            if (word := getattr(facts, fact)) not in allowed:
                if word == NO_CODE:
                    return "profileIn does not name no-code, which is the profile"
                return f"{fact}{'NotIn' if None in allowed else 'In'}, but {fact} is {word or 'absent'}"
        lacking = sorted(self.flags.difference(facts.flags))
        return f"flagsAll, but {lacking[0]} is not set" if lacking else None

    def empty_fact(self) -> str | None:
        """A fact for which no value is allowed."""
        empty = [score for score, (low, high) in self.ranges.items() if low > high]
        return next(iter(empty + [fact for fact, allowed in self.values.items() if not allowed]), None)

    def contains(self, other: "Box") -> bool:
        return (
            self.flags <= other.flags
            and all(low <= other.ranges[s][0] and other.ranges[s][1] <= high for s, (low, high) in self.ranges.items())
            and all(other.values[fact] <= allowed for fact, allowed in self.values.items())
        )

    def __and__(self, other: "Box") -> "Box":
        ranges = {
            s: (max(low, other.ranges[s][0]), min(high, other.ranges[s][1])) for s, (low, high) in self.ranges.items()
        }
        return Box(
            ranges, {f: allowed & other.values[f] for f, allowed in self.values.items()}, self.flags | other.flags
        )

    def witness(self) -> dict[str, Any]:
        """The mildest facts inside the box."""
        words = {
            fact: next((word for word in VALUES[fact] if word in allowed), None)
            for fact, allowed in self.values.items()
        }
        scores = {score: low for score, (low, _) in self.ranges.items()}
        return {**scores, **{fact: word for fact, word in words.items() if word}, "flags": sorted(self.flags)}
