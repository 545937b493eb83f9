"""Finding trigger tables. Most repositories have none, and then need nothing else of this package."""

from skillvow.core.snapshot import Snapshot
from skillvow.skills.discovery import is_fixture, is_vendored

TABLE_FILE = "skill-triggers.json"


def find_tables(snapshot: Snapshot) -> list[str]:
    """The paths of the repository's own tables, nearest the root first."""
    paths = set()
    for path in snapshot.named(TABLE_FILE):
        if not is_fixture(path) and not is_vendored(path):
            paths.add(snapshot.resolve(path) or path)
    return sorted(paths, key=lambda path: (path.count("/"), path))
