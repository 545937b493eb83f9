"""`test`, `run` and `drift` as text, and the drift log."""

from collections.abc import Iterator

from skillvow.core.text import count, join_some, markdown_text, printable
from skillvow.drift_monitor.alarms import DriftResult, changes
from skillvow.drift_monitor.windows import DriftTrend
from skillvow.evals.session import TestRunResult
from skillvow.pipeline.chain import RunResult
from skillvow.reports.evidence_text import result_lines
from skillvow.reports.terminal import finding_lines, next_line, paint, status

LOG_MARK = "<!-- Kept by `skillvow drift --log`. -->"
_COLUMNS = ("window", "closed", "asi", "consistency", "tools", "criteria", "boundary", "")
_WIDTHS = (8, 12, 6, 13, 7, 10, 10, 0)


def test_lines(run: TestRunResult) -> Iterator[str]:
    *lines, totals = result_lines(run.results, run.findings)
    yield from lines
    for skill in run.skills:
        if skill.ready:
            yield f"{paint(skill.id, 'bold')} is {paint('ready', 'green')}"
        if gain := skill.ablation:
            rates = f"{gain.with_skill:.0%} of runs pass with it and {gain.without_skill:.0%} without"
            yield f"{paint(skill.id, 'bold')}: {rates}; lift {gain.lift:+.2f} (95%: {gain.low:+.2f} to {gain.high:+.2f})"
    yield from [f"It cost ${run.cost:.2f}."] if run.cost else []
    yield totals


def pipeline_lines(run: RunResult) -> Iterator[str]:
    for step in run.steps:
        notes = (
            [count(step.attempts, "attempt")]
            if step.attempts
            else ["done earlier" if step.verdict == "accepted" else "not started"]
        )
        notes += [f"wrote {join_some(step.written)}"] if step.written else []
        notes += [f"{len(step.unchecked)} unchecked"] if step.unchecked else []
        yield f"{status(step.verdict, 9)}{paint(step.skill, 'bold')}  {paint('; '.join(notes), 'dim')}"
    yield from finding_lines(run.findings)
    if stopped := next(
        (finding for finding in run.findings if finding.level == "fail" and "--resume" in finding.fix), None
    ):
        yield next_line(stopped.fix, "goes on from this step")
    elif run.answer.strip():
        yield from ("", *map(printable, run.answer.strip().splitlines()))


def _rows(trend: DriftTrend) -> Iterator[tuple[str, ...]]:
    for number, window in enumerate(trend.windows):
        changed = changes(trend.windows[number - 1], window) if number else []
        remark = "baseline" if number == trend.baseline else f"{join_some(changed)} changed" if changed else ""
        scores = (window.asi, window.consistency, window.tools, window.criteria, window.boundary)
        yield (
            str(number + 1),
            window.closed[:10],
            *("-" if score is None else f"{score:.2f}" for score in scores),
            remark,
        )


def drift_lines(drift: DriftResult) -> Iterator[str]:
    for trend in (trend for trend in drift.skills if trend.windows):
        yield f"{paint(trend.id, 'bold')}  {paint(f'consistency by {trend.windows[-1].method}', 'dim')}"
        for row in (_COLUMNS, *list(_rows(trend))[-20:]):
            yield printable("  " + "".join(map(str.ljust, row, _WIDTHS))).rstrip()
    yield from finding_lines(drift.findings)
    if not any(trend.windows for trend in drift.skills):
        yield "No window is closed yet. Five live runs of a skill make one."


def drift_log(drift: DriftResult) -> str:
    lines = [LOG_MARK, "# Drift monitor"]
    for trend in drift.skills:
        lines += ["", f"## {markdown_text(trend.id)}", "", f"| {' | '.join(_COLUMNS)} |", "|---" * len(_COLUMNS) + "|"]
        lines += [f"| {' | '.join(map(markdown_text, row))} |" for row in _rows(trend)]
        lines += [
            f"\n**{f.code}** ({f.level}): {markdown_text(f.message)}" for f in drift.findings if f.skill == trend.id
        ]
    return "\n".join(lines) + "\n"
