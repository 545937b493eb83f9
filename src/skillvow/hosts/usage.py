"""Which hosts a repository shows that it uses."""

from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import Host


def is_used(snapshot: Snapshot, host: Host) -> bool:
    """Whether the project's root holds a file or folder that is there for this host alone."""
    return any(map(snapshot.exists, host.signs))
