"""MCP tools that Claude Code does not know by that name: their server is gone, or they lack their plugin's prefix."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from skillvow.checks.hook_commands import tables_of_events
from skillvow.checks.hook_shapes import hook_documents
from skillvow.checks.mcp_servers import files_of_servers, servers_of_file
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import did_you_mean
from skillvow.hosts.manifest_shapes import CLAUDE_TOOL_EVENTS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.loaded_files import LoadedFile
from skillvow.references.wording import is_placeholder
from skillvow.skills.manifests import Plugin, declaration

_TOOL_KEYS = ("tools", "allowed-tools", "disallowedTools", "disallowed-tools")
_KNOWS_OF_PREFIXES = r"(?i)mcp__plugin_|prefix[^\n]{0,200}mcp__|mcp__[^\n]{0,200}prefix"
_MAY_FIT_A_PREFIX = r"mcp_{0,2}(?:\.[*+]|[(\[]|plugin)|(?:^|\|)\.[*+]"
_ADDS_A_SERVER = r'"mcpServers"|\bclaude mcp add\b'


def check(project: Project) -> Iterable[Finding]:
    for file in project.loaded_files:
        if "mcp__" not in file.markdown.text:
            continue
        plugin = file.claude_plugin
        if plugin is None:
            yield from _of_removed_servers(project, file)
            continue
        servers = _servers(project, plugin)
        if servers is None:
            continue
        yield from _of_unknown_servers(file, plugin, servers)
        yield from _with_a_former_prefix(project, file, plugin)
        for server in sorted(servers):
            if not _is_added_by_hand(project, plugin, server):
                yield from _unprefixed(file, plugin, server)
    for root, document in hook_documents(project.catalog):
        yield from _unprefixed_matchers(project, root, document)


def _of_removed_servers(project: Project, file: LoadedFile) -> Iterator[Finding]:
    """A user may have servers of their own, so only the change under review shows that one is missing."""
    if project.earlier is None or not file.path.startswith(".claude/"):
        return
    if "mcpServers" in file.frontmatter.data or project.snapshot.ignored([".mcp.json"]):
        return  # the server may have moved there, or be each user's to set up
    try:
        removed = _project_servers(project.earlier.snapshot) - _project_servers(project.snapshot)
    except SkillvowError:
        return
    for server in sorted(removed):
        if match := re.search(rf"\bmcp__{re.escape(server)}__", file.markdown.text):
            message = f"names a tool of the MCP server '{server}', which this change took out of .mcp.json"
            line = file.markdown.line(match.start())
            yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=f"mcp__{server}")


def _project_servers(snapshot: Snapshot) -> set[str]:
    servers = servers_of_file(snapshot, ".mcp.json") if snapshot.is_file(".mcp.json") else []
    return {server.name for server in servers}


def _of_unknown_servers(file: LoadedFile, plugin: Plugin, servers: set[str]) -> Iterator[Finding]:
    """The first tool that has the plugin's prefix, and none of its servers."""
    known = {_prefixed(plugin, server) for server in servers}
    prefix = _prefixed(plugin, "")
    for match in re.finditer(rf"\b({re.escape(prefix)}[A-Za-z\d][\w-]*?)__", file.markdown.text):
        server = match[1].removeprefix(prefix)
        if match[1] in known or is_placeholder(server):
            continue
        message = f"names a tool of the MCP server '{server}', which the plugin does not have"
        message += did_you_mean(server, servers)
        line = file.markdown.line(match.start())
        yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=match[1])
        return


def _with_a_former_prefix(project: Project, file: LoadedFile, plugin: Plugin) -> Iterator[Finding]:
    former = project.earlier.catalog.plugins if project.earlier else ()
    for name in sorted({each.name for each in former if each.root == plugin.root} - project.catalog.plugin_names):
        prefix = f"mcp__plugin_{name}_"
        if prefix in file.markdown.text:
            message = f"names a tool with `{prefix}`, which this change made `{_prefixed(plugin, '')}`"
            line = file.markdown.line(file.markdown.text.index(prefix))
            yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=prefix)


def _prefixed(plugin: Plugin, server: str) -> str:
    return re.sub(r"[^\w-]", "_", f"mcp__plugin_{plugin.name}_{server}")


