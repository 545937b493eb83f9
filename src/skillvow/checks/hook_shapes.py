"""Hooks of a Claude Code plugin or project that the host refuses or skips."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from skillvow.checks.hook_commands import tables_of_events
from skillvow.checks.hook_matchers import faulty_matchers
from skillvow.checks.manifests import (
    claude_marketplaces,
    claude_plugin_manifests,
    component_paths,
    describe,
    invalid_at,
)
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import did_you_mean, nearest
from skillvow.hosts import manifest_shapes as shapes
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.catalog import Catalog
from skillvow.skills.manifests import marketplace_entries

_EVENT = r"[A-Z][A-Za-z]+"
"""A name of another form is a comment, or an event of another host that shares the file."""
_NAMES_A_TOOL = r"(?:Edit|Write|Read|Bash|Git|Commit|Push|SlashCommand|ToolCall)(?![a-z])"
_MIN_SIMILARITY = 0.75
_SIMILARITY_OF_A_TYPO = 0.85


def check(project: Project) -> Iterable[Finding]:
    for _, manifest in claude_plugin_manifests(project.catalog):
        if manifest:
            for where, events in tables_of_events(manifest):
                yield from _event_faults(manifest, events, where)
            yield from _items_without_an_event(manifest)
    for marketplace in claude_marketplaces(project.catalog):
        for where, entry in marketplace_entries(marketplace):
            yield from _entry_faults(marketplace.document, mapping(entry.get("hooks")), (*where, "hooks"))
    for path in _hook_files(project.catalog):
        yield from _file_faults(project.snapshot, path)
    if project.snapshot.is_file(shapes.CLAUDE_SETTINGS):
        with suppress(SkillvowError):  # checks/hook_scripts.py reports it
            settings = project.snapshot.document(shapes.CLAUDE_SETTINGS, repeats=True)
            faults = _event_faults(settings, mapping(mapping(settings.data).get("hooks")))
            # Other hosts read this file too, each by its own rules.
            yield from (replace(found, level="warn") if found.level == "fail" else found for found in faults)


def hook_documents(catalog: Catalog) -> Iterator[tuple[str, Document]]:
    """Each readable manifest and file that may hold a plugin's hooks, with the plugin's root."""
    yield from ((root, manifest) for root, manifest in claude_plugin_manifests(catalog) if manifest)
    for path, root in _hook_files(catalog).items():
        with suppress(SkillvowError):
            yield root, catalog.snapshot.document(path, repeats=True)


def _hook_files(catalog: Catalog) -> dict[str, str]:
    """The root of its plugin, by the path of each file of hooks."""
    roots = {}
    for root, manifest in claude_plugin_manifests(catalog):
        roots[paths.join(root, "hooks/hooks.json")] = root
        for _, written in component_paths(mapping(manifest.data) if manifest else {}, "hooks", ()):
            roots[paths.join(root, written)] = root
    return {path: roots[path] for path in sorted(roots) if path.endswith(".json") and catalog.snapshot.is_file(path)}


def _file_faults(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    try:
        document = snapshot.document(path, repeats=True)
    except SkillvowError as error:
        yield unreadable(error)
        return
    data = mapping(document.data)
    if isinstance(data.get("hooks"), dict):
        yield from _event_faults(document, data["hooks"])
    elif "hooks" not in data and any(re.fullmatch(_EVENT, key) for key in data):
        yield _refused(document, ("hooks",), 'the events must be inside `{"hooks": {…}}`')
    elif "hooks" in data or "modules" not in data:
        yield _refused(document, ("hooks",), "`hooks` must be an object with a key for each event, such as `Stop`")


def _entry_faults(document: Document, events: dict[str, Any], table: KeyPath) -> Iterator[Finding]:
    """Claude Code is stricter with a marketplace's entry: any fault in its hooks stops the install."""
    for event, groups in events.items():
        where = (*table, event)
        if event in shapes.CLAUDE_HOOK_EVENTS:
            yield from _hooks_that_never_run(document, event, groups, where)
            for place, fault in hook_misfits(groups, where):
                yield _refused(document, place, f"{describe(document, place)} {fault}")
        elif _may_be_a_later_event(event):
            yield _unknown_event(document, event, where)
        else:
            hint = hint_for_an_event(event)
            yield _refused(document, where, f"{describe(document, where)} is no event such as `Stop`{hint}")


def hint_for_an_event(name: str) -> str:
    """The "did you mean" for a misspelt event, or nothing."""
    return did_you_mean(name, shapes.CLAUDE_HOOK_EVENTS, _SIMILARITY_OF_A_TYPO)


