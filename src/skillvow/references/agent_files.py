"""The agents, commands and prompts that a host loads from the repository."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import strings
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import CLAUDE, HOSTS, Host
from skillvow.hosts.usage import folders_copied_for_claude
from skillvow.references.surfaces import describes
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture, is_vendored
from skillvow.skills.frontmatter import Frontmatter, read_frontmatter
from skillvow.skills.manifests import Plugin, declaration

_COPILOT = HOSTS["copilot"]
_COPILOT_SUFFIXES = (".agent.md", ".prompt.md", ".chatmode.md")
_PLUGIN_FOLDERS = {"agents": FileKind.AGENT, "commands": FileKind.COMMAND}


class _Folder(NamedTuple):
    host: Host
    kind: FileKind
    suffix: str = ".md"


_HOST_FOLDERS = {
    "/.claude/agents/": _Folder(CLAUDE, FileKind.AGENT),
    "/.claude/commands/": _Folder(CLAUDE, FileKind.COMMAND),
    "/.github/agents/": _Folder(_COPILOT, FileKind.AGENT),
    "/.github/prompts/": _Folder(_COPILOT, FileKind.COMMAND, ".prompt.md"),
    "/.opencode/agent/": _Folder(HOSTS["opencode"], FileKind.AGENT),
    "/.opencode/agents/": _Folder(HOSTS["opencode"], FileKind.AGENT),
    "/.opencode/command/": _Folder(HOSTS["opencode"], FileKind.COMMAND),
    "/.opencode/commands/": _Folder(HOSTS["opencode"], FileKind.COMMAND),
    "/.gemini/agents/": _Folder(HOSTS["gemini"], FileKind.AGENT),
    "/.gemini/commands/": _Folder(HOSTS["gemini"], FileKind.COMMAND, ".toml"),
    "/.codex/agents/": _Folder(HOSTS["codex"], FileKind.AGENT, ".toml"),
    "/.cursor/agents/": _Folder(HOSTS["cursor"], FileKind.AGENT),
}


class _AgentPath(NamedTuple):
    path: str
    kind: FileKind
    host: Host | None
    plugin: Plugin | None
    is_nested: bool


class AgentFile(Struct, frozen=True):
    path: str
    kind: FileKind
    host: Host | None
    plugin: Plugin | None
    is_nested: bool
    """It lies in a subfolder, where teams also keep guides."""
    markdown: Markdown
    frontmatter: Frontmatter


def find_agent_files(catalog: Catalog) -> list[AgentFile]:
    """Each file once, behind any symlinks. One that cannot be read is left to the check of unreadable files."""
    snapshot = catalog.snapshot
    files: dict[str, AgentFile] = {}
    for place in (*_in_host_folders(catalog), *_in_plugins(catalog), *_to_be_copied(catalog)):
        path = snapshot.resolve(place.path)
        if not path or path in files or path in catalog.by_path or describes(place.path):
            continue
        if is_fixture(path) or is_vendored(path):
            continue
        try:
            markdown = snapshot.markdown(path)
        except SkillvowError:
            continue
        files[path] = AgentFile(
            path=path,
            kind=place.kind,
            host=place.host,
            plugin=place.plugin,
            is_nested=place.is_nested,
            markdown=markdown,
            frontmatter=read_frontmatter(markdown.text, path),
        )
    return list(files.values())


def _in_host_folders(catalog: Catalog) -> Iterator[_AgentPath]:
    for path in catalog.snapshot.files:
        if not path.startswith(".") and "/." not in path:
            continue
        for marker, folder in _HOST_FOLDERS.items():
            above, _, below = f"/{path}".partition(marker)
            if not below.endswith(folder.suffix):
                continue
            is_skill_asset = bool(above) and catalog.owner(path) is not None
            if not is_skill_asset:
                yield _AgentPath(path, folder.kind, folder.host, None, is_nested="/" in below)


def _to_be_copied(catalog: Catalog) -> Iterator[_AgentPath]:
    """A collection with no manifest keeps them at its root."""
    if any(not plugin.root for plugin in catalog.plugins):
        return
    for folder in folders_copied_for_claude(catalog.snapshot):
        for path in catalog.snapshot.under(folder):
            if path.endswith(".md") and not catalog.owner(path):
                yield _AgentPath(path, _PLUGIN_FOLDERS[folder], CLAUDE, None, is_nested=paths.parent(path) != folder)


def _in_plugins(catalog: Catalog) -> Iterator[_AgentPath]:
    for key, kind in _PLUGIN_FOLDERS.items():
        roots_with_lists = {(plugin.root, plugin.host) for plugin in catalog.plugins if key in declaration(plugin)}
        # The first plugin to give a file decides its host, so those with no host come last.
        for plugin in sorted(catalog.plugins, key=lambda each: each.host is None):
            if plugin.host is HOSTS["codex"]:
                continue  # Its plugins have neither agents nor commands.
            # A list in a manifest replaces the default folder.
            has_list = (plugin.root, plugin.host) in roots_with_lists
            for written in strings(declaration(plugin).get(key)) if has_list else [key]:
                yield from _in_plugin_path(catalog, plugin, paths.join(plugin.root, written), kind)


def _in_plugin_path(catalog: Catalog, plugin: Plugin, place: str, kind: FileKind) -> Iterator[_AgentPath]:
    if place == plugin.root:
        return
    is_file = catalog.snapshot.is_file(place)
    for path in [place] if is_file else catalog.snapshot.under(place):
        if path.endswith(".md"):
            host = _COPILOT if path.endswith(_COPILOT_SUFFIXES) else plugin.host
            yield _AgentPath(path, kind, host, plugin, is_nested=not is_file and paths.parent(path) != place)
