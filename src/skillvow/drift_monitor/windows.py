"""`.skillvow/drift/`: closed windows, one file each that never changes, with scores and none of the users' text."""

import os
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

SIZE = 5
_KEPT_OBSERVATIONS = 100


class DriftWindow(Struct, frozen=True):
    version: Literal[1]
    closed: str
    asi: float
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
    """The index of the window that later ones are held against."""
    files: list[str]
    unreadable: list[str]


def drift_folder(source: str) -> str:
    """For the skill whose SKILL.md is at `source`."""
    return f"{paths.STATE}/drift/{state.file_name(source)}"


def _listed(snapshot: Snapshot, folder: str, ending: str = ".json") -> list[str]:
    place = files.inside(snapshot.root, folder)
    return (
        [f"{folder}/{name}" for name in sorted(os.listdir(place)) if name.endswith(ending)]
        if os.path.isdir(place)
        else []
    )


def trend_of(snapshot: Snapshot, skill: Skill) -> DriftTrend:
    found: dict[str, DriftWindow] = {}
    baseline, unreadable = "", []
    for path in _listed(snapshot, drift_folder(skill.source)):
        try:
            if paths.name(path).startswith("rebase-"):
                baseline = state.read(snapshot.root, path, _Rebase, limits.SOURCE_BYTES).baseline
            else:
                found[path] = state.read(snapshot.root, path, DriftWindow, limits.SOURCE_BYTES)
        except SkillvowError:
            unreadable.append(path)
    at = next((n for n, path in enumerate(found) if paths.name(path) == baseline), 0)
    return DriftTrend(skill.id, list(found.values()), at, list(found), unreadable)


def rebase(snapshot: Snapshot, trend: DriftTrend) -> None:
    """Make the last window the baseline."""
    if trend.baseline + 1 < len(trend.files):
        folder, _, name = trend.files[-1].rpartition("/")
        files.write(snapshot.root, f"{folder}/rebase-{unique_name()}.json", state.encode(_Rebase(1, name)))


def close_windows(snapshot: Snapshot, skill: Skill, similarity: Similarity | None) -> None:
    folder = folder_of(skill)
    if len(_listed(snapshot, folder)) < SIZE:
        return
    from filelock import FileLock

    with FileLock(files.inside(snapshot.root, f"{folder}/lock")):
        waiting: dict[str, Observation] = {}
        trend = trend_of(snapshot, skill)
        for path in _listed(snapshot, folder):
            try:
                waiting[path] = state.read(snapshot.root, path, Observation, limits.SOURCE_BYTES)
            except SkillvowError:
                continue
            if len(waiting) == SIZE:
                # Named after its last observation, so that closing it again after a crash changes nothing.
                target = f"{drift_folder(skill.source)}/{paths.name(path)}"
                if target not in trend.files:
                    trend.windows.append(_window(list(waiting.values()), trend, similarity))
                    files.write(snapshot.root, target, state.encode(trend.windows[-1]))
                for used in waiting:
                    os.replace(os.path.join(snapshot.root, used), os.path.join(snapshot.root, f"{used}.closed"))
                waiting = {}
        for old in _listed(snapshot, folder, ".closed")[:-_KEPT_OBSERVATIONS]:
            os.unlink(os.path.join(snapshot.root, old))


def _window(runs: list[Observation], trend: DriftTrend, similarity: Similarity | None) -> DriftWindow:
    used = sorted({tool for run in runs for tool in run.tools})
    consistency, method = scores.consistency(runs, similarity)
    tools = scores.tools_score(used, trend.windows[trend.baseline].tools_used if trend.windows else used)
    criteria = scores.criteria_score(max((run.vague for run in runs if run.vague is not None), default=None))
    boundary = 0.0 if any(run.violated for run in runs) else 1.0
    asi = scores.index({"consistency": consistency, "tools": tools, "criteria": criteria, "boundary": boundary})
    last = runs[-1]
    return DriftWindow(
        1, now(), asi, consistency, tools, criteria, boundary, used, last.skill, last.model, last.runner, method
    )
