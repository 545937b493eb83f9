"""Manifests that Claude Code or Codex refuses, and paths in them that lead nowhere."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping, pointer
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.rules import Level
from skillvow.core.snapshot import Snapshot
from skillvow.hosts import manifest_shapes as shapes
from skillvow.hosts.table import CLAUDE, Host
from skillvow.project import Project
from skillvow.skills.catalog import Catalog
from skillvow.skills.manifests import (
    CODEX,
    Manifest,
    ManifestEntry,
    is_dotted,
    local_source,
    marketplace_entries,
    plugin_root,
    source_folder,
    source_folders,
)

_TEMPLATE_FOLDERS = frozenset(("template", "templates", "_template", "assets"))
_PLUGIN_MANIFEST_FOLDERS = ("", ".codex-plugin", ".claude-plugin", ".cursor-plugin")
_CONFLICTING_KEYS = ("skills", "agents", "commands", "hooks", "outputStyles")

PluginManifests = dict[tuple[Host | None, str], Manifest]
"""The plugins' own manifests, by host and root."""


def check(project: Project) -> Iterable[Finding]:
    catalog = project.catalog
    missing = list(_missing_skills(catalog))
    yield from (found for found, _ in missing)
    # One finding for each value: the first that is raised.
    reported = {(found.path, pointer(entry.where)) for found, entry in missing}
    plugins = plugin_manifests(catalog)
    for manifest in manifests_in_use(catalog):
        if manifest.host not in (CLAUDE, CODEX):
            continue
        for found in _ManifestCheck(catalog, manifest, plugins).findings():
            if (found.path, found.subject) not in reported:
                reported.add((found.path, found.subject))
                yield found


def plugin_manifests(catalog: Catalog) -> PluginManifests:
    return {(each.host, each.root): each for each in catalog.manifests if not each.is_marketplace}


def manifests_in_use(catalog: Catalog) -> list[Manifest]:
    readable = (manifest for manifest in catalog.manifests if manifest.is_readable)
    return [each for each in readable if not is_template(each) and not _is_only_a_record(catalog, each)]


def claude_marketplaces(catalog: Catalog) -> list[Manifest]:
    return [each for each in manifests_in_use(catalog) if each.is_marketplace and each.host is CLAUDE]


def local_claude_entries(catalog: Catalog) -> Iterator[tuple[str, Document, KeyPath]]:
    """For each entry whose plugin is a folder here: that folder, its marketplace, and its place there."""
    for marketplace in claude_marketplaces(catalog):
        for where, root in source_folders(marketplace).items():
            if catalog.snapshot.is_folder(root):
                yield root, marketplace.document, where


def claude_plugin_manifests(catalog: Catalog) -> list[tuple[str, Document | None]]:
    """The root of each plugin for Claude Code, with its plugin.json. A marketplace may list a plugin that has none."""
    manifests = {each.document.path: each for each in catalog.manifests if not is_template(each)}
    by_root: dict[str, Document | None] = {}
    for plugin in catalog.plugins:
        manifest = manifests.get(plugin.manifest.path)
        if manifest and plugin.host is CLAUDE:
            by_root.setdefault(plugin.root, None if manifest.is_marketplace else manifest.document)
    return list(by_root.items())


def _is_only_a_record(catalog: Catalog, manifest: Manifest) -> bool:
    """Whether no install reads it."""
    if not manifest.root:
        return False
    if manifest.is_marketplace:
        return _holds_a_plugins_details(catalog, manifest)
    return _stands_for_a_plugin_elsewhere(catalog, manifest)


def _holds_a_plugins_details(catalog: Catalog, marketplace: Manifest) -> bool:
    """Whether it lies beside a plugin.json, and has a version and none of a marketplace's keys."""
    keys = mapping(marketplace.document.data).keys()
    if "version" not in keys or not keys.isdisjoint(("plugins", "plugin", "owner")):
        return False
    return (marketplace.host, marketplace.root) in plugin_manifests(catalog)


def _stands_for_a_plugin_elsewhere(catalog: Catalog, manifest: Manifest) -> bool:
    """Whether its folder holds nothing else, and a marketplace takes the plugin of that name from another folder."""
    if len(catalog.snapshot.under(manifest.root)) > 1:
        return False
    name = mapping(manifest.document.data).get("name")
    roots = {each.root for each in catalog.plugins if each.name == name and each.manifest is not manifest.document}
    return bool(roots) and manifest.root not in roots


