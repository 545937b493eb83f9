"""Plugins, and the skills that their manifests ship."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import HOSTS, Host


class ManifestEntry(Struct, frozen=True):
    """One skill's folder, or a folder of skills, that a manifest ships."""

    folder: str | None
    """None when the entry names nothing."""
    written: str
    where: KeyPath


class Plugin(Struct, frozen=True):
    name: str
    root: str
    host: Host | None
    manifest: Document
    entries: tuple[ManifestEntry, ...]


def read_plugins(snapshot: Snapshot, manifests: list[str]) -> tuple[list[Plugin], list[SkillvowError]]:
    """The plugins in these files, a plugin's own manifest before a marketplace's, and the files that do not parse."""
    plugins: list[Plugin] = []
    errors = []
    for path in sorted(manifests, key=lambda path: (path.endswith("marketplace.json"), ".claude-" not in path)):
        if (place := _place(snapshot, path)) is None:
            continue
        try:
            document = snapshot.document(path, repeats=True)
        except SkillvowError as error:
            errors.append(error)
            document = Document({}, path)
        if path.endswith("marketplace.json"):
            plugins += _marketplace(snapshot, document, *place)
        else:
            plugins.append(_plugin(snapshot, document, (), mapping(document.data), *place, base=""))
    return plugins, errors


def _place(snapshot: Snapshot, path: str) -> tuple[str, Host | None] | None:
    """The folder that a manifest speaks for, and its host. None for another tool's file of the same name."""
    folder = paths.parent(path)
    name = paths.name(folder)
    if path.endswith("gemini-extension.json"):
        return folder, HOSTS["gemini"]
    if name.startswith(".") and name.endswith("-plugin"):
        return paths.parent(folder), HOSTS.get(name[1:].removesuffix("-plugin"))
    for known, host in ((".agents/plugins", "codex"), (".github/plugin", "copilot")):
        if f"/{folder}".endswith(f"/{known}"):
            return paths.parent(paths.parent(folder)), HOSTS[host]
    if path.endswith("plugin.json") and snapshot.is_folder(paths.join(folder, "skills")):
        return folder, None
    return None


def _marketplace(snapshot: Snapshot, document: Document, base: str, host: Host | None) -> Iterator[Plugin]:
    data = mapping(document.data)
    skills_dir = paths.join(base, str(mapping(data.get("metadata")).get("pluginRoot", "")))
    for index, entry in enumerate(map(mapping, as_list(data.get("plugins")))):
        source = entry.get("source")
        if mapping(source).get("source") == "local":
            source = mapping(source).get("path")
        if isinstance(source, str) and "://" not in source:
            roots = [
                root for root in (paths.join(skills_dir, source), paths.join(base, source)) if snapshot.exists(root)
            ]
            if roots:
                yield _plugin(snapshot, document, ("plugins", index), entry, roots[0], host, base=base)


def _plugin(
    snapshot: Snapshot,
    document: Document,
    at: KeyPath,
    data: dict[str, Any],
    root: str,
    host: Host | None,
    *,
    base: str,
) -> Plugin:
    entries = []
    declared = data.get("skills")
    for index, written in enumerate(as_list(declared)):
        if isinstance(written, str):
            folder = written.removeprefix("${CLAUDE_PLUGIN_ROOT}/").removesuffix("SKILL.md")
            is_own_shelf = paths.join("", folder) == "skills"
            starts = (root,) if is_own_shelf else (root, base, "", paths.join(root, "skills"))
            tried = (paths.join(start, folder) for start in starts)
            found = next(filter(snapshot.exists, tried), None)
            entries.append(ManifestEntry(found, written, (*at, "skills", index)))
    if not (at and declared):  # a marketplace entry that lists skills ships only those
        entries.append(ManifestEntry(paths.join(root, "skills"), "skills/", (*at, "name")))
    name = data.get("name")
    return Plugin(name if isinstance(name, str) else paths.name(root), root, host, document, tuple(entries))
