"""From a request, its paths and the signals to facts, with what moved each."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec import Struct

from skillvow.routing.facts import NO_CODE, SCORES, VALUES, RoutingFacts
from skillvow.routing.signals import Request, Signal

_LEVELS = {"risk": (25, 50, 85), "blastRadius": (25, 50), "complexity": (25, 50, 85)}
_PROFILE_FROM_DAS = (0, 25, 45, 70)
_NO_CODE_BELOW = 30


class FactChange(Struct, frozen=True):
    fact: str
    cause: str
    effect: int | str
    """Points, a flag, or the profile that it lifts to."""


def _moves(request: Request, signals: list[Signal], catalogue: Collection[str]) -> Iterator[FactChange]:
    by_name = [Signal((re.sub(r"(?<=[a-z])(?=[A-Z])", " ", flag),), flag=flag) for flag in catalogue]
    for signal in (*signals, *by_name):
        for cause in request.matches(signal):
            yield from (FactChange(fact, cause, points) for fact, points in signal.adds.items())
            yield from [FactChange("flags", cause, signal.flag)] if signal.flag else []
            if signal.lifts:
                yield FactChange("profile", cause, signal.lifts)
                yield from [FactChange("flags", cause, "domainHardTrigger")] if signal.lifts != "modular" else []
    if request.symbols:
        yield FactChange("cmis", request.symbols[0], 15)
    own = [path.split("/")[:-1] for path in request.paths if not re.search(r"(?:^|/)(?:tests?|docs)/|\.md$", path)]
    modules = {
        "/".join(folders[: 2 if folders[:1] and folders[0] in ("src", "lib", "packages", "apps", "services") else 1])
        for folders in own
    }
    if len(own) > 1:
        yield FactChange("blastRadius", f"{len(own)} files in {len(modules)} modules", 50 if len(modules) > 2 else 25)
        yield FactChange("complexity", f"{len(own)} files", min(5 * len(own), 60))
    if len(modules) > 1:
        yield FactChange("flags", f"{len(modules)} modules", "crossModule")


def derive_facts(
    request: Request,
    signals: list[Signal],
    catalogue: Collection[str] | None,
    given: Mapping[str, Any],
    *,
    write: bool = False,
    from_diff: bool = False,
) -> tuple[RoutingFacts, list[FactChange]]:
    """Given facts override derived ones, and the profile follows from the result."""
    moves = list(dict.fromkeys(_moves(request, signals, catalogue or ())))
    moves += [FactChange("cmis", "files were changed", 25)] if from_diff else []
    facts: dict[str, Any] = {}
    for fact in (*SCORES, *_LEVELS):
        points = sum(move.effect for move in moves if move.fact == fact and isinstance(move.effect, int))
        score = max(0, min(100, points + 25 * (fact == "complexity")))
        facts[fact] = VALUES[fact][bisect_right(_LEVELS[fact], score)] if fact in _LEVELS else score
    if write:
        moves += [
            FactChange("cmis", "a write in flight", 100 - facts["cmis"]),
            FactChange("flags", "a write in flight", "writeAttempt"),
        ]
        facts["cmis"] = 100
    moves = [move for move in moves if move.fact != "flags" or catalogue is None or move.effect in catalogue]
    facts["flags"] = tuple(sorted({str(move.effect) for move in moves if move.fact == "flags"}))
    facts |= given
    lifts = {
        ("risk", "high"): "modular",
        ("risk", "critical"): "domain-driven",
        ("blastRadius", "cross-cutting"): "domain-driven",
    }
    moves += [
        FactChange("profile", f"{fact} {value}", to) for (fact, value), to in lifts.items() if facts[fact] == value
    ]
    profiles = VALUES["profile"]
    floors = [profiles.index(str(move.effect)) for move in moves if move.fact == "profile"]
    profile = profiles[max([bisect_right(_PROFILE_FROM_DAS, facts["das"]), *floors])]
    facts.setdefault("profile", NO_CODE if facts["cmis"] < _NO_CODE_BELOW and not write else profile)
    return RoutingFacts(**facts), [move for move in moves if move.fact not in given]
