"""`new`."""

import os

from skillvow.api.opening import PathLike, open_project
from skillvow.core.errors import SkillvowError
from skillvow.handoffs.creation import create_from_handoff, create_from_name
from skillvow.handoffs.scaffold import NewResult


def new(
    name: str | None = None, *, handoff: PathLike | None = None, folder: str | None = None, path: PathLike = "."
) -> NewResult:
    """Scaffold a skill with its contract and first cases, from a name or from an authoring handoff that passes its gate."""
    if name is not None and handoff is None:
        return create_from_name(open_project(path).catalog, name, folder)
    if handoff is not None and name is None:
        return create_from_handoff(open_project(path).catalog, os.fspath(handoff))
    raise SkillvowError("give either a name or --handoff")
