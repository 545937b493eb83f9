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
from skillvow.execution.executor import Run, Stage
from skillvow.execution.run_checks import Inspected, Inspector

MOST_RESAMPLES = 2
Ask = Callable[[str], str]
"""Shows the user a broken rule, and returns what to tell the agent, or nothing to accept the output."""


class Step(Struct, frozen=True):
    skill: str
    verdict: Literal["accepted", "rejected", "error"]
    attempts: int
    """0 for a step that never reached the agent, or that was done before `--resume`."""
    written: list[str]
    unchecked: list[Unchecked]


class Taken(Struct, frozen=True):
    step: Step
    findings: list[Finding]
    run: Run | None = None
    made: Inspected | None = None


def take_step(
    stage: Stage,
    inspector: Inspector,
    prompt: str,
    given: list[Payload],
    upstream: Contract | None,
    kind: str,
    ask: Ask | None,
) -> Taken:
    skill, contract = inspector.skill, inspector.contract
    before = inspector.admit(next(iter(given), None))
    for payload in given[1:]:
        before.merge(inspector.admit(payload))
    before.add(file_checks.readiness(stage.book.snapshot.root, contract))
    if stage.book.of(skill) is None:
        before.add([Unchecked("its input, output and boundary", "it has no contract")])
    if failed(before.findings):
        return Taken(Step(skill.id, "rejected", 0, [], before.unchecked), before.findings)
    attempt, feedback = 0, ""
    while True:
        attempt += 1
        run = stage.run(skill, prompt + feedback, attempt=attempt)
        if run.reply.error:
            error = finding("run-error", skill.source, 1, run.reply.error, skill=skill.id, fix=inspector.fix)
            return Taken(Step(skill.id, "error", attempt, [], []), [error])
        made = inspector.inspect(run.reply.answer, run.changes, next(iter(given), None), upstream)
        observe(Digests(stage.catalog), skill, prompt, run.reply, made, kind)
        # A soft rule often stands in the schema too, so only a hard rule or the boundary rules out another try.
        notes = [] if made.held.violated or attempt > MOST_RESAMPLES else _feedback(made, ask)
        if not notes:
            break
        feedback = "\n\nAn earlier attempt broke these rules. Keep them this time:" + "".join(
            f"\n- {note}" for note in notes
        )
    findings, unchecked = (
        before.findings + made.held.findings,
        list(dict.fromkeys(before.unchecked + made.held.unchecked)),
    )
    if failed(findings):
        return Taken(Step(skill.id, "rejected", attempt, [], unchecked), findings)
    return Taken(Step(skill.id, "accepted", attempt, list(run.changes), unchecked), findings, run, made)


def _feedback(made: Inspected, ask: Ask | None) -> list[str]:
    notes = [rule.text for rule in made.held.broken_soft if rule.recover == "resample"]
    asked = ((rule.text, ask(rule.text)) for rule in made.held.broken_soft if rule.recover == "ask" and ask)
    return notes + [f"{text} The user says: {answer}" for text, answer in asked if answer]
