"""A result as Markdown, for a job summary or a pull request's comment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skillvow.core.findings import summarise
from skillvow.core.text import count, join_some, markdown_text
from skillvow.reports.places import PlacedFinding
from skillvow.reports.terminal import totals
from skillvow.standing.model import ChangeSummary, SkillStanding, VerifyResult

_MAX_ROWS = 100


def summary_lines(result: VerifyResult, findings: list[PlacedFinding]) -> Iterator[str]:
    changes = result.changes
    heading = f"## skillvow: {totals(result.summary)}"
    if changes:
        heading += f" since {markdown_text(changes.since)}"
    yield heading
    yield ""
    yield markdown_text(_standings_sentence(result.skills))
    yield from _findings_table("New findings" if changes else "Findings", findings)
    if changes:
        yield from _change_tables(changes)


def findings_summary_lines(findings: list[PlacedFinding]) -> Iterator[str]:
    """The summary of a command that derives no standings."""
    yield f"## skillvow: {totals(summarise(placed.finding for placed in findings))}"
    yield from _findings_table("Findings", findings)


def _findings_table(title: str, findings: list[PlacedFinding]) -> Iterator[str]:
    rows = []
    for placed in findings:
        finding = placed.finding
        if finding.level != "note":
            rows.append((finding.level, f"{placed.path}:{finding.line}", finding.message, finding.code))
    return _table(title, ("Level", "Place", "Message", "Code"), rows)


def _standings_sentence(skills: list[SkillStanding]) -> str:
    """Such as "3 skills: 2 proven, 1 orphan"."""
    total = count(len(skills), "skill")
    if not skills:
        return f"{total}."
    counts = Counter(skill.standing for skill in skills)
    standings = ", ".join(f"{number} {standing}" for standing, number in counts.most_common())
    return f"{total}: {standings}."


def _change_tables(changes: ChangeSummary) -> Iterator[str]:
    skill_rows = [(skill_id, "added") for skill_id in changes.added]
    skill_rows += [(skill_id, "removed") for skill_id in changes.removed]
    skill_rows += [(change.id, f"{change.before} → {change.after}") for change in changes.standings]
    yield from _table("Skills", ("Skill", "Change"), skill_rows)
    caller_rows = []
    for affected in changes.affected:
        caller_paths = dict.fromkeys(caller.path for caller in affected.callers)
        caller_rows.append((affected.skill, join_some(caller_paths, 10)))
    yield from _table("Callers that this affects", ("Skill", "Called from"), caller_rows)


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if not rows:
        return
    yield ""
    yield f"### {title}"
    yield ""
    yield _row(columns)
    yield "|---" * len(columns) + "|"
    for row in rows[:_MAX_ROWS]:
        yield _row(_escape(cell) for cell in row)
    if len(rows) > _MAX_ROWS:
        yield ""
        yield f"And {len(rows) - _MAX_ROWS:,} more."


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escape(cell: str) -> str:
    # A zero-width space keeps an `@name` in a repository's text from notifying anyone.
    return markdown_text(cell).replace("@", "@&#8203;")
