"""A skill that is copied into plugins has each fault once, not once in each copy."""

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.skills.catalog import Catalog

_WORST_FIRST = ("fail", "warn", "note")


def without_repeats_in_copies(catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    """Of one fault in several copies, keep the finding with the worst level, and of those the main copy's."""
    kept = []
    by_fault: dict[tuple[str, str, str, int, str], list[tuple[tuple[int, int], Finding]]] = {}
    for finding in findings:
        skill = catalog.by_id.get(finding.skill or "")
        folders = skill.identical_folders if skill else ()
        folder = max(
            (folder for folder in folders if folder and paths.within(finding.path, folder)), key=len, default=None
        )
        if skill is None or folder is None:
            kept.append(finding)
            continue
        fault = (skill.id, finding.code, finding.path.removeprefix(folder), finding.line, finding.subject)
        rank = (_WORST_FIRST.index(finding.level), folders.index(folder))
        by_fault.setdefault(fault, []).append((rank, finding))
    for ranked in by_fault.values():
        best = min(rank for rank, _ in ranked)
        kept += [finding for rank, finding in ranked if rank == best]
    return kept