def _missing_skills(catalog: Catalog) -> Iterator[tuple[Finding, ManifestEntry]]:
    """Skills that a plugin's manifest lists and the repository lacks."""
    for plugin in catalog.plugins:
        for entry in plugin.entries:
            if entry.folder is not None or entry.found_elsewhere is not None:
                continue
            name = _skill_name(entry.written)
            # `"skills": "./skills/"` names no skill.
            if name == "skills" or catalog.is_external(name):
                continue
            if may_be_built(catalog.snapshot, paths.join(plugin.root, entry.written)):
                continue
            message = f"ships {entry.written}, which does not exist"
            if catalog.snapshot.is_file(paths.join(plugin.root, f"{entry.written}.md")):
                message += f"; a skill is a folder, so move {name}.md to {name}/SKILL.md"
            elif namesakes := catalog.resolve(name):
                message += f" there; the skill is in {namesakes[0].folder}"
            line = plugin.manifest.line(*entry.where)
            cause = Cause("path-absent", plugin.manifest.path)
            yield (
                finding("unknown-skill-invoked", plugin.manifest.path, line, message, subject=name, cause=cause),
                entry,
            )


def may_be_built(snapshot: Snapshot, path: str) -> bool:
    """What git ignores may be built before the plugin is published."""
    return bool(snapshot.ignored([path, path + "/"]))


def _skill_name(path: str) -> str:
    return paths.name(path.removesuffix("SKILL.md").rstrip("/"))


def is_template(manifest: Manifest) -> bool:
    """Whether it is the pattern for other plugins, as in `templates/plugin/` or `{{name}}/`."""
    *above, name = manifest.root.split("/")
    is_listed_plugin = above[-1:] == ["plugins"]
    names = above if is_listed_plugin else [*above, name]
    return "{{" in manifest.root or not _TEMPLATE_FOLDERS.isdisjoint(names)


class _ComponentFault(Struct, frozen=True):
    kind: str
    """Faults of one kind in one manifest share a cause."""
    text: str


