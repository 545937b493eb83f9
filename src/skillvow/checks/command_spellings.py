"""Names that people write for one of their own commands, and that its host does not know."""

from collections.abc import Iterator
from typing import NamedTuple

from skillvow.checks.dependencies import listed_or_needed_plugins
from skillvow.core import paths
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.agent_files import AgentFile
from skillvow.skills.external import enabled_plugins
from skillvow.skills.manifests import Plugin


class Correction(NamedTuple):
    name: str
    folder: str = ""
    """The correction holds only for pages in this folder. Elsewhere, the name may be another plugin's command."""


def misspellings(project: Project, command_files: list[AgentFile]) -> dict[str, Correction]:
    """The right name for a command with a hyphen for its colon or the reverse, or with a wrong prefix."""
    commands = [(file.plugin, command_name(file)) for file in command_files if file.plugin]
    copies = (copy for skill in project.catalog.skills for copy in skill.copies)
    parts = [*commands, *((shipment.plugin, copy.name) for copy in copies for shipment in copy.shipped)]
    plugins = {*project.catalog.plugin_names, *enabled_plugins(project.snapshot)}
    corrections = dict(_with_a_short_prefix(parts, plugins | listed_or_needed_plugins(project.catalog), command_files))
    corrections |= {f"{plugin.name}-{name}": Correction(f"{plugin.name}:{name}") for plugin, name in commands}
    corrections |= _with_a_colon_for_a_hyphen(plugins, command_files)
    for plugin, name in parts:
        folder = paths.name(plugin.root)
        if folder and folder not in project.catalog.plugin_names:
            corrections[f"{folder}:{name}"] = Correction(f"{plugin.name}:{name}")
    return {wrong: right for wrong, right in corrections.items() if not project.catalog.is_external(wrong)}


def command_name(file: AgentFile) -> str:
    return paths.name(file.path).partition(".")[0]


def _with_a_short_prefix(
    parts: list[tuple[Plugin, str]], plugins: set[str], command_files: list[AgentFile]
) -> Iterator[tuple[str, Correction]]:
    """`mail:sort` in the plugin `mail-kit`. A subfolder or a command's own name may give it that prefix."""
    subfolders = {paths.name(paths.parent(file.path)) for file in command_files if file.is_nested}
    names = {file.frontmatter.text("name") for file in command_files}
    for plugin, name in parts:
        if plugin.host is not CLAUDE:
            continue
        for word in plugin.name.split("-"):
            if word not in plugins and word not in subfolders and f"{word}:{name}" not in names:
                yield f"{word}:{name}", Correction(f"{plugin.name}:{name}", plugin.root)


def _with_a_colon_for_a_hyphen(plugins: set[str], command_files: list[AgentFile]) -> dict[str, Correction]:
    """`mail:sort` for `mail-sort.md`. Only a subfolder or a plugin gives a command a colon."""
    own = [file for file in command_files if file.host is CLAUDE and not file.is_nested]
    stems = set(map(command_name, command_files))
    known = stems | {file.frontmatter.text("name") for file in command_files}
    corrections = {}
    for file in own:
        stem = command_name(file)
        group, _, name = stem.rpartition("-")
        is_taken = name in stems or f"{group}:{name}" in known
        if group and group not in plugins and not is_taken:
            corrections[f"{group}:{name}"] = Correction(f"{file.plugin.name}:{stem}" if file.plugin else stem)
    return corrections
