"""Symlinks in a plugin for Codex, which copies a plugin as it installs it and leaves out every one of them."""

from collections.abc import Iterable, Iterator

from skillvow.checks.manifests import manifests_in_use
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.surfaces import describes
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture
from skillvow.skills.manifests import CODEX, source_folders

_FOR_PEOPLE = (".", "LICENSE", "NOTICE", "AGENTS.md", "CLAUDE.md")


def check(project: Project) -> Iterable[Finding]:
    links = project.snapshot.listing.links
    if not links:
        return
    offered = _offered_to_codex(project.catalog)
    dropped = {
        link: root
        for root, folder in _shipped_folders(project.catalog)
        if root in offered
        for link in _links_of_a_skill(project, root, folder)
    }
    for link, root in dropped.items():
        message = f"is a symlink to {links[link]}, which Codex leaves out when it installs the plugin; commit a copy"
        yield finding("file-not-shipped", link, 1, message, subject=links[link], cause=Cause("dropped-symlink", root))


def _offered_to_codex(catalog: Catalog) -> set[str]:
    """The plugins' roots. A plugin that no marketplace here lists may be published by a build."""
    marketplaces = (each for each in manifests_in_use(catalog) if each.is_marketplace and each.host is CODEX)
    return {
        root
        for marketplace in marketplaces
        for where, root in source_folders(marketplace).items()
        if marketplace.document.at(*where, "policy", "installation") != "NOT_AVAILABLE"
    }


def _shipped_folders(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """The root of a plugin, with the folder of each skill that its own manifest ships."""
    manifests = {each.document.path for each in catalog.manifests if each.host is CODEX and not each.is_marketplace}
    for skill in catalog.skills:
        for copy in skill.copies:
            plugins = (each.plugin for each in copy.shipped if each.plugin.manifest.path in manifests)
            yield from ((plugin.root, paths.parent(copy.path)) for plugin in plugins)


def _links_of_a_skill(project: Project, root: str, folder: str) -> list[str]:
    """The link through which the plugin reaches the skill, or else the skill's own links that an agent may need."""
    links = project.snapshot.listing.links
    below_the_root = (each for each in (folder, *paths.ancestors(folder)) if each != root and paths.within(each, root))
    if on_the_way := [each for each in below_the_root if each in links]:
        return on_the_way
    if folder == root:
        return []  # most of them belong to the repository, and not to the skill
    return [link for link in links if paths.within(link, folder) and _may_be_needed(project, link)]


def _may_be_needed(project: Project, link: str) -> bool:
    is_for_people = describes(link) or paths.name(link).startswith(_FOR_PEOPLE)
    return project.snapshot.exists(link) and not is_for_people and not is_fixture(link)
