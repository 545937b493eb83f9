"""Manifests and hooks for Claude Code that lie where it does not look, such as beside `.claude-plugin/`."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.manifests import describe, local_claude_entries
from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.hosts import manifest_shapes as shapes
from skillvow.hosts.table import CLAUDE, HOSTS
from skillvow.hosts.usage import is_named_in_the_readme, is_offered_for_claude_alone
from skillvow.project import Project
from skillvow.skills.manifests import declaration

_MAX_MISFITS = 3


def check(project: Project) -> Iterable[Finding]:
    plugins = project.catalog.plugins
    if all(plugin.host is CLAUDE and plugin.root not in ("", ".claude") for plugin in plugins):
        yield from _stray_hooks(project.snapshot)
    roots = {plugin.root for plugin in plugins if plugin.host is CLAUDE}
    if not roots and _is_a_plugin_for_claude_by_its_readme(project.snapshot):
        roots = {""}
    snapshot = project.snapshot
    # Copilot reads both files where they are, and other hosts may.
    if any(plugin.host not in (CLAUDE, None) for plugin in plugins):
        yield from _unlike_their_neighbours(project)
        return
    if not roots:
        return
    for root in sorted(_unlisted_neighbours(project, roots) - roots):
        if "name" in _stray(snapshot, root, "plugin.json"):
            yield note_if_old(project, _finding(snapshot, root, "plugin.json", shapes.CLAUDE_PLUGIN))
    described_by_their_entry = {plugin.root for plugin in plugins if declaration(plugin).get("strict") is False}
    for root in sorted(roots - described_by_their_entry):
        data = _stray(snapshot, root, "plugin.json")
        if paths.name(root) != ".claude-plugin" and "name" in data:
            found = _finding(snapshot, root, "plugin.json", shapes.CLAUDE_PLUGIN)
            entries = (declaration(plugin) for plugin in plugins if plugin.root == root and plugin.host is CLAUDE)
            yield replace(found, level="note") if any(_adds_nothing(data, entry) for entry in entries) else found
    keys = _stray(snapshot, "", "marketplace.json").keys()
    if keys >= {"owner", "plugins"} or ("" in roots and keys >= {"name", "plugins"}):
        yield _finding(snapshot, "", "marketplace.json", shapes.CLAUDE_MARKETPLACE)


def _unlisted_neighbours(project: Project, roots: set[str]) -> set[str]:
    """The folders that have only a plain plugin.json, beside plugins for Claude Code."""
    parents = {paths.parent(root) for root in roots if root}
    plain = (plugin.root for plugin in project.catalog.plugins if plugin.host is None and plugin.root)
    return {root for root in plain if paths.parent(root) in parents}


def _unlike_their_neighbours(project: Project) -> Iterator[Finding]:
    """Listed plugins with plugin.json at their root, where over twice as many keep it in `.claude-plugin/`."""
    snapshot = project.snapshot
    roots = {root for root, _, _ in local_claude_entries(project.catalog)}
    outside = sorted(root for root in roots if snapshot.is_file(paths.join(root, "plugin.json")))
    inside = [root for root in roots if snapshot.is_file(paths.join(root, ".claude-plugin/plugin.json"))]
    if 2 * len(outside) < len(inside):
        for root in outside:
            if "name" in _stray(snapshot, root, "plugin.json"):
                yield _finding(snapshot, root, "plugin.json", shapes.CLAUDE_PLUGIN)


def _is_a_plugin_for_claude_by_its_readme(snapshot: Snapshot) -> bool:
    """Whether the README names no other host, and a manifest at the root has the keys of Claude Code's."""
    has_parts = not _data(snapshot, "plugin.json").keys().isdisjoint(("commands", "agents", "hooks"))
    is_a_marketplace = _data(snapshot, "marketplace.json").keys() >= {"name", "plugins"}
    if not (has_parts or is_a_marketplace) or not is_offered_for_claude_alone(snapshot):
        return False
    return not is_named_in_the_readme(snapshot, HOSTS["copilot"])


def _adds_nothing(data: dict[str, Any], entry: dict[str, Any]) -> bool:
    """Whether a sound plugin.json names no parts, and the marketplace's entry has its version."""
    if any(shapes.misfits(data, shapes.CLAUDE_PLUGIN)) or not data.keys().isdisjoint(shapes.CLAUDE_COMPONENTS):
        return False
    return "version" in entry and entry["version"] == data.get("version")


def _stray_hooks(snapshot: Snapshot) -> Iterator[Finding]:
    """Only a plugin has a file of hooks. Settings that have hooks may have been made from it."""
    if _data(snapshot, shapes.CLAUDE_SETTINGS).get("hooks"):
        return
    for path in (".claude/hooks.json", ".claude/hooks/hooks.json"):
        if any(_data(snapshot, path).values()):
            message = f"{CLAUDE.title} does not read this file; move a project's hooks to {shapes.CLAUDE_SETTINGS}"
            yield replace(finding("manifest-invalid", path, 1, message), level="warn")


def _data(snapshot: Snapshot, path: str) -> dict[str, Any]:
    try:
        return mapping(snapshot.document(path, repeats=True).data)
    except SkillvowError:
        return {}


def _stray(snapshot: Snapshot, root: str, name: str) -> dict[str, Any]:
    """What the file in `root` holds, unless it follows a schema of its own or `.claude-plugin/` has its namesake."""
    path = paths.join(root, name)
    if not snapshot.is_file(path) or snapshot.exists(paths.join(root, f".claude-plugin/{name}")):
        return {}
    data = _data(snapshot, path)
    return data if "claude" in str(data.get("$schema", "claude")) else {}


def _finding(snapshot: Snapshot, root: str, name: str, shape: shapes.Shape) -> Finding:
    """The move alone would break a plugin that installs today, if the host then refuses the file."""
    document = snapshot.document(paths.join(root, name), repeats=True)
    message = f"{CLAUDE.title} does not read this file; move it to {paths.join(root, '.claude-plugin')}/{name}"
    misfits = [f"{describe(document, where)} {fault}" for where, fault in shapes.misfits(document.data, shape)]
    if misfits:
        message += f", where {'; '.join(misfits[:_MAX_MISFITS])}"
    found = finding("manifest-invalid", document.path, 1, message, cause=Cause("stray-manifest", name))
    return replace(found, level="warn")
