"""Agents and commands, or folders of them, of skills or of manifests, that are symlinks to nothing."""

import re
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import READERS
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.project import Project
from skillvow.references.surfaces import symlinked_agents_and_commands
from skillvow.skills.manifests import linked_manifest_folders


def check(project: Project) -> Iterator[Finding]:
    snapshot = project.snapshot
    links = [
        *symlinked_agents_and_commands(project.catalog),
        *_folders_of_skills(snapshot),
        *_grouped_skills(project),
        *linked_manifest_folders(snapshot),
    ]
    targets = {link: snapshot.resolve(link) for link in links}
    dead = {link: target for link, target in targets.items() if target is None or not snapshot.exists(target)}
    # A target that git ignores is installed or generated. It may be a file or a folder.
    ignored = snapshot.ignored(target + end for target in dead.values() if target for end in ("", "/"))
    for link, target in dead.items():
        written = snapshot.listing.links[link]
        if target is None:
            message = "is a symlink that leads back to itself"
        elif paths.escapes(target):
            if is_claudes_home_folder(snapshot):
                continue  # it is for one person's machine
            message = f"is a symlink to {written}, outside the repository, so a fresh clone does not have it"
        elif target in ignored or f"{target}/" in ignored:
            continue
        else:
            message = f"is a symlink to {written}, which does not exist"
        yield finding("link-unresolved", link, 1, message, subject=written)


def _folders_of_skills(snapshot: Snapshot) -> Iterator[str]:
    """A link that leaves the repository is left alone, since it mostly leads to a checkout of shared skills."""
    for folder in READERS:
        if folder in snapshot.listing.links and not paths.escapes(snapshot.resolve(folder) or folder):
            yield folder


def _grouped_skills(project: Project) -> Iterator[str]:
    """Links such as `skills/post/sort`, to a place in the repository. One right in `skills/` is a skill's copy."""
    copies = {paths.parent(copy.path) for skill in project.catalog.skills for copy in skill.copies}
    for link in project.snapshot.listing.links:
        if not re.fullmatch(r"skills/[^.]+/[a-z\d-]+", link) or link in copies or project.catalog.owner(link):
            continue
        target = project.snapshot.resolve(link)
        if target and not paths.escapes(target):
            yield link
