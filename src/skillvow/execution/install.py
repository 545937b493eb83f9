"""Putting skills where a runner's host finds them."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from skillvow.core import paths
from skillvow.core.protocols import Runner
from skillvow.execution.workspace import Workspace
from skillvow.hosts.table import CLAUDE
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


class Installation(NamedTuple):
    plugins: tuple[str, ...]
    """The roots of the plugins to load."""
    moved: dict[Skill, str]
    """Where the SKILL.md is of each skill that an empty workspace does not have at its own path."""


def install_skills(
    workspace: Workspace, catalog: Catalog, tested: Sequence[Skill], available: list[Skill], runner: Runner
) -> Installation:
    """Copy the `tested` skills and those beside them into the runner's skills folder.

    Only those in `available` are copied, and only if the host would not find them already.
    """
    skills_dir = runner.skills_dir
    if not skills_dir:
        if workspace.empty:
            for skill in available:
                _copy_skill(workspace, catalog, skill, skill.folder)
        return Installation((), {})
    plugin_roots = {root for skill in tested for root in _claude_plugin_roots(skill) if runner.loads_plugins}
    moved = {}
    for skill in available:
        is_beside = any(_are_in_same_folder(skill, other) for other in tested)
        if _is_in_plugins(skill, plugin_roots):
            if workspace.empty:
                moved[skill] = os.path.join(workspace.plugin_copy, skill.source)
            continue
        is_installed = _is_installed(skill, skills_dir)
        is_found = is_installed and not workspace.empty
        if (is_beside or is_installed) and not is_found:
            folder = f"{skills_dir}/{skill.name}"
            _copy_skill(workspace, catalog, skill, folder)
            if workspace.empty:
                moved[skill] = f"{folder}/{paths.name(skill.source)}"
    return Installation(tuple(_plugin_folder(workspace, root) for root in sorted(plugin_roots)), moved)


def _copy_skill(workspace: Workspace, catalog: Catalog, skill: Skill, folder: str) -> None:
    for path in catalog.files_of(skill.files[0]):
        workspace.install(path, paths.join(folder, path[len(skill.folder) :].lstrip("/")))


def _plugin_folder(workspace: Workspace, root: str) -> str:
    """Claude Code refuses writes below a plugin's folder, so a plugin at the root is loaded from a copy.

    So is any plugin that the workspace lacks.
    """
    if root and not workspace.empty:
        return root
    return os.path.normpath(os.path.join(workspace.plugin_copy, root))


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
