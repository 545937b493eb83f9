"""Manifests of one plugin that disagree on its name or its version."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.manifests import PluginManifests, manifests_in_use, plugin_manifests
from skillvow.core import paths
from skillvow.core.documents import KeyPath, as_list, mapping, pointer
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.versions import have_one_scheme, is_a_forks_version, is_behind
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.manifests import CODEX, Manifest, marketplace_entries, source_folders

_FIRST_VERSIONS = ("0.0.0", "0.0.1", "0.1.0", "1.0.0")
"""Any two files may have one of these by chance."""


def check(project: Project) -> Iterable[Finding]:
    """One finding for each value, however many others it differs from."""
    plugins = plugin_manifests(project.catalog)
    first: dict[tuple[str, str], Finding] = {}
    for manifest in manifests_in_use(project.catalog):
        mismatches = (
            _of_entries(project, manifest, plugins) if manifest.is_marketplace else _of_twins(manifest, plugins)
        )
        for found in (*mismatches, *_behind_its_package(project, manifest)):
            first.setdefault((found.path, found.subject), found)
    return first.values()


def _of_twins(manifest: Manifest, plugins: PluginManifests) -> Iterator[Finding]:
    """One plugin with a manifest for each of several hosts has one version."""
    twin = plugins.get((CLAUDE, manifest.root))
    if twin is None:
        return
    version = _data(manifest).get("version")
    claudes_version = _data(twin).get("version")
    if manifest.host:
        yield from _if_behind(manifest, twin, claudes_version)
    is_filled_in_by_a_build = str(claudes_version).startswith("0.0.0")
    have_one_name = _data(manifest).get("name") == _data(twin).get("name")
    if have_one_name and version not in _FIRST_VERSIONS and not is_filled_in_by_a_build:
        yield from _if_behind(twin, manifest, version)


def _behind_its_package(project: Project, plugin: Manifest) -> Iterator[Finding]:
    """A release raised package.json alone. The two may be counted apart, so they must have agreed or be close."""
    path = paths.join(plugin.root, "package.json")
    own = _data(plugin).get("version")
    if plugin.is_marketplace or not isinstance(own, str) or not project.snapshot.is_file(path):
        return
    try:
        released = project.snapshot.document(path, repeats=True).at("version")
    except SkillvowError:
        return
    if not isinstance(released, str) or not is_behind(own.partition("-")[0], released):
        return
    old_version = _old_data(project, plugin.document.path).get("version")
    if old_version is None:
        go_together = own.split(".")[:2] == released.split(".")[:2] and own not in _FIRST_VERSIONS
    else:
        go_together = old_version == _old_data(project, path).get("version") and old_version not in _FIRST_VERSIONS
    if go_together:
        yield _mismatch(plugin, ("version",), own, path, released)


def _of_entries(project: Project, marketplace: Manifest, plugins: PluginManifests) -> Iterator[Finding]:
    entries = dict(marketplace_entries(marketplace))
    roots = source_folders(marketplace)
    uses = Counter(roots.values())
    for where, root in roots.items():
        plugin = plugins.get((marketplace.host, root))
        entry = entries[where]
        ignores_a_plain_manifest = marketplace.host is CODEX or (
            marketplace.host is CLAUDE and entry.get("strict") is False
        )
        if plugin is None and not ignores_a_plain_manifest:
            plugin = plugins.get((None, root))  # a plugin.json at the plugin's root
        if plugin is None:
            continue
        # Several entries with one source are different selections from it, each with a name of its own.
        if uses[root] == 1 or entry.get("name") == _data(plugin).get("name"):
            yield from _names(project, marketplace, where, entry, plugin)
            for found in _versions(marketplace, where, entry, plugin):
                is_chosen = _are_versioned_apart(project, marketplace, entry, plugin)
                yield replace(found, level="note") if is_chosen else found
        if len(entries) == 1 and root == marketplace.root and "version" not in entry:
            yield from _behind_marketplace(marketplace, plugin)


def _names(
    project: Project, marketplace: Manifest, where: KeyPath, entry: dict[str, Any], plugin: Manifest
) -> Iterator[Finding]:
    listed = entry.get("name")
    own = _data(plugin).get("name")
    if marketplace.host is CODEX:
        return  # Codex refuses the entry, which is `manifest-invalid`.
    if isinstance(listed, str) and isinstance(own, str) and own and listed != own:
        # Users install by the one name and call by the other, so by now a change of either would break something.
        yield note_if_old(project, _mismatch(marketplace, (*where, "name"), listed, plugin.document.path, own))


def _versions(marketplace: Manifest, where: KeyPath, entry: dict[str, Any], plugin: Manifest) -> Iterator[Finding]:
    listed = entry.get("version")
    own = _data(plugin).get("version")
    if not isinstance(listed, str) or not isinstance(own, str) or not own:
        return
    if is_behind(own, listed):
        yield _mismatch(plugin, ("version",), own, marketplace.document.path, listed)
    elif listed != own and have_one_scheme(own, listed) and not is_a_forks_version(own, listed):
        yield _mismatch(marketplace, (*where, "version"), listed, plugin.document.path, own)


def _are_versioned_apart(project: Project, marketplace: Manifest, entry: dict[str, Any], plugin: Manifest) -> bool:
    """Whether both versions have been raised lately, and did not agree before either. 2.1.8 and 2.1.9 are too close."""
    if str(entry.get("version")).split(".")[:2] == str(_data(plugin).get("version")).split(".")[:2]:
        return False
    old_entries = as_list(_old_data(project, marketplace.document.path).get("plugins"))
    old_entry = next((each for each in map(mapping, old_entries) if each.get("name") == entry.get("name")), {})
    versions = (old_entry.get("version"), _old_data(project, plugin.document.path).get("version"))
    if None in versions or versions[0] == versions[1]:
        return False
    return versions[0] != entry.get("version") and versions[1] != _data(plugin).get("version")


def _old_data(project: Project, path: str) -> dict[str, Any]:
    try:
        return mapping(json.loads(project.old_text(path)))
    except (ValueError, RecursionError):
        return {}


def _behind_marketplace(marketplace: Manifest, plugin: Manifest) -> Iterator[Finding]:
    """A repository that is one plugin has one version. Many leave the marketplace's at 1.0.0 for good."""
    data = _data(marketplace)
    released = mapping(data.get("metadata")).get("version", data.get("version"))
    if released != "1.0.0":
        yield from _if_behind(plugin, marketplace, released)


def _if_behind(plugin: Manifest, other: Manifest, released: object) -> Iterator[Finding]:
    own = _data(plugin).get("version")
    if isinstance(own, str) and isinstance(released, str) and is_behind(own, released):
        yield _mismatch(plugin, ("version",), own, other.document.path, released)


def _data(manifest: Manifest) -> dict[str, Any]:
    return mapping(manifest.document.data)


def _mismatch(manifest: Manifest, where: KeyPath, value: str, other_path: str, other_value: str) -> Finding:
    message = f"has the {where[-1]} '{value}', and {other_path} has '{other_value}'"
    document = manifest.document
    return finding("manifest-mismatch", document.path, document.line(*where), message, subject=pointer(where))
