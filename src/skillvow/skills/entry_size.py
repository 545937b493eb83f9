"""What one skill costs in a host's listing."""

from skillvow.hosts.table import Host
from skillvow.skills.frontmatter import Frontmatter


def entry_size(name: str, frontmatter: Frontmatter, host: Host) -> int:
    """The characters of its name, and of as much of its description as the host keeps."""
    size = len(frontmatter.text("description"))
    if "when_to_use" in host.keys:
        size += len(frontmatter.text("when_to_use"))
    if host.cuts_description:
        size = min(size, host.description_limit)
    return len(name) + size
