"""Fixtures that a case names, and that are not there."""

from collections.abc import Iterable

from skillvow.cases.fixtures import missing_fixtures
from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    for case in project.cases.valid:
        if case.skip_reason:
            continue
        if missing := missing_fixtures(case, project.snapshot):
            message = f"case '{case.id}' needs {join_some(missing)}, which the repository does not have"
            yield finding("fixture-missing", case.path, case.line, message, skill=case.skill.id, subject=missing[0])
