"""Cases that an agent passes by doing nothing, or by repeating the prompt. No model is asked."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from skillvow.cases.assertions import CodeHolds, CommandSucceeds, SkillsFired, ToolCalls, leaves
from skillvow.cases.model import Assertion, Case
from skillvow.core.findings import Finding
from skillvow.core.protocols import Reply, Runner, Task
from skillvow.core.text import command_line
from skillvow.evals.context import EvalContext
from skillvow.evals.graders.base import case_finding
from skillvow.evals.mutation.case_trial import CaseTrial
from skillvow.execution.executor import Executor
from skillvow.runners.conversation import converse


class _IdleRunner:
    """Stands in for the agent, and calls no tool."""

    def __init__(self, agent: Runner | None) -> None:
        self.skills_dir = agent.skills_dir if agent else None
        self.observes = True
        self.loads_plugins = False
        self.repeats_prompt = False

    def run(self, task: Task) -> Reply:
        return converse(task, lambda turn: Reply(answer=turn.prompt if self.repeats_prompt else ""))


def vacuous_cases(
    context: EvalContext, cases: Sequence[Case], agent: Runner | None, *, may_execute: bool
) -> Iterator[tuple[Case, Finding]]:
    """Unless it `may_execute`, a case that has programs of its own is left out."""
    runner = _IdleRunner(agent)
    with Executor.open(context.contract_index, runner) as executor:
        for case in cases:
            if _only_checks_firing(case) or (_has_programs(case) and not may_execute):
                continue
            trial = CaseTrial(replace(context, judge=None), case)
            for repeats_prompt, manner in ((False, "doing nothing"), (True, "repeating the prompt")):
                runner.repeats_prompt = repeats_prompt
                graded, result = trial.grade(trial.run(executor, 1), observes=True)
                could_still_fail = None in graded.expectations or (context.judge and graded.unchecked)
                if result.outcome == "pass" and not could_still_fail:
                    finding = case_finding(case, "case-vacuous", f"an agent passes it by {manner}")
                    flags = [] if _has_programs(case) else ["--dry-run"]
                    yield case, replace(finding, fix=command_line("mutate", case.skill.id, options=flags))
                    break


def _only_checks_firing(case: Case) -> bool:
    """If an idle agent passes such a case, the case asks that a skill stays quiet."""
    return bool(case.assertions) and all(map(_is_about_firing, leaves(case.assertions)))


def _is_about_firing(assertion: Assertion) -> bool:
    if isinstance(assertion, ToolCalls):
        return "skill" in assertion.call.tool.source.lower()
    return isinstance(assertion, SkillsFired)


def _has_programs(case: Case) -> bool:
    if case.setup or case.setup_commands:
        return True
    return any(isinstance(assertion, CommandSucceeds | CodeHolds) for assertion in leaves(case.assertions))
