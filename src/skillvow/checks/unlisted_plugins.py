"""Plugins and skills that lie among those of a marketplace, and that it leaves out."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import is_template
from skillvow.checks.unlisted_parts import IS_SET_APART, is_an_unshipped_skill
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.skills.manifests import Manifest, entry_names, source_folders
from skillvow.skills.model import SKILL

_LISTED_PER_UNLISTED_SKILL = 3
"""A marketplace that leaves out more is a selection."""


def check(project: Project) -> Iterable[Finding]:
    for manifest in project.catalog.manifests:
        if manifest.is_marketplace and manifest.is_readable and not manifest.root:
            yield from _omissions(project, manifest)


def _omissions(project: Project, marketplace: Manifest) -> Iterator[Finding]:
    path = marketplace.document.path
    listed = set(source_folders(marketplace).values())
    parents_of_listed = {paths.parent(folder) for folder in listed if folder}
    text = project.snapshot.markdown(path).text

    def is_left_out(folder: str) -> bool:
        is_in_an_entry = re.search(rf'["/]{re.escape(paths.name(folder))}["/.]', text)
        return paths.parent(folder) in parents_of_listed and not is_in_an_entry

    offered = (plugin for plugin in project.catalog.manifests if _may_be_offered(plugin, marketplace))
    names = entry_names(marketplace)
    unnamed = (plugin for plugin in offered if str(plugin.document.at("name")) not in names)
    plugins = {plugin.root: plugin.document.path for plugin in unnamed if is_left_out(plugin.root)}
    skills = {folder: file for folder, file in _skills_beside(project, listed).items() if is_left_out(folder)}
    if len(plugins) < len(listed):
        yield from (_finding(project, marketplace, "plugin", root, file) for root, file in plugins.items())
    if len(skills) * _LISTED_PER_UNLISTED_SKILL <= len(listed):
        yield from (_finding(project, marketplace, "skill", folder, file) for folder, file in skills.items())


def _skills_beside(project: Project, listed: set[str]) -> dict[str, str]:
    """The file of each skill that no plugin ships, by its folder, if most entries beside it are single skills."""
    single = [folder for folder in listed if project.snapshot.is_file(paths.join(folder, SKILL))]
    if 2 * len(single) <= len(listed):
        return {}
    unshipped = (skill for skill in project.catalog.skills if is_an_unshipped_skill(project, skill.source))
    return {skill.folder: skill.source for skill in unshipped if not re.search(IS_SET_APART, skill.name)}


def _finding(project: Project, marketplace: Manifest, kind: str, folder: str, file: str) -> Finding:
    path = marketplace.document.path
    message = f"has no entry for the {kind} in {folder}, so nobody can install it from this marketplace"
    line = marketplace.document.line("plugins")
    found = finding("manifest-mismatch", path, line, message, subject=folder, cause=Cause("unlisted", path))
    # One that is old, or once had an entry, is held back on purpose.
    is_held_back = project.old_text(file) or paths.name(folder) in project.old_text(path)
    return replace(found, level="note") if is_held_back else found


def _may_be_offered(plugin: Manifest, marketplace: Manifest) -> bool:
    """Whether it is a plugin for the marketplace's host, and neither a template nor set aside as `_draft` is."""
    if plugin.is_marketplace or plugin.host is not marketplace.host:
        return False
    return not is_template(plugin) and not paths.name(plugin.root).startswith(("_", "."))
