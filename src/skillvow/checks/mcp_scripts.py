"""Scripts that an MCP server runs, and that are gone, out of its reach or lack the execute bit."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import PureWindowsPath

from skillvow.checks.manifests import claude_plugin_manifests, local_claude_entries, may_be_built
from skillvow.checks.mcp_servers import Server, servers_in, servers_of_file, servers_of_plugin
from skillvow.checks.named_files.executable import lacks_execute_bit, unexecutable_script
from skillvow.checks.named_files.removed import missing_script
from skillvow.checks.named_files.shipping import INVENTED_VARIABLE
from skillvow.checks.setup_texts import setup_texts
from skillvow.core import paths
from skillvow.core.documents import mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.homes import owner_of_home

_SCRIPT = r"[\w./-]+\.(?:py|sh|[cm]?[jt]s)|(?:bin|scripts)/[\w-]+"
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}/"
_PROJECT_FILE = ".mcp.json"
_BUILT = r"(?:^|/)(?:dist|build|out|node_modules)/"
_TELLS_OF_A_BUILD = r"\b(?:npm|pnpm|yarn|bun) (?:run )?(?:build|install)\b|`make\b|SessionStart"
_RUNS_ELSEWHERE = r"(?:(?:docker|podman)(?:-compose)?|container|ssh|kubectl|wsl)(?:\.exe)?"
_TAKE_A_FOLDER = ("uv", "poetry", "npm", "pnpm", "yarn", "bun")
_OPTIONS_FOR_A_FOLDER = ("--directory", "--cwd", "--dir", "--prefix", "-C")


def check(project: Project) -> Iterable[Finding]:
    for root, server in _servers_of_plugins(project):
        yield from _faults_of_scripts(project, server, root)
        yield from _out_of_reach(server)
        yield from _never_built(project, server, root)
        yield from _absent_start_folder(project, server, root)
    if project.snapshot.is_file(_PROJECT_FILE):
        with suppress(SkillvowError):  # other programs read this file too, and some allow comments
            for server in servers_of_file(project.snapshot, _PROJECT_FILE):
                yield from _lost_scripts(project, server)


def _servers_of_plugins(project: Project) -> Iterator[tuple[str, Server]]:
    """Each with its plugin's root."""
    for root, manifest in claude_plugin_manifests(project.catalog):
        servers, _ = servers_of_plugin(project.snapshot, root, manifest)
        yield from ((root, server) for server in servers)
    for root, marketplace, where in local_claude_entries(project.catalog):
        yield from ((root, server) for server in servers_in(marketplace, (*where, "mcpServers")))


def _words(server: Server) -> list[tuple[str, str]]:
    """Each word of its command, after the key that holds it."""
    return [(key, word) for key in ("command", "args") for word in strings(mapping(server.settings).get(key))]


def _runs_elsewhere(server: Server) -> bool:
    """Its paths are then those of a container or another machine, unless they start with a variable."""
    return any(re.fullmatch(_RUNS_ELSEWHERE, PureWindowsPath(word).name) for _, word in _words(server))


def _start_folder(server: Server) -> str | None:
    """The folder that it is told to start in, by `cwd` or as in `uv run --directory api server.py`."""
    if "cwd" in mapping(server.settings):
        return str(server.settings["cwd"])
    return _folder_in_an_option(server)


def _folder_in_an_option(server: Server) -> str | None:
    words = [part for _, word in _words(server) for part in word.split("=", 1)]
    return next((folder for option, folder in pairwise(words) if option in _OPTIONS_FOR_A_FOLDER), None)


def _starts_in_the_project(server: Server) -> bool:
    """Claude Code ignores `cwd`."""
    if _runs_elsewhere(server) or _folder_in_an_option(server):
        return False
    return not any("CLAUDE_PLUGIN_ROOT" in word for _, word in _words(server))


def _faults_of_scripts(project: Project, server: Server, root: str) -> Iterator[Finding]:
    path = server.document.path
    for key, word in _words(server):
        written = word.removeprefix(_PLUGIN_ROOT)
        script = paths.join(root, written)
        may_be_built = re.search(_BUILT, written) and not project.snapshot.is_file(script)
        if not re.fullmatch(_SCRIPT, written) or may_be_built:
            continue
        line = server.document.line(*server.where, key)
        if word.startswith(_PLUGIN_ROOT):
            if found := missing_script(project, "an MCP server", script, path, line):
                yield found
            elif key == "command" and lacks_execute_bit(project.snapshot, script):
                yield unexecutable_script(project.snapshot, "an MCP server", script, path, line)
        elif root and (meant := _own_script(project, server, root, word)) and _starts_in_the_project(server):
            advice = f"write {_PLUGIN_ROOT}{meant}"
            despite = ", since Claude Code ignores `cwd`" if "cwd" in mapping(server.settings) else ""
            message = f"an MCP server looks for {word} in the user's project{despite}; {advice}"
            yield finding("file-not-shipped", path, line, message, subject=word)


