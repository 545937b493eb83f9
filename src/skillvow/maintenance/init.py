"""The first files of a repository that uses skillvow: a config, a CI workflow and a baseline."""

import os

from msgspec import Struct

from skillvow.checks import baseline
from skillvow.core import files
from skillvow.core.config import Config
from skillvow.core.config_reader import CONFIG
from skillvow.core.findings import Finding
from skillvow.core.snapshot import Snapshot
from skillvow.maintenance.workflow import WORKFLOW, installed_from, workflow_text

_CONFIG_TEXT = """\
# Settings for skillvow. Every key is optional.

# exclude = ["archive/**"]        # paths to leave out
# external = ["upstream-review"]  # skills that live elsewhere

# [rules]
# undocumented = "off"
"""


class InitResult(Struct, frozen=True, tag_field="schema", tag="skillvow.init.v1"):
    written: list[str]
    kept: list[str]
    baselined: int
    source: str | None
    """What the workflow installs skillvow from. None when it has to be given."""


def write_initial_files(snapshot: Snapshot, findings: list[Finding], *, command: str, source: str | None) -> InitResult:
    """Write each file that does not exist yet. CI will run `command`, and the baseline accepts the failed findings."""
    source = source or installed_from()
    accepted = baseline.failures(findings)
    contents: dict[str, str | bytes] = {}
    if not _is_configured_in_pyproject(snapshot):  # a `skillvow.toml` would hide those settings
        contents[CONFIG] = _CONFIG_TEXT
    contents[WORKFLOW] = workflow_text(source, command)
    contents[baseline.PATH] = baseline.encode(accepted)

    kept = [path for path in contents if os.path.lexists(os.path.join(snapshot.root, path))]
    new_files = {path: content for path, content in contents.items() if path not in kept}
    files.write_all(snapshot.root, new_files)
    baselined = accepted.total() if baseline.PATH in new_files else 0
    return InitResult(written=list(new_files), kept=kept, baselined=baselined, source=source)


def _is_configured_in_pyproject(snapshot: Snapshot) -> bool:
    return snapshot.config != Config() and not snapshot.is_file(CONFIG)
