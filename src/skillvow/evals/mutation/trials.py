"""The runs that the search asks for: made once, paid for within the limit, and stored at once."""

import contextlib
import threading
from collections.abc import Sequence

import msgspec

from skillvow.cases.discovery import bind_case
from skillvow.cases.model import Case
from skillvow.core import processes, state
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Reply, Runner
from skillvow.evals.batch import Progress
from skillvow.evals.context import EvalContext
from skillvow.evals.mutation import store
from skillvow.evals.mutation.case_trial import CaseTrial
from skillvow.evals.mutation.mutants import Mutants
from skillvow.evals.mutation.results import MutationResult
from skillvow.evals.mutation.search import Group, StoppedError, run_range
from skillvow.execution.executor import Executor
from skillvow.execution.secrets import redacted
from skillvow.skills.model import Skill


class Trials(contextlib.ExitStack):
    """Use it in a `with` block, which removes the copies of the repository."""

    def __init__(
        self,
        context: EvalContext,
        skill: Skill,
        cases: Sequence[CaseTrial],
        mutants: Mutants,
        agent: Runner,
        fresh: bool,
        progress: Progress | None,
    ) -> None:
        super().__init__()
        self.made = 0
        self.reused = 0
        self.error: str | None = None
        """One that is not the skill's fault. It stops all runs."""
        self.cost_limit: str | None = None
        """Why `--max-cost` kept a run from starting."""
        self.details: dict[int, str] = {}
        """Why a case did not pass on the whole skill."""
        self._context = context
        self._snapshot = context.contract_index.snapshot
        self._skill = skill
        self._cases = cases
        self._mutants = mutants
        self._agent = agent
        self._runner_files = context.runner_files()
        self._progress = progress
        self._most_runs = run_range(mutants.sections(), [trial.runs for trial in cases]).high
        self._agent_cost: float | None = None
        self._lacks_cost = False
        self._lock = threading.Lock()
        self._executors: dict[int, tuple[Group, Executor, contextlib.ExitStack]] = {}
        self.callback(self._close_executors)

        inputs = [self._inputs_of(trial.case) for trial in cases]
        self._inputs = {key: digest for digests in inputs for key, digest in digests.items()}
        config = self._snapshot.config
        settings = msgspec.to_builtins((context.runner_settings, config.judge, config.rules))
        self._keys = [
            state.digest((trial.case.path, trial.case.id, sorted(digests.items()), settings))
            for trial, digests in zip(cases, inputs, strict=True)
        ]
        earlier = {} if fresh else store.load(self._snapshot, self._skill).outcomes
        self._outcomes = {key: earlier.get(key, {}) for key in self._keys}

    @property
    def cost(self) -> float | None:
        if self._agent_cost is None:
            return None
        judge = self._context.judge
        return round(self._agent_cost + (judge.cost if judge else 0), 6)

    def passes(self, case: int, removed: Group, index: int) -> bool | None:
        removal = state.digest([(instruction.path, instruction.lines) for instruction in removed])[:16]
        with self._lock:
            outcomes = self._outcomes[self._keys[case]].setdefault(removal, [])
            if index < len(outcomes):
                self.reused += 1
                return outcomes[index]
            self._stop_if_needed()
        passed = self._run(case, removed, index)
        with self._lock:
            outcomes.append(passed)
            self.save()
            if self._progress:
                self._progress(self.made + self.reused, max(self._most_runs, self.made + self.reused))
        return passed

    def forget(self, case: int) -> None:
        """Drop the stored result, so that it is run again next time."""
        del self._outcomes[self._keys[case]]

    def save(self, result: MutationResult | None = None) -> None:
        stored = store.StoredMutation(outcomes=self._outcomes, result=result, inputs=self._inputs)
        store.save(self._snapshot, self._skill, stored)

    def _inputs_of(self, case: Case) -> dict[str, str]:
        context = self._context
        inputs = bind_case(case, context.contract_index).inputs(context.digests, context.runner_kind)
        return context.digests.take([*inputs, *self._mutants.paths, *self._runner_files, *context.contract_files(case)])

    def _stop_if_needed(self) -> None:
        if reason := self._context.options.cost_limit_reason(self.cost, lacks_cost=self._lacks_cost):
            self.cost_limit = reason
        if self.error or self.cost_limit or processes.interrupted.is_set():
            raise StoppedError

    def _run(self, case: int, removed: Group, index: int) -> bool | None:
        trial = self._cases[case]
        number = index + 1 if removed else index % trial.runs + 1
        run = trial.run(self._executor(removed), number)
        if run.setup_failed:
            self.details[case] = run.reply.error or ""
            return None
        self._count(run.reply)
        if run.reply.outside:
            self.error = run.reply.error
            raise StoppedError
        try:
            result = trial.grade(run, self._agent.observes).result
        except SkillvowError as error:  # such as a judge that cannot be reached
            self.error = redacted(str(error), self._snapshot.config)
            raise StoppedError from None
        if processes.interrupted.is_set():  # a run that Ctrl-C cut short shows nothing
            raise StoppedError
        if not removed and result.outcome != "pass":
            self.details[case] = result.detail
        return None if result.outcome == "skip" else result.outcome == "pass"

    def _count(self, reply: Reply) -> None:
        with self._lock:
            self.made += 1
            if reply.cost is not None:
                self._agent_cost = (self._agent_cost or 0) + reply.cost
            elif not reply.error:
                self._lacks_cost = True

    def _executor(self, removed: Group) -> Executor:
        """Each thread keeps one copy of the repository, for the removal that it is trying."""
        thread = threading.get_ident()
        if thread in self._executors:
            tried, executor, cleanup = self._executors[thread]
            if tried == removed:
                return executor
            cleanup.close()
        cleanup = contextlib.ExitStack()
        edits = self._mutants.edits(removed)
        executor = Executor(self._context.contract_index, self._agent, self._runner_files, cleanup, edits)
        self._executors[thread] = (removed, executor, cleanup)
        return executor

    def _close_executors(self) -> None:
        for _, _, cleanup in self._executors.values():
            cleanup.close()
