"""A project as it was at a commit, and what has changed since."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct

from skillvow.core import limits, paths
from skillvow.core.blobs import BlobReader
from skillvow.core.errors import SkillvowError
from skillvow.core.git import commit, git, records
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import EXECUTABLE_MODE, SYMLINK_MODE, Listing

_MAX_UNSTAGED_MOVES = 2000
"""Their paths must fit on one command line."""


class _TreeEntry(Struct, frozen=True):
    mode: str
    kind: str
    """`blob` for a file or a symlink, `commit` for a submodule."""
    object_id: str


class _CommitTree:
    """The files of one commit."""

    def __init__(self, root: str, revision: str, reader: BlobReader) -> None:
        self.revision = revision
        self._reader = reader
        self._entries: dict[str, _TreeEntry] = {}
        output = git(root, "ls-tree", "-r", "-z", revision)
        if output is None:
            raise SkillvowError(f"git does not have the files of {revision}; in a partial clone, fetch them first")
        for record in records(output):
            fields, _, path = record.partition("\t")
            self._entries[path] = _TreeEntry(*fields.split())

    def listing(self) -> Listing:
        blobs = sorted(path for path, entry in self._entries.items() if entry.kind == "blob")
        submodule_commits = {path: entry.object_id for path, entry in self._entries.items() if entry.kind != "blob"}
        links = {}
        for path in blobs:
            if self._entries[path].mode == SYMLINK_MODE:
                links[path] = os.fsdecode(self.read(path, limits.MIB))
        return Listing(
            files=blobs,
            links=links,
            tracked=frozenset(blobs),
            submodules=tuple(submodule_commits),
            executable=frozenset(path for path in blobs if self._entries[path].mode == EXECUTABLE_MODE),
            submodule_commits=submodule_commits,
        )

    def object_id(self, path: str) -> str:
        """Empty if the commit lacks the file."""
        return self._entries[path].object_id if path in self._entries else ""

    def read(self, path: str, limit: int) -> bytes:
        return self._reader.read(self._entries[path].object_id, path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        return self._reader.chunks(self._entries[path].object_id, path)


@contextmanager
def snapshot_at(today: Snapshot, ref: str) -> Iterator[Snapshot]:
    revision = commit(today.root, ref)
    with closing(BlobReader(today.root)) as reader:
        yield Snapshot(today.root, _CommitTree(today.root, revision, reader), fallback=today.config)


def revision_of(snapshot: Snapshot) -> str | None:
    """The commit that the snapshot shows, if it shows one."""
    return snapshot.source.revision if isinstance(snapshot.source, _CommitTree) else None


def changed_since(root: str, ref: str) -> list[str]:
    """The paths that differ from `ref` in the work tree, untracked and deleted ones too."""
    from skillvow.core.differences import differing_paths

    differing = differing_paths(root, commit(root, ref))
    untracked = git(root, "ls-files", "-z", "--others", "--exclude-standard")
    if differing is None or untracked is None:
        raise SkillvowError(f"git cannot say what changed since '{ref}'; `git status` may say why")
    changed = differing + records(untracked)
    return sorted({path for path in changed if not paths.within(path, paths.STATE)})


def renames(earlier: Snapshot, today: Snapshot) -> dict[str, str]:
    """The new path of each file that git sees as moved since `earlier`.

    Until a move is staged, it counts only if the file is unchanged.
    """
    if not isinstance(earlier.source, _CommitTree):
        return {}
    revision = earlier.source.revision
    options = ("--cached", "--find-renames", "--diff-filter=R", "--name-status", "--relative", "-z")
    fields = records(git(today.root, "diff-index", *options, revision, "--"))
    staged = {old: new for old, new in zip(fields[1::3], fields[2::3], strict=True) if today.is_file(new)}
    return _unstaged_moves(earlier.source, today) | staged


def _unstaged_moves(tree: _CommitTree, today: Snapshot) -> dict[str, str]:
    """Each tracked file that is gone, with the one untracked file of its name and content."""
    tracked = today.listing.tracked or frozenset()
    gone = tracked.difference(today.listing.files)
    names = set(map(paths.name, gone))
    untracked = (path for path in today.listing.files if path not in tracked and path not in today.listing.links)
    arrived = [path for path in untracked if paths.name(path) in names]
    if not arrived or len(arrived) > _MAX_UNSTAGED_MOVES:
        return {}
    by_content: dict[tuple[str, str], list[str]] = {}
    object_ids = git(today.root, "hash-object", "--no-filters", "--", *arrived) or b""
    for path, object_id in zip(arrived, object_ids.decode().split(), strict=False):
        by_content.setdefault((paths.name(path), object_id), []).append(path)
    twins = {path: by_content.get((paths.name(path), tree.object_id(path)), []) for path in gone}
    return {old: new[0] for old, new in twins.items() if len(new) == 1}
