"""Files of cases, manifests and Markdown files that could not be read."""

from collections.abc import Iterable

from skillvow.checks.age import note_if_old
from skillvow.core.errors import ForeignCasesError
from skillvow.core.findings import Finding, unreadable
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    for error in project.cases.errors:
        found = unreadable(error, code="case-invalid")
        yield note_if_old(project, found) if isinstance(error, ForeignCasesError) else found
    for error in (*project.catalog.errors, *project.graph.errors):
        owner = project.catalog.owner(error.path or "")
        yield unreadable(error, owner.id if owner else None)
