"""`rename`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.maintenance.rename.applying import RenameResult, rename_skill


def rename(old: str, new: str, *, dry_run: bool = False, path: PathLike = ".") -> RenameResult:
    """Move a skill and its mirrors, and rewrite every certain reference, all or nothing."""
    project = open_project(path)
    return rename_skill(project, project.catalog.get(old), new, dry_run=dry_run)
