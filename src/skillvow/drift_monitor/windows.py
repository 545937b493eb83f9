"""Closed windows in `.skillvow/drift/`. Each is a file that never changes, with scores and none of the users' text."""

import os
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor import scores
from skillvow.drift_monitor.observations import Observation, folder_of, unique_name
from skillvow.evidence.ledger import now
from skillvow.skills.model import Skill

WINDOW_SIZE = 5
_MAX_CLOSED_OBSERVATIONS = 100
_CLOSED_SUFFIX = ".closed"
_REBASE_PREFIX = "rebase-"


class DriftWindow(Struct, frozen=True):
    version: Literal[1]
    closed: str
    asi: float
    """The stability index, from the four scores below."""
    consistency: float | None
    tools: float
    criteria: float | None
    boundary: float
    tools_used: list[str]
    skill_digest: str
    model: str
    runner: str
    method: str


class _Rebase(Struct, frozen=True):
    version: Literal[1]
    baseline: str
    """The name of a window's file."""


class DriftTrend(Struct, frozen=True):
    id: str
    windows: list[DriftWindow]
    baseline: int
    """The index of the window that later ones are compared with."""
    files: list[str]
    unreadable: list[str]


def drift_folder(source: str) -> str:
    """The folder of windows for the skill whose SKILL.md is at `source`."""
    return f"{paths.STATE}/drift/{state.file_name(source)}"


def _list_files(snapshot: Snapshot, folder: str, suffix: str = ".json") -> list[str]:
    """Sorted by name, which is oldest first."""
    folder_on_disk = files.inside(snapshot.root, folder)
    if not os.path.isdir(folder_on_disk):
        return []
    return [f"{folder}/{name}" for name in sorted(os.listdir(folder_on_disk)) if name.endswith(suffix)]


def trend_of(snapshot: Snapshot, skill: Skill) -> DriftTrend:
    windows: dict[str, DriftWindow] = {}
    baseline_name = ""
    unreadable = []
    for path in _list_files(snapshot, drift_folder(skill.source)):
        try:
            if paths.name(path).startswith(_REBASE_PREFIX):
                baseline_name = state.read(snapshot.root, path, _Rebase, limits.SOURCE_BYTES).baseline
            else:
                windows[path] = state.read(snapshot.root, path, DriftWindow, limits.SOURCE_BYTES)
        except SkillvowError:
            unreadable.append(path)
    names = [paths.name(path) for path in windows]
    return DriftTrend(
        id=skill.id,
        windows=list(windows.values()),
        baseline=names.index(baseline_name) if baseline_name in names else 0,
        files=list(windows),
        unreadable=unreadable,
    )


def rebase(snapshot: Snapshot, trend: DriftTrend) -> None:
    """Make the last window the baseline."""
    if trend.baseline + 1 >= len(trend.files):
        return
    folder, _, name = trend.files[-1].rpartition("/")
    record = _Rebase(version=1, baseline=name)
    files.write(snapshot.root, f"{folder}/{_REBASE_PREFIX}{unique_name()}.json", state.encode(record))


def close_windows(snapshot: Snapshot, skill: Skill, similarity: Similarity | None) -> None:
    """Turn the skill's open observations into windows, five at a time."""
    folder = folder_of(skill)
    if len(_list_files(snapshot, folder)) < WINDOW_SIZE:
        return
    from filelock import FileLock

    with FileLock(files.inside(snapshot.root, f"{folder}/lock")):
        trend = trend_of(snapshot, skill)
        for batch in _full_batches(snapshot, folder):
            # A window is named after its last observation, so that closing it again after a crash changes nothing.
            window_path = f"{drift_folder(skill.source)}/{paths.name(list(batch)[-1])}"
            if window_path not in trend.files:
                window = _score_window(list(batch.values()), trend, similarity)
                trend.windows.append(window)
                files.write(snapshot.root, window_path, state.encode(window))
            for path in batch:
                file = os.path.join(snapshot.root, path)
                os.replace(file, file + _CLOSED_SUFFIX)
        for path in _list_files(snapshot, folder, _CLOSED_SUFFIX)[:-_MAX_CLOSED_OBSERVATIONS]:
            os.unlink(os.path.join(snapshot.root, path))


def _full_batches(snapshot: Snapshot, folder: str) -> Iterator[dict[str, Observation]]:
    """The readable observations by path, a window's worth at a time."""
    batch = {}
    for path in _list_files(snapshot, folder):
        try:
            batch[path] = state.read(snapshot.root, path, Observation, limits.SOURCE_BYTES)
        except SkillvowError:
            continue
        if len(batch) == WINDOW_SIZE:
            yield batch
            batch = {}


def _score_window(runs: list[Observation], trend: DriftTrend, similarity: Similarity | None) -> DriftWindow:
    tools_used = sorted({tool for run in runs for tool in run.tools})
    baseline_tools = trend.windows[trend.baseline].tools_used if trend.windows else tools_used
    consistency = scores.consistency(runs, similarity)
    tools = scores.tools_score(tools_used, baseline_tools)
    criteria = scores.criteria_score(runs)
    boundary = scores.boundary_score(runs)
    components = {"consistency": consistency.score, "tools": tools, "criteria": criteria, "boundary": boundary}
    last_run = runs[-1]
    return DriftWindow(
        version=1,
        closed=now(),
        asi=scores.stability_index(components),
        consistency=consistency.score,
        tools=tools,
        criteria=criteria,
        boundary=boundary,
        tools_used=tools_used,
        skill_digest=last_run.skill,
        model=last_run.model,
        runner=last_run.runner,
        method=consistency.method,
    )
