"""Whether the skills downstream accept a run's output."""

from skillvow.checks.finalise import finalise
from skillvow.contracts.checker import Evaluation
from skillvow.contracts.model import Contract
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import failed
from skillvow.evals.graders.base import Grade, GradingContext, RunToGrade, case_finding, rerun_command
from skillvow.execution.executor import Executor, with_input
from skillvow.execution.run_checks import RunChecker
from skillvow.skills.model import Skill


def grade_handoff(
    context: GradingContext, run_checker: RunChecker, subject: RunToGrade, executor: Executor | None
) -> Grade:
    """Check the output against each consumer's input contract. With an `executor`, run the consumer on it too."""
    catalog = context.contract_index.catalog
    evaluation = Evaluation()
    content_held = False
    for consumer in context.contract_index.consumers(context.case.skill):
        handed = run_checker.handed_to(consumer, subject.output)
        content_held |= run_checker.content_held_for(consumer, subject.output, handed)
        evaluation.merge(handed)
        if executor and not failed(finalise(catalog, evaluation.findings)):
            skill = catalog.by_id[consumer.skill]
            evaluation.checks += 1
            evaluation.merge(_run_consumer(context, executor, skill, subject, upstream=run_checker.contract))

    failures = [finding for finding in finalise(catalog, evaluation.findings) if finding.level == "fail"]
    if failures:
        return _rejected(context, failures[0].message)
    has_turned_down_failure = failed(evaluation.findings)
    if has_turned_down_failure or not evaluation.checks:
        return Grade(None)
    if not subject.output.payloads:
        return _rejected(context, "it cannot be read")
    return Grade(True, content_held=content_held)


def _run_consumer(
    context: GradingContext, executor: Executor, skill: Skill, subject: RunToGrade, upstream: Contract
) -> Evaluation:
    run = executor.run(skill, with_input("", subject.output.text), after=subject.run.changes)
    if run.reply.outside:
        raise SkillvowError(run.reply.error or "")
    if run.reply.error:
        return Evaluation([case_finding(context.case, "run-error", f"'{skill.id}' downstream: {run.reply.error}")])
    run_checker = RunChecker(context.contract_index, skill, context.judge, rerun_command(context.case))
    consumer_input = next(iter(subject.output.payloads), None)
    return run_checker.inspect(run.reply.answer, run.changes, consumer_input, upstream).evaluation


def _rejected(context: GradingContext, reason: str) -> Grade:
    message = f"the output is not accepted downstream: {reason}"
    return Grade(False, findings=[case_finding(context.case, "handoff-rejected", message)], actual=reason)
