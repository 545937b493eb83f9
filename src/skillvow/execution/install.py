"""Putting skills where a runner's host finds them."""

from skillvow.core.protocols import Runner
from skillvow.execution.workspace import Workspace
from skillvow.hosts.table import CLAUDE
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def install_skills(
    workspace: Workspace, catalog: Catalog, skill: Skill, available: list[Skill], runner: Runner
) -> tuple[str, ...]:
    """Copy `skill` and the skills beside it into the runner's skills folder, and return the roots of the plugins to load.

    Only those in `available` are copied, and only if the host would not find them already.
    """
    skills_dir = runner.skills_dir
    if not skills_dir:
        return ()
    plugin_roots = _claude_plugin_roots(skill) if runner.loads_plugins else set()
    for other in available:
        if not _are_in_same_folder(skill, other):
            continue
        if _is_in_plugins(other, plugin_roots) or _is_installed(other, skills_dir):
            continue
        for path in catalog.files_of(other.files[0]):
            if path in workspace.without:
                continue
            relative_path = path[len(other.folder) :].lstrip("/")
            workspace.place(path, f"{skills_dir}/{other.name}/{relative_path}")
    # Claude Code refuses writes below a plugin's folder, so a plugin at the root is loaded from a copy.
    return tuple(root or workspace.repository.plugin_copy(workspace.without) for root in sorted(plugin_roots))


def _claude_plugin_roots(skill: Skill) -> set[str]:
    """The Claude Code plugins that ship the skill and have a `plugin.json` of their own."""
    roots = set()
    for copy in skill.copies:
        for plugin, _ in copy.shipped:
            if plugin.host is CLAUDE and plugin.manifest.path.endswith("/plugin.json"):
                roots.add(plugin.root)
    return roots


def _are_in_same_folder(skill: Skill, other: Skill) -> bool:
    return skill.copies[0].skills_dir == other.copies[0].skills_dir


def _is_in_plugins(skill: Skill, plugin_roots: set[str]) -> bool:
    return any(plugin.root in plugin_roots for copy in skill.copies for plugin, _ in copy.shipped)


def _is_installed(skill: Skill, skills_dir: str) -> bool:
    return any(copy.skills_dir == skills_dir and not copy.fault for copy in skill.copies)
