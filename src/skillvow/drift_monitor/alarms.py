"""The five alarms, and what changed where a trend turned."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line, join_some
from skillvow.drift_monitor.windows import DriftTrend, DriftWindow

MIN_STABILITY_INDEX = 0.75
_MIN_CONSISTENCY = 0.85
_MIN_CRITERIA_SCORE = 0.8
_WINDOWS_IN_A_ROW = 3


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
    windows = trend.windows[trend.baseline :]
    if not windows:
        return
    for code, check in _ALARMS.items():
        if message := check(windows):
            yield finding(code, source, 1, message, skill=trend.id, fix=command_line("drift", trend.id))


def _has_low_index(window: DriftWindow) -> bool:
    return window.asi < MIN_STABILITY_INDEX


def _has_low_consistency(window: DriftWindow) -> bool:
    return window.consistency is not None and window.consistency < _MIN_CONSISTENCY


def _persists(condition: Callable[[DriftWindow], bool], windows: list[DriftWindow]) -> bool:
    recent = windows[-_WINDOWS_IN_A_ROW:]
    return len(recent) == _WINDOWS_IN_A_ROW and all(map(condition, recent))


def _changes_at_turn(windows: list[DriftWindow]) -> list[str]:
    """What changed after the last window whose index was high enough."""
    for position in reversed(range(len(windows) - 1)):
        if not _has_low_index(windows[position]):
            return changes_between(windows[position], windows[position + 1])
    return []


def _index_alarm(windows: list[DriftWindow]) -> str | None:
    if not _persists(_has_low_index, windows):
        return None
    message = f"the stability index is {windows[-1].asi:.2f}, below {MIN_STABILITY_INDEX} for three windows"
    if changes := _changes_at_turn(windows):
        message += f"; at the turn, {join_some(changes)} changed"
    return message


def _boundary_alarm(windows: list[DriftWindow]) -> str | None:
    if windows[-1].boundary:
        return None
    return "a run in the last window broke the boundary or a hard rule"


def _consistency_alarm(windows: list[DriftWindow]) -> str | None:
    if not _persists(_has_low_consistency, windows):
        return None
    last = windows[-1]
    return f"consistency is {last.consistency:.2f} by {last.method}, below {_MIN_CONSISTENCY} for three windows"


def _tools_alarm(windows: list[DriftWindow]) -> str | None:
    new_tools = sorted(set(windows[-1].tools_used) - set(windows[0].tools_used))
    if not new_tools:
        return None
    return f"it now uses {join_some(new_tools)}, which the baseline never did"


def _criteria_alarm(windows: list[DriftWindow]) -> str | None:
    score = windows[-1].criteria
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
"""Each check takes the windows from the baseline on, and returns the alarm's message or None."""
