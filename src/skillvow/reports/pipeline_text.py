"""`run` as text."""

from collections.abc import Iterator

from skillvow.core.text import count, join_some, printable
from skillvow.pipeline.chain import PipelineOutcome
from skillvow.pipeline.step import PipelineStep
from skillvow.reports.terminal import finding_lines, next_line, paint, status


def pipeline_lines(outcome: PipelineOutcome) -> Iterator[str]:
    result = outcome.result
    for step in result.steps:
        yield f"{status(step.verdict, 9)}{paint(step.skill, 'bold')}  {paint(_step_summary(step), 'dim')}"
    yield from finding_lines(result.findings)
    if outcome.resume_command:
        yield next_line(outcome.resume_command, "goes on from this step")
    elif answer := result.answer.strip():
        yield ""
        yield from map(printable, answer.splitlines())


def _step_summary(step: PipelineStep) -> str:
    if step.attempts:
        notes = [count(step.attempts, "attempt")]
    elif step.verdict == "accepted":
        notes = ["done earlier"]
    else:
        notes = ["not started"]
    if step.written:
        notes.append(f"wrote {join_some(step.written)}")
    if step.unchecked:
        notes.append(f"{len(step.unchecked)} unchecked")
    return "; ".join(notes)
