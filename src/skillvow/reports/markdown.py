"""`verify` as Markdown, for a job summary or a pull request's comment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skillvow.core.text import count, join_some, markdown_text
from skillvow.reports.terminal import totals
from skillvow.standing.model import VerifyResult

_MOST_ROWS = 100


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    if listed := list(rows):
        yield from ("", f"### {title}", "", f"| {' | '.join(columns)} |", "|---" * len(columns) + "|")
        # A zero-width space keeps an `@name` in a repository's text from notifying anyone.
        cells = ([markdown_text(cell).replace("@", "@&#8203;") for cell in row] for row in listed[:_MOST_ROWS])
        yield from (f"| {' | '.join(row)} |" for row in cells)
        yield from ("", f"And {len(listed) - _MOST_ROWS:,} more.") if len(listed) > _MOST_ROWS else ()


def summary_lines(verified: VerifyResult) -> Iterator[str]:
    changes = verified.changes
    standings = ", ".join(
        f"{number} {name}" for name, number in Counter(s.standing for s in verified.skills).most_common()
    )
    yield f"## skillvow: {totals(verified.summary)}" + (f" since {markdown_text(changes.since)}" if changes else "")
    yield from ("", markdown_text(f"{count(len(verified.skills), 'skill')}{standings and ': '}{standings}."))
    found = ((f.level, f"{f.path}:{f.line}", f.message, f.code) for f in verified.findings if f.level != "note")
    yield from _table("New findings" if changes else "Findings", ("Level", "Place", "Message", "Code"), found)
    if changes:
        shifts = [(name, "added") for name in changes.added] + [(name, "removed") for name in changes.removed]
        shifts += [(shift.id, f"{shift.before} → {shift.after}") for shift in changes.standings]
        yield from _table("Skills", ("Skill", "Change"), shifts)
        callers = (
            (each.skill, join_some(dict.fromkeys(caller.path for caller in each.callers), 10))
            for each in changes.affected
        )
        yield from _table("Callers that this affects", ("Skill", "Called from"), callers)
