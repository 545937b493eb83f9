"""The weighted score of a run, in a case that has a `Scoring`."""

from statistics import fmean
from typing import NamedTuple

_ROUNDING = 1e-9


class Score(NamedTuple):
    """An unchecked assertion counts as failed in `lowest` and as held in `highest`, so it decides nothing."""

    lowest: float
    highest: float

    def reaches(self, threshold: float) -> bool | None:
        if self.lowest >= threshold - _ROUNDING:
            return True
        if self.highest < threshold - _ROUNDING:
            return False
        return None


def weighted_score(answers: list[tuple[float, float | None]]) -> Score | None:
    """Takes each assertion's weight and the share of it that was earned. None if nothing has weight."""
    total = sum(weight for weight, _ in answers)
    if not total > 0:
        return None
    held = sum(weight * earned for weight, earned in answers if earned)
    unchecked = sum(weight for weight, earned in answers if earned is None)
    return Score(held / total, (held + unchecked) / total)


def mean_score(scores: list[Score]) -> Score:
    return Score(fmean(score.lowest for score in scores), fmean(score.highest for score in scores))
