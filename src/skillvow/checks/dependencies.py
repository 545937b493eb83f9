"""Plugins that depend on one that their marketplace does not have. Claude Code does not load them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from skillvow.checks.manifests import claude_marketplaces, invalid_at, plugin_manifests
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.findings import Finding
from skillvow.core.text import did_you_mean
from skillvow.core.versions import is_past_the_range
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.catalog import Catalog
from skillvow.skills.manifests import Manifest, declaration, entry_names, marketplace_entries, source_folders


def check(project: Project) -> Iterable[Finding]:
    plugins = plugin_manifests(project.catalog)
    for marketplace in claude_marketplaces(project.catalog):
        for where, entry in marketplace_entries(marketplace):
            yield from _unmet(marketplace, marketplace.document, where, entry)
        listed = (plugins.get((CLAUDE, root)) for root in sorted(set(source_folders(marketplace).values())))
        documents = [plugin.document for plugin in listed if plugin]
        for document in documents:
            yield from _unmet(marketplace, document, (), mapping(document.data))
        yield from _outgrown(marketplace, documents)


def listed_or_needed_plugins(catalog: Catalog) -> set[str]:
    """The names that a marketplace lists or a plugin depends on. Such a plugin may live in another repository."""
    listed = {name for each in claude_marketplaces(catalog) for name in entry_names(each)}
    needed = (each for plugin in catalog.plugins for each in as_list(declaration(plugin).get("dependencies")))
    return listed | {name_and_marketplace(each)[0] for each in needed}


def _outgrown(marketplace: Manifest, documents: list[Document]) -> Iterator[Finding]:
    """Only a warning, since an older version may still be had from a tag."""
    versions = {str(document.at("name")): str(document.at("version") or "") for document in documents}
    for document in documents:
        for index, dependency in enumerate(as_list(document.at("dependencies"))):
            name, source = name_and_marketplace(dependency)
            wanted = str(mapping(dependency).get("version"))
            if source in ("", marketplace.document.at("name")) and is_past_the_range(versions.get(name, ""), wanted):
                message = (
                    f"asks for '{name}' {wanted}, so {CLAUDE.title} does not load it beside today's {versions[name]}"
                )
                yield invalid_at(document, ("dependencies", index), message, "warn")


def _unmet(marketplace: Manifest, document: Document, where: KeyPath, data: dict[str, Any]) -> Iterator[Finding]:
    dependencies = data.get("dependencies")
    if not isinstance(dependencies, list):
        return
    listed = entry_names(marketplace)
    own_name = mapping(marketplace.document.data).get("name")
    for index, dependency in enumerate(dependencies):
        name, source = name_and_marketplace(dependency)
        if not re.fullmatch(r"[\w.-]+", name) or source not in ("", own_name) or name in listed:
            continue
        place = (*where, "dependencies", index)
        message = f"depends on '{name}', which its marketplace does not list, so {CLAUDE.title} does not load it"
        message += did_you_mean(name, listed, 0.8)
        yield invalid_at(document, place, message)


def name_and_marketplace(dependency: object) -> tuple[str, str]:
    """Of `mail`, `mail@acme` or `{"name": "mail", "marketplace": "acme"}`. What is not given is empty."""
    if isinstance(dependency, str):
        name, _, marketplace = dependency.partition("@")
        return name, marketplace
    fields = mapping(dependency)
    return str(fields.get("name") or ""), str(fields.get("marketplace") or "")
