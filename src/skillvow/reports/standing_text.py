"""`check` and `verify` as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.checks.audit import CheckResult
from skillvow.core.findings import FIX_COMMAND, Finding, is_repairable
from skillvow.core.text import count, join_some, printable
from skillvow.reports.causes import by_cause, by_level_and_code
from skillvow.reports.coverage_text import coverage_lines
from skillvow.reports.folded_faults import folded_faults
from skillvow.reports.terminal import finding_lines, next_line, paint, rows, section, status, totals, yes_or_no
from skillvow.standing.model import ChangeSummary, SkillStanding, VerifyResult
from skillvow.standing.result import FindingKinds, next_command, split_by_kind
from skillvow.standing.verdict import DEBTS

_SCREEN_LINES = 30
_HEAD_LINES = 3
"""The headline, a blank line and the title of the faults."""
_MIN_FAULT_LINES = 2
"""The worst fault, and the count of the others."""
_MAX_TABLE_ROWS = 10
_MAX_NAMES = 2
_LACKS = {
    "untested": "have no test",
    "unused": "are invoked by nothing here",
    "unevidenced": "have tests with no current result",
    "undocumented": "have no page or README",
    "unenforced": "are not verified in CI",
}
_STANDING_KEY = {
    "orphan": "it has no test, or nothing here invokes it; an agent can still load it",
    "partial": "it has a test and is used, but lacks a current pass, a page or CI",
    "invalid": "its own files have a failure",
    "not_required": "it is a draft or retired, so it needs no test",
}


def check_lines(result: CheckResult, show_all: bool) -> Iterator[str]:
    for path in result.repaired:
        yield f"repaired {printable(path)}"
    yield from finding_lines(result.findings, show_all)
    yield f"{count(len(result.skills), 'skill')}: {totals(result.summary)}"
    repairable = [finding for finding in result.findings if is_repairable(finding) and finding.level != "note"]
    if repairable and not result.repaired:
        yield next_line(FIX_COMMAND, f"repairs {len(repairable)} of them")


def verify_lines(result: VerifyResult, show_all: bool) -> Iterator[str]:
    """The first screen. With `show_all` or under `--since`, every finding."""
    if not result.skills and not result.findings and not result.changes:
        yield "0 skills: there is no SKILL.md here."
        yield next_line("skillvow verify PATH", "a repository that has some")
    elif show_all or result.changes:
        yield from _full_report(result, show_all)
    else:
        yield from _first_screen(result)


def _first_screen(result: VerifyResult) -> Iterator[str]:
    """The faults get the lines that the rest leaves, and the table is shown if it then fits."""
    kinds = split_by_kind(result.findings)
    coverage = [*section(coverage_lines(result.skills), "Tests"), *section(_folded_debts(kinds.debts), "Missing")]
    ending = [*section(_totals_lines(result, kinds)), *_next_lines(result)]
    room = _SCREEN_LINES - rows(coverage + ending) - _HEAD_LINES
    faults = list(section(_faults_within(kinds.faults, room), "Faults"))
    table = list(section(_standing_table(result.skills)))
    if len(result.skills) > _MAX_TABLE_ROWS or 1 + rows(faults + coverage + table + ending) > _SCREEN_LINES:
        table = []
    explained_table = [*table, *_standing_key(result.skills)]
    if table and 1 + rows(faults + coverage + explained_table + ending) <= _SCREEN_LINES:
        table = explained_table
    yield _plain_headline(result, kinds) if kinds.faults or kinds.debts else _headline(result)
    yield from faults + coverage + table + ending


def _faults_within(faults: list[Finding], room: int) -> list[str]:
    """As many as fit once they have wrapped. The worst is shown on the narrowest terminal too."""
    for line_count in range(max(room, _MIN_FAULT_LINES), _MIN_FAULT_LINES - 1, -1):
        lines = list(folded_faults(faults, line_count))
        if rows(lines) <= room:
            break
    return lines


def _full_report(result: VerifyResult, show_all: bool) -> Iterator[str]:
    kinds = split_by_kind(result.findings)
    yield _headline(result)
    yield from section(finding_lines(kinds.faults, show_all), "Faults")
    if show_all:
        yield from section(coverage_lines(result.skills), "Tests")
    yield from section(finding_lines(kinds.debts) if show_all else _folded_debts(kinds.debts), "Missing")
    yield from section(finding_lines(kinds.notes, show_all))
    if result.changes:
        yield from section(_change_lines(result.changes), "Changes")
    if show_all:
        yield from section(_standing_table(result.skills))
    yield from section(_next_lines(result))


def _next_lines(result: VerifyResult) -> Iterator[str]:
    if suggestion := next_command(result):
        yield next_line(suggestion.command, suggestion.reason)


def _totals_lines(result: VerifyResult, kinds: FindingKinds) -> Iterator[str]:
    if kinds.faults or kinds.debts:
        yield paint(f"In all {totals(result.summary)}; --all lists them.", "dim")
    else:
        yield from finding_lines(kinds.notes, everything=False)


def _plain_headline(result: VerifyResult, kinds: FindingKinds) -> str:
    """For example: "73 skills, 72 with tests. 2 things are broken, and 8 look wrong."."""
    skills = paint(count(len(result.skills), "skill"), "bold")
    tested = sum(bool(skill.tested.tests) for skill in result.skills)
    coverage = f"{tested:,} with tests" if tested else "no tests found"
    if proven := sum(skill.standing == "proven" for skill in result.skills):
        coverage += f", {proven:,} proven"
    levels = Counter(first.level for first, *_ in by_cause(kinds.faults))
    faults = []
    if levels["fail"]:
        faults.append(count(levels["fail"], "thing is broken", "things are broken"))
    if levels["warn"]:
        faults.append(count(levels["warn"], "thing looks wrong", "things look wrong"))
    return f"{skills}, {coverage}. {', and '.join(faults) or 'No fault was found'}."


def _headline(result: VerifyResult) -> str:
    skills = paint(count(len(result.skills), "skill"), "bold")
    counts = Counter(skill.standing for skill in result.skills)
    standings = ", ".join(f"{number} {status(standing)}" for standing, number in counts.most_common())
    since = printable(f" since {result.changes.since}") if result.changes else ""
    return f"{skills}: {standings or 'none here'}. {totals(result.summary)}{since}."


def _folded_debts(debts: list[Finding]) -> Iterator[str]:
    """One line for each code, with the skills that it applies to."""
    groups = by_level_and_code(debts)
    groups.sort(key=lambda group: (group[0].level, DEBTS.index(group[0].code)))
    for group in groups:
        first = group[0]
        names = join_some(sorted(debt.skill or "" for debt in group), _MAX_NAMES)
        detail = f"{count(len(group), 'skill')} {_LACKS[first.code]}: {names}"
        if len(group) == 1:
            detail = f"{names}: {first.message}"
        yield f"{status(first.level)} {printable(detail)} {paint(f'[{first.code}]', 'dim')}"


def _change_lines(changes: ChangeSummary) -> Iterator[str]:
    for skill_id in changes.added:
        yield printable(f"added   {skill_id}")
    for skill_id in changes.removed:
        yield printable(f"removed {skill_id}")
    for change in changes.standings:
        yield f"{printable(change.id)}: {status(change.before)} → {status(change.after)}"
    for affected in changes.affected:
        caller_paths = dict.fromkeys(caller.path for caller in affected.callers)
        yield printable(f"{affected.skill} is called from {join_some(caller_paths)}")


def _standing_key(skills: list[SkillStanding]) -> Iterator[str]:
    """What the standings in the table mean."""
    standings = {skill.standing for skill in skills}
    key = [f"{standing}: {meaning}." for standing, meaning in _STANDING_KEY.items() if standing in standings]
    if key:
        key.append("`skillvow explain WORD` explains any skill, column or [code] here.")
    return (paint(line, "dim") for line in key)


def _standing_table(skills: list[SkillStanding]) -> Iterator[str]:
    if not skills:
        return
    width = max(len("skill"), *(len(printable(skill.id)) for skill in skills)) + 2
    yield paint("skill".ljust(width) + "standing      tested      documented  enforced  used", "dim")
    for skill in skills:
        cells = (
            printable(skill.id).ljust(width),
            status(skill.standing, 14),
            status(skill.tested.state, 12),
            yes_or_no(skill.documented.ok, 12),
            yes_or_no(skill.enforced.ok, 10),
            yes_or_no(skill.used.ok),
        )
        yield "".join(cells)
