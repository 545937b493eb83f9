"""`test --dry-run`: what would be run."""

import shlex

from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.test_settings import settings_of
from skillvow.core.config import RunnerSettings
from skillvow.core.text import count
from skillvow.evals.against.comparer import Comparer
from skillvow.evals.context import EvalOptions
from skillvow.evals.results import TestPlan, TestRunResult
from skillvow.evals.scoring import case_result
from skillvow.evals.selection import SelectedTests
from skillvow.evidence.running import results_of
from skillvow.execution.end_state import grader_commands


def plan_tests(
    selected: SelectedTests,
    options: EvalOptions,
    settings: RunnerSettings | None,
    contract_index: ContractIndex,
    comparer: Comparer | None = None,
) -> TestRunResult:
    """What `--dry-run` returns: each test as skipped, with what would be done."""
    if options.replay:
        agent = "its recording"
    elif settings:
        agent = settings.kind
    else:
        agent = "a runner"
    results = [result for test in selected.files for result in results_of(test, "skip", "would run")]
    total_runs = 0
    for case in selected.cases:
        runs = options.runs_of(case, settings_of(contract_index.contracts.get(case.skill)))
        steps = [f"would make {count(runs, 'run')} with {agent}"]
        if comparer:
            steps.append(comparer.plan(case))
        if not options.replay:
            steps += _commands_of(case)
        reason = case.skip_reason or why_unobservable(case, settings)
        if not reason:
            total_runs += runs + (comparer.runs_to_make(case) if comparer else 0)
        results.append(case_result(case, "skip", reason or "; ".join(steps)))
    return TestPlan.of(results, total_runs)


def _commands_of(case: Case) -> list[str]:
    """Each command that the case's own files would have us run, in full."""
    setup = [shlex.join(["bash", case.setup])] if case.setup else []
    lines = [f"setup: `{line}`" for line in [*setup, *case.setup_commands]]
    for assertion in grader_commands(case):
        command = assertion.command
        is_shell_line = len(command) == 3 and command[:2] == ("sh", "-c")
        lines.append(f"grader: `{command[2] if is_shell_line else shlex.join(command)}`")
    return lines


def why_unobservable(case: Case, settings: RunnerSettings | None) -> str | None:
    if case.is_trigger_query and settings and not settings.observes:
        return f"the {settings.kind} runner cannot tell whether a skill fired"
    return None
