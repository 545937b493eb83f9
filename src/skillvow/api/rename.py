"""`rename`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.core.transaction import Transaction, refuse_unfinished
from skillvow.maintenance.rename.applying import RenameResult, rename_skill


def rename(old: str, new: str, *, dry_run: bool = False, path: PathLike = ".") -> RenameResult:
    """Move a skill and its mirrors, and rewrite every certain reference, all or nothing."""
    project = open_project(path)
    if dry_run:
        refuse_unfinished(project.snapshot.root)
        return rename_skill(project, project.catalog.get(old), new, transaction=None)
    with Transaction.begin(project.snapshot.root, ["rename", old, new]) as transaction:
        if finished := transaction.recover(RenameResult):
            return finished
        project = open_project(path)  # read again, now that no other command is changing the tree
        return rename_skill(project, project.catalog.get(old), new, transaction)
