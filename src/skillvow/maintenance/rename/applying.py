"""Carrying out a rename."""

from msgspec import Struct

from skillvow.core.transaction import Transaction
from skillvow.maintenance.rename.diff import plan_diff
from skillvow.maintenance.rename.plan import UnsureMention
from skillvow.maintenance.rename.planning import plan_rename
from skillvow.project import Project
from skillvow.skills.model import Skill


class RenameResult(Struct, frozen=True, tag_field="schema", tag="skillvow.rename.v1"):
    old: str
    new: str
    moved: dict[str, str]
    edited: list[str]
    unsure: list[UnsureMention]
    """Mentions that were left as they are."""
    diff: str


def rename_skill(project: Project, skill: Skill, new_name: str, transaction: Transaction | None) -> RenameResult:
    """Without a transaction it is a dry run."""
    plan = plan_rename(project, skill, new_name)
    result = RenameResult(
        old=skill.id,
        new=new_name,
        moved=plan.moves,
        edited=sorted(plan.new_path(path) for path in plan.edits),
        unsure=plan.unsure,
        diff=plan_diff(project.snapshot, plan),
    )
    if transaction:
        transaction.commit(result, contents=plan.edits, links=plan.links, moves=plan.moves)
    return result
