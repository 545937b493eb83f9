"""A project as it was at a commit, and what has changed since."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.git import GIT, commit, git, records
from skillvow.core.snapshot import Snapshot
from skillvow.core.worktree import Listing


class _CommitTree:
    """Reads files straight from git's objects, so nothing is checked out and no filter runs."""

    def __init__(self, root: str, revision: str, reader: "subprocess.Popen[bytes]") -> None:
        self._reader = reader
        self._entries: dict[str, list[str]] = {}
        for record in records(git(root, "ls-tree", "-r", "-z", revision)):
            facts, _, path = record.partition("\t")
            self._entries[path] = facts.split()

    def listing(self) -> Listing:
        blobs = sorted(path for path, (_, kind, _) in self._entries.items() if kind == "blob")
        links = {path: os.fsdecode(self.read(path, 1 << 20)) for path in blobs if self._entries[path][0] == "120000"}
        return Listing(blobs, links, frozenset(blobs), submodules=tuple(self._entries.keys() - set(blobs)))

    def read(self, path: str, limit: int) -> bytes:
        assert self._reader.stdin and self._reader.stdout
        self._reader.stdin.write(f"{self._entries[path][2]}\n".encode())
        self._reader.stdin.flush()
        header = self._reader.stdout.readline().split()
        if len(header) != 3:
            raise SkillvowError("git does not have its contents at that commit", path)
        if (size := int(header[2])) <= limit:
            return bytes(self._reader.stdout.read(size + 1)[:-1])
        for done in range(0, size + 1, 1 << 20):
            self._reader.stdout.read(min(1 << 20, size + 1 - done))
        raise files.too_large(path, limit)


@contextmanager
def snapshot_at(today: Snapshot, ref: str) -> Iterator[Snapshot]:
    root, revision = today.root, commit(today.root, ref)
    pipe = subprocess.PIPE
    with subprocess.Popen([*GIT, "cat-file", "--batch"], cwd=root, stdin=pipe, stdout=pipe) as reader:
        yield Snapshot(root, _CommitTree(root, revision, reader), fallback=today.config)


def changed_since(root: str, ref: str) -> list[str]:
    """The paths that differ from `ref` in the work tree, untracked and deleted ones too."""
    options = ("--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z")
    differing = git(root, "diff", *options, commit(root, ref), "--")
    untracked = git(root, "ls-files", "-z", "--others", "--exclude-standard")
    if differing is None or untracked is None:
        raise SkillvowError(f"git cannot say what changed since '{ref}'; `git status` may say why")
    changed = records(differing) + records(untracked)
    return sorted({path for path in changed if not paths.within(path, paths.STATE)})
