"""Agents and commands, or folders of them, that are symlinks to nothing."""

from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.project import Project
from skillvow.references.surfaces import symlinked_agents_and_commands


def check(project: Project) -> Iterator[Finding]:
    snapshot = project.snapshot
    targets = {link: snapshot.resolve(link) for link in symlinked_agents_and_commands(project.catalog)}
    dead = {link: target for link, target in targets.items() if target is None or not snapshot.exists(target)}
    # A target that git ignores is installed or generated. It may be a file or a folder.
    ignored = snapshot.ignored(target + end for target in dead.values() if target for end in ("", "/"))
    for link, target in dead.items():
        written = snapshot.listing.links[link]
        if target is None:
            message = "is a symlink that leads back to itself"
        elif paths.escapes(target):
            message = f"is a symlink to {written}, outside the repository, so a fresh clone does not have it"
        elif target in ignored or f"{target}/" in ignored:
            continue
        else:
            message = f"is a symlink to {written}, which does not exist"
        yield finding("link-unresolved", link, 1, message, subject=written)
