"""`file-not-shipped` for a hook: its script is here, and not where the command looks once someone else runs it."""

import re
from collections.abc import Iterator

from skillvow.checks.hook_commands import PLUGIN_ROOT, PROJECT_FOLDER, RELATIVE, HookCommand, has_a_fallback, script_in
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding
from skillvow.core.snapshot import Snapshot
from skillvow.references.homes import owner_of_home

_ABSOLUTE = r"(?:[A-Za-z]:)?(?=/)"
_AMONG_THE_USERS_PLUGINS = r"(?:~|\$\{?HOME\}?\"?)/\.claude/(?:skills|plugins)/"


def out_of_reach(snapshot: Snapshot, commands: list[HookCommand], root: str) -> Iterator[Finding]:
    """A plugin's hook starts in the user's project, on the user's machine. And only the plugin's folder is installed."""
    for command in commands:
        if "CLAUDE_PLUGIN_ROOT" in command.text:
            yield from _outside_the_plugin(snapshot, command, root)
        else:
            yield from _in_the_project(snapshot, command, root)
            yield from _in_a_home(snapshot, command, root)


def _outside_the_plugin(snapshot: Snapshot, command: HookCommand, root: str) -> Iterator[Finding]:
    match = script_in(command.text, PLUGIN_ROOT)
    if match is None or "||" in command.text:
        return
    script = paths.join(root, match["path"])
    if paths.escapes(script) or (not paths.within(script, root) and snapshot.exists(script)):
        message = f"a hook runs {match['path']}, which is outside the plugin, and only its folder is installed"
        yield command.not_shipped(message, match["path"])


def _in_the_project(snapshot: Snapshot, command: HookCommand, root: str) -> Iterator[Finding]:
    if match := script_in(command.text, RELATIVE):
        places = [paths.join(start, match["path"]) for start in (root, paths.parent(command.document.path))]
    elif (match := script_in(command.text, f"{PROJECT_FOLDER}/")) and not has_a_fallback(command.text):
        is_copied_there = match["path"].startswith(".")  # as a setup does with .claude/hooks
        places = [] if is_copied_there else [paths.join(root, match["path"])]
    else:
        return
    from_the_checkout = paths.join("", match["path"])
    if root and not root.startswith(".") and paths.within(from_the_checkout, root):
        places.append(from_the_checkout)
    if found := next(filter(snapshot.is_file, places), None):
        script = found.removeprefix(f"{root}/")
        message = f"a hook looks for {match['path']} in the user's project; write ${{CLAUDE_PLUGIN_ROOT}}/{script}"
        yield command.not_shipped(message, script)


def _in_a_home(snapshot: Snapshot, command: HookCommand, root: str) -> Iterator[Finding]:
    if has_a_fallback(command.text):
        return
    if (match := script_in(re.sub(r"\\+", "/", command.text), _ABSOLUTE)) and (user := owner_of_home(match["path"])):
        message = f"a hook runs {paths.name(match['path'])} from the home folder of '{user}', which nobody else has"
        yield command.not_shipped(message, match["path"], Cause("home-folder", user))
    elif match := script_in(command.text, _AMONG_THE_USERS_PLUGINS):
        script = _own_file_that_ends(snapshot, root, f"/skills/{match['path']}")
        if script:
            problem = f"a hook looks for {paths.name(script)} under ~/.claude, where the plugin may not be"
            yield command.not_shipped(f"{problem}; write ${{CLAUDE_PLUGIN_ROOT}}/{script}", script)


def _own_file_that_ends(snapshot: Snapshot, root: str, written: str) -> str | None:
    """The plugin's file, by its path from the plugin's root, if `written` ends with that path."""
    namesakes = (path for path in snapshot.named(paths.name(written)) if paths.within(path, root))
    from_the_root = (path.removeprefix(f"{root}/") for path in namesakes)
    return next((path for path in from_the_root if written.endswith(f"/{path}")), None)
