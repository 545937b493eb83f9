"""One `skillvow mutate`, from a skill's cases to a verdict on each of its instructions."""

from collections.abc import Mapping

from msgspec.structs import replace

from skillvow.cases.discovery import find_cases
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.protocols import Runner
from skillvow.core.text import command_line
from skillvow.evals.batch import Progress
from skillvow.evals.context import EvalContext
from skillvow.evals.graders.base import case_finding
from skillvow.evals.mutation.case_trial import CaseTrial
from skillvow.evals.mutation.instructions import Instruction
from skillvow.evals.mutation.mutants import Mutants
from skillvow.evals.mutation.results import MutatedInstruction, MutationResult, score_of
from skillvow.evals.mutation.search import Decision, Search, run_range
from skillvow.evals.mutation.trials import Trials
from skillvow.evals.mutation.vacuous import vacuous_cases
from skillvow.evals.selection import SelectedTests
from skillvow.evals.session import NO_RUNNER
from skillvow.execution import hiding
from skillvow.skills.model import Skill


class Mutation:
    def __init__(self, context: EvalContext, skill: Skill, selected: SelectedTests) -> None:
        """Raises if a case cannot be read, since what it would catch would be called missed."""
        if selected.errors:
            raise selected.errors[0]
        catalog = context.contract_index.catalog
        self._context = context
        self._skill = skill
        self._mutants = Mutants(catalog, skill, hiding.answer_keys(catalog, find_cases(catalog), needed=set()))
        self._sections = self._mutants.sections()
        self._findings: list[Finding] = []
        self._cases: list[CaseTrial] = []
        for case in selected.cases:
            if case.is_trigger_query:  # the description decides it, and no instruction does
                continue
            if case.skip_reason:
                self._findings.append(case_finding(case, "case-cannot-catch", case.skip_reason))
            else:
                self._cases.append(CaseTrial(context, case))

    def plan(self, agent: Runner | None) -> MutationResult:
        self._find_vacuous(agent, may_execute=False)
        return replace(self._result({}), planned=run_range(self._sections, [trial.runs for trial in self._cases]))

    def run(self, agent: Runner | None, *, fresh: bool, progress: Progress | None) -> MutationResult:
        if not self._cases or not self._sections:
            return self._result({})
        if agent is None:
            raise SkillvowError(NO_RUNNER)
        self._find_vacuous(agent, may_execute=True)
        with Trials(self._context, self._skill, self._cases, self._mutants, agent, fresh, progress) as trials:
            search = Search(trials.passes, [trial.runs for trial in self._cases], self._context.options.jobs)
            try:
                search.run(self._sections)
            except KeyboardInterrupt:
                trials.error = "interrupted"
            stopped = trials.error or trials.cost_limit
            for case in search.unsteady:
                self._findings.append(self._cannot_catch(case, trials.details.get(case)))
                if not stopped:
                    trials.forget(case)
            if trials.cost_limit:
                self._findings.append(self._cost_limit(trials.cost_limit))
            result = replace(
                self._result(search.decisions),
                runs=trials.made,
                reused=trials.reused,
                cost=trials.cost,
                stopped=stopped,
                interrupted=trials.error is not None,
            )
            trials.save(result)
        return result

    def _find_vacuous(self, agent: Runner | None, *, may_execute: bool) -> None:
        """Vacuous cases are run last, since they are the least likely to catch a removal."""
        cases = [trial.case for trial in self._cases]
        vacuous = dict(vacuous_cases(self._context, cases, agent, may_execute=may_execute))
        self._findings += vacuous.values()
        self._cases.sort(key=lambda trial: trial.case in vacuous)

    def _cannot_catch(self, case: int, detail: str | None) -> Finding:
        message = ": ".join(filter(None, ["it does not pass every run on the whole skill", detail]))
        return case_finding(self._cases[case].case, "case-cannot-catch", message)

    def _cost_limit(self, reason: str) -> Finding:
        skill = self._skill
        fix = command_line("mutate", skill.id, options=[])
        return finding("cost-limit", skill.source, 1, f"stopped early: {reason}", skill=skill.id, fix=fix)

    def _result(self, decisions: Mapping[Instruction, Decision]) -> MutationResult:
        instructions = [
            self._with_verdict(instruction, decisions.get(instruction, Decision("not_run")))
            for section in self._sections
            for instruction in section
        ]
        return MutationResult(
            skill=self._skill.id,
            score=score_of([instruction.verdict for instruction in instructions]),
            stopped=None if self._cases else "the skill has no case that checks what the agent does",
            findings=self._findings,
            instructions=instructions,
        )

    def _with_verdict(self, instruction: Instruction, decision: Decision) -> MutatedInstruction:
        return MutatedInstruction(
            path=instruction.path,
            line=instruction.lines[0],
            end_line=instruction.lines[-1],
            text=instruction.text,
            verdict=decision.verdict,
            by=[] if decision.by is None else [self._cases[decision.by].case.id],
        )
