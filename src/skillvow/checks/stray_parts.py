"""A plugin's parts in a place where Claude Code does not look, such as inside `.claude-plugin/`."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import claude_plugin_manifests
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.manifest_shapes import CLAUDE_HOOK_EVENTS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.paths import enclosing_plugin_root
from skillvow.skills.manifests import declaration

_FOLDERS = ("commands", "agents", "skills")
_WRONG_PLACES_OF_HOOKS = (".claude-plugin/hooks/hooks.json", ".claude-plugin/hooks.json", "hooks.json")
_WRONG_PLACES_OF_SERVERS = (".claude-plugin/.mcp.json", ".claude-plugin/mcp.json")


def check(project: Project) -> Iterable[Finding]:
    plugins = project.catalog.plugins
    for root, _ in claude_plugin_manifests(project.catalog):
        if any(plugin.root == paths.join(root, ".claude-plugin") for plugin in plugins):
            continue  # a marketplace takes that folder for the plugin
        declared = {key for plugin in plugins if plugin.root == root for key in declaration(plugin)}
        for part in _FOLDERS:
            if part not in declared and (path := next(_stray_pages(project, root, part), None)):
                yield _finding(path, part, paths.join(root, part))
        if "hooks" not in declared and (path := next(_stray_hooks(project, root), None)):
            yield _finding(path, "hooks", paths.join(root, "hooks/hooks.json"))
        if "mcpServers" not in declared and (path := _stray_servers(project, root)):
            yield _finding(path, "MCP servers", paths.join(root, ".mcp.json"))


def _finding(path: str, part: str, right_place: str) -> Finding:
    message = f"{CLAUDE.title} does not look here for a plugin's {part}; move them to {right_place}"
    return replace(finding("manifest-invalid", path, 1, message, subject=right_place), level="warn")


def _stray_pages(project: Project, root: str, part: str) -> Iterator[str]:
    """Pages that the part's folder lacks, in `.claude-plugin/` or in a folder that the change misspelt."""
    snapshot = project.snapshot
    right_place = paths.join(root, part)
    folders = [paths.join(root, f".claude-plugin/{part}")]
    if project.earlier:
        new_places = (project.renames.get(path, "") for path in project.earlier.snapshot.under(right_place))
        names = {path.removeprefix(root).lstrip("/").partition("/")[0] for path in new_places} - {part}
        misspelt = (name for name in sorted(names) if name.lower() == part or is_one_typo_apart(name, part))
        folders += [paths.join(root, name) for name in misspelt]
    ending = "/SKILL.md" if part == "skills" else ".md"
    for folder in folders:
        pages = (path for path in snapshot.under(folder) if path.endswith(ending))
        yield from (path for path in pages if not snapshot.exists(right_place + path.removeprefix(folder)))


def _stray_servers(project: Project, root: str) -> str | None:
    if project.snapshot.exists(paths.join(root, ".mcp.json")):
        return None
    places = (paths.join(root, place) for place in _WRONG_PLACES_OF_SERVERS)
    files = {path: parsable_markdown(project.catalog, path) for path in places}
    return next((path for path, file in files.items() if file and re.search(r'"(?:command|url)"', file.text)), None)


def _stray_hooks(project: Project, root: str) -> Iterator[str]:
    right_place = paths.join(root, "hooks/hooks.json")
    if project.snapshot.exists(right_place):
        return
    places = [paths.join(root, place) for place in _WRONG_PLACES_OF_HOOKS]
    if _has_settings_with_own_hooks(project, root):
        places.append(paths.join(root, "settings.json"))
    if project.earlier and (moved_to := project.renames.get(right_place)):
        places.append(moved_to)
    yield from (path for path in places if _holds_hooks_for_claude(project, root, path))


def _has_settings_with_own_hooks(project: Project, root: str) -> bool:
    """Hooks that do not start from the plugin's folder may be there for users to copy."""
    file = parsable_markdown(project.catalog, paths.join(root, "settings.json"))
    return file is not None and bool(re.search(r"(?i)plugin_?(?:root|dir|path)\b", file.text))


def _holds_hooks_for_claude(project: Project, root: str, path: str) -> bool:
    """Outside `.claude-plugin/`, the file may be for another host, or for a project or plugin to which it was moved."""
    file = parsable_markdown(project.catalog, path)
    if file is None or not any(f'"{event}"' in file.text for event in CLAUDE_HOOK_EVENTS):
        return False
    if paths.within(path, paths.join(root, ".claude-plugin")):
        return True
    has_another_host = any(plugin.host is not CLAUDE for plugin in project.catalog.plugins)
    is_its_own = enclosing_plugin_root(project.catalog, path) == root and not path.startswith(".")
    return is_its_own and not has_another_host
