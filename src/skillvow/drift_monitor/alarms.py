"""The five alarms, and what changed where a trend turned."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line, count, join_some
from skillvow.drift_monitor.windows import DriftTrend, DriftWindow, baseline_of

_MIN_CRITERIA_SCORE = 0.8


class DriftResult(Struct, frozen=True, tag_field="schema", tag="skillvow.drift.v1"):
    skills: list[DriftTrend]
    findings: list[Finding]


def changes_between(before: DriftWindow, after: DriftWindow) -> list[str]:
    """What differs between two windows, such as `the model (small → large)`."""
    changes = []
    if before.skill_digest != after.skill_digest:
        changes.append("the skill")
    if before.model != after.model:
        changes.append(f"the model ({before.model or '?'} → {after.model or '?'})")
    if before.runner != after.runner:
        changes.append(f"the runner ({before.runner or '?'} → {after.runner or '?'})")
    return changes


def alarms(trend: DriftTrend, source: str) -> Iterator[Finding]:
    """The findings for a skill's trend. `source` is the path of its SKILL.md."""
    for path in trend.unreadable:
        yield finding(
            "evidence-unreadable", path, 1, "this drift window cannot be read", skill=trend.id, fix="skillvow drift"
        )
    if not trend.windows:
        return
    for code, check in _ALARMS.items():
        if message := check(trend):
            yield finding(code, source, 1, message, skill=trend.id, fix=command_line("drift", trend.id))


def _persists(condition: Callable[[DriftWindow], bool], trend: DriftTrend, in_a_row: int) -> bool:
    recent = trend.windows[trend.alarms_from :][-in_a_row:]
    return len(recent) == in_a_row and all(map(condition, recent))


def _windows_text(number: int) -> str:
    return "three windows" if number == 3 else count(number, "window")


def _changes_at_turn(trend: DriftTrend) -> list[str]:
    """What changed after the last window whose index was high enough."""
    windows = trend.windows[trend.alarms_from :]
    for position in reversed(range(len(windows) - 1)):
        if windows[position].asi >= trend.min_asi:
            return changes_between(windows[position], windows[position + 1])
    return []


def _index_alarm(trend: DriftTrend) -> str | None:
    if not _persists(lambda window: window.asi < trend.min_asi, trend, trend.asi_windows):
        return None
    duration = _windows_text(trend.asi_windows)
    message = f"the stability index is {trend.windows[-1].asi:.2f}, below {trend.min_asi} for {duration}"
    if changes := _changes_at_turn(trend):
        message += f"; at the turn, {join_some(changes)} changed"
    return message


def _boundary_alarm(trend: DriftTrend) -> str | None:
    if trend.windows[-1].boundary:
        return None
    return "a run in the last window broke the boundary or a hard rule"


def _consistency_alarm(trend: DriftTrend) -> str | None:
    def is_low(window: DriftWindow) -> bool:
        return window.consistency is not None and window.consistency < trend.min_consistency

    if not _persists(is_low, trend, trend.consistency_windows):
        return None
    last = trend.windows[-1]
    duration = _windows_text(trend.consistency_windows)
    return f"consistency is {last.consistency:.2f} by {last.method}, below {trend.min_consistency} for {duration}"


def _tools_alarm(trend: DriftTrend) -> str | None:
    baseline = baseline_of(trend)
    if baseline is None:
        return None
    last = trend.windows[-1]
    if new_tools := sorted(set(last.tools_used) - set(baseline.tools_used)):
        return f"it now uses {join_some(new_tools)}, which the baseline never did"
    new_documents: set[str] = set()
    for key in last.documents_read.keys() & baseline.documents_read.keys():
        new_documents |= set(last.documents_read[key]) - set(baseline.documents_read[key])
    if new_documents:
        return f"it now reads {join_some(sorted(new_documents))}, which the baseline did not for the same input"
    return None


def _criteria_alarm(trend: DriftTrend) -> str | None:
    score = trend.windows[-1].criteria
    if score is None or score >= _MIN_CRITERIA_SCORE:
        return None
    return "an item in the last window has more than one vague criterion"


_ALARMS = {
    "drift-asi": _index_alarm,
    "drift-boundary": _boundary_alarm,
    "drift-consistency": _consistency_alarm,
    "drift-tools": _tools_alarm,
    "drift-criteria": _criteria_alarm,
}
"""Each check takes a trend that has a window, and returns the alarm's message or None."""
