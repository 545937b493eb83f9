"""A plugin's commands, agents and hooks in a place where Claude Code does not look, such as inside `.claude-plugin/`."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import claude_plugin_manifests
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.paths import enclosing_plugin_root
from skillvow.skills.manifests import declaration

_HOOKS = "hooks/hooks.json"
_WRONG_PLACES = {
    "commands": (".claude-plugin/commands",),
    "agents": (".claude-plugin/agents",),
    _HOOKS: (".claude-plugin/hooks/hooks.json", ".claude-plugin/hooks.json", "hooks.json"),
}


def check(project: Project) -> Iterable[Finding]:
    plugins = project.catalog.plugins
    for root, _ in claude_plugin_manifests(project.catalog):
        if any(plugin.root == paths.join(root, ".claude-plugin") for plugin in plugins):
            continue  # a marketplace takes that folder for the plugin
        declared = {key for plugin in plugins if plugin.root == root for key in declaration(plugin)}
        for part in _WRONG_PLACES:
            if part.partition("/")[0] not in declared and not project.snapshot.exists(paths.join(root, part)):
                yield from _strays(project, root, part)


def _strays(project: Project, root: str, part: str) -> Iterator[Finding]:
    right_place = paths.join(root, part)
    places = [paths.join(root, place) for place in _WRONG_PLACES[part]]
    if part == _HOOKS:
        if project.earlier and (moved_to := project.renames.get(right_place)):
            places.append(moved_to)
        files = [path for path in places if _holds_hooks_for_claude(project, root, path)]
    else:
        files = [path for path in project.snapshot.under(places[0]) if path.endswith(".md")]
    if files:
        message = (
            f"{CLAUDE.title} does not look here for a plugin's {part.partition('/')[0]}; move them to {right_place}"
        )
        yield replace(finding("manifest-invalid", files[0], 1, message, subject=right_place), level="warn")


def _holds_hooks_for_claude(project: Project, root: str, path: str) -> bool:
    """Outside `.claude-plugin/`, the file may be for another host, or for a plugin to which it was moved."""
    file = parsable_markdown(project.catalog, path)
    if file is None or '"hooks"' not in file.text:
        return False
    if paths.within(path, paths.join(root, ".claude-plugin")):
        return True
    plugins = project.catalog.plugins
    has_another_host = any(plugin.host is not CLAUDE for plugin in plugins)
    is_its_own = enclosing_plugin_root(project.catalog, path) == root
    return is_its_own and not has_another_host and "CLAUDE_PLUGIN_ROOT" in file.text
