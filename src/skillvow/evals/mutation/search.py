"""Which removals to try, and when their runs are enough for a verdict. Nothing here knows how a run is made."""

import contextlib
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from skillvow.evals.mutation.instructions import Instruction
from skillvow.evals.mutation.results import MutationVerdict, RunRange
from skillvow.evals.schedule import run_in_parallel

T = TypeVar("T")
Group = tuple[Instruction, ...]
Trial = Callable[[int, Group, int], bool | None]
"""Whether a case passes without some instructions, in its run of that index. None if that cannot be told."""

_NOISE = 0.1
"""Any agent is taken to fail at least this often for no reason."""
_SURE = 0.002
"""Failures count as a catch when noise would give as many this rarely: three out of three."""
_SURE_WITH_ONE_RUN = 0.02
_PLAUSIBLE = 0.05
_EXTRA_RUNS = 8
_BASELINE_ROUNDS = 6
_LARGEST_UNHALVED = 3


class StoppedError(Exception):
    """A `Trial` raises it when no more runs may start."""


class Decision(NamedTuple):
    verdict: MutationVerdict
    by: int | None = None


class _Step(NamedTuple):
    group: Group
    cases: tuple[int, ...]
    """Those that did not pass without a larger group around this one."""
    is_suspect: bool = False
    """Whether it is known to be worth splitting."""


class Search:
    def __init__(self, trial: Trial, runs: Sequence[int], jobs: int = 1) -> None:
        """A case is its index in `runs`, which says how many runs each needs."""
        self.decisions: dict[Instruction, Decision] = {}
        self.unsteady: list[int] = []
        """The cases that do not pass on the whole skill."""
        self._trial = trial
        self._runs = runs
        self._jobs = jobs
        self._noise: dict[int, float] = {}

    def run(self, sections: Sequence[Group]) -> None:
        """What was decided before a stop or a Ctrl-C stays in `decisions`."""
        self._in_parallel(self._run_baseline, range(len(self._runs)))
        if len(self._noise) + len(self.unsteady) < len(self._runs):
            return
        if not self._noise:
            self._decide([instruction for section in sections for instruction in section], Decision("unclear"))
            return
        steps = [_Step(section, tuple(sorted(self._noise))) for section in sections]
        while steps:
            steps = self._in_parallel(self._take, steps)

    def _in_parallel(self, work: Callable[[T], list[_Step]], items: Sequence[T]) -> list[_Step]:
        def until_stopped(item: T) -> list[_Step]:
            try:
                return work(item)
            except StoppedError:
                return []

        with contextlib.closing(run_in_parallel(items, until_stopped, self._jobs, lambda _: True)) as finished:
            return [step for _, steps in finished for step in steps]

    def _run_baseline(self, case: int) -> list[_Step]:
        """A case must pass all its runs in a row. A stray failure starts the count again, and makes a catch harder."""
        failures = 0
        streak = 0
        for made in range(1, _BASELINE_ROUNDS * self._runs[case] + 1):
            passed = self._trial(case, (), made - 1)
            streak = streak + 1 if passed else 0
            failures += not passed
            if streak == self._runs[case]:
                self._noise[case] = max(_NOISE, failures / (made + 1))
                return []
            if passed is None or _chance_of(failures, made, _NOISE) <= _SURE:
                break
        self.unsteady.append(case)
        return []

    def _take(self, step: _Step) -> list[_Step]:
        """The steps that follow from this one."""
        if not step.is_suspect:
            return self._try(step)
        parts = [_Step(part, step.cases) for part in _parts(step.group)]
        if len(step.group) <= _LARGEST_UNHALVED:
            return parts
        first, second = parts
        if following := self._try(first):
            return [*following, second]
        return [second._replace(is_suspect=True)]  # the first half was missed, so the cause is in the second

    def _try(self, step: _Step) -> list[_Step]:
        decision = Decision("missed")
        for position, case in enumerate(step.cases):
            verdict = self._verdict(case, step.group)
            if verdict == "missed":
                continue
            if len(step.group) > 1:
                return [_Step(step.group, step.cases[position:], is_suspect=True)]
            if verdict == "caught":
                decision = Decision("caught", case)
                break
            decision = Decision("unclear")
        self._decide(step.group, decision)
        return []

    def _verdict(self, case: int, group: Group) -> MutationVerdict:
        runs = self._runs[case]
        sure = _SURE if runs > 1 else _SURE_WITH_ONE_RUN
        if len(group) > 1:
            sure /= _NOISE  # one failure fewer, since a wrong split costs only runs
        failures = 0
        for made in range(1, runs + _EXTRA_RUNS + 1):
            passed = self._trial(case, group, made - 1)
            if passed is None:
                break
            failures += not passed
            chance = _chance_of(failures, made, self._noise[case])
            if chance <= sure:
                return "caught"
            enough = runs + 2 if failures else runs
            if made >= enough and passed and chance > _PLAUSIBLE:
                return "missed"
        return "unclear"

    def _decide(self, instructions: Sequence[Instruction], decision: Decision) -> None:
        self.decisions.update(dict.fromkeys(instructions, decision))


def run_range(sections: Sequence[Group], runs: Sequence[int]) -> RunRange:
    """For cases that pass on the whole skill, and an agent that never fails for no reason."""
    if not sections or not runs:
        return RunRange(0, 0)
    total = sum(runs)
    low = sum(min(total, 2 * len(section)) for section in sections)
    high = sum(map(_most_removals, sections)) * (total + max(0, 3 - min(runs)))
    return RunRange(total + low, total + high)


def _most_removals(group: Group) -> int:
    return 1 + sum(map(_most_removals, _parts(group))) if len(group) > 1 else 1


def _parts(group: Group) -> list[Group]:
    if len(group) <= _LARGEST_UNHALVED:
        return [(instruction,) for instruction in group]
    middle = len(group) // 2
    return [group[:middle], group[middle:]]


def _chance_of(failures: int, runs: int, rate: float) -> float:
    """The chance of at least that many failed runs, if each run fails at the given rate."""
    return 1 - sum(math.comb(runs, fewer) * rate**fewer * (1 - rate) ** (runs - fewer) for fewer in range(failures))
