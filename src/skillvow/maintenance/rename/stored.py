"""Carrying what `.skillvow/` holds about a skill over to its new name and path."""

from collections import Counter

from msgspec.structs import replace

from skillvow.checks import baseline
from skillvow.core import state
from skillvow.drift_monitor.windows import drift_folder
from skillvow.evidence.ledger import entry_path
from skillvow.maintenance.rename.plan import RenamePlan
from skillvow.project import Project
from skillvow.skills.model import Skill


def carry_over(project: Project, skill: Skill, new: str, plan: RenamePlan) -> None:
    """The digests stay as they are, so the evidence is stale until its tests run again, and a failure stays one."""
    snapshot, new_id = project.snapshot, skill.id.removesuffix(skill.name) + new
    moves = {}
    for path, entry in project.ledger.entries.items():
        skills = tuple(new_id if name == skill.id else name for name in entry.skills)
        if (moved := replace(entry, path=plan.after(entry.path), skills=skills)) != entry:
            plan.edits[path] = state.encode(moved)
            moves[path] = entry_path(moved.path, moved.case)
    if snapshot.is_folder(folder := drift_folder(skill.source)):
        moves[folder] = drift_folder(plan.after(skill.source))
    accepted, renamed = baseline.read(snapshot), Counter[baseline.Key]()
    for (code, path, subject), count in accepted.items():
        renamed[
            code, plan.after(path), " ".join(new_id if word == skill.id else word for word in subject.split(" "))
        ] += count
    if renamed != accepted:
        plan.edits[baseline.PATH] = baseline.encode(renamed)
    plan.moves |= {source: target for source, target in moves.items() if source != target}
