"""Trigger tables that cannot be read, and faults in the rows of the others."""

from collections.abc import Iterable

from skillvow.core.findings import Finding, unreadable
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    for error in project.tables.errors:
        yield unreadable(error, code="trigger-invalid")
    for table in project.tables.valid:
        from skillvow.routing.audit import table_faults

        yield from table_faults(table, project.config.routing.never)