def _may_be_a_later_event(name: str) -> bool:
    """A name unlike any known one may be a later version's, or another host's. A tool has no event of its own."""
    if re.search(_NAMES_A_TOOL, name):
        return False
    return bool(re.fullmatch(_EVENT, name)) and not nearest(name, shapes.CLAUDE_HOOK_EVENTS, _MIN_SIMILARITY)


def _event_faults(document: Document, events: dict[str, Any], table: KeyPath = ("hooks",)) -> Iterator[Finding]:
    for event, groups in events.items():
        if not re.fullmatch(_EVENT, event):
            if (meant := _in_another_style(event, groups)) and meant not in events:
                message = (
                    f"{CLAUDE.title} has no event `{event}`, so it never runs these hooks; did you mean '{meant}'?"
                )
                yield invalid_at(document, (*table, event), message, "warn")
            continue
        if event not in shapes.CLAUDE_HOOK_EVENTS:
            yield _unknown_event(document, event, (*table, event))
            continue
        yield from _hooks_that_never_run(document, event, groups, (*table, event))
        for where, fault in hook_misfits(groups, (*table, event)):
            found = _refused(document, where, f"{describe(document, where)} {fault}")
            if event not in shapes.CLAUDE_GUARD_EVENTS:
                message = f"{describe(document, where)} {fault}, so {CLAUDE.title} does not run the hook"
                found = replace(found, level="warn", message=message)
            yield found


def _in_another_style(event: str, groups: Any) -> str | None:
    """The event that `pre-tool-use` means. Cursor and Copilot have `preToolUse`, but with no groups of hooks."""
    letters = re.sub("[-_]", "", event)
    has_groups = any("hooks" in mapping(group) for group in as_list(groups))
    is_switched_off = event.startswith("_")
    if is_switched_off or (letters == event and not has_groups):
        return None
    return next((each for each in shapes.CLAUDE_HOOK_EVENTS if each.lower() == letters.lower()), None)


def _hooks_that_never_run(document: Document, event: str, groups: Any, where: KeyPath) -> Iterator[Finding]:
    """They have the right shape, so the host does not complain."""
    for place, message in faulty_matchers(event, groups, where):
        yield invalid_at(document, place, message, "warn")
    if event == "SessionStart":
        yield from _prompts_at_the_start(document, groups, where)


def _prompts_at_the_start(document: Document, groups: Any, where: KeyPath) -> Iterator[Finding]:
    for group_index, group in enumerate(as_list(groups)):
        for index, hook in enumerate(as_list(mapping(group).get("hooks"))):
            if mapping(hook).get("type") == "prompt":
                message = f"{CLAUDE.title} cannot run a `prompt` hook when a session starts; use a `command` that prints the text"
                yield invalid_at(document, (*where, group_index, "hooks", index, "type"), message, "warn")


def _items_without_an_event(manifest: Document) -> Iterator[Finding]:
    """An item of a list of hooks is a file's path, or an object with a key for each event."""
    hooks = mapping(manifest.data).get("hooks")
    for index, item in enumerate(hooks if isinstance(hooks, list) else ()):
        if mapping(item) and not any(key == "hooks" or re.fullmatch(_EVENT, key) for key in item):
            message = f"`hooks[{index}]` has no event such as `Stop` for a key, so {CLAUDE.title} never runs it"
            yield invalid_at(manifest, ("hooks", index), message, "warn")


def _unknown_event(document: Document, event: str, where: KeyPath) -> Finding:
    message = f"{CLAUDE.title} has no event `{event}`, so it never runs these hooks"
    message += hint_for_an_event(event)
    return invalid_at(document, where, message, "note" if _may_be_a_later_event(event) else "warn")


def hook_misfits(groups: Any, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    yield from shapes.misfits(groups, shapes.CLAUDE_HOOK_GROUPS, where)
    if not isinstance(groups, list):
        return
    for group_index, group in enumerate(groups):
        hooks = mapping(group).get("hooks")
        if not isinstance(hooks, list):
            continue
        for index, hook in enumerate(hooks):
            if shape := shapes.CLAUDE_HOOK_TYPES.get(str(mapping(hook).get("type"))):
                yield from shapes.misfits(hook, shape, (*where, group_index, "hooks", index))


def _refused(document: Document, where: KeyPath, fault: str) -> Finding:
    return invalid_at(document, where, f"is invalid for {CLAUDE.title}: {fault}")
