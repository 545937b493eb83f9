"""The runs of a skill's old version, which are kept while their inputs hold. They are never evidence."""

import contextlib
from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.evals.case_eval import CaseEval, RunJob
from skillvow.evals.context import EvalContext
from skillvow.evals.observed import observed_inputs
from skillvow.evals.scoring import run_passed
from skillvow.execution.executor import Executor

_FOLDER = "runs/against"


class Sample(Struct, frozen=True):
    """What a comparison needs of one run. None of its text is kept."""

    passed: bool | None
    tokens: int
    cost: float | None


class _KeptSamples(Struct, frozen=True):
    version: Literal[1]
    key: str
    observed: dict[str, str]
    """The digests of the inputs that only the runs showed."""
    samples: list[Sample]


def samples_of(case_eval: CaseEval, context: EvalContext) -> list[Sample]:
    catalog = context.contract_index.catalog
    return [
        Sample(run_passed(case_eval.case, graded, catalog), graded.run.reply.tokens, graded.run.reply.cost)
        for graded in case_eval.runs
        if not graded.run.reply.error
    ]


class OldCaseEval(CaseEval):
    """Makes only the runs that are not kept. Each case keeps those of one old version."""

    def __init__(self, context: EvalContext, case: Case) -> None:
        super().__init__(context, case)
        self._path = f"{paths.STATE}/{_FOLDER}/{state.file_name(case.path, case.id)}.json"
        self._root = context.contract_index.snapshot.root
        settings = msgspec.to_builtins(context.runner_settings)
        self._key = state.digest((self._inputs, settings, case.id))
        self._kept = self._load()
        self.wanted = context.options.runs_of(case, self._settings)

    @property
    def missing(self) -> int:
        return max(0, self.wanted - len(self._kept.samples))

    @property
    def samples(self) -> list[Sample]:
        return [*self._kept.samples, *samples_of(self, self._context)]

    def live_jobs(self, executor: Executor) -> list[RunJob]:
        return super().live_jobs(executor)[len(self._kept.samples) :]

    def save(self) -> None:
        digests = self._context.digests
        observed = digests.take(observed_inputs(self.case, [graded.run for graded in self.runs], digests))
        kept = _KeptSamples(1, self._key, self._kept.observed | observed, self.samples)
        state.local_folder(self._root, "runs")
        files.write(self._root, self._path, state.encode(kept))

    def _load(self) -> _KeptSamples:
        with contextlib.suppress(SkillvowError, OSError):  # a missing or damaged file only costs new runs
            kept = state.read(self._root, self._path, _KeptSamples, limits.PAYLOAD_BYTES)
            if kept.key == self._key and self._context.digests.take(kept.observed) == kept.observed:
                return kept
        return _KeptSamples(1, self._key, {}, [])
