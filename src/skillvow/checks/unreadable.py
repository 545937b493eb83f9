"""Files of cases, manifests and Markdown files that could not be read."""

from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.core.errors import ForeignCasesError
from skillvow.core.findings import Finding, unreadable
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    for error in project.cases.errors:
        found = unreadable(error, code="case-invalid")
        is_meant = isinstance(error, ForeignCasesError) and project.has_stood(found.path, found.line)
        yield replace(found, level="note") if is_meant else found
    for error in (*project.catalog.errors, *project.graph.errors):
        owner = project.catalog.owner(error.path or "")
        yield unreadable(error, owner.id if owner else None)
