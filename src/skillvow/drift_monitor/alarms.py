"""The five alarms, and what changed where a trend turned."""

from collections.abc import Iterator

from msgspec import Struct

from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line, join_some
from skillvow.drift_monitor.windows import DriftTrend, DriftWindow

LEAST_INDEX = 0.75
_LEAST_CONSISTENCY = 0.85
_IN_A_ROW = 3


class DriftResult(Struct, frozen=True, tag_field="schema", tag="skillvow.drift.v1"):
    skills: list[DriftTrend]
    findings: list[Finding]


def changes(before: DriftWindow, after: DriftWindow) -> list[str]:
    found = ["the skill"] if before.skill_digest != after.skill_digest else []
    for name in ("model", "runner"):
        if (old := getattr(before, name)) != (new := getattr(after, name)):
            found.append(f"the {name} ({old or '?'} → {new or '?'})")
    return found


def alarms(trend: DriftTrend, source: str) -> Iterator[Finding]:
    def alarm(code: str, message: str) -> Finding:
        return finding(code, source, 1, message, skill=trend.id, fix=command_line("drift", trend.id))

    for path in trend.unreadable:
        yield finding(
            "evidence-unreadable", path, 1, "this drift window cannot be read", skill=trend.id, fix="skillvow drift"
        )
    if not (windows := trend.windows[trend.baseline :]):
        return
    last, recent = windows[-1], windows[-_IN_A_ROW:] if len(windows) >= _IN_A_ROW else []
    if recent and all(window.asi < LEAST_INDEX for window in recent):
        turn = max((n for n, window in enumerate(windows) if window.asi >= LEAST_INDEX), default=None)
        changed = [] if turn is None else changes(windows[turn], windows[turn + 1])
        cause = f"; at the turn, {join_some(changed)} changed" if changed else ""
        yield alarm("drift-asi", f"the stability index is {last.asi:.2f}, below {LEAST_INDEX} for three windows{cause}")
    if not last.boundary:
        yield alarm("drift-boundary", "a run in the last window broke the boundary or a hard rule")
    if recent and all(window.consistency is not None and window.consistency < _LEAST_CONSISTENCY for window in recent):
        yield alarm(
            "drift-consistency",
            f"consistency is {last.consistency:.2f} by {last.method}, below {_LEAST_CONSISTENCY} for three windows",
        )
    if new := sorted(set(last.tools_used) - set(windows[0].tools_used)):
        yield alarm("drift-tools", f"it now uses {join_some(new)}, which the baseline never did")
    if last.criteria is not None and last.criteria < 0.8:
        yield alarm("drift-criteria", "an item in the last window has more than one vague criterion")
