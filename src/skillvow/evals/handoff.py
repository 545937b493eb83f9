"""Whether the skills downstream accept a run's output."""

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
    evaluation = Evaluation()
    for consumer in context.contract_index.consumers(context.case.skill):
        evaluation.merge(run_checker.handed_to(consumer, subject.output))
        if executor and not failed(evaluation.findings):
            skill = context.contract_index.catalog.by_id[consumer.skill]
            evaluation.checks += 1
            evaluation.merge(_run_consumer(context, executor, skill, subject, upstream=run_checker.contract))

    failures = [finding for finding in evaluation.findings if finding.level == "fail"]
    if failures:
        return _rejected(context, failures[0].message)
    if not evaluation.checks:
        return Grade(None)
    if not subject.output.payloads:
        return _rejected(context, "it cannot be read")
    return Grade(True)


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
    return Grade(False, findings=[case_finding(context.case, "handoff-rejected", message)])
