"""How much better a case goes with its skill than without."""

import math

from msgspec import Struct

_Z = 1.96


class Lift(Struct, frozen=True):
    with_skill: float
    without_skill: float
    lift: float
    low: float
    high: float
    """The 95% interval of the lift, by Newcombe's method."""


def _wilson(passes: list[bool]) -> tuple[float, float, float]:
    runs, rate = len(passes), sum(passes) / len(passes)
    centre = (rate + _Z**2 / (2 * runs)) / (1 + _Z**2 / runs)
    half = _Z * math.sqrt(rate * (1 - rate) / runs + _Z**2 / (4 * runs**2)) / (1 + _Z**2 / runs)
    return rate, rate - centre + half, centre + half - rate


def lift(with_skill: list[bool], without_skill: list[bool]) -> Lift | None:
    """
    >>> lift([True] * 56 + [False] * 14, [True] * 48 + [False] * 32)
    Lift(with_skill=0.8, without_skill=0.6, lift=0.2, low=0.052, high=0.334)
    """
    if not with_skill or not without_skill:
        return None
    (ours, our_down, our_up), (theirs, their_down, their_up) = _wilson(with_skill), _wilson(without_skill)
    gain = ours - theirs
    values = (ours, theirs, gain, gain - math.hypot(our_down, their_up), gain + math.hypot(our_up, their_down))
    return Lift(*(round(value, 3) for value in values))
