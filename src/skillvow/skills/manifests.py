"""Plugins, and the skills that their manifests ship."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import HOSTS, Host

MANIFEST_NAMES = ("plugin.json", "marketplace.json", "gemini-extension.json")
_MANIFEST_FOLDERS = {".agents/plugins": HOSTS["codex"], ".github/plugin": HOSTS["copilot"]}
"""Where hosts keep manifests, besides `.<host>-plugin`."""


class ManifestEntry(Struct, frozen=True):
    """One skill's folder, or a folder of skills, that a manifest ships."""

    folder: str | None
    """None when the folder does not exist."""
    written: str
    where: KeyPath


class Plugin(Struct, frozen=True):
    name: str
    root: str
    host: Host | None
    manifest: Document
    entries: tuple[ManifestEntry, ...]


class Shipment(NamedTuple):
    """A plugin that ships a skill, and the entry of its manifest that does."""

    plugin: Plugin
    entry: ManifestEntry


class _ManifestOwner(Struct, frozen=True):
    """The folder that a manifest describes, and the host that reads it."""

    root: str
    host: Host | None


def read_plugins(snapshot: Snapshot, manifests: list[str]) -> tuple[list[Plugin], list[SkillvowError]]:
    """The plugins in these files, and an error for each file that does not parse.

    Plugins' own manifests come before marketplaces, and Claude Code's before those of other hosts.
    """
    plugins: list[Plugin] = []
    errors = []
    for path in sorted(manifests, key=lambda path: (_is_marketplace(path), ".claude-" not in path)):
        owner = _owner(snapshot, path)
        if owner is None:
            continue
        try:
            document = snapshot.document(path, repeats=True)
        except SkillvowError as error:
            errors.append(error)
            document = Document({}, path)
        if _is_marketplace(path):
            plugins += _marketplace_plugins(snapshot, document, owner)
        else:
            plugins.append(_own_plugin(snapshot, document, owner))
    return plugins, errors


def _is_marketplace(path: str) -> bool:
    return path.endswith("marketplace.json")


def _owner(snapshot: Snapshot, path: str) -> _ManifestOwner | None:
    """None for another tool's file of the same name."""
    folder = paths.parent(path)
    name = paths.name(folder)
    if path.endswith("gemini-extension.json"):
        return _ManifestOwner(folder, HOSTS["gemini"])
    if name.startswith(".") and name.endswith("-plugin"):
        return _ManifestOwner(paths.parent(folder), HOSTS.get(name[1:].removesuffix("-plugin")))
    for manifest_folder, host in _MANIFEST_FOLDERS.items():
        if f"/{folder}".endswith(f"/{manifest_folder}"):
            return _ManifestOwner(paths.parent(paths.parent(folder)), host)
    if path.endswith("plugin.json") and snapshot.is_folder(paths.join(folder, "skills")):
        return _ManifestOwner(folder, None)
    return None


def _own_plugin(snapshot: Snapshot, document: Document, owner: _ManifestOwner) -> Plugin:
    """A plugin's own manifest ships the skills that it lists, and `skills/`."""
    data = mapping(document.data)
    entries = _listed_entries(snapshot, data, where=(), root=owner.root, marketplace_root="")
    entries.append(_default_entry(owner.root, where=()))
    return Plugin(
        name=_plugin_name(data, owner.root),
        root=owner.root,
        host=owner.host,
        manifest=document,
        entries=tuple(entries),
    )


def _marketplace_plugins(snapshot: Snapshot, document: Document, owner: _ManifestOwner) -> Iterator[Plugin]:
    """A plugin in a marketplace ships the skills that it lists, or else `skills/`."""
    marketplace = mapping(document.data)
    plugins_dir = paths.join(owner.root, str(mapping(marketplace.get("metadata")).get("pluginRoot", "")))
    for index, data in enumerate(map(mapping, as_list(marketplace.get("plugins")))):
        source = _local_source(data)
        if source is None:
            continue
        root = _first_existing(snapshot, source, [plugins_dir, owner.root])
        if root is None:
            continue
        where = ("plugins", index)
        entries = _listed_entries(snapshot, data, where=where, root=root, marketplace_root=owner.root)
        if not data.get("skills"):
            entries.append(_default_entry(root, where))
        yield Plugin(
            name=_plugin_name(data, root),
            root=root,
            host=owner.host,
            manifest=document,
            entries=tuple(entries),
        )


def _local_source(data: dict[str, Any]) -> str | None:
    """The path of a marketplace's plugin, written as `"./mail"` or `{"source": "local", "path": "./mail"}`."""
    source = data.get("source")
    if mapping(source).get("source") == "local":
        source = mapping(source).get("path")
    if isinstance(source, str) and "://" not in source:
        return source
    return None


def _listed_entries(
    snapshot: Snapshot, data: dict[str, Any], *, where: KeyPath, root: str, marketplace_root: str
) -> list[ManifestEntry]:
    entries = []
    for index, written in enumerate(as_list(data.get("skills"))):
        if not isinstance(written, str):
            continue
        path = written.removeprefix("${CLAUDE_PLUGIN_ROOT}/").removesuffix("SKILL.md")
        bases = [root]
        # A plain `./skills` means the plugin's own, even if only the repository has such a folder.
        if paths.join("", path) != "skills":
            bases += [marketplace_root, "", paths.join(root, "skills")]
        entries.append(ManifestEntry(_first_existing(snapshot, path, bases), written, (*where, "skills", index)))
    return entries


def _default_entry(root: str, where: KeyPath) -> ManifestEntry:
    return ManifestEntry(paths.join(root, "skills"), "skills/", (*where, "name"))


def _first_existing(snapshot: Snapshot, path: str, bases: list[str]) -> str | None:
    candidates = (paths.join(base, path) for base in bases)
    return next(filter(snapshot.exists, candidates), None)


def _plugin_name(data: dict[str, Any], root: str) -> str:
    name = data.get("name")
    return name if isinstance(name, str) else paths.name(root)
