"""Which hosts and plugins find a skill, from where its folder lies."""

from collections import defaultdict

from msgspec import Struct

from skillvow.core import paths
from skillvow.hosts.table import BY_FOLDER, CLAUDE, HOME_ONLY_FOLDERS, HOSTS, READERS, Host
from skillvow.skills.manifests import Plugin, Shipment
from skillvow.skills.model import SKILL, HostDir, PathFault, PathFaultKind

_HOME_OWNERS = {
    skills_dir: host
    for host in HOSTS.values()
    for skills_dir in host.home_dirs
    if BY_FOLDER.get(paths.parent(skills_dir), host) is host
}
"""The host that owns each personal folder of skills."""


class Placement(Struct, frozen=True):
    """Where one skill's folder lies. `SkillCopy` describes the fields of the same name."""

    skills_dir: str
    hosts: tuple[Host, ...]
    shipped: tuple[Shipment, ...]
    scope: str
    is_inside_skill: bool
    fault: PathFault | None
    host_dir: HostDir | None


class SkillLayout:
    """The folders of a repository that hold a SKILL.md, and those that a plugin ships."""

    def __init__(self, skill_folders: set[str], plugins: list[Plugin], root: str) -> None:
        self.skill_folders = skill_folders
        self._above = _host_folders_above(root)
        self._shipments: dict[str, list[Shipment]] = defaultdict(list)
        for plugin in plugins:
            for entry in plugin.entries:
                if entry.folder is not None:
                    self._shipments[entry.folder].append(Shipment(plugin, entry))

    def is_skills_dir(self, folder: str) -> bool:
        return paths.name(folder) == "skills" or folder in self._shipments or self._owner(folder) is not None

    def _owner(self, skills_dir: str) -> Host | None:
        """The host that owns a folder of skills, also when the project's root is that folder or the host's own."""
        if self._above and (host := _HOME_OWNERS.get(paths.join(self._above, skills_dir))):
            return host
        return _folder_host(skills_dir)

    def _host_dir(self, folder: str) -> HostDir | None:
        """The nearest folder above a skill that hosts read."""
        names = folder.split("/")
        for start in reversed(range(len(names) - 2)):
            if readers := READERS.get(f"{names[start]}/{names[start + 1]}"):
                return HostDir(readers, way=tuple(names[start + 2 :]), is_in_subproject=start > 0)
        if not self._above:
            return None
        path = paths.join(self._above, folder)
        for skills_dir in paths.ancestors(path):
            if readers := tuple(host for host in HOSTS.values() if skills_dir in host.home_dirs):
                return HostDir(readers, way=tuple(path[len(skills_dir) + 1 :].split("/")))
        return None

    def place(self, folder: str, link_target: str | None) -> Placement:
        """Place the skill in `folder`. `link_target` is its real file, if a symlink leads to that."""
        ancestors = list(paths.ancestors(folder))
        skills_dir = next(filter(self.is_skills_dir, ancestors), paths.parent(folder))
        parent_skill = self._parent_skill(ancestors, skills_dir) or self._linked_parent_skill(folder, link_target)
        # For `skills/office/mail/sort`, the group is `office/mail`.
        group = paths.parent(folder)[len(skills_dir) :].strip("/")

        shipped_by_name = self._shipments.get(folder, [])
        shipped = list(shipped_by_name)
        if folder:
            shipped += self._shipments.get(skills_dir, [])
        hosts = _hosts(self._owner(skills_dir), shipped)

        fault = None
        if group and parent_skill and not shipped_by_name:
            # It is part of the skill above it, so no host counts it as a skill of its own.
            hosts = []
            shipped = []
        elif group:
            flat_hosts = _hosts_that_miss_groups(hosts, shipped_by_name)
            if flat_hosts and not _picks_from_groups(shipped, skills_dir):
                fault = _too_deep(flat_hosts, skills_dir)
            hosts = [host for host in hosts if host not in flat_hosts]
            shipped = [shipment for shipment in shipped if shipment.plugin.host not in flat_hosts]
        elif paths.name(folder).lower() == "synced" and self._owner(skills_dir) is CLAUDE:
            message = "is in a folder called `synced`, which Claude Code skips; rename the skill"
            fault = PathFault(PathFaultKind.RESERVED_NAME, message, only_for=(CLAUDE,))

        return Placement(
            skills_dir=skills_dir,
            hosts=tuple(hosts),
            shipped=tuple(shipped),
            scope=_scope(parent_skill, shipped, group) or _subproject(skills_dir),
            is_inside_skill=parent_skill is not None,
            fault=fault,
            host_dir=self._host_dir(folder),
        )

    def _parent_skill(self, ancestors: list[str], skills_dir: str) -> str | None:
        """The folder of the nearest skill above. A plugin with a SKILL.md of its own is no parent to its skills."""
        for ancestor in ancestors:
            if ancestor and ancestor in self.skill_folders:
                is_plugin = len(ancestor) < len(skills_dir) and skills_dir in self._shipments
                return None if is_plugin else ancestor
        return None

    def _linked_parent_skill(self, folder: str, link_target: str | None) -> str | None:
        """The skill above the real file, when the symlink leads through that skill too.

        If `.claude/skills/mail` links to `shared/mail`, then `.claude/skills/mail/sort` lies inside `shared/mail`.
        """
        if not link_target or paths.name(link_target) != SKILL:
            return None
        names_above = folder.split("/")[:-1]
        for ancestor in paths.ancestors(paths.parent(link_target)):
            if ancestor in self.skill_folders and paths.name(ancestor) in names_above:
                return ancestor
        return None


