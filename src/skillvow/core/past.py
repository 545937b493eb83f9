"""What a repository once had, by its recent commits."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from skillvow.core import paths
from skillvow.core.git import git, records
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode

_MAX_COMMITS = 3000
"""Reading this many takes a fraction of a second."""
_MIN_COMMITS = 20
"""Fewer are often a squashed export of work that was done elsewhere."""
_RECENT_COMMITS = 5
"""What one of these wrote is new."""
_DELETED_PATHS = ("--no-renames", "--diff-filter=D", "--name-status", "--relative", "-z")
_RENAMED_PATHS = ("--find-renames", "--diff-filter=R", "--name-status", "--relative", "-z")
_ADDED_AND_DELETED = ("--no-renames", "--diff-filter=AD", "--name-status", "--relative", "-z")
_CHANGED_PATHS = ("-m", "--format=", "--name-only", "--no-renames", "--root", "-z")
_LAST_COMMIT = ("log", "--max-count=1", "--no-show-signature")
_INVOKED_FOLDERS = ("skills", "commands", "agents")


class Past:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._root = snapshot.root
        self._texts: dict[tuple[str, str], str] = {}
        self._messages: dict[str, str] = {}
        self._renames: dict[str, dict[str, str]] = {}

    @cached_property
    def _revision(self) -> str | None:
        """None for the work tree."""
        from skillvow.core.history import revision_of

        return revision_of(self._snapshot)

    @cached_property
    def _commits(self) -> bytes:
        return git(self._root, "rev-list", f"--max-count={_MAX_COMMITS}", self._revision or "HEAD", "--") or b""

    @cached_property
    def _deletions(self) -> bytes | None:
        """None if git cannot say, as in a partial clone."""
        if not self._commits:
            return None
        return git(self._root, "diff-tree", "--stdin", "-r", *_DELETED_PATHS, stdin=self._commits)

    @cached_property
    def deleted(self) -> dict[str, str | None]:
        """Each file that was deleted or moved away, with the last commit that did so, or None if that is not yet committed.

        Some may be back.
        """
        deleted_by: dict[str, str | None] = {}
        if self._revision is None and self._commits:
            listing = self._snapshot.listing
            staged = git(self._root, "diff-index", "--cached", *_DELETED_PATHS, "HEAD", "--")
            deleted_by.update((path, None) for _, _, path in _changes(staged))
            deleted_by.update((path, None) for path in set(listing.tracked or ()).difference(listing.files))
        for commit, _, path in _changes(self._deletions):
            deleted_by.setdefault(path, commit)
        return deleted_by

    @cached_property
    def lost_names(self) -> dict[str, str]:
        """The names of the skills, commands and agents among them, each with its latest file."""
        names: dict[str, str] = {}
        for path in self.deleted:
            folder = paths.name(paths.parent(path))
            if paths.name(path).lower() == "skill.md":
                names.setdefault(folder, path)
            elif folder in _INVOKED_FOLDERS:
                names.setdefault(paths.name(path).partition(".")[0], path)
        return names

    @cached_property
    def lost_skills(self) -> dict[str, str]:
        """The SKILL.md of each deleted skill, by its name."""
        return {name: path for name, path in self.lost_names.items() if paths.name(path) == "SKILL.md"}

    @cached_property
    def last_lost_by_folder(self) -> dict[str, str]:
        """Each folder that lost a file, with the last that it lost."""
        last_lost: dict[str, str] = {}
        for path in self.deleted:
            folder = paths.parent(path)
            while folder and folder not in last_lost:
                last_lost[folder] = path
                folder = paths.parent(folder)
        return last_lost

    def outlived(self, deleted: str, page: str, line: int) -> bool:
        """Whether the page had this very line while the deleted file was there. A later line may tell of the loss."""
        line_text = self._snapshot.markdown(page).line_text(line).strip()
        commit = self.deleted[deleted]
        text_before = self._text_at(f"{commit}^" if commit else "HEAD", page)
        return line_text in map(str.strip, text_before.split("\n"))

    def old_text(self, path: str) -> str:
        """What the file held before the recent commits, under its name of the time. Empty if there are no others."""
        if not self.has_old_commits:
            return ""
        text = self._text_at(self._old_commit, path)
        if not text and path in self._old_names:
            return self._text_at(self._old_commit, self._old_names[path])
        return text

    @property
    def has_old_commits(self) -> bool:
        return self._commits.count(b"\n") > _RECENT_COMMITS

    def _text_at(self, revision: str, path: str) -> str:
        if (revision, path) not in self._texts:
            blob = git(self._root, "cat-file", "blob", f"{revision}:./{path}")
            self._texts[revision, path] = decode(blob or b"", path, lossy=True)
        return self._texts[revision, path]

    @cached_property
    def _old_commit(self) -> str:
        return self._commits.split()[_RECENT_COMMITS].decode()

    @cached_property
    def _old_names(self) -> dict[str, str]:
        return {new: old for old, new in self._renames_between(self._old_commit, self._revision or "HEAD").items()}

    def moved_to(self, path: str) -> str | None:
        """Where a deleted file is now, if the commit that deleted it added one file of its name."""
        seen = set()
        while path in self._moves and path not in seen:
            seen.add(path)
            path = self._moves[path]
            if self._snapshot.is_file(path):
                return path
        return None

    def renamed_to(self, path: str) -> str | None:
        """The path to which the commit that deleted the file renamed it, if git sees a rename."""
        commit = self.deleted.get(path)
        if commit is None:
            return None
        if commit not in self._renames:
            self._renames[commit] = self._renames_between(f"{commit}^", commit)
        return self._renames[commit].get(path)

    def _renames_between(self, old_commit: str, new_commit: str) -> dict[str, str]:
        fields = records(git(self._root, "diff-tree", "-r", *_RENAMED_PATHS, old_commit, new_commit, "--"))
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    @cached_property
    def _moves(self) -> dict[str, str]:
        """Git's own detection of renames would read the files, which is far slower."""
        output = git(self._root, "diff-tree", "--stdin", "-r", *_ADDED_AND_DELETED, stdin=self._commits)
        changes: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: {"A": [], "D": []})
        for commit, status, path in _changes(output):
            changes[commit, paths.name(path)][status].append(path)
        oldest_first = reversed(changes.values())
        return {each["D"][0]: each["A"][0] for each in oldest_first if len(each["D"]) == len(each["A"]) == 1}

    def may_have_had(self, path: str) -> bool:
        """Whether a file or folder whose path ends alike was deleted. The folders above it may have moved since."""
        return _last_two_names(path) in self._deleted_ends

    @cached_property
    def _deleted_ends(self) -> set[str]:
        lost = (each for path in self.deleted for each in (path, paths.parent(path)))
        return set(map(_last_two_names, lost))

    @cached_property
    def authors(self) -> str:
        """The names and addresses of those who made the recent commits, in lower case."""
        log = ("log", f"--max-count={_MAX_COMMITS}", "--no-show-signature", "--format=%an %ae")
        return (git(self._root, *log, self._revision or "HEAD", "--") or b"").decode(errors="replace").lower()

    def message_of_deletion(self, path: str) -> str:
        """The message of the last commit that deleted the file. Empty if none has yet."""
        commit = self.deleted[path]
        if commit is None:
            return ""
        if commit not in self._messages:
            message = git(self._root, *_LAST_COMMIT, "--format=%s%n%b", commit, "--")
            self._messages[commit] = (message or b"").decode(errors="replace")
        return self._messages[commit]

    def changed_together(self, path: str, other_path: str) -> bool:
        """Whether one commit made the last change to both files, as when a script writes them from one source."""
        if not self.is_known or not self._uncommitted.isdisjoint((path, other_path)):
            return False
        last_change = (*_LAST_COMMIT, *_CHANGED_PATHS, self._revision or "HEAD")
        return len(set(records(git(self._root, "--literal-pathspecs", *last_change, "--", path, other_path)))) == 2

    @cached_property
    def _uncommitted(self) -> set[str]:
        from skillvow.core.differences import differing_paths

        return set() if self._revision else set(differing_paths(self._root, "HEAD") or ())

    @cached_property
    def is_known(self) -> bool:
        """Whether there is enough history to say that the repository never had a file."""
        if self._commits.count(b"\n") < _MIN_COMMITS or self._deletions is None:
            return False
        return git(self._root, "rev-parse", "--is-shallow-repository") == b"false\n"


def _changes(output: bytes | None) -> Iterator[tuple[str, str, str]]:
    """The commit, the status and the path of each added or deleted file in the output of `--name-status`."""
    fields = iter(records(output))
    commit = ""
    for field in fields:
        if field in ("A", "D"):
            yield commit, field, next(fields)
        else:
            commit = field


def _last_two_names(path: str) -> str:
    return "/".join(path.split("/")[-2:])
