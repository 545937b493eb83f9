"""Hooks of a Claude Code plugin that the host refuses or skips."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from skillvow.checks.manifests import component_paths, describe, is_template
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping, pointer
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.hosts import manifest_shapes as shapes
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.catalog import Catalog

_EVENT = r"[A-Z][A-Za-z]+"
"""A name of another form is a comment, or an event of another host that shares the file."""


def check(project: Project) -> Iterable[Finding]:
    for _, manifest in _plugins(project.catalog):
        if manifest:
            yield from _event_faults(manifest, mapping(mapping(manifest.data).get("hooks")))
    for path in _hook_files(project.catalog):
        yield from _file_faults(project.snapshot, path)


def hook_documents(catalog: Catalog) -> Iterator[tuple[str, Document]]:
    """Each readable manifest and file that may hold a plugin's hooks, with the plugin's root."""
    yield from ((root, manifest) for root, manifest in _plugins(catalog) if manifest)
    for path, root in _hook_files(catalog).items():
        with suppress(SkillvowError):
            yield root, catalog.snapshot.document(path, repeats=True)


def _hook_files(catalog: Catalog) -> dict[str, str]:
    """The root of its plugin, by the path of each file of hooks."""
    roots = {}
    for root, manifest in _plugins(catalog):
        roots[paths.join(root, "hooks/hooks.json")] = root
        for _, written in component_paths(mapping(manifest.data) if manifest else {}, "hooks", ()):
            roots[paths.join(root, written)] = root
    return {path: roots[path] for path in sorted(roots) if path.endswith(".json") and catalog.snapshot.is_file(path)}


def _plugins(catalog: Catalog) -> Iterator[tuple[str, Document | None]]:
    """Each plugin's root, with its plugin.json. A marketplace may list a plugin that has none."""
    manifests = {each.document.path: each for each in catalog.manifests if not is_template(each)}
    for plugin in catalog.plugins:
        manifest = manifests.get(plugin.manifest.path)
        if manifest and plugin.host is CLAUDE:
            yield plugin.root, None if manifest.is_marketplace else manifest.document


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


def _event_faults(document: Document, events: dict[str, Any]) -> Iterator[Finding]:
    for event, groups in events.items():
        if not re.fullmatch(_EVENT, event):
            continue
        for where, fault in _misfits(groups, ("hooks", event)):
            found = _refused(document, where, f"{describe(document, where)} {fault}")
            if event not in shapes.CLAUDE_GUARD_EVENTS:
                message = f"{describe(document, where)} {fault}, so {CLAUDE.title} does not run the hook"
                found = replace(found, level="warn", message=message)
            yield found


def _misfits(groups: Any, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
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
    message = f"is invalid for {CLAUDE.title}: {fault}"
    return finding("manifest-invalid", document.path, document.line(*where), message, subject=pointer(where))
