"""From the path that a caller gives to a project."""

import os

from skillvow.core.snapshot import Snapshot
from skillvow.project import Project

PathLike = str | os.PathLike[str]


def open_project(path: PathLike) -> Project:
    return Project(Snapshot.open(os.fspath(path)))
