"""Gaps in handoffs through files, and guarantees that a skill's own template does not keep."""

from collections.abc import Iterable

from skillvow.core.findings import Finding
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    if not project.contract_index.contracts:
        return []
    from skillvow.contracts.promises import old_and_caused_faults, promise_faults

    if project.earlier is None:
        return promise_faults(project.contract_index)
    old, caused = old_and_caused_faults(project.earlier.contract_index, project.contract_index)
    return old + caused
