"""Wrong keys, and paths that lead nowhere, in a manifest for Copilot, Gemini CLI or Cursor."""

import re
from collections.abc import Iterable, Iterator

from skillvow.checks.manifests import component_paths, describe, invalid_at, manifests_in_use, may_be_built
from skillvow.core import paths
from skillvow.core.documents import KeyPath, mapping
from skillvow.core.findings import Cause, Finding
from skillvow.hosts import manifest_shapes as shapes
from skillvow.hosts.table import CLAUDE, HOSTS
from skillvow.project import Project
from skillvow.skills.manifests import CODEX, Manifest, local_source, marketplace_entries, plugin_root

_KEYS_OF_PATHS = ("agents", "commands", "hooks", "rules", "mcpServers", "contextFileName")
"""A missing skill has a finding of its own."""
_PLAIN_PATH = r"[\w.][\w./-]*"
_CURSOR = HOSTS["cursor"]
_PLUGIN_SHAPES = {HOSTS["gemini"]: shapes.GEMINI_EXTENSION, _CURSOR: shapes.CURSOR_PLUGIN}
_MARKETPLACE_SHAPES = {HOSTS["copilot"]: shapes.COPILOT_MARKETPLACE, _CURSOR: shapes.CURSOR_MARKETPLACE}
_READ_BY_GEMINI_AND_COPILOT = ("gemini-extension.json", ".github/plugin/marketplace.json")


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    for manifest in manifests_in_use(project.catalog):
        if manifest.host in (CLAUDE, CODEX, None):
            continue
        yield from _wrong_keys(manifest)
        document = manifest.document
        starts = (manifest.root, paths.parent(document.path), plugin_root(manifest) or "")
        for where, written in _written_paths(manifest):
            targets = [paths.join(start, written) for start in starts]
            if not re.fullmatch(_PLAIN_PATH, written) or paths.escapes(targets[0]):
                continue
            if any(map(snapshot.exists, targets)) or may_be_built(snapshot, targets[0]):
                continue
            message = f"{describe(document, where)} leads to {targets[0]}, which does not exist"
            yield invalid_at(document, where, message, "warn", Cause("path-absent", document.path))


def _wrong_keys(manifest: Manifest) -> Iterator[Finding]:
    """Cursor's rules are known only from its schemas, which is too little for a failure."""
    host = manifest.host
    document = manifest.document
    by_host = _MARKETPLACE_SHAPES if manifest.is_marketplace else _PLUGIN_SHAPES
    if host not in by_host or not (host is _CURSOR or document.path.endswith(_READ_BY_GEMINI_AND_COPILOT)):
        return
    for where, fault in shapes.misfits(document.data, by_host[host]):
        message = f"is invalid for {host.title}: {describe(document, where)} {fault}"
        yield invalid_at(document, where, message, "warn" if host is _CURSOR else "fail")


def _written_paths(manifest: Manifest) -> Iterator[tuple[KeyPath, str]]:
    if not manifest.is_marketplace:
        for key in _KEYS_OF_PATHS:
            yield from component_paths(mapping(manifest.document.data), key, ())
        return
    for where, entry in marketplace_entries(manifest):
        source = local_source(entry)
        if source and (source.startswith("./") or "/" not in source):  # `acme/mail` may be a repository
            yield (*where, "source"), source
