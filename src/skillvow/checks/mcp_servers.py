"""MCP servers of a Claude Code plugin that have the wrong shape."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from skillvow.checks.manifests import claude_plugin_manifests, component_paths, describe, invalid_at
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.mcp_servers import server_misfits
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project


class Server(NamedTuple):
    name: str
    settings: Any
    document: Document
    where: KeyPath


def check(project: Project) -> Iterable[Finding]:
    for root, manifest in claude_plugin_manifests(project.catalog):
        servers, errors = servers_of_plugin(project.snapshot, root, manifest)
        yield from (replace(unreadable(error), level="warn") for error in errors)
        for server in servers:
            yield from _misfits(server, is_in_the_manifest=server.document is manifest)


def servers_of_plugin(
    snapshot: Snapshot, root: str, manifest: Document | None
) -> tuple[list[Server], list[SkillvowError]]:
    """With an error for each of its files of servers that cannot be read."""
    servers = list(servers_in(manifest, ("mcpServers",))) if manifest else []
    inline = {server.name for server in servers}  # these win over a file's
    errors = []
    for path in files_of_servers(snapshot, root, mapping(manifest.data) if manifest else {}):
        try:
            servers += [each for each in servers_of_file(snapshot, path) if each.name not in inline]
        except SkillvowError as error:
            errors.append(error)
    return servers, errors


def files_of_servers(snapshot: Snapshot, root: str, declared: dict[str, Any]) -> list[str]:
    """The plugin's `.mcp.json`, and the files that its manifest names."""
    listed = [written for _, written in component_paths(declared, "mcpServers", ())]
    files = dict.fromkeys(paths.join(root, written) for written in (".mcp.json", *listed))
    return [path for path in files if path.endswith(".json") and snapshot.is_file(path)]


def servers_of_file(snapshot: Snapshot, path: str) -> list[Server]:
    """Keys such as `$schema` and `_comment` name no server."""
    document = snapshot.document(path, repeats=True)
    where = ("mcpServers",) if "mcpServers" in mapping(document.data) else ()
    return [each for each in servers_in(document, where) if not each.name.startswith(("$", "_", "//"))]


def servers_in(document: Document, where: KeyPath) -> Iterator[Server]:
    for name, settings in mapping(document.at(*where)).items():
        yield Server(name, settings, document, (*where, name))


def _misfits(server: Server, *, is_in_the_manifest: bool) -> Iterator[Finding]:
    """A faulty server in plugin.json stops the install. One in a file of its own is only left out."""
    document = server.document
    if server.where == ("servers",) and "command" not in mapping(server.settings):
        message = f"{CLAUDE.title} starts no server under `servers`; rename it `mcpServers`"
        yield invalid_at(document, server.where, message, "warn")
        return
    for where, fault in server_misfits(server.settings, server.where):
        problem = f"{describe(document, where)} {fault}"
        if is_in_the_manifest:
            yield invalid_at(document, where, f"is invalid for {CLAUDE.title}: {problem}")
        else:
            yield invalid_at(document, where, f"{problem}, so {CLAUDE.title} does not start the server", "warn")