def _own_script(project: Project, server: Server, root: str, word: str) -> str | None:
    """The path from the plugin's root of the file that a relative word means, there or in the server's `cwd`."""
    folder = str(mapping(server.settings).get("cwd", "")).removeprefix(_PLUGIN_ROOT)
    places = (paths.join("", word), paths.join("", f"./{folder}/{word}"))
    return next((each for each in places if project.snapshot.is_file(paths.join(root, each))), None)


def _absent_start_folder(project: Project, server: Server, root: str) -> Iterator[Finding]:
    written = _start_folder(server) or ""
    settings = mapping(server.settings)
    if "cwd" not in settings and settings.get("command") not in _TAKE_A_FOLDER:
        return  # the option is the server's own
    if not written.startswith(_PLUGIN_ROOT) or _runs_elsewhere(server) or re.search(_BUILT, f"{written}/"):
        return
    folder = paths.join(root, written.removeprefix(_PLUGIN_ROOT))
    snapshot = project.snapshot
    if "$" in folder or paths.escapes(folder) or snapshot.exists(folder) or may_be_built(snapshot, folder):
        return
    line = server.document.line(*server.where, "cwd" if "cwd" in settings else "args")
    message = f"an MCP server starts in {folder}, which does not exist"
    yield finding("file-missing", server.document.path, line, message, subject=folder)


def _never_built(project: Project, server: Server, root: str) -> Iterator[Finding]:
    """An install only copies the plugin's folder, so build output must be in git, or someone must build it."""
    scripts = [(key, word) for key, word in _words(server) if re.fullmatch(_SCRIPT, word.removeprefix(_PLUGIN_ROOT))]
    if not scripts:
        return
    key, word = scripts[0]  # any later one is an argument
    written = word.removeprefix(_PLUGIN_ROOT)
    if not word.startswith(_PLUGIN_ROOT) or not re.search(_BUILT, written):
        return
    script = paths.join(root, written)
    if "node_modules/" in written or project.snapshot.exists(script) or _may_be_built(project, root):
        return
    message = f"an MCP server runs {script}, which is not in git, and an install does not build it"
    line = server.document.line(*server.where, key)
    yield finding("file-not-shipped", server.document.path, line, message, subject=word)


def _may_be_built(project: Project, root: str) -> bool:
    """Whether the plugin is published from elsewhere, or its pages or hooks speak of a build."""
    if all(root != listed for listed, _, _ in local_claude_entries(project.catalog)):
        return True
    return any(re.search(_TELLS_OF_A_BUILD, text) for text in setup_texts(project, root))


def _out_of_reach(server: Server) -> Iterator[Finding]:
    """The first word that starts with a variable that no host sets, or in its author's home folder."""
    path = server.document.path
    # The file at the root also serves the author's own checkout.
    runs_on_a_users_machine = path != _PROJECT_FILE and not _runs_elsewhere(server)
    for key, word in _words(server):
        line = server.document.line(*server.where, key)
        if invented := re.match(rf"\$\{{({INVENTED_VARIABLE})\}}", word):
            message = f"no host sets {invented[1]} for an MCP server; did you mean ${{CLAUDE_PLUGIN_ROOT}}?"
            yield finding("file-not-shipped", path, line, message, subject=invented[1])
            return
        if runs_on_a_users_machine and (user := owner_of_home(word)):
            name = PureWindowsPath(word).name
            message = f"an MCP server needs {name} from the home folder of '{user}', which nobody else has"
            yield finding("file-not-shipped", path, line, message, subject=word, cause=Cause("home-folder", user))
            return


def _lost_scripts(project: Project, server: Server) -> Iterator[Finding]:
    """A project's server starts in the project. A script that was never there may be built, or be another program's."""
    folder = _start_folder(server) or ""
    if _runs_elsewhere(server) or folder.startswith(("/", "~", "$")):
        return
    for key, word in _words(server):
        if not re.fullmatch(_SCRIPT, word) or word.startswith("/"):
            continue
        start = "" if key == "command" else paths.join("", folder)
        script = paths.join(start, word)
        if script not in project.past.deleted and not project.was_a_file_before_the_change(script):
            continue
        line = server.document.line(*server.where, key)
        if found := missing_script(project, "an MCP server", script, server.document.path, line):
            yield found
