"""The result of `verify`, and the command that the user should run next."""

from msgspec import Struct

from skillvow.checks import baseline
from skillvow.checks.focus import focused_skills
from skillvow.core.config_reader import CONFIG
from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Finding, is_repairable, summarise
from skillvow.core.text import command_line, count
from skillvow.project import Project
from skillvow.standing.model import SkillStanding, VerifyResult
from skillvow.standing.verdict import DEBTS


class FindingKinds(Struct, frozen=True):
    faults: list[Finding]
    debts: list[Finding]
    notes: list[Finding]


class NextCommand(Struct, frozen=True):
    command: str
    reason: str


def verify_result(project: Project, rows: list[SkillStanding], reported: list[Finding]) -> VerifyResult:
    focused_ids = {skill.id for skill in focused_skills(project.catalog)}
    return VerifyResult(
        skills=[row for row in rows if row.id in focused_ids],
        findings=reported,
        summary=summarise(reported),
        adopted=_is_adopted(project),
    )


def _is_adopted(project: Project) -> bool:
    has_settings = project.config != project.snapshot.default_config  # they may be in pyproject.toml
    return has_settings or project.snapshot.is_file(CONFIG) or project.snapshot.is_file(baseline.PATH)


def split_by_kind(findings: list[Finding]) -> FindingKinds:
    kinds = FindingKinds(faults=[], debts=[], notes=[])
    for finding in findings:
        if finding.level == "note":
            kinds.notes.append(finding)
        elif finding.code in DEBTS:
            kinds.debts.append(finding)
        else:
            kinds.faults.append(finding)
    return kinds


def next_command(result: VerifyResult) -> NextCommand | None:
    """The most useful command to run now, or None when there is no failure or warning."""
    kinds = split_by_kind(result.findings)
    if not kinds.faults and not kinds.debts:
        return None
    if repairable := sum(is_repairable(fault) for fault in kinds.faults):
        return NextCommand(FIX_COMMAND, f"repairs {count(repairable, 'fault')}")
    if not result.adopted and not result.changes and (suggestion := _first_step(result, kinds.faults)):
        return suggestion
    if _needs_init(result, kinds.debts):
        return NextCommand("skillvow init", "accepts today's failures and adds a CI gate for new ones")
    findings = kinds.faults + kinds.debts
    first = next((finding for finding in findings if finding.level == "fail"), findings[0])
    if first.fix == CHECK_COMMAND:
        return NextCommand(f"skillvow explain {first.code}", "says how to settle it")
    return NextCommand(first.fix, f"for {first.code}")


def _first_step(result: VerifyResult, faults: list[Finding]) -> NextCommand | None:
    """On a first look: mend what is broken, or else try the tests that are already there."""
    if any(fault.level == "fail" for fault in faults):
        return NextCommand(CHECK_COMMAND, "lists every fault; `skillvow init` then keeps new ones out")
    if any(fault.code == "state-ignored" for fault in faults):
        return None  # a result that is recorded now would not be read
    waiting = [skill for skill in result.skills if skill.tested.state == "not_run"]
    for skill in waiting:
        if all(test.kind == "unit_test" for test in skill.tested.tests):
            return NextCommand(command_line("test", skill.id), "runs its unit tests and records the result")
    if waiting:
        command = command_line("test", waiting[0].id, options=["--dry-run"])
        return NextCommand(command, "shows what running its evals takes, and starts no agent")
    return None


def _needs_init(result: VerifyResult, debts: list[Finding]) -> bool:
    if result.adopted or result.changes:
        return False
    return result.summary.failures > 0 or any(debt.code == "unenforced" for debt in debts)
