"""Carrying what `.skillvow/` stores about a skill over to its new name and path."""

from collections import Counter

from msgspec.structs import replace

from skillvow.checks import baseline
from skillvow.core import state
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.windows import drift_folder
from skillvow.evidence.ledger import Ledger, entry_path
from skillvow.maintenance.rename.plan import RenamePlan
from skillvow.project import Project
from skillvow.skills.model import Skill


def plan_stored_state(plan: RenamePlan, project: Project, skill: Skill, new_name: str) -> None:
    """Add the ledger's entries, the drift windows and the baseline to the plan."""
    new_id = skill.id.removesuffix(skill.name) + new_name
    moves = _plan_ledger(plan, project.ledger, skill.id, new_id)
    windows_folder = drift_folder(skill.source)
    if project.snapshot.is_folder(windows_folder):
        moves[windows_folder] = drift_folder(plan.new_path(skill.source))
    _plan_baseline(plan, project.snapshot, skill.id, new_id)
    for source, target in moves.items():
        if source != target:
            plan.moves[source] = target


def _plan_ledger(plan: RenamePlan, ledger: Ledger, old_id: str, new_id: str) -> dict[str, str]:
    """Edit the entries that change, and return where each now belongs.

    Their digests stay as they are, so the evidence is stale until its tests run again, and a failure stays a failure.
    """
    moves = {}
    for path, entry in ledger.entries.items():
        skills = tuple(new_id if skill_id == old_id else skill_id for skill_id in entry.skills)
        new_entry = replace(entry, path=plan.new_path(entry.path), skills=skills)
        if new_entry != entry:
            plan.edits[path] = state.encode(new_entry)
            moves[path] = entry_path(new_entry.path, new_entry.case)
    return moves


def _plan_baseline(plan: RenamePlan, snapshot: Snapshot, old_id: str, new_id: str) -> None:
    accepted = baseline.read(snapshot)
    renamed: Counter[baseline.Key] = Counter()
    for (code, path, subject), count in accepted.items():
        words = [new_id if word == old_id else word for word in subject.split(" ")]
        renamed[code, plan.new_path(path), " ".join(words)] += count
    if renamed != accepted:
        plan.edits[baseline.PATH] = baseline.encode(renamed)
