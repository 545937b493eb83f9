"""Taking back what a killed `test` observed, so that running it again does not count its runs twice.

Each `test` holds a lock file while it runs, and puts that file's name, its tag, into the names of its observations.
A lock file that nobody holds was left by a kill.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence

from skillvow.core import files, paths, state
from skillvow.core.git import git
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.observations import folder_of
from skillvow.drift_monitor.windows import CLOSED_SUFFIX, drift_folder, list_files, settings_for
from skillvow.skills.model import Skill

_SUFFIX = ".testing"


@contextlib.contextmanager
def observing(snapshot: Snapshot, skills: Sequence[Skill]) -> Iterator[str]:
    """Take back what killed tests observed of these skills, and yield the tag of this test."""
    from filelock import FileLock, Timeout

    folder = state.local_folder(snapshot.root, "runs")
    for path in list_files(snapshot, folder, _SUFFIX):
        file = files.inside(snapshot.root, path)
        with contextlib.suppress(Timeout), FileLock(file, timeout=0):
            for skill in skills:
                _take_back(snapshot, skill, paths.name(path).removesuffix(_SUFFIX))
            _remove(file)

    tag = os.urandom(6).hex()
    file = files.inside(snapshot.root, f"{folder}/{tag}{_SUFFIX}")
    with FileLock(file):
        try:
            yield tag
        finally:
            _remove(file)


def _take_back(snapshot: Snapshot, skill: Skill, tag: str) -> None:
    """Nothing is taken back once a window of its runs is in git, or another command has closed a later window."""
    from filelock import FileLock

    folder = folder_of(skill)
    own = list_files(snapshot, folder, (f"-{tag}.json", f"-{tag}.json{CLOSED_SUFFIX}"))
    if not own:
        return
    with FileLock(files.inside(snapshot.root, f"{folder}/lock")):
        first = paths.name(own[0]).removesuffix(CLOSED_SUFFIX)
        windows = [path for path in list_files(snapshot, drift_folder(skill.source)) if paths.name(path)[0].isdigit()]
        later = [path for path in windows if paths.name(path) >= first]
        if any(tag not in path for path in later) or (later and git(snapshot.root, "ls-files", "--", *later)):
            return
        if later:
            earlier = [paths.name(path) for path in windows if path not in later]
            _reopen(snapshot, skill, after=max(earlier, default=""), before=first)
        for path in (*later, *own):
            _remove(files.inside(snapshot.root, path))


def _reopen(snapshot: Snapshot, skill: Skill, *, after: str, before: str) -> None:
    """Open again the older observations that the killed test's first window took in."""
    closed = [path.removesuffix(CLOSED_SUFFIX) for path in list_files(snapshot, folder_of(skill), CLOSED_SUFFIX)]
    taken_in = [path for path in closed if after < paths.name(path) < before]
    most = settings_for(snapshot, skill).window_size - 1
    for path in taken_in[-most:]:
        file = files.inside(snapshot.root, path)
        os.replace(file + CLOSED_SUFFIX, file)


def _remove(file: str) -> None:
    """Another process may have removed it, and Windows keeps a lock file until it is released."""
    with contextlib.suppress(FileNotFoundError, PermissionError):
        os.unlink(file)
