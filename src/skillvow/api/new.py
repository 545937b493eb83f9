"""`new`."""

import os
from functools import partial

from skillvow.api.opening import PathLike, open_project
from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.core.transaction import Transaction
from skillvow.handoffs.creation import create_from_handoff, create_from_name
from skillvow.handoffs.scaffold import NewResult


def new(
    name: str | None = None, *, handoff: PathLike | None = None, folder: str | None = None, path: PathLike = "."
) -> NewResult:
    """Scaffold a skill with its contract and first cases, from a name or from an authoring handoff that passes its gate."""
    if name is not None and handoff is None:
        command = ["new", name] if folder is None else ["new", name, "--in", folder]
    elif handoff is not None and name is None:
        command = ["new", "--handoff", os.fspath(handoff)]
    else:
        raise SkillvowError("give either a name or --handoff")

    with Transaction.begin(open_project(path).snapshot.root, command) as transaction:
        if finished := transaction.recover(NewResult):
            return finished
        catalog = open_project(path).catalog  # read again, now that no other command is changing the tree
        if name is not None:
            return create_from_name(catalog, name, folder, transaction)
        assert handoff is not None
        return create_from_handoff(catalog, os.fspath(handoff), folder, transaction, partial(finalise, catalog))
