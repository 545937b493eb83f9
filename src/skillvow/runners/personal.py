"""Keeping the user's own skills out of a trial, and the trial out of the user's home."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from skillvow.core.protocols import Task
from skillvow.runners.skill_names import declared_name, folder_names


@contextlib.contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="skillvow-home-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def share(entries: Iterable[Path], folder: Path) -> None:
    """Link the user's login and settings into `folder`, so that a renewed login reaches the user's own file."""
    folder.mkdir(exist_ok=True)
    for entry in filter(os.path.exists, entries):
        try:
            (folder / entry.name).symlink_to(entry.absolute(), target_is_directory=entry.is_dir())
        except OSError:  # Windows gives few users the right to make links
            with contextlib.suppress(OSError):
                (shutil.copytree if entry.is_dir() else shutil.copy)(entry, folder / entry.name)


def with_environment(task: Task, **variables: str) -> Task:
    return replace(task, agent=replace(task.agent, env=task.agent.env | variables))


def skill_files(roots: Iterable[Path]) -> list[Path]:
    """Folders whose names start with a dot hold a host's own skills, and are left out."""
    patterns = ["[!.]*/" * depth + "SKILL.md" for depth in range(1, 7)]
    return [file for root in roots for pattern in patterns for file in root.glob(pattern)]


def personal_names(roots: Iterable[Path], task: Task) -> list[str]:
    """The skills to turn off by name. A name that the repository has too stays on, or both would be off."""
    names = {declared_name(file) or file.parent.name for file in skill_files(roots)}
    return sorted(names - folder_names(task).keys())
