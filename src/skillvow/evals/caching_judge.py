"""The judge's answers, kept so that a recording can hold them."""

from skillvow.core import state
from skillvow.core.protocols import Judge, Judgement


class CachingJudge:
    """Asks each question once. In a replay it has no judge, and answers from the recorded `judgements` alone."""

    def __init__(self, judge: Judge | None) -> None:
        self._judge = judge
        self.judgements: dict[str, Judgement] = {}

    def judge(self, criterion: str, material: str) -> Judgement:
        key = state.digest((criterion, material))
        if key not in self.judgements:
            if self._judge is None:
                return Judgement(None, "it needs a [judge]")
            self.judgements[key] = self._judge.judge(criterion, material)
        return self.judgements[key]