def _is_added_by_hand(project: Project, plugin: Plugin, server: str) -> bool:
    """Whether the README has the user add the server too, which gives its tools their plain names."""
    readme = parsable_markdown(project.catalog, paths.join(plugin.root, "README.md"))
    return readme is not None and bool(re.search(rf"claude mcp add\b.* {re.escape(server)} ", readme.text))


def _servers(project: Project, plugin: Plugin) -> set[str] | None:
    """By its plugin.json and by its entry in a marketplace. None if some are in a bundle or a file that is not read."""
    snapshot = project.snapshot
    servers: set[str] = set()
    for declared in (declaration(each) for each in project.catalog.plugins if each.root == plugin.root):
        sources = as_list(declared.get("mcpServers"))
        if any("://" in source or not source.endswith(".json") for source in strings(sources)):
            return None
        servers.update(name for source in sources for name in mapping(source))
        try:
            for path in files_of_servers(snapshot, plugin.root, declared):
                servers.update(server.name for server in servers_of_file(snapshot, path))
        except SkillvowError:
            return None
    return servers


def _unprefixed(file: LoadedFile, plugin: Plugin, server: str) -> Iterator[Finding]:
    prefixed = _prefixed(plugin, server)
    if prefixed in file.markdown.text:
        return
    pattern = re.compile(rf"\bmcp__{re.escape(server)}(?:__[\w*-]*|(?![\w-]))")
    for line, tool in chain(_in_tool_lists(file, pattern), _in_body(file, plugin, pattern)):
        right_name = prefixed + tool.removeprefix(f"mcp__{server}")
        message = f"names `{tool}`, which is `{right_name}` once the plugin is installed"
        yield finding("unknown-agent", file.path, line, message, skill=file.skill, subject=f"mcp__{server}")
        return


def _in_tool_lists(file: LoadedFile, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    for key in _TOOL_KEYS:
        for index, tools in enumerate(strings(file.frontmatter.data.get(key))):
            if match := pattern.search(tools):
                yield file.frontmatter.document.line(key, index), match[0]


def _in_body(file: LoadedFile, plugin: Plugin, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The tools also have their plain names if the page adds the server, or `.mcp.json` is at the repository's root."""
    markdown = file.markdown
    if not plugin.root or re.search(_KNOWS_OF_PREFIXES, markdown.text) or re.search(_ADDS_A_SERVER, markdown.text):
        return
    for match in pattern.finditer(markdown.text, file.frontmatter.body):
        if markdown.region(match.start()) in ("prose", "span"):
            yield markdown.line(match.start()), match[0]


def _unprefixed_matchers(project: Project, root: str, document: Document) -> Iterator[Finding]:
    """For each of the plugin's servers, the first matcher of a hook that has only its tools' plain names."""
    matchers = {where: matcher for where, matcher in _tool_matchers(document) if "mcp__" in matcher}
    if not matchers:
        return
    plugin = next((each for each in project.catalog.plugins if each.root == root and each.host is CLAUDE), None)
    if plugin is None:
        return
    for server in sorted(_servers(project, plugin) or ()):
        prefixed = _prefixed(plugin, server)
        if _is_added_by_hand(project, plugin, server):
            continue
        served_events = {_event_of(where) for where, matcher in matchers.items() if prefixed in matcher}
        plain = (where for where, matcher in matchers.items() if _has_only_plain_names(matcher, server))
        places = (where for where in plain if _event_of(where) not in served_events)
        if where := next(places, None):
            message = f"the matcher has `mcp__{server}`, which is `{prefixed}` once the plugin is installed"
            yield finding("unknown-agent", document.path, document.line(*where), message, subject=f"mcp__{server}")


def _tool_matchers(document: Document) -> Iterator[tuple[KeyPath, str]]:
    for table, events in tables_of_events(document):
        for event in CLAUDE_TOOL_EVENTS:
            for index, group in enumerate(as_list(events.get(event))):
                if isinstance(matcher := mapping(group).get("matcher"), str):
                    yield (*table, event, index, "matcher"), matcher


def _event_of(matcher_place: KeyPath) -> KeyPath:
    """The place without its last two steps, the group's index and `matcher`."""
    return matcher_place[:-2]


def _has_only_plain_names(matcher: str, server: str) -> bool:
    """Another alternative, such as `mcp__.*post.*`, may fit the names with the prefix."""
    is_named = re.search(rf"\bmcp__{re.escape(server)}__", matcher)
    return bool(is_named) and not re.search(_MAY_FIT_A_PREFIX, matcher)
