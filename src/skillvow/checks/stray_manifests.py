"""Manifests for Claude Code that lie beside `.claude-plugin/`, where it does not look."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project


def check(project: Project) -> Iterable[Finding]:
    plugins = project.catalog.plugins
    roots = {plugin.root for plugin in plugins if plugin.host is CLAUDE}
    # Copilot reads both files where they are, and other hosts may.
    if not roots or any(plugin.host not in (CLAUDE, None) for plugin in plugins):
        return
    snapshot = project.snapshot
    for root in sorted(roots):
        if "name" in _stray(snapshot, root, "plugin.json"):
            yield _finding(root, "plugin.json")
    if _stray(snapshot, "", "marketplace.json").keys() >= {"owner", "plugins"}:
        yield _finding("", "marketplace.json")


def _stray(snapshot: Snapshot, root: str, name: str) -> dict[str, Any]:
    """What the file in `root` holds, unless it follows a schema of its own or `.claude-plugin/` has its namesake."""
    path = paths.join(root, name)
    if not snapshot.is_file(path) or snapshot.exists(paths.join(root, f".claude-plugin/{name}")):
        return {}
    try:
        data = mapping(snapshot.document(path, repeats=True).data)
    except SkillvowError:
        return {}
    return data if "claude" in str(data.get("$schema", "claude")) else {}


def _finding(root: str, name: str) -> Finding:
    message = f"{CLAUDE.title} does not read this file; move it to {paths.join(root, '.claude-plugin')}/{name}"
    found = finding("manifest-invalid", paths.join(root, name), 1, message, cause=Cause("stray-manifest", name))
    return replace(found, level="warn")
