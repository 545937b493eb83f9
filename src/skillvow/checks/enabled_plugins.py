"""Plugins that a project's settings enable from the repository's own marketplace, which does not list them."""

from collections.abc import Iterable

from skillvow.checks.manifests import claude_marketplaces
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.text import did_you_mean
from skillvow.hosts.manifest_shapes import CLAUDE_SETTINGS
from skillvow.project import Project
from skillvow.skills.manifests import marketplace_entries


def check(project: Project) -> Iterable[Finding]:
    marketplace = next((each for each in claude_marketplaces(project.catalog) if not each.root), None)
    if marketplace is None or not project.snapshot.is_file(CLAUDE_SETTINGS):
        return
    try:
        settings = project.snapshot.document(CLAUDE_SETTINGS, repeats=True)
    except SkillvowError:
        return  # checks/hook_scripts.py reports it
    own_name = marketplace.document.at("name")
    listed = {str(entry.get("name")) for _, entry in marketplace_entries(marketplace)}
    renamed = mapping(marketplace.document.at("renames"))
    for key, is_enabled in mapping(settings.at("enabledPlugins")).items():
        plugin, _, source = key.partition("@")
        if not is_enabled:
            continue
        if source == own_name and plugin not in listed and not renamed.get(plugin):
            problem = f"{marketplace.document.path} lists no such plugin{did_you_mean(plugin, listed, 0.8)}"
        elif source != own_name and plugin == own_name and source in listed:
            problem = f"the plugin comes first; write {source}@{plugin}"
        else:
            continue
        line = settings.line("enabledPlugins", key)
        yield finding("manifest-mismatch", CLAUDE_SETTINGS, line, f"enables {key}, but {problem}", subject=key)
