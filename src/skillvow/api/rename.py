"""`rename`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.maintenance.rename.applying import RenameResult, apply, diff_lines
from skillvow.maintenance.rename.plan import plan_rename
from skillvow.maintenance.rename.stored import carry_over


def rename(old: str, new: str, *, dry_run: bool = False, path: PathLike = ".") -> RenameResult:
    """Move a skill and its mirrors, and rewrite every certain reference, all or nothing."""
    project = open_project(path)
    skill = project.catalog.get(old)
    plan = plan_rename(project, skill, new)
    carry_over(project, skill, new, plan)
    diff = "\n".join(diff_lines(project.snapshot, plan))
    if not dry_run:
        apply(project.snapshot.root, plan)
    return RenameResult(skill.id, new, plan.moves, sorted(map(plan.after, plan.edits)), plan.unsure, diff)
