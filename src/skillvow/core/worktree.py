"""Listing the files on disk."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import files, limits, paths
from skillvow.core.blobs import BlobReader, missing_objects, not_in_clone
from skillvow.core.errors import SkillvowError
from skillvow.core.git import git, records, submodule_head

NEVER_READ = frozenset((".git", "node_modules", "__pycache__", ".venv", "site-packages", ".tox"))
SYMLINK_MODE = "120000"
EXECUTABLE_MODE = "100755"
SUBMODULE_MODE = "160000"
_CHUNK_BYTES = 1 << 16


class Listing(Struct, frozen=True):
    """What one version of a project holds."""

    files: list[str]
    """Files and symlinks."""
    links: dict[str, str]
    """The target of each symlink."""
    tracked: frozenset[str] | None
    """None outside git."""
    flattened: frozenset[str] = frozenset()
    """Symlinks that git checked out as text files."""
    submodules: tuple[str, ...] = ()
    executable: frozenset[str] = frozenset()
    """Files with the execute bit: as git has it for a tracked file, and as the disk has it for any other."""
    submodule_commits: dict[str, str] = {}
    """The commit that is checked out in each submodule or, where none is, the one that git records."""
    hidden: frozenset[str] = frozenset()
    """Those of `files` and `submodules` that a sparse checkout leaves off the disk. They are read from git."""
    unfetched: frozenset[str] = frozenset()
    """The hidden files that a partial clone lacks. Reading one is an error."""


class WorkTree:
    """The files that git tracks or does not ignore; outside git, a walk."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._blobs = BlobReader(root)
        self._hidden: dict[str, str] = {}
        """The object id of each path that a sparse checkout leaves out."""
        self._unfetched: frozenset[str] = frozenset()

    def listing(self) -> Listing:
        output = git(self.root, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
        if output is None and self._is_sparse():  # a walk would take the hidden files for deleted
            raise SkillvowError("git cannot list this sparse checkout without fetching; run `git status` first")
        if not self._is_in_git(output):
            return self._inspect(walk(self.root), git_modes={}, tracked=None)
        git_modes = {}
        untracked = []
        recorded_commits = {}
        for record in records(output):  # "H 100644 <hash> 0<tab>path", with "S" for skip-worktree, or "? path"
            if record[0] == "?":
                untracked.append(record[2:].rstrip("/"))
                continue
            fields, _, path = record.partition("\t")
            git_modes[path] = fields[2:8]
            if git_modes[path] == SUBMODULE_MODE:
                recorded_commits[path] = fields.split()[2]
            if record[0] == "S" and not os.path.lexists(f"{self.root}/{path}"):
                self._hidden[path] = fields.split()[2]
        listing = self._inspect([*git_modes, *untracked], git_modes=git_modes, tracked=frozenset(git_modes))
        listing = self._with_hidden(listing, git_modes)
        return self._with_submodule_commits(listing, recorded_commits)

    def _with_hidden(self, listing: Listing, git_modes: dict[str, str]) -> Listing:
        if not self._hidden:
            return listing
        submodules = [path for path in self._hidden if git_modes[path] == SUBMODULE_MODE]
        hidden_files = self._hidden.keys() - submodules
        missing = missing_objects(self.root)
        self._unfetched = frozenset(path for path in hidden_files if self._hidden[path] in missing)
        links = dict(listing.links)
        for path in hidden_files:
            if git_modes[path] == SYMLINK_MODE:
                with contextlib.suppress(SkillvowError):  # listed as a file, so that reading it says what is wrong
                    links[path] = os.fsdecode(self.read(path, limits.MIB))
        return replace(
            listing,
            files=sorted(hidden_files.union(listing.files)),
            links=links,
            submodules=tuple(sorted([*listing.submodules, *submodules])),
            executable=listing.executable | {path for path in hidden_files if git_modes[path] == EXECUTABLE_MODE},
            hidden=frozenset(self._hidden),
            unfetched=self._unfetched,
        )

    def _with_submodule_commits(self, listing: Listing, recorded_commits: dict[str, str]) -> Listing:
        commits = {}
        for path in listing.submodules:
            if commit := submodule_head(f"{self.root}/{path}") or recorded_commits.get(path):
                commits[path] = commit
        return replace(listing, submodule_commits=commits)

    def _is_sparse(self) -> bool:
        return any(record[0] == "S" for record in records(git(self.root, "ls-files", "-z", "-t")))

    def _is_in_git(self, output: bytes | None) -> bool:
        """Git lists nothing both in an empty repository and in a folder that it ignores. Only the first counts."""
        if output is None:
            return False
        return bool(output) or os.path.exists(os.path.join(self.root, ".git"))

    def _inspect(
        self, candidates: Iterable[str], *, git_modes: dict[str, str], tracked: frozenset[str] | None
    ) -> Listing:
        """Sort the paths by what they are on disk, and drop those that are gone."""
        present = []
        links = {}
        flattened = set()
        executable = set()
        submodules = []
        real_folders = {"": True}
        prefix = os.path.join(self.root, "")
        for path in candidates:
            try:
                mode = os.lstat(prefix + path).st_mode
            except PermissionError:
                mode = stat.S_IFREG  # listed, so that reading it says why it cannot be read
            except OSError:
                continue
            if stat.S_ISDIR(mode):
                if path not in git_modes or git_modes[path] == SUBMODULE_MODE:  # or a nested repository
                    submodules.append(path)
                continue
            if path.endswith(files.TEMPORARY_SUFFIX) or not self._is_real(paths.parent(path), real_folders):
                continue
            present.append(path)
            git_mode = git_modes.get(path)
            if stat.S_ISLNK(mode):
                links[path] = self._link_target(path)
            elif git_mode == SYMLINK_MODE:
                flattened.add(path)
            elif git_mode == EXECUTABLE_MODE or (git_mode is None and mode & stat.S_IXUSR):
                executable.add(path)
        return Listing(
            files=sorted(present),
            links=links,
            tracked=tracked,
            flattened=frozenset(flattened),
            submodules=tuple(submodules),
            executable=frozenset(executable),
        )

    def _is_real(self, folder: str, cache: dict[str, bool]) -> bool:
        """Whether no symlink leads to the folder. Git still lists the files of a folder that a link has replaced."""
        if folder not in cache:
            is_link = os.path.islink(f"{self.root}/{folder}")
            cache[folder] = not is_link and self._is_real(paths.parent(folder), cache)
        return cache[folder]

    def _link_target(self, path: str) -> str:
        """Where a symlink leads. An absolute target within the project is made relative."""
        link = f"{self.root}/{path}"
        target = os.readlink(link)
        if os.path.isabs(target) and paths.within(target.replace(os.sep, "/"), self.root.replace(os.sep, "/")):
            target = os.path.relpath(target, os.path.dirname(link))
        return target.replace(os.sep, "/")

    def read(self, path: str, limit: int) -> bytes:
        if path in self._hidden:
            return self._blobs.read(self._object_id(path), path, limit)
        return files.read_bytes(f"{self.root}/{path}", path, limit)

    def chunks(self, path: str) -> Iterator[bytes]:
        if path in self._hidden:
            return self._blobs.chunks(self._object_id(path), path)
        return file_chunks(f"{self.root}/{path}", path)

    def _object_id(self, hidden_path: str) -> str:
        if hidden_path in self._unfetched:
            raise not_in_clone(hidden_path)
        return self._hidden[hidden_path]


def file_chunks(file: str, shown: str) -> Iterator[bytes]:
    """The contents of a regular file, a piece at a time. Errors call it `shown`."""
    try:
        if not stat.S_ISREG(os.stat(file).st_mode):
            raise SkillvowError("not a regular file", shown)
        with open(file, "rb", buffering=0) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise SkillvowError(f"cannot be read: {error.strerror}", shown) from None


def walk(root: str) -> Iterator[str]:
    """Every file and symlink below `root`, without following links."""
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except OSError:
            continue
        for entry in entries:
            path = folder + entry.name
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif entry.name not in NEVER_READ and path not in (f"{paths.STATE}/runs", f"{paths.STATE}/cache"):
                folders.append(path + "/")
