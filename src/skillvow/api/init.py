"""`init`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.audit import audit
from skillvow.core.roots import locate
from skillvow.maintenance.hook_install import install_hook
from skillvow.maintenance.init import InitResult, needs_config, write_initial_files
from skillvow.project import Project
from skillvow.standing.verdict import derive_standings


def init(
    path: PathLike = ".", *, check_only: bool = False, source: str | None = None, hooks: str | None = None
) -> InitResult:
    """Write a config, a CI workflow and a baseline of today's failures. Nothing is overwritten.

    With `hooks`, add `skillvow hook` to that host's settings instead.
    """
    if hooks:
        root, _ = locate(os.fspath(path))
        return install_hook(root, hooks)
    project = open_project(path)
    if check_only:
        return write_initial_files(project.snapshot, audit(project), command="check", source=source)
    listed = needs_config(project.snapshot) and _most_skills_are_unused(project)
    _, findings = derive_standings(project, listed=listed)
    return write_initial_files(project.snapshot, findings, command="verify", source=source, listed=listed)


def _most_skills_are_unused(project: Project) -> bool:
    active = {skill for skill in project.catalog.skills if skill.active}
    return len(active - project.graph.used) > len(active) / 2
