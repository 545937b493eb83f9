"""Which tracked files differ from a commit, found without running a filter or writing git's index.

`git diff` does both for a file whose time stamp has changed. Here git only names such files, and we compare them.
"""

import contextlib
import hashlib
import os
import re
import stat

from skillvow.core.blobs import BlobReader
from skillvow.core.errors import SkillvowError
from skillvow.core.git import disarming_options, git, records, submodule_head
from skillvow.core.worktree import SUBMODULE_MODE, SYMLINK_MODE, file_chunks

_LFS_POINTER = rb"(?m)^oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\r?$"
_MAX_POINTER_BYTES = 1024
_INDEX_ENTRY = rb"\d+ (\w+) 0\t([^\0]+)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n"
"""One file in the output of `git ls-files -z --stage --debug`."""
_NANOSECONDS = 10**9
_PATHS_PER_COMMAND = 100


class _GitFailedError(Exception):
    pass


def differing_paths(root: str, revision: str) -> list[str] | None:
    """The tracked paths that were added, edited or deleted since `revision`, or None if git cannot say."""
    try:
        return _Comparison(root, submodule=False).differing(revision)
    except _GitFailedError:
        return None


class _Comparison:
    def __init__(self, root: str, *, submodule: bool) -> None:
        self._root = os.path.realpath(root)
        self._submodule = submodule
        options = disarming_options(root, submodule=submodule)
        if options is None:
            raise _GitFailedError
        self._options = options

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        output = git(self._root, *self._options, *arguments, stdin=stdin, submodule=self._submodule)
        if output is None:
            raise _GitFailedError
        return output

    def differing(self, revision: str) -> list[str]:
        # To find edits in a submodule, git would run `git status` there, under the submodule's own config.
        options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=dirty")
        output = records(self._git("diff-index", *options, revision, "--"))
        changed = []
        suspects = {}  # the id at the commit of each file whose contents git has not compared
        for fields, path in zip(output[::2], output[1::2], strict=True):
            # The new id is all zeros where git has not hashed the file.
            old_mode, new_mode, old_id, new_id, status = fields.removeprefix(":").split()
            if status != "M" or old_mode != new_mode or new_id.strip("0"):
                changed.append(path)
            elif new_mode == SUBMODULE_MODE:
                if submodule_head(os.path.join(self._root, path)) != old_id:
                    changed.append(path)
            elif not self._has_same_bytes(path, old_id, is_link=new_mode == SYMLINK_MODE):
                suspects[path] = old_id
        return changed + self._differing_after_conversion(suspects) + self._edited_submodules()

    def _has_same_bytes(self, path: str, object_id: str, *, is_link: bool) -> bool:
        file = os.path.join(self._root, path)
        digest = hashlib.new("sha1" if len(object_id) == 40 else "sha256", usedforsecurity=False)
        try:
            status = os.lstat(file)
            if is_link and stat.S_ISLNK(status.st_mode):
                target = os.fsencode(os.readlink(file))
                digest.update(b"blob %d\0%s" % (len(target), target))
            else:
                digest.update(b"blob %d\0" % status.st_size)
                for chunk in file_chunks(file, path):
                    digest.update(chunk)
        except (OSError, SkillvowError):
            return False
        return digest.hexdigest() == object_id

    def _differing_after_conversion(self, suspects: dict[str, str]) -> list[str]:
        """Those of the files that git would not store as the given object."""
        readable = [path for path in suspects if _is_readable_file(os.path.join(self._root, path))]
        converted = self._converted_ids(readable)
        differing = [path for path in suspects if converted.get(path) != suspects[path]]
        filtered = self._with_a_filter([path for path in differing if path in converted])
        if not filtered:
            return differing
        untouched = self._untouched_ids(filtered)
        with contextlib.closing(BlobReader(self._root, submodule=self._submodule)) as blobs:
            same = {
                path
                for path in filtered
                if untouched.get(path) == suspects[path] or self._matches_lfs_pointer(path, suspects[path], blobs)
            }
        return [path for path in differing if path not in same]

    def _converted_ids(self, paths: list[str]) -> dict[str, str]:
        """The id of each file after git's own conversions: line ends, `ident` and `working-tree-encoding`."""
        ids = []
        for start in range(0, len(paths), _PATHS_PER_COMMAND):
            ids += self._git("hash-object", "--", *paths[start : start + _PATHS_PER_COMMAND]).decode().split()
        return dict(zip(paths, ids, strict=True))

    def _with_a_filter(self, paths: list[str]) -> set[str]:
        if not paths:
            return set()
        stdin = os.fsencode("".join(f"{path}\0" for path in paths))
        output = records(self._git("check-attr", "-z", "--stdin", "filter", stdin=stdin))
        values = zip(output[::3], output[2::3], strict=True)
        return {path for path, value in values if value not in ("unspecified", "unset")}

    def _untouched_ids(self, paths: set[str]) -> dict[str, str]:
        """The id in the index of each of the files whose size and times are, to the nanosecond, what the index says.

        Git may doubt a file that was written in the same second as the index, as most are in a fresh clone.
        """
        ids = {}
        for object_id, name, *numbers in re.findall(_INDEX_ENTRY, self._git("ls-files", "-z", "--stage", "--debug")):
            path = os.fsdecode(name)
            if path in paths and _status_numbers(os.path.join(self._root, path)) == list(map(int, numbers)):
                ids[path] = object_id.decode()
        return ids

    def _matches_lfs_pointer(self, path: str, object_id: str, blobs: BlobReader) -> bool:
        """Git LFS stores a file's size and SHA-256 in its place, so its filter is not needed to compare them."""
        file = os.path.join(self._root, path)
        try:
            pointer = re.search(_LFS_POINTER, blobs.read(object_id, path, _MAX_POINTER_BYTES))
            if pointer is None or int(pointer[2]) != os.path.getsize(file):
                return False
            with open(file, "rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest() == pointer[1].decode()
        except (OSError, SkillvowError):
            return False

    def _edited_submodules(self) -> list[str]:
        edited = []
        for record in records(self._git("ls-files", "-z", "--stage")):
            if not record.startswith(SUBMODULE_MODE):
                continue
            path = record.partition("\t")[2]
            folder = os.path.join(self._root, path)
            is_checked_out = os.path.exists(f"{folder}/.git") and os.path.realpath(folder) == os.path.normpath(folder)
            if is_checked_out and _Comparison(folder, submodule=True).differing("HEAD"):
                edited.append(path)
        return edited


def _is_readable_file(file: str) -> bool:
    return os.path.isfile(file) and not os.path.islink(file) and os.access(file, os.R_OK)


def _status_numbers(file: str) -> list[int]:
    """A file's times and size, in the order of `_INDEX_ENTRY`."""
    try:
        status = os.lstat(file)
    except OSError:
        return []
    return [*divmod(status.st_ctime_ns, _NANOSECONDS), *divmod(status.st_mtime_ns, _NANOSECONDS), status.st_size]
