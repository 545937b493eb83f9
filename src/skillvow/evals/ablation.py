"""How much better a case goes with its skill than without."""

import math
from typing import NamedTuple

from msgspec import Struct

from skillvow.evals.case_eval import CaseEval

_Z = 1.96
"""The normal quantile of a 95% interval."""


class Lift(Struct, frozen=True):
    with_skill: float
    without_skill: float
    lift: float
    low: float
    high: float
    """The 95% interval of the lift, by Newcombe's method."""


class _PassRate(NamedTuple):
    """A rate, and how far its interval reaches below and above it."""

    rate: float
    below: float
    above: float


def lift_of(case_evals: list[CaseEval]) -> Lift | None:
    """Over the cases that were also run without the skill. A run in which nothing was checked does not count."""
    with_skill = []
    without_skill = []
    for case_eval in case_evals:
        if case_eval.ablated_runs:
            with_skill += [run.passed for run in case_eval.runs if run.passed is not None]
            without_skill += [run.passed for run in case_eval.ablated_runs if run.passed is not None]
    return lift(with_skill, without_skill)


def lift(with_skill: list[bool], without_skill: list[bool]) -> Lift | None:
    """
    >>> lift([True] * 56 + [False] * 14, [True] * 48 + [False] * 32)
    Lift(with_skill=0.8, without_skill=0.6, lift=0.2, low=0.052, high=0.334)
    """
    if not with_skill or not without_skill:
        return None
    treated = _wilson_interval(with_skill)
    control = _wilson_interval(without_skill)
    difference = treated.rate - control.rate
    return Lift(
        with_skill=round(treated.rate, 3),
        without_skill=round(control.rate, 3),
        lift=round(difference, 3),
        low=round(difference - math.hypot(treated.below, control.above), 3),
        high=round(difference + math.hypot(treated.above, control.below), 3),
    )


def _wilson_interval(passes: list[bool]) -> _PassRate:
    runs = len(passes)
    rate = sum(passes) / runs
    denominator = 1 + _Z**2 / runs
    centre = (rate + _Z**2 / (2 * runs)) / denominator
    half_width = _Z * math.sqrt(rate * (1 - rate) / runs + _Z**2 / (4 * runs**2)) / denominator
    return _PassRate(rate, below=rate - centre + half_width, above=centre + half_width - rate)
