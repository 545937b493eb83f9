"""A plugin's own MCP tool, named without the prefix that Claude Code gives it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.loaded_files import LoadedFile
from skillvow.skills.manifests import Plugin, declaration

_TOOL_KEYS = ("tools", "allowed-tools", "disallowedTools", "disallowed-tools")
_KNOWS_OF_PREFIXES = r"(?i)mcp__plugin_|prefix[^\n]{0,200}mcp__|mcp__[^\n]{0,200}prefix"
_ADDS_A_SERVER = r'"mcpServers"|\bclaude mcp add\b'


def check(project: Project) -> Iterable[Finding]:
    for file in project.loaded_files:
        if "mcp__" not in file.markdown.text:
            continue
        plugin = file.claude_plugin
        if plugin is None:
            continue
        for server in sorted(_servers(project.snapshot, plugin)):
            if not _is_added_by_hand(project, plugin, server):
                yield from _unprefixed(file, plugin, server)


def _is_added_by_hand(project: Project, plugin: Plugin, server: str) -> bool:
    """Whether the README has the user add the server too, which gives its tools their plain names."""
    readme = parsable_markdown(project.catalog, paths.join(plugin.root, "README.md"))
    return readme is not None and bool(re.search(rf"claude mcp add\b.* {re.escape(server)} ", readme.text))


def _servers(snapshot: Snapshot, plugin: Plugin) -> set[str]:
    servers: set[str] = set()
    for source in (".mcp.json", *as_list(declaration(plugin).get("mcpServers"))):
        if not isinstance(source, str):
            servers.update(mapping(source))
            continue
        with suppress(SkillvowError):
            data = mapping(snapshot.document(paths.join(plugin.root, source), repeats=True).data)
            servers.update(mapping(data.get("mcpServers", data)))
    return servers


def _unprefixed(file: LoadedFile, plugin: Plugin, server: str) -> Iterator[Finding]:
    prefixed = re.sub(r"[^\w-]", "_", f"mcp__plugin_{plugin.name}_{server}")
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
