"""`check`, `verify` and `explain` as text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from skillvow.checks.audit import CheckResult
from skillvow.checks.skill_files import FIX
from skillvow.core.findings import Finding
from skillvow.core.text import count, join_some, one_line, printable
from skillvow.reports.terminal import finding_line, finding_lines, fitted, next_line, paint, status, totals
from skillvow.standing.explanation import Call, RuleExplanation, SkillExplanation
from skillvow.standing.model import ChangeSummary, SkillStanding, VerifyResult
from skillvow.standing.verdict import DEBTS

_FAULT_LINES = 16
_TABLE_ROWS = 10


def check_lines(checked: CheckResult, everything: bool) -> Iterator[str]:
    yield from (f"repaired {printable(path)}" for path in checked.repaired)
    yield from finding_lines(checked.findings, everything)
    yield f"{count(len(checked.skills), 'skill')}: {totals(checked.summary)}"
    if not checked.repaired and (fixable := sum(f.fix == FIX and f.level != "note" for f in checked.findings)):
        yield next_line(FIX, f"repairs {fixable} of them")


def verify_lines(verified: VerifyResult, everything: bool) -> Iterator[str]:
    """One screen: totals, real faults, debts folded to a line each, and the next command."""
    if not verified.skills and not verified.findings and not verified.changes:
        yield "0 skills: there is no SKILL.md here."
        yield next_line("skillvow verify PATH", "a repository that has some")
        return
    changes = verified.changes
    since = printable(f" since {changes.since}") if changes else ""
    standings = Counter(skill.standing for skill in verified.skills)
    listed = ", ".join(f"{number} {status(standing)}" for standing, number in standings.most_common())
    yield f"{paint(count(len(verified.skills), 'skill'), 'bold')}: {listed or 'none here'}. {totals(verified.summary)}{since}."
    open_ = [finding for finding in verified.findings if finding.level != "note"]
    faults, debts = [f for f in open_ if f.code not in DEBTS], [f for f in open_ if f.code in DEBTS]
    notes = [finding for finding in verified.findings if finding.level == "note"]
    sections = (
        ("Faults", list(finding_lines(faults) if everything or changes else _some_faults(faults))),
        ("Debts", list(finding_lines(debts) if everything else _folded_debts(debts))),
        ("", list(finding_lines(notes, everything))),
        ("Changes", list(_change_lines(changes)) if changes else []),
        (
            "",
            list(_table(verified.skills))
            if everything or (len(verified.skills) <= _TABLE_ROWS and not changes)
            else [],
        ),
    )
    for title, lines in sections:
        if lines:
            yield from ("", paint(title, "bold")) if title else ("",)
            yield from lines
    if open_:
        yield ""
        yield _next(verified, faults, debts)


def _change_lines(changes: ChangeSummary) -> Iterator[str]:
    yield from (printable(f"added   {name}") for name in changes.added)
    yield from (printable(f"removed {name}") for name in changes.removed)
    yield from (f"{printable(shift.id)}: {status(shift.before)} → {status(shift.after)}" for shift in changes.standings)
    for each in changes.affected:
        yield printable(
            f"{each.skill} is called from {join_some(dict.fromkeys(caller.path for caller in each.callers))}"
        )


def _some_faults(faults: list[Finding]) -> Iterator[str]:
    """A few of each kind, so that one common fault does not push a rare one off the screen."""
    kinds: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in faults:
        kinds[finding.level, finding.code].append(finding)
    each = len(faults) if len(faults) <= _FAULT_LINES else max(_FAULT_LINES // len(kinds) - 1, 1)
    for group in kinds.values():
        shown = group if len(group) <= each + 1 else group[:each]
        yield from (finding_line(fitted(finding)) for finding in shown)
        if rest := group[len(shown) :]:
            where = count(len({finding.path for finding in rest}), "file")
            yield paint(f"     and {len(rest):,} more {rest[0].code} in {where}", "dim")
    if len(faults) > _FAULT_LINES:
        yield paint("     `skillvow check` lists every fault; `skillvow explain CODE` says what one means", "dim")


def _folded_debts(debts: list[Finding]) -> Iterator[str]:
    for level, code in sorted({(f.level, f.code) for f in debts}, key=lambda kind: (kind[0], DEBTS.index(kind[1]))):
        group = [finding for finding in debts if (finding.level, finding.code) == (level, code)]
        names = join_some(sorted(finding.skill or "" for finding in group))
        detail = f"{names}: {group[0].message}" if len(group) == 1 else f"{count(len(group), 'skill')}: {names}"
        yield f"{status(level)} {code:<13}{printable(detail)}"


def _table(skills: list[SkillStanding]) -> Iterator[str]:
    width = max((len(printable(skill.id)) for skill in skills), default=0) + 2
    if skills:
        yield paint(f"{'skill':<{max(width, 7)}}standing      tested      documented  enforced  used", "dim")
    for skill in skills:
        facts = (_yes(skill.documented.ok, 12), _yes(skill.enforced.ok, 10), _yes(skill.used.ok))
        standing = status(skill.standing, 14) + status(skill.tested.state, 12)
        yield f"{printable(skill.id):<{max(width, 7)}}{standing}{''.join(facts)}"


def _yes(ok: bool, width: int = 0) -> str:
    return status("yes" if ok else "no", width)


def _next(verified: VerifyResult, faults: list[Finding], debts: list[Finding]) -> str:
    if fixable := sum(finding.fix == FIX for finding in faults):
        return next_line(FIX, f"repairs {count(fixable, 'fault')}")
    if (
        not verified.adopted
        and not verified.changes
        and (verified.summary.failures or any(f.code == "unenforced" for f in debts))
    ):
        return next_line("skillvow init", "accepts today's failures and adds a CI gate for new ones")
    first = min(faults + debts, key=lambda finding: finding.level)
    if first.fix == "skillvow check":
        return next_line(f"skillvow explain {first.code}", "says how to settle it")
    return next_line(first.fix, f"for {first.code}")


def rule_lines(rule: RuleExplanation) -> Iterator[str]:
    yield f"{paint(rule.code, 'bold')} ({status(rule.level)})"
    yield from (rule.meaning, rule.remedy)


def skill_lines(explained: SkillExplanation) -> Iterator[str]:
    skill = explained.skill
    yield f"{paint(skill.id, 'bold')}: {status(skill.standing)}" + (
        "" if skill.status == "active" else printable(f" ({skill.status})")
    )
    yield printable(one_line(explained.description, 300))
    yield printable(f"at {join_some(explained.copies)}")
    yield from (printable(f"{key}: {value}") for key, value in (skill.provenance or {}).items())
    yield ""
    hint = (
        "" if skill.tested.tests else printable(f"  put `# tests-skill: {skill.id}` in a test, or add evals/evals.json")
    )
    yield f"tested      {status(skill.tested.state)}{hint}"
    for test in skill.tested.tests:
        changed = f" ({join_some(test.changed)} changed)" if test.changed else ""
        yield f"  {status(test.state, 10)} {printable(test.path + (f' {test.case}' if test.case else '') + changed)}"
    yield f"documented  {_yes(skill.documented.ok, 4)} {printable(skill.documented.page)}"
    yield f"enforced    {_yes(skill.enforced.ok, 4)} {printable(join_some(skill.enforced.gates))}".rstrip()
    hint = "" if skill.used.ok else printable(f" name it in AGENTS.md, an agent or a command, as skill://{skill.id}")
    yield f"used        {_yes(skill.used.ok, 4)}{hint}".rstrip()
    for title, calls in (("Called by", explained.callers), ("Calls", explained.calls)):
        if calls:
            yield from ("", paint(title, "bold"), *_call_lines(calls))
    if faults := [finding for finding in explained.findings if finding.code not in DEBTS]:
        yield from ("", paint("Faults", "bold"), *finding_lines(faults))


def _call_lines(calls: list[Call]) -> Iterator[str]:
    lines: dict[tuple[str, str], list[str]] = defaultdict(list)
    for call in calls:
        lines[call.skill or "", call.path].append(str(call.line))
    width = max(len(skill) for skill, _ in lines)
    for (skill, path), numbers in sorted(lines.items()):
        yield printable(f"  {skill:<{width}}  {path}:{join_some(numbers, 6)}")
