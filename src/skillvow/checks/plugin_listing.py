"""Plugins that Claude Code installs, and that then lack their parts or are left out elsewhere."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.checks.manifests import is_template
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping, pointer
from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.manifests import local_source, marketplace_entries, source_folder

_PARTS = ("skills", "commands", "agents", "hooks", ".claude-plugin")


def check(project: Project) -> Iterable[Finding]:
    for manifest in project.catalog.manifests:
        if manifest.host is not CLAUDE or is_template(manifest):
            continue
        document = manifest.document
        entries = marketplace_entries(manifest) if manifest.is_marketplace else [((), mapping(document.data))]
        for where, data in entries:
            name = data.get("name")
            if isinstance(name, str) and re.fullmatch(r"[\w-]*[A-Z_][\w-]*", name):
                message = f"names the plugin '{name}', and Claude's apps leave out one that is not in kebab-case"
                found = _warning(document, (*where, "name"), message)
                # A new name would break the installs that an old one has.
                yield replace(found, level="note") if project.has_stood(found.path, found.line) else found
            source = local_source(data) if manifest.is_marketplace else None
            folder = source_folder(manifest, source) if source else ""
            if paths.name(folder) != ".claude-plugin":
                continue
            if not any(part in data or project.snapshot.exists(f"{folder}/{part}") for part in _PARTS):
                message = f"has the `source` {source}, which holds only the manifest; name the folder above it"
                yield _warning(document, (*where, "source"), message)


def _warning(document: Document, where: KeyPath, message: str) -> Finding:
    found = finding("manifest-invalid", document.path, document.line(*where), message, subject=pointer(where))
    return replace(found, level="warn")
