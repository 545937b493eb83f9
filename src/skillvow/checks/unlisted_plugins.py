"""Plugins that lie among those of a marketplace, and that it leaves out."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import is_template
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.skills.manifests import Manifest, source_folders

_LISTED_PER_UNLISTED = 2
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
    unlisted = [
        plugin
        for plugin in project.catalog.manifests
        if _may_be_offered(plugin, marketplace)
        and paths.parent(plugin.root) in parents_of_listed
        and paths.name(plugin.root) not in text
    ]
    if len(unlisted) * _LISTED_PER_UNLISTED > len(listed):
        return
    for plugin in unlisted:
        message = f"has no entry for the plugin in {plugin.root}, so nobody can install it"
        line = marketplace.document.line("plugins")
        found = finding("manifest-mismatch", path, line, message, subject=plugin.root, cause=Cause("unlisted", path))
        # One that is old, or once had an entry, is held back on purpose.
        is_held_back = project.old_text(plugin.document.path) or paths.name(plugin.root) in project.old_text(path)
        yield replace(found, level="note") if is_held_back else found


def _may_be_offered(plugin: Manifest, marketplace: Manifest) -> bool:
    """Whether it is a plugin for the marketplace's host, and neither a template nor set aside as `_draft` is."""
    if plugin.is_marketplace or plugin.host is not marketplace.host:
        return False
    return not is_template(plugin) and not paths.name(plugin.root).startswith(("_", "."))
