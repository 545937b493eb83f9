"""Showing a rename's plan as a diff, and carrying it out."""

import contextlib
import difflib
import os
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core import files, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.maintenance.rename.plan import RenamePlan, UnsureMention


class RenameResult(Struct, frozen=True, tag_field="schema", tag="skillvow.rename.v1"):
    old: str
    new: str
    moved: dict[str, str]
    edited: list[str]
    unsure: list[UnsureMention]
    """Mentions that were left as they are."""
    diff: str


def diff_lines(snapshot: Snapshot, plan: RenamePlan) -> Iterator[str]:
    yield from (f"rename {source} => {target}" for source, target in plan.moves.items())
    yield from (f"link {plan.after(path)} -> {target}" for path, target in plan.links.items())
    for path, content in plan.edits.items():
        before, after = (
            decode(data, path, lossy=True).split("\n") for data in (snapshot.read(path, limits.PAYLOAD_BYTES), content)
        )
        yield from difflib.unified_diff(before, after, f"a/{path}", f"b/{plan.after(path)}", lineterm="", n=0)


def _relink(file: str, target: str) -> None:
    os.symlink(target, draft := f"{file}.skillvow-tmp", target_is_directory=os.path.isdir(file))
    os.replace(draft, file)


def apply(root: str, plan: RenamePlan) -> None:
    """Each step registers its own undoing, which runs if a later step fails."""

    def place(path: str) -> str:
        return os.path.join(files.inside(root, paths.parent(path)), paths.name(path))

    with contextlib.ExitStack() as undo:
        try:
            for path, target in plan.links.items():
                before = os.readlink(place(path))
                _relink(place(path), target)
                undo.callback(_relink, place(path), before)
            for source, target in plan.moves.items():
                os.rename(place(source), place(target))
                undo.callback(os.rename, place(target), place(source))
        except OSError as error:
            path = os.path.relpath(error.filename or root, root)
            raise SkillvowError(f"cannot be moved, so nothing was renamed: {error.strerror}", path) from None
        files.write_all(root, {plan.after(path): content for path, content in plan.edits.items()})
        undo.pop_all()
