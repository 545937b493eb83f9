"""One step of a pipeline: gate its input, run it, gate its output, and recover its soft rules."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from skillvow.contracts import file_checks
from skillvow.contracts.model import Contract
from skillvow.contracts.payload import Payload
from skillvow.core.findings import Finding, failed, finding
from skillvow.core.verdict import Unchecked
from skillvow.drift_monitor.observations import observe
from skillvow.evidence.digests import Digests
from skillvow.execution.executor import Executor, Run
from skillvow.execution.run_checks import CheckedRun, RunChecker

MOST_RESAMPLES = 2
Ask = Callable[[str], str]
"""Shows the user a broken rule, and returns what to tell the agent, or nothing to accept the output."""


class PipelineStep(Struct, frozen=True):
    skill: str
    verdict: Literal["accepted", "rejected", "error"]
    attempts: int
    """0 for a step that never reached the agent, or that was done before `--resume`."""
    written: list[str]
    unchecked: list[Unchecked]


class StepOutcome(Struct, frozen=True):
    step: PipelineStep
    findings: list[Finding]
    run: Run | None = None
    made: CheckedRun | None = None


def take_step(
    executor: Executor,
    run_checker: RunChecker,
    prompt: str,
    given: list[Payload],
    upstream: Contract | None,
    kind: str,
    ask: Ask | None,
) -> StepOutcome:
    skill, contract = run_checker.skill, run_checker.contract
    before = run_checker.admit(next(iter(given), None))
    for payload in given[1:]:
        before.merge(run_checker.admit(payload))
    before.add(file_checks.readiness(executor.contract_index.snapshot.root, contract))
    if executor.contract_index.of(skill) is None:
        before.add([Unchecked("its input, output and boundary", "it has no contract")])
    if failed(before.findings):
        return StepOutcome(PipelineStep(skill.id, "rejected", 0, [], before.unchecked), before.findings)
    attempt, feedback = 0, ""
    while True:
        attempt += 1
        run = executor.run(skill, prompt + feedback, attempt=attempt)
        if run.reply.error:
            error = finding("run-error", skill.source, 1, run.reply.error, skill=skill.id, fix=run_checker.fix)
            return StepOutcome(PipelineStep(skill.id, "error", attempt, [], []), [error])
        made = run_checker.inspect(run.reply.answer, run.changes, next(iter(given), None), upstream)
        observe(Digests(executor.catalog), skill, prompt, run.reply, made, kind)
        # A soft rule often stands in the schema too, so only a hard rule or the boundary rules out another try.
        notes = [] if made.evaluation.violated or attempt > MOST_RESAMPLES else _feedback(made, ask)
        if not notes:
            break
        feedback = "\n\nAn earlier attempt broke these rules. Keep them this time:" + "".join(
            f"\n- {note}" for note in notes
        )
    findings, unchecked = (
        before.findings + made.evaluation.findings,
        list(dict.fromkeys(before.unchecked + made.evaluation.unchecked)),
    )
    if failed(findings):
        return StepOutcome(PipelineStep(skill.id, "rejected", attempt, [], unchecked), findings)
    return StepOutcome(PipelineStep(skill.id, "accepted", attempt, list(run.changes), unchecked), findings, run, made)


def _feedback(made: CheckedRun, ask: Ask | None) -> list[str]:
    notes = [rule.text for rule in made.evaluation.broken_soft if rule.recover == "resample"]
    asked = ((rule.text, ask(rule.text)) for rule in made.evaluation.broken_soft if rule.recover == "ask" and ask)
    return notes + [f"{text} The user says: {answer}" for text, answer in asked if answer]
