"""The first files of a repository that uses skillvow: a config, a CI workflow and a baseline."""

import os
import posixpath
from collections.abc import Iterable

from msgspec import Struct

from skillvow.checks import baseline
from skillvow.core import files, paths
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.findings import Finding
from skillvow.core.repository import default_branch, project_folder
from skillvow.core.snapshot import Snapshot
from skillvow.maintenance.workflow import installed_from, workflow_path, workflow_text

_CONFIG_TEXT = """\
# Settings for skillvow. Every key is optional.

# exclude = ["archive/**"]        # paths to leave out
# external = ["upstream-review"]  # skills that live elsewhere

# [rules]
# undocumented = "off"
"""
_LISTED_TEXT = """
[used]
listed = true  # a skill is used if a host loads it or a catalogue publishes it
"""


class InitResult(Struct, frozen=True, tag_field="schema", tag="skillvow.init.v1"):
    written: list[str]
    kept: list[str]
    baselined: int
    source: str | None
    """What the workflow installs skillvow from. None when it has to be given."""
    listed: bool = False
    """Whether it turned `[used] listed` on."""


def write_initial_files(
    snapshot: Snapshot, findings: list[Finding], *, command: str, source: str | None, listed: bool = False
) -> InitResult:
    """Write each file that does not exist yet. CI will run `command`, and the baseline accepts the failed findings."""
    source = source or installed_from()
    accepted = baseline.failures(findings)
    folder = project_folder(snapshot.root)
    top = snapshot.root.removesuffix(os.sep + os.path.normpath(folder))
    baseline_path = paths.join(folder, baseline.PATH)

    contents: dict[str, str | bytes] = {}  # by path from the top of the git repository, where workflows must be
    if not _is_configured_in_pyproject(snapshot):  # a `skillvow.toml` would hide those settings
        contents[paths.join(folder, CONFIG)] = _CONFIG_TEXT + _LISTED_TEXT if listed else _CONFIG_TEXT
    workflow = workflow_text(source=source, command=command, branch=default_branch(top), folder=folder)
    contents[workflow_path(top, folder)] = workflow
    contents[baseline_path] = baseline.encode(accepted)

    kept = [path for path in contents if os.path.lexists(os.path.join(top, path))]
    new_files = {path: content for path, content in contents.items() if path not in kept}
    files.write_all(top, new_files)
    return InitResult(
        written=_from_project(folder, new_files),
        kept=_from_project(folder, kept),
        baselined=accepted.total() if baseline_path in new_files else 0,
        source=source,
        listed=listed,
    )


def needs_config(snapshot: Snapshot) -> bool:
    return not _is_configured_in_pyproject(snapshot) and not os.path.lexists(os.path.join(snapshot.root, CONFIG))


def _from_project(folder: str, repository_paths: Iterable[str]) -> list[str]:
    return [posixpath.relpath(f"/{path}", f"/{folder}") for path in repository_paths]


def _is_configured_in_pyproject(snapshot: Snapshot) -> bool:
    return snapshot.config != Config() and not snapshot.is_file(CONFIG)