class _ManifestCheck:
    def __init__(self, catalog: Catalog, manifest: Manifest, plugins: PluginManifests) -> None:
        self._catalog = catalog
        self._snapshot: Snapshot = catalog.snapshot
        self._manifest = manifest
        self._plugins = plugins
        self._is_claude = manifest.host is CLAUDE

    def findings(self) -> Iterator[Finding]:
        manifest = self._manifest
        yield from self._misfits(manifest.document.data, self._shape(), ())
        if manifest.is_marketplace:
            yield from self._entries()
        else:
            yield from self._components(mapping(manifest.document.data), (), manifest.root)

    def _shape(self) -> shapes.Shape:
        if self._manifest.is_marketplace:
            return shapes.CLAUDE_MARKETPLACE if self._is_claude else shapes.CODEX_MARKETPLACE
        return shapes.CLAUDE_PLUGIN if self._is_claude else shapes.CODEX_PLUGIN

    def _misfits(self, value: Any, shape: shapes.Shape, where: KeyPath) -> Iterator[Finding]:
        for place, fault in shapes.misfits(value, shape, where):
            found = self._refused(place, fault)
            if any(isinstance(step, int) for step in place):
                # One habit, such as a path with no `./`, is often in every item of a list.
                in_any_item = pointer(tuple("*" if isinstance(step, int) else step for step in place))
                found = replace(found, cause=Cause("wrong-shape", f"{found.path}#{in_any_item}"))
            yield found

    def _entries(self) -> Iterator[Finding]:
        entries = list(marketplace_entries(self._manifest))
        roots = source_folders(self._manifest)
        uses = Counter(roots.values())
        if self._is_claude:
            yield from self._reserved_name()
            yield from self._repeated_names(entries)
        for where, data in entries:
            faults = list(self._source(data, (*where, "source")))
            yield from faults
            if faults or where not in roots or not self._snapshot.is_folder(roots[where]):
                continue
            root = roots[where]
            plugin = self._plugins.get((self._manifest.host, root))
            if self._is_claude:
                yield from self._components(data, where, root)
                yield from self._conflicts(data, where, plugin)
            elif plugin and uses[root] == 1:
                yield from self._other_name(data, where, plugin)

    def _reserved_name(self) -> Iterator[Finding]:
        data = mapping(self._manifest.document.data)
        name = str(data.get("name")).lower()
        is_reserved = name in shapes.CLAUDE_RESERVED_MARKETPLACES or re.search(shapes.CLAUDE_OFFICIAL_SOUNDING, name)
        if is_reserved and not _is_anthropic(mapping(data.get("owner"))):
            yield self._refused(("name",), "is reserved for Anthropic's own marketplaces")

    def _repeated_names(self, entries: list[tuple[KeyPath, dict[str, Any]]]) -> Iterator[Finding]:
        seen = set()
        for where, data in entries:
            name = data.get("name")
            if not isinstance(name, str):
                continue
            if name in seen:
                yield self._refused((*where, "name"), "is the name of an earlier entry")
            seen.add(name)

    def _source(self, data: dict[str, Any], where: KeyPath) -> Iterator[Finding]:
        source = data.get("source")
        if self._is_claude and isinstance(source, dict):
            yield from self._remote_source(source, where)
            return
        written = source if isinstance(source, str) else local_source(data)
        if written is None:
            return
        folder = source_folder(self._manifest, written)
        may_be_bare = self._is_claude and plugin_root(self._manifest) is not None
        if not is_dotted(written) and not may_be_bare:
            yield self._refused(
                where, "must be a path that starts with ./, or an object for a remote source", "path-undotted"
            )
        elif ".." in written.split("/"):
            yield self._refused(where, "must not contain `..`; it starts at the marketplace's root", "path-upwards")
        elif self._is_absent(folder):
            yield self._refused(
                where, f"leads to {folder}, which does not exist{self._source_hint(written)}", "path-absent"
            )
        elif self._snapshot.is_file(folder):
            yield self._refused(where, "must be the plugin's folder, not a file", "path-to-file")
        elif not self._is_claude and self._lacks_manifest(data, folder):
            yield self._refused(where, "has no .codex-plugin/plugin.json")

    def _remote_source(self, source: dict[str, Any], where: KeyPath) -> Iterator[Finding]:
        kind = source.get("source")
        if not isinstance(kind, str) or kind in shapes.CLAUDE_REFUSED_SOURCES:
            kinds = ", ".join(shapes.CLAUDE_REMOTE_SOURCES)
            yield self._refused(where, f"must be a path that starts with ./, or have a `source` such as {kinds}")
        elif kind in shapes.CLAUDE_REMOTE_SOURCES:
            yield from self._misfits(source, shapes.CLAUDE_REMOTE_SOURCES[kind], where)

    def _source_hint(self, written: str) -> str:
        base = plugin_root(self._manifest)
        if base is None or not self._snapshot.exists(paths.join(base, written)):
            return ""
        return f" (`pluginRoot` does not apply; write {_relative(paths.join(base, written), self._manifest.root)})"

    def _lacks_manifest(self, data: dict[str, Any], root: str) -> bool:
        """Codex makes a manifest from an entry that has more keys than these."""
        if not data.keys() <= {"name", "source", "policy"} or not self._snapshot.is_folder(root):
            return False
        files = (paths.join(paths.join(root, folder), "plugin.json") for folder in _PLUGIN_MANIFEST_FOLDERS)
        return not any(map(self._snapshot.exists, files))

    def _components(self, data: dict[str, Any], where: KeyPath, root: str) -> Iterator[Finding]:
        for key in shapes.CLAUDE_COMPONENTS if self._is_claude else shapes.CODEX_COMPONENTS:
            for place, written in component_paths(data, key, where):
                fault = self._path_fault(key, written, root)
                if fault and self._is_claude:
                    yield self._refused(place, fault.text, fault.kind)
                elif fault:
                    yield self._warning(place, f"{fault.text}, so Codex does not load it", fault.kind)
        if self._is_claude:
            yield from self._repeated_hooks(data, where, root)

    def _path_fault(self, key: str, written: str, root: str) -> _ComponentFault | None:
        target = paths.join(root, written)
        is_left_from_a_scaffold = not self._is_claude and written.startswith("[TODO") and key != "skills"
        if "://" in written or is_left_from_a_scaffold:
            return None
        if not is_dotted(written):
            # Codex then reads its default, which is often the very path.
            is_default = paths.join("", written) in ("skills", ".mcp.json", ".app.json", "hooks/hooks.json")
            return None if is_default else _ComponentFault("path-undotted", "does not start with ./")
        if ".." in written.split("/"):
            return _ComponentFault("path-upwards", "contains `..`, and a path must stay inside the plugin")
        if key == "skills" and self._is_claude and self._snapshot.is_file(target):
            return _ComponentFault("path-to-file", "is a file, and must be the skill's folder")
        if not self._is_absent(target) or self._may_be_copied_in(written, root):
            return None
        if key == "skills" and self._catalog.is_external(_skill_name(written)):
            return None
        if key == "skills" and not self._is_claude and _skill_name(written) == "skills":
            return None  # Boilerplate in a plugin that has no skills.
        if "*" in written:
            return _ComponentFault("path-absent", "is a pattern, which the host does not expand; list each path")
        return _ComponentFault(
            "path-absent", f"leads to {target}, which does not exist{self._path_hint(key, written, root)}"
        )

    def _may_be_copied_in(self, written: str, root: str) -> bool:
        """A plugin that no marketplace here lists may be built from files at the repository's root."""
        shared = paths.join("", written)
        if paths.within(shared, root) or not self._snapshot.exists(shared):
            return False
        marketplaces = {each.document.path for each in self._catalog.manifests if each.is_marketplace}
        return not any(each.root == root and each.manifest.path in marketplaces for each in self._catalog.plugins)

    def _path_hint(self, key: str, written: str, root: str) -> str:
        for base in (paths.join(root, key), self._manifest.root, "", paths.parent(self._manifest.document.path)):
            meant = paths.join(base, written)
            if paths.within(meant, root) and self._snapshot.exists(meant):
                return f" (did you mean {_relative(meant, root)}?)"
        return ""

    def _is_absent(self, path: str) -> bool:
        return not self._snapshot.exists(path) and not may_be_built(self._snapshot, path)

    def _repeated_hooks(self, data: dict[str, Any], where: KeyPath, root: str) -> Iterator[Finding]:
        seen = set()
        for place, written in component_paths(data, "hooks", where):
            target = paths.join(root, written)
            if target == paths.join(root, "hooks/hooks.json"):
                yield self._warning(
                    place, "loads by itself, so remove it; older versions of Claude Code refuse it as a duplicate"
                )
            elif target in seen:
                yield self._refused(place, "is listed twice")
            seen.add(target)

    def _conflicts(self, data: dict[str, Any], where: KeyPath, plugin: Manifest | None) -> Iterator[Finding]:
        keys = [key for key in _CONFLICTING_KEYS if data.get(key)]
        if plugin and keys and data.get("strict") is False:
            fault = f"conflicts with {plugin.document.path}, since the entry also sets `{keys[0]}`; remove one of the two keys"
            yield self._refused((*where, "strict"), fault)

    def _other_name(self, data: dict[str, Any], where: KeyPath, plugin: Manifest) -> Iterator[Finding]:
        own = mapping(plugin.document.data).get("name")
        if isinstance(data.get("name"), str) and isinstance(own, str) and own and data["name"] != own:
            yield self._refused((*where, "name"), f"must be '{own}', as in {plugin.document.path}")

    def _refused(self, where: KeyPath, fault: str, kind: str | None = None) -> Finding:
        host = CLAUDE if self._is_claude else CODEX
        value = describe(self._manifest.document, where)
        return self._invalid(where, f"is invalid for {host.title}: {value} {fault}", kind)

    def _warning(self, where: KeyPath, fault: str, kind: str | None = None) -> Finding:
        """A fault with which the host still installs the plugin."""
        return replace(self._invalid(where, f"{describe(self._manifest.document, where)} {fault}", kind), level="warn")

    def _invalid(self, where: KeyPath, message: str, kind: str | None = None) -> Finding:
        document = self._manifest.document
        # A lone path is the first of a list of one, so that both forms have one subject.
        subject = pointer((*where, 0) if where[-1:] == ("skills",) else where)
        cause = Cause(kind, document.path) if kind else None
        return finding("manifest-invalid", document.path, document.line(*where), message, subject=subject, cause=cause)


