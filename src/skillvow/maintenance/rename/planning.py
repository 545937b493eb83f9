"""Working out a rename's plan, and refusing one that would do harm."""

import os
import re
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.bindings import bound_by_path
from skillvow.maintenance.rename.file_edits import plan_file_edit
from skillvow.maintenance.rename.occurrences import OccurrenceFinder
from skillvow.maintenance.rename.plan import RenamePlan
from skillvow.maintenance.rename.stored import plan_stored_state
from skillvow.pages.projection import page_path, pages_of_copies
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.skills.names import name_problem


def plan_rename(project: Project, skill: Skill, new_name: str) -> RenamePlan:
    _check_new_name(project, skill, new_name)
    snapshot = project.snapshot
    plan = RenamePlan(moves={})
    for path in _paths_named_after(project, skill):
        file_name = paths.name(path).replace(skill.name, new_name, 1)
        plan.moves[path] = paths.join(paths.parent(path), file_name)

    finder = OccurrenceFinder(project, skill, plan.moves)
    for path in snapshot.files:
        if path in snapshot.listing.links:
            target = snapshot.listing.links[path]
            destination = paths.join(paths.parent(path), target)
            if plan.new_path(destination) != destination:
                plan.links[path] = _replace_last_segment(target, skill.name, new_name)
        elif not paths.within(path, paths.STATE):
            plan_file_edit(plan, snapshot, finder, path, new_name)

    _check_nothing_is_overwritten(snapshot, plan)
    _check_nothing_becomes_ignored(snapshot, plan)
    plan_stored_state(plan, project, skill, new_name)
    _check_nothing_is_hidden(snapshot, plan)
    return plan


def _paths_named_after(project: Project, skill: Skill) -> Iterator[str]:
    """The skill's folders and the links that stand for them, its page, and tests that are bound to it by path."""
    snapshot = project.snapshot
    for copy in skill.copies:
        folder = copy.path if paths.name(copy.path) == skill.name else paths.parent(copy.path)
        if paths.name(folder) != skill.name:
            continue
        parent = paths.parent(folder)
        is_below_a_link = snapshot.resolve(parent) != parent
        if not is_below_a_link:
            yield folder

    pages = [page_path(project.config.pages, skill), *pages_of_copies(project.config.pages, skill)]
    yield from filter(snapshot.is_file, pages)

    for test_path in bound_by_path(project.catalog).get(skill, ()):
        if named_part := _part_named_after(test_path, skill.name):
            yield named_part


def _part_named_after(path: str, name: str) -> str | None:
    """The deepest file or folder of a path that has exactly this name, or else the deepest whose name contains it.

    >>> _part_named_after("tests/mail/test_mail.py", "mail"), _part_named_after("tests/test_mail.py", "mail")
    ('tests/mail', 'tests/test_mail.py')
    """
    candidates = [part for part in (path, *paths.ancestors(path)) if name in paths.name(part)]
    for candidate in candidates:
        if paths.name(candidate) == name:
            return candidate
    return candidates[0] if candidates else None


def _replace_last_segment(path: str, old_name: str, new_name: str) -> str:
    """Replace the last file or folder of a path that has the old name.

    >>> _replace_last_segment("../mail/skills/mail/SKILL.md", "mail", "post")
    '../mail/skills/post/SKILL.md'
    """
    return re.sub(rf"(.*(?:^|/)){re.escape(old_name)}(?=/|$)", rf"\g<1>{new_name}", path, count=1)


def _check_new_name(project: Project, skill: Skill, new_name: str) -> None:
    if problem := name_problem(new_name):
        raise SkillvowError(f"'{new_name}' is no valid skill name: it {problem}")
    for other in project.catalog.resolve(new_name):
        is_its_own_alias = other is skill and new_name != skill.name
        if not is_its_own_alias:
            raise SkillvowError(f"is called '{new_name}' already", other.path)


def _check_nothing_is_overwritten(snapshot: Snapshot, plan: RenamePlan) -> None:
    for source, target in plan.moves.items():
        if source.lower() == target.lower():  # where the file system ignores case, the target is the source itself
            continue
        if os.path.lexists(os.path.join(snapshot.root, target)):
            raise SkillvowError("exists already", target)


def _check_nothing_becomes_ignored(snapshot: Snapshot, plan: RenamePlan) -> None:
    source_of = {plan.new_path(path): path for path in snapshot.files if plan.new_path(path) != path}
    ignored = snapshot.ignored([*source_of, *source_of.values()])
    for target, source in sorted(source_of.items()):
        if target in ignored and source not in ignored:
            raise SkillvowError("git would ignore this path, so the skill would drop out of the repository", target)


def _check_nothing_is_hidden(snapshot: Snapshot, plan: RenamePlan) -> None:
    """A file that a sparse checkout leaves off the disk can be neither changed, moved nor written over."""
    touched = {*plan.edits, *plan.links, *plan.moves, *plan.moves.values()}
    for path in sorted(snapshot.listing.hidden):
        if not touched.isdisjoint((path, *paths.ancestors(path))):
            message = (
                "the rename needs this file, which the sparse checkout hides; run `git sparse-checkout disable` first"
            )
            raise SkillvowError(message, path)
