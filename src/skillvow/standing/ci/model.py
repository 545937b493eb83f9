"""A gate, and the changes that select it."""

from collections.abc import Callable

from msgspec import Struct

from skillvow.core import paths


class UnfollowedStep(Struct, frozen=True):
    """A CI step that names `skillvow verify`, where it could not be shown that a failure fails the job."""

    path: str
    line: int
    reason: str


class CiGate(Struct, frozen=True):
    path: str
    scopes: frozenset[str]
    """The folders that it verifies."""
    selected_by: Callable[[str], bool]

    def holds(self, path: str) -> bool:
        return any(paths.within(path, scope) for scope in self.scopes) and self.selected_by(path)
