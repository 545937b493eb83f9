"""`init`, `baseline` and `rename`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.audit import audit
from skillvow.core import files
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.roots import locate
from skillvow.standing import adoption
from skillvow.standing import baseline as baselines
from skillvow.standing.adoption import Initialised
from skillvow.standing.baseline import Rebaselined
from skillvow.standing.hook_settings import SETTINGS, add_hooks
from skillvow.standing.renaming.applying import Renamed, apply, diff_lines
from skillvow.standing.renaming.plan import plan_rename
from skillvow.standing.renaming.stored import carry_over
from skillvow.standing.verdict import derive


def init(
    path: PathLike = ".", *, check_only: bool = False, source: str | None = None, hooks: str | None = None
) -> Initialised:
    """Write a config, a CI workflow and a baseline of today's failures. Nothing is overwritten.

    With `hooks`, add `skillvow hook` to that host's settings instead.
    """
    if hooks:
        changed = add_hooks(locate(os.fspath(path))[0], hooks)
        return Initialised([SETTINGS[hooks]] * changed, [SETTINGS[hooks]] * (not changed), 0, None)
    project = open_project(path)
    root, source = project.snapshot.root, source or adoption.installed_from()
    accepted = baselines.failures(audit(project) if check_only else derive(project)[1])
    wanted: dict[str, str | bytes] = {
        CONFIG: adoption.CONFIG_TEXT,
        adoption.WORKFLOW: adoption.workflow_text(source, "check" if check_only else "verify"),
        baselines.PATH: baselines.encode(accepted),
    }
    if project.config != Config() and not project.snapshot.is_file(CONFIG):
        del wanted[CONFIG]  # it would hide the settings in pyproject.toml
    kept = [name for name in wanted if os.path.lexists(os.path.join(root, name))]
    new = {name: content for name, content in wanted.items() if name not in kept}
    files.write_all(root, new)
    return Initialised(list(new), kept, accepted.total() if baselines.PATH in new else 0, source)


def baseline(path: PathLike = ".", *, add: bool = False) -> Rebaselined:
    """Drop the baseline's entries that are settled. With `add`, also accept today's new failures."""
    project = open_project(path)
    before, failing = baselines.read(project.snapshot), baselines.failures(derive(project)[1])
    after = failing if add else before & failing
    if after != before:
        files.write(project.snapshot.root, baselines.PATH, baselines.encode(after))
    return Rebaselined(after.total(), (before - after).total(), (after - before).total(), (failing - after).total())


def rename(old: str, new: str, *, dry_run: bool = False, path: PathLike = ".") -> Renamed:
    """Move a skill and its mirrors, and rewrite every certain reference, all or nothing."""
    project = open_project(path)
    skill = project.catalog.get(old)
    plan = plan_rename(project, skill, new)
    carry_over(project, skill, new, plan)
    diff = "\n".join(diff_lines(project.snapshot, plan))
    if not dry_run:
        apply(project.snapshot.root, plan)
    return Renamed(skill.id, new, plan.moves, sorted(map(plan.after, plan.edits)), plan.unsure, diff)
