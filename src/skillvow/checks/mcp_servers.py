"""MCP servers of a Claude Code plugin or project that the host cannot start."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from skillvow.checks.manifests import claude_plugin_manifests, component_paths, describe, invalid_at
from skillvow.checks.named_files.executable import execute_bit_command, lacks_execute_bit
from skillvow.checks.named_files.removed import missing_script
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.mcp_servers import server_misfits
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.homes import owner_of_home

_SCRIPT = r"[\w./-]+\.(?:py|sh|[cm]?[jt]s)|(?:bin|scripts)/[\w-]+"
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}/"
_PROJECT_FILE = ".mcp.json"
_BUILT = r"(?:^|/)(?:dist|build|out|node_modules)/"


class Server(NamedTuple):
    name: str
    settings: Any
    document: Document
    where: KeyPath


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    for root, manifest in claude_plugin_manifests(project.catalog):
        servers = list(_servers_in(manifest, ("mcpServers",))) if manifest else []
        inline = {server.name for server in servers}  # these win over a file's
        for path in files_of_servers(snapshot, root, mapping(manifest.data) if manifest else {}):
            try:
                servers += [each for each in servers_of_file(snapshot, path) if each.name not in inline]
            except SkillvowError as error:
                yield replace(unreadable(error), level="warn")
        for server in servers:
            yield from _misfits(server, is_in_the_manifest=server.document is manifest)
            yield from _faults_of_scripts(project, server, root)
            if paths.parent(server.document.path):  # the root's .mcp.json also serves the author's own checkout
                yield from _in_a_home(server)
    if snapshot.is_file(_PROJECT_FILE):
        with suppress(SkillvowError):  # other programs read this file too, and some allow comments
            for server in servers_of_file(snapshot, _PROJECT_FILE):
                yield from _lost_scripts(project, server)


def files_of_servers(snapshot: Snapshot, root: str, declared: dict[str, Any]) -> list[str]:
    """The plugin's `.mcp.json`, and the files that its manifest names."""
    listed = [written for _, written in component_paths(declared, "mcpServers", ())]
    files = dict.fromkeys(paths.join(root, written) for written in (".mcp.json", *listed))
    return [path for path in files if path.endswith(".json") and snapshot.is_file(path)]


def servers_of_file(snapshot: Snapshot, path: str) -> list[Server]:
    """Keys such as `$schema` and `_comment` name no server."""
    document = snapshot.document(path, repeats=True)
    where = ("mcpServers",) if "mcpServers" in mapping(document.data) else ()
    return [each for each in _servers_in(document, where) if not each.name.startswith(("$", "_", "//"))]


def _servers_in(document: Document, where: KeyPath) -> Iterator[Server]:
    servers = mapping(document.data)
    for key in where:
        servers = mapping(servers.get(str(key)))
    for name, settings in servers.items():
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


def _faults_of_scripts(project: Project, server: Server, root: str) -> Iterator[Finding]:
    settings = mapping(server.settings)
    path = server.document.path
    for key in ("command", "args"):
        for word in strings(settings.get(key)):
            written = word.removeprefix(_PLUGIN_ROOT)
            if not re.fullmatch(_SCRIPT, written) or re.search(_BUILT, written):
                continue
            script = paths.join(root, written)
            line = server.document.line(*server.where, key)
            if word.startswith(_PLUGIN_ROOT):
                if found := missing_script(project, "an MCP server", script, path, line):
                    yield found
                elif key == "command" and lacks_execute_bit(project.snapshot, script):
                    message = f"an MCP server runs {script} directly, but git has it without the execute bit"
                    fix = execute_bit_command(project.snapshot, script)
                    yield finding("script-not-executable", path, line, message, subject=script, fix=fix)
            elif root and project.snapshot.is_file(script) and not _has_a_folder_to_start_in(settings):
                advice = f"write {_PLUGIN_ROOT}{paths.join('', written)}"
                message = f"an MCP server looks for {word} in the user's project; {advice}"
                yield finding("file-not-shipped", path, line, message, subject=word)


def _in_a_home(server: Server) -> Iterator[Finding]:
    """The first word of the command that leads into its author's home folder."""
    for key in ("command", "args"):
        for word in strings(mapping(server.settings).get(key)):
            if user := owner_of_home(word):
                message = f"an MCP server needs {paths.name(word.rstrip('/'))} from the home folder of '{user}', which nobody else has"
                line = server.document.line(*server.where, key)
                cause = Cause("home-folder", user)
                yield finding("file-not-shipped", server.document.path, line, message, subject=word, cause=cause)
                return


def _lost_scripts(project: Project, server: Server) -> Iterator[Finding]:
    """A project's server starts in the project. A script that was never there may be built, or be another program's."""
    settings = mapping(server.settings)
    for key in ("command", "args"):
        for word in strings(settings.get(key)):
            script = paths.join("", word)
            if "cwd" in settings or not re.fullmatch(_SCRIPT, word) or not project.once_had(script):
                continue
            line = server.document.line(*server.where, key)
            if found := missing_script(project, "an MCP server", script, server.document.path, line):
                yield found


def _has_a_folder_to_start_in(settings: dict[str, Any]) -> bool:
    """As with `cwd`, or `uv run --directory ${CLAUDE_PLUGIN_ROOT} server.py`."""
    return "cwd" in settings or any("CLAUDE_PLUGIN_ROOT" in word for word in strings(settings.get("args")))
