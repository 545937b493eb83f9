"""Plugins that a project's settings enable from the repository's own marketplace, which does not list them."""

from collections.abc import Iterable

from skillvow.checks.own_marketplace import own_marketplace, why_unknown
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.hosts.manifest_shapes import CLAUDE_SETTINGS
from skillvow.project import Project
from skillvow.skills.manifests import entry_names


def check(project: Project) -> Iterable[Finding]:
    marketplace = own_marketplace(project.catalog)
    if marketplace is None or not project.snapshot.is_file(CLAUDE_SETTINGS):
        return
    try:
        settings = project.snapshot.document(CLAUDE_SETTINGS, repeats=True)
    except SkillvowError:
        return  # checks/hook_scripts.py reports it
    own_name = marketplace.document.at("name")
    listed = entry_names(marketplace)
    for key, is_enabled in mapping(settings.at("enabledPlugins")).items():
        plugin, _, source = key.partition("@")
        if not is_enabled:
            continue
        problem = None
        if source == own_name:
            problem = why_unknown(marketplace, plugin)
        elif plugin == own_name and source in listed:
            problem = f"the plugin comes first; write {source}@{plugin}"
        if problem is None:
            continue
        line = settings.line("enabledPlugins", key)
        yield finding("manifest-mismatch", CLAUDE_SETTINGS, line, f"enables {key}, but {problem}", subject=key)
