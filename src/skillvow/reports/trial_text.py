"""`test`, `run` and `drift` as text, and the report in the drift log."""

from collections.abc import Iterable, Iterator

from skillvow.core.text import count, join_some, markdown_text, printable
from skillvow.drift_monitor.alarms import DriftResult, changes_between
from skillvow.drift_monitor.windows import DriftTrend
from skillvow.evals.session import TestPlan, TestRunResult
from skillvow.pipeline.chain import PipelineOutcome
from skillvow.pipeline.step import PipelineStep
from skillvow.reports.comparison_text import comparison_lines
from skillvow.reports.evidence_text import result_lines
from skillvow.reports.terminal import finding_lines, next_line, paint, status

_DRIFT_COLUMNS = ("window", "closed", "asi", "consistency", "tools", "criteria", "boundary", "")
_DRIFT_WIDTHS = (8, 12, 6, 13, 7, 10, 10, 0)
_MAX_WINDOWS_SHOWN = 20


def test_lines(run: TestRunResult) -> Iterator[str]:
    *lines, totals = result_lines(run.results, run.findings)
    yield from lines
    for skill in run.skills:
        name = paint(skill.id, "bold")
        if skill.ready:
            yield f"{name} is {paint('ready', 'green')}"
        if ablation := skill.ablation:
            rates = f"{ablation.with_skill:.0%} of runs pass with it and {ablation.without_skill:.0%} without"
            yield f"{name}: {rates}; lift {ablation.lift:+.2f} (95%: {ablation.low:+.2f} to {ablation.high:+.2f})"
        if skill.comparison:
            yield from comparison_lines(name, skill.comparison)
    if run.cost:
        yield f"It cost ${run.cost:.2f}."
    yield totals


def plan_lines(plan: TestPlan, *, has_extra_runs: bool) -> Iterator[str]:
    *lines, totals = result_lines(plan.results, plan.findings, dry_run=True)
    yield from lines
    if plan.total_runs:
        extra = ", besides those of --ablate or --downstream" if has_extra_runs else ""
        yield f"{count(plan.total_runs, 'run')} in all{extra}."
    yield totals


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


def drift_lines(drift: DriftResult) -> Iterator[str]:
    trends = [trend for trend in drift.skills if trend.windows]
    for trend in trends:
        method = f"consistency by {trend.windows[-1].method}"
        yield f"{paint(trend.id, 'bold')}  {paint(method, 'dim')}"
        yield _terminal_row(_DRIFT_COLUMNS)
        for row in _window_rows(trend)[-_MAX_WINDOWS_SHOWN:]:
            yield _terminal_row(row)
    yield from finding_lines(drift.findings)
    if not trends:
        yield "No window is closed yet. Five live runs of a skill make one."


def drift_log(drift: DriftResult) -> str:
    lines = ["# Drift monitor"]
    for trend in drift.skills:
        lines += ["", f"## {markdown_text(trend.id)}", ""]
        lines.append(_markdown_row(_DRIFT_COLUMNS))
        lines.append("|---" * len(_DRIFT_COLUMNS) + "|")
        for row in _window_rows(trend):
            lines.append(_markdown_row(map(markdown_text, row)))
        for finding in drift.findings:
            if finding.skill == trend.id:
                lines += ["", f"**{finding.code}** ({finding.level}): {markdown_text(finding.message)}"]
    return "\n".join(lines) + "\n"


def _window_rows(trend: DriftTrend) -> list[list[str]]:
    rows = []
    for position, window in enumerate(trend.windows):
        date = window.closed[:10]
        scores = (window.asi, window.consistency, window.tools, window.criteria, window.boundary)
        rows.append([str(position + 1), date, *map(_score_text, scores), _window_remark(trend, position)])
    return rows


def _score_text(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def _window_remark(trend: DriftTrend, position: int) -> str:
    if position == trend.baseline:
        return "baseline"
    window = trend.windows[position]
    if position > 0 and (changes := changes_between(trend.windows[position - 1], window)):
        return f"{join_some(changes)} changed"
    return "too inconsistent for a baseline" if window.below_baseline else ""


def _terminal_row(cells: Iterable[str]) -> str:
    padded = [cell.ljust(width) for cell, width in zip(cells, _DRIFT_WIDTHS, strict=True)]
    return printable("  " + "".join(padded)).rstrip()


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
