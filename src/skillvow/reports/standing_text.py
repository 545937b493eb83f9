"""`check` and `verify` as text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from skillvow.checks.audit import CheckResult
from skillvow.core.findings import FIX_COMMAND, Finding, is_repairable
from skillvow.core.text import count, join_some, printable
from skillvow.reports.causes import by_cause
from skillvow.reports.terminal import cause_line, finding_lines, fitted, next_line, paint, status, totals
from skillvow.standing.model import ChangeSummary, SkillStanding, VerifyResult
from skillvow.standing.result import next_command, split_by_kind
from skillvow.standing.verdict import DEBTS

_MAX_FAULT_LINES = 16
_MAX_TABLE_ROWS = 10


def check_lines(result: CheckResult, show_all: bool) -> Iterator[str]:
    for path in result.repaired:
        yield f"repaired {printable(path)}"
    yield from finding_lines(result.findings, show_all)
    yield f"{count(len(result.skills), 'skill')}: {totals(result.summary)}"
    repairable = [finding for finding in result.findings if is_repairable(finding) and finding.level != "note"]
    if repairable and not result.repaired:
        yield next_line(FIX_COMMAND, f"repairs {len(repairable)} of them")


def verify_lines(result: VerifyResult, show_all: bool) -> Iterator[str]:
    """One screen: totals, faults, a line for each kind of debt, and the next command."""
    changes = result.changes
    if not result.skills and not result.findings and not changes:
        yield "0 skills: there is no SKILL.md here."
        yield next_line("skillvow verify PATH", "a repository that has some")
        return
    yield _headline(result)
    kinds = split_by_kind(result.findings)
    fault_lines = finding_lines(kinds.faults, show_all) if show_all or changes else _folded_faults(kinds.faults)
    yield from section(fault_lines, "Faults")
    debt_lines = finding_lines(kinds.debts) if show_all else _folded_debts(kinds.debts)
    yield from section(debt_lines, "Debts")
    yield from section(finding_lines(kinds.notes, show_all))
    if changes:
        yield from section(_change_lines(changes), "Changes")
    if show_all or (not changes and len(result.skills) <= _MAX_TABLE_ROWS):
        yield from section(_standing_table(result.skills))
    if suggestion := next_command(result):
        yield ""
        yield next_line(suggestion.command, suggestion.reason)


def section(lines: Iterable[str], title: str | None = None) -> Iterator[str]:
    """The lines after a blank one and their title. Nothing if there are no lines."""
    lines = list(lines)
    if not lines:
        return
    yield ""
    if title:
        yield paint(title, "bold")
    yield from lines


def yes_or_no(ok: bool, width: int = 0) -> str:
    return status("yes" if ok else "no", width)


def _headline(result: VerifyResult) -> str:
    skills = paint(count(len(result.skills), "skill"), "bold")
    counts = Counter(skill.standing for skill in result.skills)
    standings = ", ".join(f"{number} {status(standing)}" for standing, number in counts.most_common())
    since = printable(f" since {result.changes.since}") if result.changes else ""
    return f"{skills}: {standings or 'none here'}. {totals(result.summary)}{since}."


def _by_level_and_code(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.level, finding.code].append(finding)
    return list(groups.values())


def _folded_faults(faults: list[Finding]) -> Iterator[str]:
    """A few of each code, so that one common fault does not push a rare one off the screen."""
    groups = [by_cause(group) for group in _by_level_and_code(faults)]
    all_fit = sum(map(len, groups)) <= _MAX_FAULT_LINES
    per_group = len(faults) if all_fit else max(_MAX_FAULT_LINES // len(groups) - 1, 1)
    for group in groups:
        if not all_fit:
            group.sort(key=len, reverse=True)
        # One more fault takes no more room than the line "and 1 more".
        shown = group if len(group) <= per_group + 1 else group[:per_group]
        for first, *others in shown:
            yield cause_line(fitted(first), others)
        if hidden := [fault for cause in group[len(shown) :] for fault in cause]:
            files = count(len({fault.path for fault in hidden}), "file")
            yield paint(f"     and {len(hidden):,} more {hidden[0].code} in {files}", "dim")
    if not all_fit:
        yield paint("     `skillvow check` lists every fault; `skillvow explain CODE` says what one means", "dim")


def _folded_debts(debts: list[Finding]) -> Iterator[str]:
    """One line for each code, with the skills that it applies to."""
    groups = _by_level_and_code(debts)
    groups.sort(key=lambda group: (group[0].level, DEBTS.index(group[0].code)))
    for group in groups:
        first = group[0]
        names = join_some(sorted(debt.skill or "" for debt in group))
        detail = f"{names}: {first.message}" if len(group) == 1 else f"{count(len(group), 'skill')}: {names}"
        yield f"{status(first.level)} {first.code:<13}{printable(detail)}"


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
