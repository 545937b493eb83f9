"""Whether two versions differ, from the passes of each case's runs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from skillvow.evals.ablation import lift

Direction = Literal["better", "worse", "unclear"]

_ALPHA = 0.025
"""For each direction, so that equal versions get a verdict at most one time in twenty."""
_NEGLIGIBLE = 1e-18
_Z_ALPHA = 1.96
_Z_POWER = 0.84
"""The normal quantile of an 80% chance."""
_MARGIN = 0.1
"""Where no difference was seen, the question is settled once the interval is within this of zero."""


class Tally(NamedTuple):
    """One case: its runs on each version, and how many of them passed."""

    runs: int
    before: int
    after: int


class Estimate(NamedTuple):
    verdict: Direction
    before: float
    after: float
    difference: float
    low: float
    high: float


def verdict_of(tallies: Sequence[Tally]) -> Direction:
    """
    >>> verdict_of([Tally(3, 3, 0)]), verdict_of([Tally(4, 4, 0)]), verdict_of([Tally(3, 0, 3)] * 2)
    ('unclear', 'worse', 'better')
    """
    as_few, as_many = tail_chances(tallies)
    if as_few <= _ALPHA:
        return "worse"
    return "better" if as_many <= _ALPHA else "unclear"


def tail_chances(tallies: Sequence[Tally]) -> tuple[float, float]:
    """The exact Cochran-Mantel-Haenszel test: how likely so few passes after the edit are, and so many, by chance.

    If the edit changed nothing, each case's passes fall on its two versions at random. Their sum is a convolution.
    """
    totals = {0: 1.0}
    for tally in tallies:
        sums: defaultdict[int, float] = defaultdict(float)
        for passes, chance in _hypergeometric(tally).items():
            for total, total_chance in totals.items():
                sums[total + passes] += chance * total_chance
        totals = {total: chance for total, chance in sums.items() if chance > _NEGLIGIBLE}
    seen = sum(tally.after for tally in tallies)
    as_few = sum(chance for total, chance in totals.items() if total <= seen)
    as_many = sum(chance for total, chance in totals.items() if total >= seen)
    return as_few, as_many


def _hypergeometric(tally: Tally) -> dict[int, float]:
    """The chance of each share that the new version could have had of the case's passes."""
    runs = tally.runs
    passes = tally.before + tally.after
    ways = math.comb(2 * runs, passes)
    shares = range(max(0, passes - runs), min(runs, passes) + 1)
    return {share: math.comb(runs, share) * math.comb(runs, passes - share) / ways for share in shares}


def regressed(tallies: Sequence[Tally]) -> list[bool]:
    """Which cases got worse, by Fisher's test with Tarone's correction for the number of cases.

    That is Bonferroni's, without counting the cases whose passes could not have given an alarm however they fell.
    """
    least_chances = [next(iter(_hypergeometric(tally).values())) for tally in tallies]
    tests = 1
    while sum(chance <= _ALPHA / tests for chance in least_chances) > tests:
        tests += 1
    return [tail_chances([tally])[0] <= _ALPHA / tests for tally in tallies]


def estimate(tallies: Sequence[Tally]) -> Estimate | None:
    """The interval is Newcombe's, which is approximate. It is widened to hold zero where the exact test is unclear."""
    after = [run < tally.after for tally in tallies for run in range(tally.runs)]
    before = [run < tally.before for tally in tallies for run in range(tally.runs)]
    change = lift(after, before)
    if change is None:
        return None
    verdict = verdict_of(tallies)
    low, high = change.low, change.high
    if verdict == "unclear":
        low, high = min(low, 0.0), max(high, 0.0)
    return Estimate(verdict, change.without_skill, change.with_skill, change.lift, low, high)


def runs_to_settle(tallies: Sequence[Tally]) -> int | None:
    """About how many runs of each case would give a verdict four times in five, if the rates are as they seem.

    With no difference, it is how many would show that any is small, and None if these runs have shown it.

    >>> runs_to_settle([Tally(1, 1, 0)]), runs_to_settle([Tally(5, 5, 4)]), runs_to_settle([Tally(5, 5, 5)])
    (4, 36, 35)
    """
    made = min(tally.runs for tally in tallies)
    if sum(tally.after - tally.before for tally in tallies) == 0:
        rate = sum(tally.after for tally in tallies) / sum(tally.runs for tally in tallies)
        in_all = _Z_ALPHA**2 * max(2 * rate * (1 - rate) / _MARGIN**2, 1 / _MARGIN - 1)
        needed = math.ceil(in_all / len(tallies))
        return needed if needed > made else None
    mean_runs = sum(tally.runs for tally in tallies) / len(tallies)
    change = sum(tally.after - tally.before for tally in tallies) / mean_runs
    rates = [(tally.before + tally.after) / (2 * tally.runs) for tally in tallies]
    variance = sum(2 * rate * (1 - rate) for rate in rates)
    return max(made + 1, math.ceil((_Z_ALPHA + _Z_POWER) ** 2 * variance / change**2))
