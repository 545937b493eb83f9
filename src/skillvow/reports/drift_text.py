"""`drift` as text, and the report in the drift log."""

from collections.abc import Iterable, Iterator

from skillvow.core.text import join_some, markdown_text, printable
from skillvow.drift_monitor.alarms import DriftResult, changes_between
from skillvow.drift_monitor.windows import DriftTrend
from skillvow.reports.terminal import finding_lines, paint

_DRIFT_COLUMNS = ("window", "closed", "asi", "consistency", "tools", "criteria", "boundary", "")
_DRIFT_WIDTHS = (8, 12, 6, 13, 7, 10, 10, 0)
_MAX_WINDOWS_SHOWN = 20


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
