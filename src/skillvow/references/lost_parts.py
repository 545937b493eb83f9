"""Agents and commands that the repository has deleted, and the lines that named them before that."""

from functools import cached_property

from skillvow.core import paths
from skillvow.core.past import Past
from skillvow.references.wording import tells_of_a_handover
from skillvow.skills.catalog import Catalog


class LostParts:
    def __init__(self, catalog: Catalog, past: Past, folder_name: str) -> None:
        """`folder_name` is `agents` or `commands`."""
        self._catalog = catalog
        self._past = past
        self._folder_name = folder_name

    @cached_property
    def files(self) -> dict[str, str]:
        """The file of each, by its name, unless a skill, a plugin, a file or a folder now has that name."""
        lost = {
            name: path
            for name, path in self._past.lost_names.items()
            if paths.name(paths.parent(path)) == self._folder_name and path.endswith(".md")
        }
        if not lost:
            return {}
        catalog = self._catalog
        taken = {*catalog.names, *catalog.plugin_names, *catalog.snapshot.stems}
        return {name: path for name, path in lost.items() if name not in taken and not catalog.is_external(name)}

    def is_left_behind(self, name: str, page: str, offset: int) -> bool:
        """Whether the line is older than the deletion, and that commit does not say that the part moved elsewhere."""
        if name not in self.files:
            return False
        line = self._catalog.snapshot.markdown(page).line(offset)
        if not self._past.outlived(self.files[name], page, line):
            return False
        return not tells_of_a_handover(self._past.message_of_deletion(self.files[name]))
