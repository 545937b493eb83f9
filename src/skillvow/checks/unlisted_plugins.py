"""Plugins that lie among those of a marketplace, and that it leaves out."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import is_template
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.skills.manifests import Manifest, local_source, marketplace_entries, source_folder

_LISTED_PER_UNLISTED = 2
"""A marketplace that leaves out more is a selection."""


def check(project: Project) -> Iterable[Finding]:
    for manifest in project.catalog.manifests:
        if manifest.is_marketplace and manifest.is_readable and not manifest.root:
            yield from _omissions(project, manifest)


def _omissions(project: Project, marketplace: Manifest) -> Iterator[Finding]:
    sources = (local_source(data) for _, data in marketplace_entries(marketplace))
    listed = {source_folder(marketplace, source) for source in sources if source}
    listed_in = Counter(map(paths.parent, listed - {""}))
    text = project.snapshot.markdown(marketplace.document.path).text
    plugins = (each for each in project.catalog.manifests if each.host is marketplace.host and not each.is_marketplace)
    unlisted = [
        each
        for each in plugins
        if listed_in[paths.parent(each.root)] and paths.name(each.root) not in text and not is_template(each)
    ]
    unlisted = [each for each in unlisted if not paths.name(each.root).startswith(("_", "."))]
    if len(unlisted) * _LISTED_PER_UNLISTED > len(listed):
        return
    for plugin in unlisted:
        path = marketplace.document.path
        message = f"has no entry for the plugin in {plugin.root}, so nobody can install it"
        line = marketplace.document.line("plugins")
        found = finding("manifest-mismatch", path, line, message, subject=plugin.root, cause=Cause("unlisted", path))
        # One that is old, or once had an entry, is held back on purpose.
        is_held_back = project.old_text(plugin.document.path) or paths.name(plugin.root) in project.old_text(path)
        yield replace(found, level="note") if is_held_back else found