def _folder_host(skills_dir: str) -> Host | None:
    """The host that owns a folder, as Claude Code owns `.claude/skills`."""
    folder = paths.name(paths.parent(skills_dir))
    host = BY_FOLDER.get(folder)
    if host is None or folder in HOME_ONLY_FOLDERS or paths.name(skills_dir) not in host.skills_dir_names:
        return None
    return host


def _host_folders_above(root: str) -> str:
    """The end of the root's path, if the root is a host's folder or its folder of skills.

    >>> _host_folders_above("/home/ann/.claude/skills"), _host_folders_above("/home/ann/.codex")
    ('.claude/skills', '.codex')
    """
    folders = (folder for skills_dir in _HOME_OWNERS for folder in (skills_dir, paths.parent(skills_dir)))
    return next((folder for folder in folders if root.replace("\\", "/").endswith(f"/{folder}")), "")


def _hosts(owner: Host | None, shipped: list[Shipment]) -> list[Host]:
    hosts = [owner, *(shipment.plugin.host for shipment in shipped)]
    return [host for host in dict.fromkeys(hosts) if host]


def _hosts_that_miss_groups(hosts: list[Host], shipped_by_name: list[Shipment]) -> list[Host]:
    """The hosts that look one level deep, and that no manifest points at the skill itself."""
    pointed = [shipment.plugin.host for shipment in shipped_by_name]
    return [host for host in hosts if not host.nests and host not in pointed]


def _picks_from_groups(shipped: list[Shipment], skills_dir: str) -> bool:
    """Whether a manifest names single skills inside `skills_dir`. It then leaves the others out on purpose."""
    entries = (entry for shipment in shipped for entry in shipment.plugin.entries)
    return any(entry.folder and entry.folder.startswith(skills_dir + "/") for entry in entries)


def _too_deep(hosts: list[Host], skills_dir: str) -> PathFault:
    message = f"is nested too deep: {hosts[0].title} looks only at {paths.join(skills_dir, '<name>')}/{SKILL}"
    return PathFault(PathFaultKind.TOO_DEEP, message, only_for=tuple(hosts))


def _scope(parent_skill: str | None, shipped: list[Shipment], group: str) -> str:
    if parent_skill:
        return paths.name(parent_skill)
    if shipped:
        return shipped[0].plugin.name
    return group.replace("/", "-")


def _subproject(skills_dir: str) -> str:
    """The name of the folder that holds a host's folder: `web` for `apps/web/.claude/skills`."""
    if _folder_host(skills_dir) is None:
        return ""
    return paths.name(paths.parent(paths.parent(skills_dir)))
