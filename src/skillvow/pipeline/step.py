"""One step of a pipeline: check its input, run it, check its output, and try again if it broke a soft rule."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillvow.checks.finalise import finalise
from skillvow.contracts.checker import Evaluation
from skillvow.core.findings import Finding, failed, finding
from skillvow.core.verdict import Unchecked
from skillvow.drift_monitor.observations import observe
from skillvow.evidence.digests import Digests
from skillvow.execution.executor import Executor, Run
from skillvow.execution.run_checks import CheckedRun, RunChecker
from skillvow.pipeline.inputs import StepInput

_MAX_ATTEMPTS = 3
Ask = Callable[[str], str]
"""Shows the user a broken rule, and returns what to tell the agent, or nothing to accept the output."""


class PipelineStep(Struct, frozen=True):
    skill: str
    verdict: Literal["accepted", "rejected", "error"]
    attempts: int
    """0 for a step that never reached the agent, or that was done before `--resume`."""
    written: list[str]
    unchecked: list[Unchecked]


class Attempt(Struct, frozen=True):
    run: Run
    checked: CheckedRun


class StepOutcome(Struct, frozen=True):
    step: PipelineStep
    findings: list[Finding]
    accepted: Attempt | None = None
    can_resume: bool = False
    """Whether running the step again may mend a failure. A missing input file, for one, has a fix of its own."""


def run_step(
    executor: Executor, checker: RunChecker, step_input: StepInput, *, runner_kind: str, ask: Ask | None
) -> StepOutcome:
    skill = checker.skill
    evaluation = _finalised(_check_input(checker, step_input), checker, step_input)
    if failed(evaluation.findings):
        step = PipelineStep(skill.id, "rejected", attempts=0, written=[], unchecked=evaluation.unchecked)
        return _failure(step, evaluation.findings, checker)

    prompt = step_input.prompt
    for attempts in range(1, _MAX_ATTEMPTS + 1):
        run = executor.run_step(skill, prompt, attempts)
        if run.reply.error:
            step = PipelineStep(skill.id, "error", attempts=attempts, written=[], unchecked=[])
            error = finding("run-error", skill.source, 1, run.reply.error, skill=skill.id, fix=checker.fix)
            return _failure(step, [error], checker)
        checked = checker.inspect(
            run.reply.answer, run.changes, step_input.first_payload, step_input.upstream, input_files=step_input.files
        )
        observe(Digests(executor.catalog), skill, step_input.prompt, run.reply, checked, runner_kind)
        output_evaluation = _finalised(checked.evaluation, checker, step_input)
        # A soft rule is often in the schema too, so only a hard rule or the boundary rules out another attempt.
        if _is_violated(output_evaluation) or attempts == _MAX_ATTEMPTS:
            break
        feedback = _feedback(output_evaluation, ask)
        if not feedback:
            break
        prompt = _with_feedback(step_input.prompt, feedback)

    evaluation.merge(output_evaluation)
    unchecked = list(dict.fromkeys(evaluation.unchecked))
    if failed(evaluation.findings):
        step = PipelineStep(skill.id, "rejected", attempts=attempts, written=[], unchecked=unchecked)
        return _failure(step, evaluation.findings, checker)
    # `[rules]` may lower the finding that names a link, but only files are ever delivered.
    run = replace(run, changes={path: change for path, change in run.changes.items() if not change.link})
    step = PipelineStep(skill.id, "accepted", attempts=attempts, written=list(run.changes), unchecked=unchecked)
    return StepOutcome(step, evaluation.findings, accepted=Attempt(run, checked))


def _finalised(evaluation: Evaluation, checker: RunChecker, step_input: StepInput) -> Evaluation:
    """The evaluation at its final levels. A soft rule that is switched off or ignored asks for no other attempt."""
    named_files = [step_input.file] if step_input.file else []
    findings = finalise(checker.contract_index.catalog, evaluation.findings, named_files)
    reported = {fault.subject for fault in findings if fault.level != "note"}
    broken_soft = [rule for rule in evaluation.broken_soft if rule.text in reported]
    return replace(evaluation, findings=findings, broken_soft=broken_soft)


def _is_violated(evaluation: Evaluation) -> bool:
    return Evaluation(findings=[fault for fault in evaluation.findings if fault.level == "fail"]).violated


def _check_input(checker: RunChecker, step_input: StepInput) -> Evaluation:
    evaluation = checker.admit_step(step_input.payloads, step_input.files)
    if checker.contract_index.of(checker.skill) is None:
        evaluation.add([Unchecked("its input, output and boundary", "it has no contract")])
    return evaluation


def _failure(step: PipelineStep, findings: list[Finding], checker: RunChecker) -> StepOutcome:
    """The findings about the run itself carry the checker's fix, which is the command that resumes the pipeline."""
    run_findings = [fault for fault in findings if fault.fix == checker.fix]
    return StepOutcome(step, findings, can_resume=failed(run_findings))


def _feedback(evaluation: Evaluation, ask: Ask | None) -> list[str]:
    """What to tell the agent about the soft rules that it broke. Empty if none of them asks for another attempt."""
    feedback = [rule.text for rule in evaluation.broken_soft if rule.recover == "resample"]
    if ask is None:
        return feedback
    for rule in evaluation.broken_soft:
        if rule.recover == "ask" and (answer := ask(rule.text)):
            feedback.append(f"{rule.text} The user says: {answer}")
    return feedback


def _with_feedback(prompt: str, feedback: list[str]) -> str:
    bullets = "\n".join(f"- {line}" for line in feedback)
    return f"{prompt}\n\nAn earlier attempt broke these rules. Keep them this time:\n{bullets}"
