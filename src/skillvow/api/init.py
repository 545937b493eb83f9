"""`init`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.checks import baseline as baselines
from skillvow.checks.audit import audit
from skillvow.core import files
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.roots import locate
from skillvow.maintenance import init as scaffolding
from skillvow.maintenance.hook_install import install_hook
from skillvow.maintenance.init import InitResult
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
    root, source = project.snapshot.root, source or scaffolding.installed_from()
    accepted = baselines.failures(audit(project) if check_only else derive_standings(project)[1])
    wanted: dict[str, str | bytes] = {
        CONFIG: scaffolding.CONFIG_TEXT,
        scaffolding.WORKFLOW: scaffolding.workflow_text(source, "check" if check_only else "verify"),
        baselines.PATH: baselines.encode(accepted),
    }
    if project.config != Config() and not project.snapshot.is_file(CONFIG):
        del wanted[CONFIG]  # it would hide the settings in pyproject.toml
    kept = [name for name in wanted if os.path.lexists(os.path.join(root, name))]
    new = {name: content for name, content in wanted.items() if name not in kept}
    files.write_all(root, new)
    return InitResult(list(new), kept, accepted.total() if baselines.PATH in new else 0, source)
