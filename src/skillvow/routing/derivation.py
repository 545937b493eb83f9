"""Deriving the facts from a request, its paths and the signals, with a record of what changed each fact."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec import Struct

from skillvow.routing.facts import MAX_SCORE, NO_CODE, SCORES, VALUES, RoutingFacts
from skillvow.routing.signals import Request, Signal

_STARTING_POINTS = {"complexity": 25}
_LEVEL_THRESHOLDS = {"risk": (25, 50, 85), "blastRadius": (25, 50), "complexity": (25, 50, 85)}
"""The points at which each level after the first begins: a risk of 50 is `high`."""
_PROFILE_THRESHOLDS = (0, 25, 45, 70)
"""The das at which each profile after `no-code` begins."""
_MIN_CMIS_FOR_CODE = 30
_SOURCE_ROOTS = ("src", "lib", "packages", "apps", "services")
_TEST_OR_DOC_PATH = r"(?:^|/)(?:tests?|docs)/|\.md$"


class FactChange(Struct, frozen=True):
    fact: str
    cause: str
    effect: int | str
    """Points added to a score, a flag that is set, or the lowest profile that is now possible."""


def derive_facts(
    request: Request,
    signals: list[Signal],
    known_flags: Collection[str] | None,
    overrides: Mapping[str, Any],
    *,
    write: bool = False,
    from_diff: bool = False,
) -> tuple[RoutingFacts, list[FactChange]]:
    """The facts and their causes. `overrides` replace derived facts, and the profile is chosen after that."""
    changes = _request_changes(request, signals, known_flags or ())
    if from_diff:
        changes.append(FactChange("cmis", "files were changed", 25))
    if write:
        changes.append(FactChange("cmis", "a write in flight", MAX_SCORE - _score("cmis", changes)))
        changes.append(FactChange("flags", "a write in flight", "writeAttempt"))
    if known_flags is not None:
        changes = [change for change in changes if change.fact != "flags" or change.effect in known_flags]

    facts = _facts_from(changes)
    if write:
        facts["cmis"] = MAX_SCORE
    facts.update(overrides)
    changes.extend(_profile_changes(facts))
    if "profile" not in facts:
        facts["profile"] = _profile(facts, changes, write=write)
    return RoutingFacts(**facts), [change for change in changes if change.fact not in overrides]


def _request_changes(request: Request, signals: list[Signal], flags: Collection[str]) -> list[FactChange]:
    changes: list[FactChange] = []
    for signal in (*signals, *map(_signal_for_flag, flags)):
        for cause in request.matches(signal):
            changes.extend(_signal_changes(signal, cause))
    if request.symbols:
        changes.append(FactChange("cmis", request.symbols[0], 15))
    changes.extend(_path_changes(request.paths))
    return list(dict.fromkeys(changes))


def _signal_for_flag(flag: str) -> Signal:
    """A flag's name is a signal for it: the words "new brief" set `newBrief`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", flag)
    return Signal(words=(words,), flag=flag)


def _signal_changes(signal: Signal, cause: str) -> Iterator[FactChange]:
    for fact, points in signal.adds.items():
        yield FactChange(fact, cause, points)
    if signal.flag:
        yield FactChange("flags", cause, signal.flag)
    if signal.lifts:
        yield FactChange("profile", cause, signal.lifts)
        if signal.lifts != "modular":
            yield FactChange("flags", cause, "domainHardTrigger")


def _path_changes(paths: list[str]) -> Iterator[FactChange]:
    """More source files, in more modules, make a task wider and more complex."""
    sources = [path for path in paths if not re.search(_TEST_OR_DOC_PATH, path)]
    files = len(sources)
    modules = len({_module_of(path) for path in sources})
    if files > 1:
        yield FactChange("blastRadius", f"{files} files in {modules} modules", 50 if modules > 2 else 25)
        yield FactChange("complexity", f"{files} files", min(5 * files, 60))
    if modules > 1:
        yield FactChange("flags", f"{modules} modules", "crossModule")


def _module_of(path: str) -> str:
    """The top folder, or the one below it in a folder such as `src`.

    >>> _module_of("src/loans/due/dates.py"), _module_of("loans/due/dates.py")
    ('src/loans', 'loans')
    """
    folders = path.split("/")[:-1]
    depth = 2 if folders and folders[0] in _SOURCE_ROOTS else 1
    return "/".join(folders[:depth])


def _score(fact: str, changes: list[FactChange]) -> int:
    points = sum(change.effect for change in changes if change.fact == fact and isinstance(change.effect, int))
    return max(0, min(MAX_SCORE, _STARTING_POINTS.get(fact, 0) + points))


def _facts_from(changes: list[FactChange]) -> dict[str, Any]:
    """Every fact but the profile."""
    facts: dict[str, Any] = {fact: _score(fact, changes) for fact in SCORES}
    for fact, thresholds in _LEVEL_THRESHOLDS.items():
        level = bisect_right(thresholds, _score(fact, changes))
        facts[fact] = VALUES[fact][level]
    flags = {str(change.effect) for change in changes if change.fact == "flags"}
    facts["flags"] = tuple(sorted(flags))
    return facts


def _profile_changes(facts: Mapping[str, Any]) -> Iterator[FactChange]:
    if facts["risk"] == "high":
        yield FactChange("profile", "risk high", "modular")
    if facts["risk"] == "critical":
        yield FactChange("profile", "risk critical", "domain-driven")
    if facts["blastRadius"] == "cross-cutting":
        yield FactChange("profile", "blastRadius cross-cutting", "domain-driven")


def _profile(facts: Mapping[str, Any], changes: list[FactChange], *, write: bool) -> str:
    """For a task that changes code, the highest profile that das or any change calls for."""
    if facts["cmis"] < _MIN_CMIS_FOR_CODE and not write:
        return NO_CODE
    profiles = VALUES["profile"]
    candidates = [str(change.effect) for change in changes if change.fact == "profile"]
    candidates.append(profiles[bisect_right(_PROFILE_THRESHOLDS, facts["das"])])
    return max(candidates, key=profiles.index)
