"""Everything that a rename will do. It is worked out in full before anything is touched."""

from msgspec import Struct, field

from skillvow.core import paths


class UnsureMention(Struct, frozen=True):
    path: str
    line: int
    text: str


class RenamePlan(Struct):
    """Every key is a path from before the moves."""

    moves: dict[str, str]
    """The new path of each file or folder that moves."""
    edits: dict[str, bytes] = field(default_factory=dict)
    """The new content of each file that changes."""
    links: dict[str, str] = field(default_factory=dict)
    """The new target of each symbolic link that changes."""
    unsure: list[UnsureMention] = field(default_factory=list)

    def new_path(self, path: str) -> str:
        """Where a path is once everything has moved.

        >>> RenamePlan({"skills/old": "skills/new"}).new_path("skills/old/SKILL.md")
        'skills/new/SKILL.md'
        """
        for source in (path, *paths.ancestors(path)):
            if source in self.moves:
                return self.moves[source] + path.removeprefix(source)
        return path
