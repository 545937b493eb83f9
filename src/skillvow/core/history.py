"""A project as it was at a commit, and what has changed since."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from skillvow.core import files, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.git import GIT, commit, git, records
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import SYMLINK_MODE, Listing


class _TreeEntry(Struct, frozen=True):
    mode: str
    kind: str
    """`blob` for a file or a symlink, `commit` for a submodule."""
    object_id: str


class _CommitTree:
    """Reads files straight from git's objects, so nothing is checked out and no filter runs."""

    def __init__(self, root: str, revision: str, reader: "subprocess.Popen[bytes]") -> None:
        self._reader = reader
        self._entries: dict[str, _TreeEntry] = {}
        for record in records(git(root, "ls-tree", "-r", "-z", revision)):
            fields, _, path = record.partition("\t")
            self._entries[path] = _TreeEntry(*fields.split())

    def listing(self) -> Listing:
        blobs = sorted(path for path, entry in self._entries.items() if entry.kind == "blob")
        submodules = tuple(path for path, entry in self._entries.items() if entry.kind != "blob")
        links = {}
        for path in blobs:
            if self._entries[path].mode == SYMLINK_MODE:
                links[path] = os.fsdecode(self.read(path, limits.MIB))
        return Listing(files=blobs, links=links, tracked=frozenset(blobs), submodules=submodules)

    def read(self, path: str, limit: int) -> bytes:
        assert self._reader.stdin and self._reader.stdout
        self._reader.stdin.write(f"{self._entries[path].object_id}\n".encode())
        self._reader.stdin.flush()
        header = self._reader.stdout.readline().split()  # "<id> blob <size>", then the contents and a line end
        if len(header) != 3:
            raise SkillvowError("git does not have its contents at that commit", path)
        size = int(header[2])
        if size <= limit:
            return bytes(self._reader.stdout.read(size + 1)[:-1])
        for skipped in range(0, size + 1, limits.MIB):  # so that the next answer is read from its start
            self._reader.stdout.read(min(limits.MIB, size + 1 - skipped))
        raise files.too_large(path, limit)


@contextmanager
def snapshot_at(today: Snapshot, ref: str) -> Iterator[Snapshot]:
    revision = commit(today.root, ref)
    command = [*GIT, "cat-file", "--batch"]
    with subprocess.Popen(command, cwd=today.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        yield Snapshot(today.root, _CommitTree(today.root, revision, reader), fallback=today.config)


def changed_since(root: str, ref: str) -> list[str]:
    """The paths that differ from `ref` in the work tree, untracked and deleted ones too."""
    options = ("--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z")
    differing = git(root, "diff", *options, commit(root, ref), "--")
    untracked = git(root, "ls-files", "-z", "--others", "--exclude-standard")
    if differing is None or untracked is None:
        raise SkillvowError(f"git cannot say what changed since '{ref}'; `git status` may say why")
    changed = records(differing) + records(untracked)
    return sorted({path for path in changed if not paths.within(path, paths.STATE)})
