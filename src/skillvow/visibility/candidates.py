"""Every skill that one host comes across, in the project, in personal folders and in installed plugins."""

import os
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.text import storable
from skillvow.hosts.table import HOSTS
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import SKILL, Skill, SkillCopy
from skillvow.visibility.disk import DiskFolder, plugin_folder
from skillvow.visibility.model import SkillSource
from skillvow.visibility.settings import SettingsReader
from skillvow.visibility.setup import InstalledPlugin, Setup
from skillvow.visibility.setups import HOST_RULES


class FoundSkill(Struct, frozen=True):
    id: str
    skill: Skill
    copy: SkillCopy
    source: SkillSource
    path: str
    """As it is shown."""
    file: str
    """The absolute path."""
    plugin: str | None = None
    why_off: str | None = None
    """Why the host does not look at it, whatever it holds."""


class Candidates:
    def __init__(self, catalog: Catalog, host_name: str, setup: Setup, reader: SettingsReader) -> None:
        self._catalog = catalog
        self._root = catalog.snapshot.root
        self._host_name = host_name
        self._host = HOSTS[host_name]
        self._rules = HOST_RULES[host_name]
        self._setup = setup
        self._user = reader.home is not None
        self._personal_folders = [*reader.personal_skill_folders(self._host), *setup.added_folders]

    def strongest_first(self) -> list[FoundSkill]:
        project = [found for folder in self._host.project_dirs for found in self._in_project(folder)]
        personal = [found for folder in self._personal_folders for found in self._in_personal(folder)]
        in_folders = [*personal, *project] if self._rules.personal_wins else [*project, *personal]
        installed = [found for plugin in self._setup.plugins for found in self._in_installed(plugin)]
        return [*in_folders, *installed, *self._in_own_plugins()]

    def _in_project(self, folder: str) -> Iterator[FoundSkill]:
        """From the folder of this name at the root, and from those in subfolders."""
        copies = {
            copy.path: (skill, copy)
            for skill, copy in _copies(self._catalog)
            if f"/{folder}/" in f"/{copy.path}" and not self._plugin_of(copy)
        }
        # The project's catalog leaves out what git ignores, what is external, and links that leave the repository.
        disk = DiskFolder(os.path.join(self._root, folder), folder)
        readable = {path for path, (_, copy) in copies.items() if copy.file}
        others = {path for path in disk.files if path.endswith(SKILL) and os.path.isfile(disk.on_disk(path))}
        if others := others - readable:
            for skill, copy in _disk_copies(disk):
                if copy.path in others:
                    copies.pop(paths.parent(copy.path), None)
                    copies[copy.path] = (skill, copy)
        for path, (skill, copy) in sorted(copies.items()):
            subproject = f"/{path}".partition(f"/{folder}/")[0].lstrip("/")
            if subproject and copy.host_dir and paths.within(self._catalog.snapshot.focus, subproject):
                # The agent starts in that subfolder, so it need not wait to read it.
                yield self._own(skill, replace(copy, host_dir=replace(copy.host_dir, is_in_subproject=False)))
            else:
                yield self._own(skill, copy)

    def _in_own_plugins(self) -> Iterator[FoundSkill]:
        """Without the home folder nothing shows what is installed, so each plugin is listed as it will be once it is."""
        installed = {plugin.name for plugin in self._setup.plugins}
        for skill, copy in _copies(self._catalog):
            plugin = self._plugin_of(copy)
            if plugin is None or plugin in installed:
                continue
            why_off = self._setup.disabled_plugins.get(plugin)
            if self._user:
                why_off = f"is in the plugin {plugin}, which is not installed"
            yield self._own(skill, copy, plugin=plugin, why_off=why_off)

    def _plugin_of(self, copy: SkillCopy) -> str | None:
        """The project's plugin that gives the copy to the host. One in the host's own folders needs no plugin."""
        if copy.path.startswith(tuple(f"{folder}/" for folder in self._host.project_dirs)):
            return None
        plugins = [shipment.plugin for shipment in copy.shipped]
        if copy.fault and copy.fault.affects(self._host):
            plugins += [
                plugin
                for plugin in self._catalog.plugins
                if any(entry.folder == copy.skills_dir for entry in plugin.entries)
            ]
        for plugin in plugins:
            if plugin.host is self._host:
                return plugin.name or os.path.basename(self._root)
        return None

    def _own(
        self, skill: Skill, copy: SkillCopy, *, why_off: str | None = None, plugin: str | None = None
    ) -> FoundSkill:
        file = os.path.join(self._root, copy.path)
        return FoundSkill(storable(skill.id), skill, copy, "project", storable(copy.path), file, plugin, why_off)

    def _in_personal(self, folder: str) -> Iterator[FoundSkill]:
        disk = DiskFolder(folder, self._host.project_dirs[0])
        for skill, copy in _disk_copies(disk):
            file = disk.on_disk(copy.path)
            if "/.system/" not in copy.path:  # Codex keeps the skills that it ships there.
                yield FoundSkill(storable(skill.id), skill, copy, "user", storable(file), file)

    def _in_installed(self, plugin: InstalledPlugin) -> Iterator[FoundSkill]:
        disk = plugin_folder(plugin, self._host_name)
        for skill, copy in _disk_copies(disk):
            if not copy.shipped and not copy.fault:
                continue
            file = disk.on_disk(copy.path)
            is_at_root = os.path.dirname(file) == os.path.normpath(plugin.root)
            name = (skill.frontmatter.text("name") or plugin.name) if is_at_root else copy.name
            yield FoundSkill(
                id=storable(f"{plugin.name}:{name}"),
                skill=skill,
                copy=replace(copy, name=name),
                source="plugin",
                path=storable(file),
                file=file,
                plugin=plugin.name,
                why_off=plugin.why_off,
            )


def _copies(catalog: Catalog) -> Iterator[tuple[Skill, SkillCopy]]:
    for skill in catalog.skills:
        for copy in skill.copies:
            yield skill, copy


def _disk_copies(disk: DiskFolder) -> Iterator[tuple[Skill, SkillCopy]]:
    if not disk.files:
        return
    for skill, copy in _copies(disk.catalog()):
        yield skill, replace(copy, is_link=os.path.islink(disk.on_disk(copy.path)))
