"""`init`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.audit import audit
from skillvow.core.roots import locate
from skillvow.maintenance.hook_install import install_hook
from skillvow.maintenance.init import InitResult, write_initial_files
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
    _, findings = derive_standings(project)
    return write_initial_files(project.snapshot, findings, command="verify", source=source)
