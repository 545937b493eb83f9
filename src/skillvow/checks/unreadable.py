"""Files of cases, manifests and Markdown files that could not be read."""

from collections.abc import Iterable

from skillvow.core.findings import Finding, unreadable
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    for error in project.cases.errors:
        yield unreadable(error, code="case-invalid")
    for error in (*project.catalog.errors, *project.graph.errors):
        owner = project.catalog.owner(error.path or "")
        yield unreadable(error, owner.id if owner else None)
