"""A skill's comparison under `test --against`, as text."""

from collections.abc import Iterator

from skillvow.core.text import count, printable
from skillvow.evals.against.comparison import Comparison
from skillvow.reports.terminal import paint

_COLOURS = {"better": "green", "worse": "red", "unclear": "yellow"}
_MAX_CASES_SHOWN = 10


def comparison_lines(name: str, comparison: Comparison) -> Iterator[str]:
    """`name` is the skill's, already painted."""
    renamed = f" (then {comparison.renamed_from})" if comparison.renamed_from else ""
    heading = f"{name} against {printable(comparison.against + renamed)}"
    if not comparison.cases:
        yield f"{heading}: {printable(comparison.detail)}"
        return
    yield f"{heading}: {paint(comparison.verdict, _COLOURS[comparison.verdict])}"
    for line in _details(comparison):
        yield f"  {printable(line)}"


def _details(comparison: Comparison) -> Iterator[str]:
    interval = f"{comparison.difference:+.2f} (95%: {comparison.low:+.2f} to {comparison.high:+.2f})"
    yield f"{comparison.before:.0%} of runs passed, and now {comparison.after:.0%} do: {interval}"
    changed = [row for row in comparison.cases if row.before != row.after]
    changed.sort(key=lambda row: (row.after - row.before) / row.runs)
    for row in changed[:_MAX_CASES_SHOWN]:
        yield f"{row.case}: {row.before} of {row.runs}, now {row.after} of {row.runs}"
    if len(changed) > _MAX_CASES_SHOWN:
        yield f"and {count(len(changed) - _MAX_CASES_SHOWN, 'more case')}"
    if tokens := comparison.tokens:
        yield f"tokens per run: {tokens.before:,.0f}, now {tokens.after:,.0f}"
    if cost := comparison.cost:
        yield f"cost per run: ${cost.before:.3f}, now ${cost.after:.3f}"
    if comparison.verdict == "unclear":
        yield _what_would_settle(comparison)
    if comparison.reused:
        yield f"reused {count(comparison.reused, 'run')} of the old version"
    if comparison.detail:
        yield comparison.detail


def _what_would_settle(comparison: Comparison) -> str:
    if comparison.runs_to_settle is None:
        return "any difference is under about 0.10"
    runs = f"about {count(comparison.runs_to_settle, 'run')} of each case"
    if comparison.difference == 0:
        return f"{runs} would settle whether any difference is under 0.10"
    return f"{runs} would settle it, if the difference is as large as it seems"
