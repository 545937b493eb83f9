"""A skill that is copied into plugins has each fault once, not once in each copy."""

from collections.abc import Hashable

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_WORST_FIRST = ("fail", "warn", "note")
_BUILT = ("dist/", "build/")


def without_repeats_in_copies(catalog: Catalog, findings: list[Finding]) -> list[Finding]:
    """Of one fault in several copies, keep the finding with the worst level, and of those the main copy's."""
    kept = []
    by_fault: dict[tuple[str, str, str, int, str], list[tuple[tuple[int, int], Finding]]] = {}
    for finding in findings:
        skill = catalog.by_id.get(finding.skill or "")
        folders = skill.identical_folders if skill else ()
        enclosing = [folder for folder in folders if folder and paths.within(finding.path, folder)]
        if skill is None or not enclosing:
            kept.append(finding)
            continue
        folder = max(enclosing, key=len)
        fault = (skill.id, finding.code, finding.path.removeprefix(folder), finding.line, finding.subject)
        rank = (_WORST_FIRST.index(finding.level), folders.index(folder))
        by_fault.setdefault(fault, []).append((rank, finding))
    for ranked in by_fault.values():
        best = min(rank for rank, _ in ranked)
        kept += [finding for rank, finding in ranked if rank == best]
    return kept


def with_its_source(finding: Finding, skill: Skill | None) -> Finding:
    """A finding in a folder such as `dist/` also names the source, since a build would undo a repair there."""
    if skill is None or not finding.path.startswith(_BUILT):
        return finding
    built = [file.folder for file in skill.files if paths.within(finding.path, file.folder)]
    sources = [file.folder for file in skill.files if not file.path.startswith((*_BUILT, "."))]
    if not built or len(sources) != 1:
        return finding
    return replace(finding, message=f"{finding.message} (this skill is also in {sources[0] or '.'}/)")


def without_faults_of_regrouped_copies(
    earlier: Catalog, before: list[Finding], catalog: Catalog, after: list[Finding]
) -> list[Finding]:
    """Leave out of `after` the old faults of a skill whose id changed because its copies parted or joined."""
    known = {
        (skill, _fault_in_any_copy(skill, finding))
        for finding in before
        if (skill := earlier.by_id.get(finding.skill or ""))
    }

    def is_old(finding: Finding) -> bool:
        skill = catalog.by_id.get(finding.skill or "")
        if skill is None:
            return False
        fault = _fault_in_any_copy(skill, finding)
        former_skills = {earlier.by_path[copy.path] for copy in skill.copies if copy.path in earlier.by_path}
        regrouped = (old for old in former_skills if old.id != skill.id and (old.aliases or skill.aliases))
        return any((old, fault) in known for old in regrouped)

    return [finding for finding in after if not is_old(finding)]


def _fault_in_any_copy(skill: Skill, finding: Finding) -> Hashable:
    folders = [file.folder for file in skill.files if paths.within(finding.path, file.folder)]
    path = finding.path.removeprefix(max(folders, key=len, default=""))
    return finding.level, finding.code, path, finding.subject
