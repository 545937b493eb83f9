"""The few files that a prompt needs, found without a walk through the repository.

Git's index names the tracked ones. For new ones, only the entries nearest the root are looked at.
"""

import glob
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from skillvow.core import files, limits, majordomus, paths
from skillvow.core.config_reader import CONFIG
from skillvow.core.git import git, records
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.core.worktree import Listing, WorkTree
from skillvow.routing.table_files import TABLE_FILE
from skillvow.skills.model import SKILL

_MAX_ENTRIES = 1_000
_SETTINGS = (CONFIG, "pyproject.toml", majordomus.MANIFEST)


class _SomeFiles(WorkTree):
    """A work tree that lists only the given files. A link is read as the file that it leads to."""

    def __init__(self, root: str, wanted: Iterable[str]) -> None:
        super().__init__(root)
        self._wanted = wanted

    def listing(self) -> Listing:
        present = {path for path in self._wanted if os.path.isfile(os.path.join(self.root, path))}
        return Listing(files=sorted(present), links={}, tracked=None)

    def read(self, path: str, limit: int) -> bytes:
        return files.read_bytes(os.path.realpath(files.inside(self.root, path)), path, limit)


def routing_snapshot(root: str) -> Snapshot:
    """A snapshot of only the config, the trigger tables and the signals."""
    has_own_table = os.path.isfile(os.path.join(root, TABLE_FILE))
    tables = [TABLE_FILE] if has_own_table else _files_named(root, TABLE_FILE)
    nested_configs = [paths.join(folder, CONFIG) for table in tables for folder in paths.ancestors(table)]
    config = Snapshot(root, _SomeFiles(root, _SETTINGS)).config
    return Snapshot(root, _SomeFiles(root, [*_SETTINGS, *tables, *nested_configs, config.routing.signals]))


def may_name_a_skill(root: str, names: Sequence[str]) -> bool:
    """False for a command such as `/clear`, or a variable such as `$HOME`, that no SKILL.md answers to."""
    if not names:
        return False
    if os.path.exists(os.path.join(root, majordomus.MANIFEST)):
        return True
    bare_names = {name.rpartition(":")[2] for name in names}
    skill_files = {*glob.glob(f".*/skills/*/{SKILL}", root_dir=root), *_files_named(root, SKILL)}
    return any(bare_names & _names_of(os.path.join(root, path)) for path in skill_files)


def _names_of(skill_file: str) -> set[str]:
    """The skill's folder, and every word that may be its `name`."""
    if not os.path.isfile(skill_file):
        return set()
    with open(skill_file, "rb") as stream:
        text = decode(stream.read(limits.SOURCE_BYTES), skill_file, lossy=True)
    values = re.findall(r"""(?m)^["']?name["']? *:[\s"'>|-]*([\w:-]+)""", text)
    return {os.path.basename(os.path.dirname(skill_file)), *(value.rpartition(":")[2] for value in values)}


def _files_named(root: str, name: str) -> list[str]:
    tracked = set(records(git(root, "ls-files", "-z", "--", f"*{name}")))
    new = {path for path in islice(_entries(root), _MAX_ENTRIES) if paths.name(path) == name} - tracked
    if new:
        asked = os.fsencode("".join(f"./{path}\0" for path in new))
        ignored = records(git(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked))
        new -= {path.removeprefix("./") for path in ignored}
    return sorted(tracked | new)


def _entries(root: str) -> Iterator[str]:
    """The project's files and folders, nearest the root first."""
    folders = deque([""])
    while folders:
        folder = folders.popleft()
        try:
            with os.scandir(os.path.join(root, folder)) as entries:
                for entry in entries:
                    yield folder + entry.name
                    if _is_own_folder(entry):
                        folders.append(f"{folder}{entry.name}/")
        except OSError:
            continue


def _is_own_folder(entry: os.DirEntry[str]) -> bool:
    if entry.name in (".git", "node_modules") or not entry.is_dir(follow_symlinks=False):
        return False
    return not os.path.exists(os.path.join(entry.path, ".git"))
