"""From the four facts to a standing, and the debts that stand in the way of `proven`."""

import os
from collections.abc import Collection, Iterator

from skillvow.checks import baseline
from skillvow.checks.audit import audit
from skillvow.checks.levels import apply_levels
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line, join_some
from skillvow.evidence import ledger
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.standing.facts import StandingFacts
from skillvow.standing.model import SkillStanding, Standing, TestedFact, TestState

DEBTS = ("untested", "unused", "unevidenced", "undocumented", "unenforced")
"""What a skill owes, as opposed to what is wrong with it."""


def standing_of(
    *, invalid: bool, active: bool, tested: TestedFact, documented: bool, enforced: bool, used: bool
) -> Standing:
    if invalid:
        return "invalid"
    if not active:
        return "not_required"
    if tested.state == "untested" or not used:
        return "orphan"
    return "proven" if tested.state == "current" and documented and enforced else "partial"


def derive_standings(project: Project, former: Collection[str] = ()) -> tuple[list[SkillStanding], list[Finding]]:
    """Every skill's standing and every finding, before the baseline."""
    catalog, facts = project.catalog, StandingFacts(project)
    faults = audit(project, former)
    invalid = {catalog.owner(f.path) for f in faults if f.level == "fail"}
    rows, debts = [], list(project.site.outdated())
    for skill in catalog.skills:
        tested, documented = facts.tested(skill), facts.documented(skill)
        enforced, used = facts.enforced(skill), facts.used(skill)
        standing = standing_of(
            invalid=skill in invalid,
            active=skill.active,
            tested=tested,
            documented=documented.ok,
            enforced=enforced.ok,
            used=used.ok,
        )
        row = SkillStanding(
            skill.id, skill.path, skill.status, standing, skill.provenance, tested, documented, enforced, used
        )
        rows.append(row)
        if skill.active:
            debts += _debts(skill, row, facts)
    debts += (unreadable(error, code="evidence-unreadable") for error in project.ledger.errors)
    debts += map(unreadable, facts.refused)
    debts += _ignored_state(project.snapshot)
    return rows, faults + apply_levels(catalog, debts)


def _ignored_state(snapshot: Snapshot) -> Iterator[Finding]:
    stored = (ledger.FOLDER, baseline.PATH)
    unlisted = (p for p in stored if not snapshot.exists(p) and os.path.exists(os.path.join(snapshot.root, p)))
    for path in sorted(snapshot.ignored(unlisted)):
        message = "git ignores this, so it is not read; stop ignoring .skillvow/"
        yield finding("state-ignored", path, 1, message, fix=f"git check-ignore -v {path}")


def _debts(skill: Skill, row: SkillStanding, facts: StandingFacts) -> Iterator[Finding]:
    def debt(code: str, message: str, fix: str) -> Finding:
        return finding(code, skill.source, 1, message, skill=skill.id, fix=fix)

    state = row.tested.state
    if state == "untested":
        yield debt("untested", f"no test names '{skill.id}'", command_line("explain", skill.id))
    elif state != "current":
        reasons = join_some(dict.fromkeys(_reason(test) for test in row.tested.tests if test.state == state), 2)
        yield debt("failing" if state == "failing" else "unevidenced", reasons, command_line("test", skill.id))
    if not row.used.ok:
        yield debt("unused", f"nothing invokes '{skill.id}'", command_line("explain", skill.id))
    if not row.documented.ok:
        page = row.documented.page
        if facts.project.snapshot.is_file(page):
            yield debt("undocumented", f"git does not track {page}", "git add --all")
        else:
            yield debt("undocumented", f"there is no page at {page}", "skillvow docs")
    if off := facts.switched_off(skill):
        yield debt("unenforced", f"the config switches {join_some(off)} off for it", command_line("explain", skill.id))
    elif not row.enforced.ok:
        yield debt("unenforced", "a change to it selects no CI gate that runs `skillvow verify`", "skillvow init")


def _reason(test: TestState) -> str:
    name = test.path if test.case is None else f"case '{test.case}'"
    return {
        "failing": f"{name} failed on its last run",
        "unrunnable": f"no runner drives {name}",
        "not_run": f"{name} has no run that checked anything",
        "stale": f"{join_some(test.changed, 2)} changed since {name} ran",
    }[test.state]
