"""What a repository once had, by its recent commits."""

from functools import cached_property

from skillvow.core import paths
from skillvow.core.git import git, records
from skillvow.core.snapshot import Snapshot

_MAX_COMMITS = 3000
"""Reading this many takes a fraction of a second."""
_MIN_COMMITS = 20
"""Fewer are often a squashed export of work that was done elsewhere."""
_DELETED_PATHS = ("--no-renames", "--diff-filter=D", "--name-only", "--relative", "-z")
_INVOKED_FOLDERS = ("skills", "commands", "agents")


class Past:
    def __init__(self, snapshot: Snapshot, revision: str | None = None) -> None:
        """`revision` is the commit that the snapshot shows, unless it shows the work tree."""
        self._snapshot = snapshot
        self._root = snapshot.root
        self._revision = revision

    @cached_property
    def _commits(self) -> bytes:
        return git(self._root, "rev-list", f"--max-count={_MAX_COMMITS}", self._revision or "HEAD", "--") or b""

    @cached_property
    def _deletions(self) -> bytes | None:
        """None if git cannot say, as in a partial clone."""
        if not self._commits:
            return None
        return git(self._root, "diff-tree", "--stdin", "-r", "--no-commit-id", *_DELETED_PATHS, stdin=self._commits)

    @cached_property
    def deleted(self) -> frozenset[str]:
        """The files that were deleted or moved away, by a commit or since the last. Some may be back."""
        deleted = records(self._deletions)
        if self._revision is None and self._commits:
            listing = self._snapshot.listing
            deleted += records(git(self._root, "diff-index", "--cached", *_DELETED_PATHS, "HEAD", "--"))
            deleted += set(listing.tracked or ()).difference(listing.files)
        return frozenset(deleted)

    @cached_property
    def lost_names(self) -> set[str]:
        """The names of the skills, commands and agents among them."""
        names = set()
        for path in self.deleted:
            folder = paths.name(paths.parent(path))
            if paths.name(path).lower() == "skill.md":
                names.add(folder)
            elif folder in _INVOKED_FOLDERS:
                names.add(paths.name(path).partition(".")[0])
        return names

    @cached_property
    def is_known(self) -> bool:
        """Whether there is enough history to say that the repository never had a file."""
        if self._commits.count(b"\n") < _MIN_COMMITS or self._deletions is None:
            return False
        return git(self._root, "rev-parse", "--is-shallow-repository") == b"false\n"
