"""Where the file is that a dead link was probably meant for."""

import posixpath
import re
from functools import cached_property

from skillvow.core import paths
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import nearest
from skillvow.references.links import LinkingPage
from skillvow.references.paths import is_set_aside
from skillvow.skills.catalog import Catalog

_MIN_WORDS = 3
_MIN_SIMILARITY = 0.88
_BACKUP = r"(?i)(?:^|[/._-])(?:backups?|bak|archived?)(?:[._-][^/]*)?/"


class MovedFiles:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._found: dict[tuple[str, str], str | None] = {}

    def find(self, missing: str, page: LinkingPage) -> str | None:
        """The one file or folder whose path ends most like `missing`. Of equals, the nearest to the page."""
        key = (missing, page.path)
        if key not in self._found:
            self._found[key] = self._best_match(missing, page)
        return self._found[key]

    def _best_match(self, missing: str, page: LinkingPage) -> str | None:
        if twin := self._own_file_with_another_ending(missing, page):
            return twin
        parts = missing.lower().split("/")
        for start in range(len(parts)):
            if start == len(parts) - 1:
                namesakes = self._own_namesakes(parts[-1], page)
                return namesakes[0] if len(namesakes) == 1 else None
            tail = "/" + "/".join(parts[start:])
            same_end = self._by_last_two.get((parts[-2], parts[-1]), [])
            matches = [path for path in same_end if f"/{path.lower()}".endswith(tail)]
            if matches := [path for path in matches if self._may_be_meant(path, tail, page)]:
                return _nearest(matches, page.path)
        return None

    def _own_file_with_another_ending(self, missing: str, page: LinkingPage) -> str | None:
        stem, ending = posixpath.splitext(missing)
        if not ending or not page.skill_folder or not paths.within(missing, page.skill_folder):
            return None
        neighbours = self._catalog.snapshot.under(paths.parent(missing))
        twins = [path for path in neighbours if posixpath.splitext(path)[0] == stem]
        return twins[0] if len(twins) == 1 else None

    def _own_namesakes(self, name: str, page: LinkingPage) -> list[str]:
        if page.skill_folder is None or name == "skill.md":
            return []
        own_files = self._catalog.snapshot.under(page.skill_folder)
        namesakes = (path for path in own_files if paths.name(path).lower() == name and path != page.path)
        return [path for path in namesakes if not is_set_aside(path, page.skill_folder)]

    def _may_be_meant(self, path: str, tail: str, page: LinkingPage) -> bool:
        """Many skills have a `references/api.md`, so another skill's file counts only if the link names that skill."""
        owner = self._catalog.owner(path)
        if owner is not None and page.skill_folder and paths.name(owner.folder) == paths.name(page.skill_folder):
            return paths.within(path, page.skill_folder)  # another copy is not installed with this one
        if owner is not None and owner.id == page.skill_id:
            return True
        # A fixture's SKILL.md makes no skill, but its files are as much its own.
        is_file = self._catalog.snapshot.is_file
        folder = next((above for above in paths.ancestors(path) if above and is_file(f"{above}/SKILL.md")), None)
        return folder is None or f"/{paths.name(folder).lower()}/" in f"{tail}/"

    @cached_property
    def _by_last_two(self) -> dict[tuple[str, ...], list[str]]:
        """Every file and folder, by its name and its parent's."""
        snapshot = self._catalog.snapshot
        files = [path for path in snapshot.files if path not in snapshot.listing.links or snapshot.exists(path)]
        folders = {above for folder in set(map(paths.parent, files)) for above in (folder, *paths.ancestors(folder))}
        index: dict[tuple[str, ...], list[str]] = {}
        for path in (*files, *folders):
            index.setdefault(tuple(path.lower().rsplit("/", 2)[-2:]), []).append(path)
        return index


def _nearest(candidates: list[str], path: str) -> str | None:
    above = set(paths.ancestors(path))
    shared = {each: len(above.intersection(paths.ancestors(each))) for each in candidates}
    most = max(shared.values())
    best = [each for each in candidates if shared[each] == most]
    return best[0] if len(best) == 1 else None


def only_namesake(snapshot: Snapshot, missing: str) -> str | None:
    """The repository's one file of that name, if the name has enough words to be no coincidence."""
    name = paths.name(missing)
    if len(re.split("[-_]", name)) < _MIN_WORDS:
        return None
    namesakes = [path for path in snapshot.named(name) if not re.search(_BACKUP, path)]
    return namesakes[0] if len(namesakes) == 1 else None


def twin_in_another_case(snapshot: Snapshot, missing: str, folder: str | None = None) -> str | None:
    """The file whose path differs only in its letter case below `folder`, which is by default the file's own."""
    files = snapshot.under(paths.parent(missing) if folder is None else folder)
    return next((path for path in files if path.lower() == missing.lower()), None)


def similar_neighbour(snapshot: Snapshot, missing: str) -> str | None:
    """The file in its folder that has nearly its name, as `tide_tables.md` and `sea-tide-tables.md` have for `tide-tables.md`."""
    folder = paths.parent(missing)
    names = [paths.name(path) for path in snapshot.under(folder) if paths.parent(path) == folder]
    longer = [name for name in names if name.endswith(f"-{paths.name(missing)}")]
    name = nearest(paths.name(missing), names, _MIN_SIMILARITY) or (longer[0] if len(longer) == 1 else None)
    is_a_numbered_sibling = name and re.sub(r"\d", "", name) == re.sub(r"\d", "", paths.name(missing))
    return paths.join(folder, name) if name and not is_a_numbered_sibling else None


def differing_folders(missing: str, found: str) -> tuple[str, str]:
    """What is left of two paths without their common end.

    >>> differing_folders("libs/mail/SKILL.md", "skills/mail/SKILL.md")
    ('libs', 'skills')
    """
    while missing and paths.name(missing) == paths.name(found):
        missing = paths.parent(missing)
        found = paths.parent(found)
    return missing, found