def _is_anthropic(owner: dict[str, Any]) -> bool:
    name = str(owner.get("name")).lower()
    return bool(re.match(r"anthropic\b", name)) or str(owner.get("email")).lower().endswith("@anthropic.com")


def invalid_at(
    document: Document, where: KeyPath, message: str, level: Level = "fail", cause: Cause | None = None
) -> Finding:
    """`manifest-invalid` for one value of a manifest, or of a file of hooks or servers."""
    line = document.line(*where)
    found = finding("manifest-invalid", document.path, line, message, subject=pointer(where), cause=cause)
    return replace(found, level=level)


def describe(document: Document, where: KeyPath) -> str:
    """For example: `plugins[0].source` ("mail")."""
    if not where:
        return "the manifest"
    value = document.at(*where)
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in where).removeprefix(".")
    if value is None or isinstance(value, list | dict):
        return f"`{name}`"
    return f"`{name}` ({json.dumps(value, ensure_ascii=False)[:120]})"


def component_paths(data: dict[str, Any], key: str, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    value = data.get(key)
    if isinstance(value, str):
        yield (*where, key), value
    elif isinstance(value, dict) and key == "commands":
        for name, command in value.items():
            if isinstance(source := mapping(command).get("source"), str):
                yield (*where, key, name, "source"), source
    else:
        yield from (((*where, key, index), item) for index, item in enumerate(as_list(value)) if isinstance(item, str))


def _relative(path: str, folder: str) -> str:
    return "./" + posixpath.relpath("/" + path, "/" + folder)
