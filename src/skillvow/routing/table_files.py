"""Finding trigger tables. Most repositories have none, and then need nothing else of this package."""

from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.discovery import is_fixture, is_vendored

TABLE_FILE = "skill-triggers.json"


def find_tables(snapshot: Snapshot) -> list[str]:
    """The paths of the repository's own tables, nearest the root first."""
    paths = set()
    for path in snapshot.named(TABLE_FILE):
        if not is_fixture(path) and not is_vendored(path):
            paths.add(snapshot.resolve(path) or path)
    own = (path for path in paths if not _is_another_programs(snapshot, path))
    return sorted(own, key=lambda path: (path.count("/"), path))


def _is_another_programs(snapshot: Snapshot, path: str) -> bool:
    """Whether it is sound JSON that holds something, and has neither the table's version nor any of its rows."""
    try:
        data = mapping(snapshot.document(path).data)
    except SkillvowError:
        return False
    return bool(data) and "schemaVersion" not in data and "reasonCode" not in snapshot.markdown(path).text
