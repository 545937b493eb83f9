"""Carrying out a rename."""

import contextlib
import os

from msgspec import Struct

from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.maintenance.rename.diff import plan_diff
from skillvow.maintenance.rename.plan import RenamePlan, UnsureMention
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


def rename_skill(project: Project, skill: Skill, new_name: str, *, dry_run: bool) -> RenameResult:
    plan = plan_rename(project, skill, new_name)
    diff = plan_diff(project.snapshot, plan)
    if not dry_run:
        _apply(project.snapshot.root, plan)
    return RenameResult(
        old=skill.id,
        new=new_name,
        moved=plan.moves,
        edited=sorted(plan.new_path(path) for path in plan.edits),
        unsure=plan.unsure,
        diff=diff,
    )


def _apply(root: str, plan: RenamePlan) -> None:
    """Each step registers how to undo it, and those run if a later step fails."""
    with contextlib.ExitStack() as undo:
        try:
            for path, new_target in plan.links.items():
                link = _on_disk(root, path)
                old_target = os.readlink(link)
                _relink(link, new_target)
                undo.callback(_relink, link, old_target)
            for source, target in plan.moves.items():
                os.rename(_on_disk(root, source), _on_disk(root, target))
                undo.callback(os.rename, _on_disk(root, target), _on_disk(root, source))
        except OSError as error:
            path = os.path.relpath(error.filename or root, root)
            raise SkillvowError(f"cannot be moved, so nothing was renamed: {error.strerror}", path) from None
        files.write_all(root, {plan.new_path(path): content for path, content in plan.edits.items()})
        undo.pop_all()


def _on_disk(root: str, path: str) -> str:
    """Only the folder must lie inside the repository, because the path itself may be a link that leads out of it."""
    folder = files.inside(root, paths.parent(path))
    return os.path.join(folder, paths.name(path))


def _relink(link: str, target: str) -> None:
    temporary = f"{link}.skillvow-tmp"
    os.symlink(target, temporary, target_is_directory=os.path.isdir(link))
    os.replace(temporary, link)
