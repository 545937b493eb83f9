"""Hooks in the frontmatter of a skill, an agent or a command that Claude Code does not run."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from skillvow.checks.hook_commands import RELATIVE, HookCommand, has_a_fallback, hook_commands, script_in
from skillvow.checks.hook_matchers import faulty_matchers
from skillvow.checks.hook_shapes import hint_for_an_event, hook_misfits
from skillvow.checks.hook_variables import of_frontmatter
from skillvow.checks.manifests import describe
from skillvow.core import paths
from skillvow.core.documents import KeyPath, mapping, pointer
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.manifest_shapes import CLAUDE_GUARD_EVENTS, CLAUDE_HOOK_EVENTS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.loaded_files import LoadedFile


def check(project: Project) -> Iterable[Finding]:
    for file in project.loaded_files:
        if "hooks" not in file.frontmatter.data:
            continue
        is_a_plugins_agent = file.is_agent and file.claude_plugin  # whose hooks never run, whatever their shape
        if file.frontmatter.error or is_a_plugins_agent:
            continue
        if CLAUDE in file.hosts:
            yield from _faults(file)
            yield from (replace(found, skill=file.skill) for found in _faults_of_commands(project.snapshot, file))
        elif file.skill and not file.hosts:
            # Wherever it is installed, Claude Code's variables show which host is to run its hooks.
            commands = (each for each in hook_commands(file.frontmatter.document) if "CLAUDE_" in each.text)
            faults = (found for each in commands for found in of_frontmatter(each, "the folder it is installed in"))
            yield from (replace(found, skill=file.skill) for found in faults)


def _faults_of_commands(snapshot: Snapshot, file: LoadedFile) -> Iterator[Finding]:
    own_folder = _way_to_its_folder(file)
    for command in hook_commands(file.frontmatter.document):
        yield from of_frontmatter(command, own_folder)
        if script := _own_script_by_a_relative_path(snapshot, file, command):
            message = f'a hook looks for {script} in the user\'s project; write "{own_folder}/{paths.join("", script)}"'
            yield command.not_shipped(message, script)


def _way_to_its_folder(file: LoadedFile) -> str:
    folder = paths.parent(file.path)
    if file.claude_plugin is None:
        return f"${{CLAUDE_PROJECT_DIR}}/{folder}"
    return f"${{CLAUDE_PLUGIN_ROOT}}/{folder.removeprefix(file.claude_plugin.root).lstrip('/')}".rstrip("/")


def _own_script_by_a_relative_path(snapshot: Snapshot, file: LoadedFile, command: HookCommand) -> str | None:
    match = script_in(command.text, RELATIVE)
    if match is None or not file.skill or has_a_fallback(command.text):
        return None
    is_in_the_project = file.claude_plugin is None and snapshot.exists(paths.join("", match["path"]))
    is_its_own = snapshot.is_file(paths.join(paths.parent(file.path), match["path"]))
    return match["path"] if is_its_own and not is_in_the_project else None


def _faults(file: LoadedFile) -> Iterator[Finding]:
    """The first fault of each event. A key unlike any event may be another program's."""
    events = mapping(file.frontmatter.data.get("hooks"))
    if _are_for_another_program(events):
        return
    for event, groups in events.items():
        where = ("hooks", event)
        if event not in CLAUDE_HOOK_EVENTS:
            if hint := hint_for_an_event(str(event)):
                yield _fault(file, where, f"{CLAUDE.title} has no event `{event}`{hint}")
        elif groups and (misfit := next(hook_misfits(groups, where), None)):
            place, fault = misfit
            problem = f"{describe(file.frontmatter.document, place)} {fault}"
            yield _fault(file, place, f"{problem}, so {CLAUDE.title} {_effect(file, event)}")
        elif matcher := next(faulty_matchers(event, groups, where), None):
            yield _fault(file, *matcher)


def _are_for_another_program(events: dict[str, Any]) -> bool:
    """Whether no hook has one of Claude Code's events or its list of groups, and most keys are unlike any event."""
    if any(event in CLAUDE_HOOK_EVENTS or isinstance(groups, list) for event, groups in events.items()):
        return False
    misspelt = [event for event in events if hint_for_an_event(str(event))]
    return 2 * len(misspelt) < len(events)


def _effect(file: LoadedFile, event: str) -> str:
    if event not in CLAUDE_GUARD_EVENTS:
        return "does not run the hook"
    return "does not load the agent" if file.is_agent else "runs none of this file's hooks"


def _fault(file: LoadedFile, where: KeyPath, message: str) -> Finding:
    code = "host-quirk" if file.skill else "agent-invalid"
    line = file.frontmatter.document.line(*where)
    cause = Cause("wrong-shape", f"{file.path}#/hooks")
    return finding(code, file.path, line, message, skill=file.skill, subject=pointer(where[:2]), cause=cause)
