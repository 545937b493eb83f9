"""Plugins that Claude Code installs, and that then lack their parts or are left out by its apps or older versions."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from skillvow.checks.age import note_if_old
from skillvow.checks.manifests import invalid_at, is_template, local_claude_entries
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.findings import Finding
from skillvow.hosts.manifest_shapes import CLAUDE_COMPONENTS, CLAUDE_RESERVED_PLUGINS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.manifests import Manifest, local_source, marketplace_entries, plugin_root, source_folder
from skillvow.skills.model import SKILL

_PARTS = ("skills", "commands", "agents", "hooks", ".claude-plugin")


def check(project: Project) -> Iterable[Finding]:
    for manifest in project.catalog.manifests:
        if manifest.host is not CLAUDE or is_template(manifest):
            continue
        entries = marketplace_entries(manifest) if manifest.is_marketplace else [((), mapping(manifest.document.data))]
        for where, data in entries:
            yield from _faults_of_the_name(project, manifest, (*where, "name"), data.get("name"))
            if manifest.is_marketplace and (source := local_source(data)):
                yield from _faults_of_the_source(project, manifest, (*where, "source"), source, data)

        if not manifest.is_marketplace:
            yield from _skills_out_of_place(project, manifest.root, manifest.document, ())
    for root, marketplace, where in local_claude_entries(project.catalog):
        if not project.snapshot.exists(paths.join(root, ".claude-plugin/plugin.json")):
            yield from _skills_out_of_place(project, root, marketplace, where)
    yield from _listed_folders_without_a_skill(project)


def _listed_folders_without_a_skill(project: Project) -> Iterator[Finding]:
    """A skill that lies too deep in such a folder has a finding of its own."""
    templates = {each.document.path for each in project.catalog.manifests if is_template(each)}
    for plugin in project.catalog.plugins:
        if plugin.host is not CLAUDE or plugin.manifest.path in templates:
            continue
        for entry in plugin.entries:
            if not entry.is_listed or not entry.folder or paths.name(entry.folder) == "skills":
                continue
            files = project.snapshot.under(entry.folder, every=True)
            if files and not any(_may_hold_a_skill(project, path) for path in files):
                message = f"ships {entry.written}, which has no {SKILL}, so {CLAUDE.title} loads nothing from it"
                yield invalid_at(plugin.manifest, entry.where, message, "warn")


def _may_hold_a_skill(project: Project, path: str) -> bool:
    listing = project.snapshot.listing
    return paths.name(path).lower() == SKILL.lower() or path in listing.links or path in listing.submodules


def _skills_out_of_place(project: Project, root: str, document: Document, where: KeyPath) -> Iterator[Finding]:
    """A plugin with no part at all, whose skills lie in a folder of another name than `skills`."""
    data = mapping(document.at(*where))
    places = (paths.join(root, part) for part in (*CLAUDE_COMPONENTS, ".mcp.json", SKILL))
    if not data or not data.keys().isdisjoint(CLAUDE_COMPONENTS) or any(map(project.snapshot.exists, places)):
        return
    copies = [each for skill in project.catalog.skills for each in skill.copies if paths.within(each.path, root)]
    if not copies or any(copy.has_host for copy in copies):
        return
    folder = paths.parent(paths.parent(copies[0].path)).removeprefix(root).lstrip("/")
    message = f'describes a plugin in which {CLAUDE.title} finds nothing; add `"skills": "./{folder}"`'
    yield invalid_at(document, (*where, "skills"), message, "warn")


def _faults_of_the_name(project: Project, manifest: Manifest, where: KeyPath, name: object) -> Iterator[Finding]:
    if not isinstance(name, str):
        return
    if re.fullmatch(r"[\w-]*[A-Z_][\w-]*", name):
        message = f"names the plugin '{name}', and Claude's apps leave out one that is not in kebab-case"
        # A new name would break the installs that an old one has.
        yield note_if_old(project, invalid_at(manifest.document, where, message, "warn"))
    elif re.fullmatch(CLAUDE_RESERVED_PLUGINS, name) and not manifest.is_marketplace:
        message = f"names the plugin '{name}'; it installs, but `claude plugin validate` reserves the name"
        yield invalid_at(manifest.document, where, message, "note")


def _faults_of_the_source(
    project: Project, marketplace: Manifest, where: KeyPath, source: str, entry: dict[str, Any]
) -> Iterator[Finding]:
    document = marketplace.document
    folder = source_folder(marketplace, source)
    if source == "." or _is_a_name_in_the_plugin_root(project, marketplace, source):
        message = f"has the `source` '{source}', for which older versions of {CLAUDE.title} refuse the marketplace"
        written = "./" + folder.removeprefix(marketplace.root).lstrip("/")
        yield note_if_old(project, invalid_at(document, where, f"{message}; write '{written}'", "warn"))
    if (
        folder
        and _holds_only_a_readme(project, folder)
        and entry.keys().isdisjoint((*CLAUDE_COMPONENTS, "dependencies"))
    ):
        yield invalid_at(document, where, f"has the `source` {source}, which holds only a README", "warn")
    if paths.name(folder) != ".claude-plugin":
        return
    if not any(part in entry or project.snapshot.exists(f"{folder}/{part}") for part in _PARTS):
        message = f"has the `source` {source}, which holds only the manifest; name the folder above it"
        yield invalid_at(document, where, message, "warn")


def _holds_only_a_readme(project: Project, folder: str) -> bool:
    return list(project.snapshot.under(folder, every=True)) == [f"{folder}/README.md"]


def _is_a_name_in_the_plugin_root(project: Project, marketplace: Manifest, source: str) -> bool:
    is_a_name = plugin_root(marketplace) is not None and bool(re.fullmatch(r"\w[\w.-]*", source))
    return is_a_name and project.snapshot.is_folder(source_folder(marketplace, source))
