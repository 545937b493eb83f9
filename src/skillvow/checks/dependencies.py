"""Plugins that depend on one that their marketplace does not have. Claude Code does not load them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from skillvow.checks.manifests import manifests_in_use, plugin_manifests
from skillvow.core.documents import Document, KeyPath, mapping, pointer
from skillvow.core.findings import Finding, finding
from skillvow.core.text import did_you_mean
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.manifests import marketplace_entries, source_folders


def check(project: Project) -> Iterable[Finding]:
    plugins = plugin_manifests(project.catalog)
    for marketplace in manifests_in_use(project.catalog):
        if marketplace.host is not CLAUDE or not marketplace.is_marketplace:
            continue
        entries = dict(marketplace_entries(marketplace))
        listed = {str(entry.get("name")) for entry in entries.values()}
        for where, entry in entries.items():
            yield from _unmet(marketplace.document, where, entry, listed)
        for root in sorted(set(source_folders(marketplace).values())):
            if plugin := plugins.get((CLAUDE, root)):
                yield from _unmet(plugin.document, (), mapping(plugin.document.data), listed)


def _unmet(document: Document, where: KeyPath, data: dict[str, Any], listed: set[str]) -> Iterator[Finding]:
    dependencies = data.get("dependencies")
    if not isinstance(dependencies, list):
        return
    for index, dependency in enumerate(dependencies):
        name = _name_in_the_same_marketplace(dependency)
        if name is None or name in listed:
            continue
        place = (*where, "dependencies", index)
        message = f"depends on '{name}', which its marketplace does not list, so {CLAUDE.title} does not load it"
        message += did_you_mean(name, listed, 0.8)
        yield finding("manifest-invalid", document.path, document.line(*place), message, subject=pointer(place))


def _name_in_the_same_marketplace(dependency: object) -> str | None:
    """None for `mail@acme` and `{"name": "mail", "marketplace": "acme"}`."""
    if isinstance(dependency, dict) and "marketplace" not in dependency:
        dependency = dependency.get("name")
    return dependency if isinstance(dependency, str) and re.fullmatch(r"[\w.-]+", dependency) else None
