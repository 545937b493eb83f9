"""The findings that `verify` adds to those of `check`: what keeps a skill from being `proven`."""

import os
import shlex
from collections.abc import Iterator

from skillvow.checks import baseline
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line, join_some
from skillvow.evidence import ledger
from skillvow.skills.model import Skill
from skillvow.standing.facts import StandingFacts
from skillvow.standing.model import SkillStanding, TestedFact, TestState


def standing_findings(facts: StandingFacts, rows: list[SkillStanding]) -> Iterator[Finding]:
    project = facts.project
    yield from project.site.outdated()
    for row in rows:
        skill = project.catalog.by_id[row.id]
        if skill.active:
            yield from _missing_facts(skill, row, facts)
    for error in project.ledger.errors:
        yield unreadable(error, code="evidence-unreadable")
    for error in facts.ci_errors:
        yield unreadable(error)
    yield from _ignored_state(project.snapshot)


def _missing_facts(skill: Skill, row: SkillStanding, facts: StandingFacts) -> Iterator[Finding]:
    def missing(code: str, message: str, fix: str) -> Finding:
        return finding(code, skill.source, 1, message, skill=skill.id, fix=fix)

    if row.tested.state == "untested" and row.tested.tests:
        message = f"the cases of '{skill.id}' only forbid things, so an agent that does nothing passes them"
        yield missing("untested", message, command_line("explain", skill.id))
    elif row.tested.state == "untested":
        yield missing("untested", f"no test names '{skill.id}'", command_line("explain", skill.id))
    elif row.tested.state == "failing":
        yield missing("failing", _why_failing(skill, row.tested), command_line("test", skill.id))
    elif row.tested.state != "current":
        yield missing("unevidenced", _why_not_current(row.tested), command_line("test", skill.id))

    if not row.used.ok:
        yield missing("unused", f"nothing invokes '{skill.id}'", command_line("explain", skill.id))

    if not row.documented.ok:
        page = row.documented.page
        if facts.project.snapshot.is_file(page):
            yield missing("undocumented", f"git does not track {page}", "git add --all")
        else:
            yield missing("undocumented", f"there is no page at {page}", "skillvow docs")

    if codes := facts.switched_off(skill):
        message = f"the config switches {join_some(codes)} off for it"
        yield missing("unenforced", message, command_line("explain", skill.id))
    elif not row.enforced.ok:
        snapshot = facts.project.snapshot
        if snapshot.majordomus and snapshot.is_file(snapshot.majordomus.gates):
            message = f"it needs an active rule that validates skills, and a gate in {snapshot.majordomus.gates}"
            yield missing("unenforced", f"{message} that a change to it selects", command_line("explain", skill.id))
        else:
            message = "a change to it selects no CI gate that runs `skillvow verify`"
            yield missing("unenforced", message, "skillvow init")


def _why_failing(skill: Skill, tested: TestedFact) -> str:
    message = _why_not_current(tested)
    for test in tested.tests:
        if test.state == "failing" and test.case is not None:
            return f"{message}; see `{command_line('show', skill.id, test.case, options=[])}`"
    return message


def _why_not_current(tested: TestedFact) -> str:
    """Tests that have the same reason are named together, so a changed file is named once."""
    tests = [test for test in tested.tests if test.state == tested.state]
    names = join_some(dict.fromkeys(map(_test_name, tests)), 2)
    changed = join_some(dict.fromkeys(path for test in tests for path in test.changed), 2)
    is_one = len(tests) == 1
    return {
        "failing": f"{names} failed on {'its' if is_one else 'their'} last run",
        "unrunnable": f"no runner drives {names}",
        "not_run": f"{names} {'has' if is_one else 'have'} no run that checked anything",
        "stale": f"{changed} changed since {names} ran",
    }[tested.state]


def _test_name(test: TestState) -> str:
    return test.path if test.case is None else f"case '{test.case}'"


def _ignored_state(snapshot: Snapshot) -> Iterator[Finding]:
    """The ledger or the baseline, if it is on disk and git ignores it."""
    only_on_disk = [
        path
        for path in (ledger.FOLDER, baseline.PATH)
        if not snapshot.exists(path) and os.path.exists(os.path.join(snapshot.root, path))
    ]
    for path in sorted(snapshot.ignored(only_on_disk)):
        message = "git ignores this, so it is not read; stop ignoring .skillvow/"
        yield finding("state-ignored", path, 1, message, fix=shlex.join(["git", "check-ignore", "-v", path]))
