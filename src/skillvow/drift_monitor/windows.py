"""Closed windows in `.skillvow/drift/`. Each is a file that never changes, with scores and none of the users' text."""

import os
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillvow.contracts.index import contract_path
from skillvow.contracts.test_settings import DEFAULT_SETTINGS, TrialSettings, settings_of
from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor import scores
from skillvow.drift_monitor.observations import Observation, folder_of, unique_name
from skillvow.evidence.ledger import now
from skillvow.skills.model import Skill

_BASELINE_CONSISTENCY = 0.88
_MAX_CLOSED_OBSERVATIONS = 100
CLOSED_SUFFIX = ".closed"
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
    documents_read: dict[str, list[str]] = {}
    """By the digest of the input that they were read for."""
    below_baseline: bool = False
    """Whether its consistency was too low for a baseline when it closed."""


class _Rebase(Struct, frozen=True):
    version: Literal[1]
    baseline: str
    """The name of a window's file."""


class DriftTrend(Struct, frozen=True):
    id: str
    windows: list[DriftWindow]
    baseline: int | None
    """The index of the window that later ones are compared with. None while no window is consistent enough."""
    files: list[str]
    unreadable: list[str]
    alarms_from: int = 0
    """The index of the first window that can raise an alarm. `--rebase` moves it."""
    min_asi: float = DEFAULT_SETTINGS.min_asi
    asi_windows: int = DEFAULT_SETTINGS.asi_windows
    min_consistency: float = DEFAULT_SETTINGS.min_consistency
    consistency_windows: int = DEFAULT_SETTINGS.consistency_windows


def settings_for(snapshot: Snapshot, skill: Skill) -> TrialSettings:
    """The settings in the skill's contract, or the defaults if it has none that can be read."""
    from skillvow.contracts.reader import read_contract

    candidates = (contract_path(skill, file) for file in skill.files if not file.advisory)
    path = next(filter(snapshot.is_file, candidates), None)
    if path is None:
        return DEFAULT_SETTINGS
    try:
        return settings_of(read_contract(snapshot.text(path), path, skill.id, snapshot.config.contracts.placeholders))
    except SkillvowError:
        return DEFAULT_SETTINGS


def drift_folder(source: str) -> str:
    """The folder of windows for the skill whose SKILL.md is at `source`."""
    return f"{paths.STATE}/drift/{state.file_name(source)}"


def list_files(snapshot: Snapshot, folder: str, suffix: str | tuple[str, ...] = ".json") -> list[str]:
    """Sorted by name, which is oldest first."""
    folder_on_disk = files.inside(snapshot.root, folder)
    if not os.path.isdir(folder_on_disk):
        return []
    return [f"{folder}/{name}" for name in sorted(os.listdir(folder_on_disk)) if name.endswith(suffix)]


def trend_of(snapshot: Snapshot, skill: Skill) -> DriftTrend:
    windows: dict[str, DriftWindow] = {}
    baseline_name = ""
    unreadable = []
    for path in list_files(snapshot, drift_folder(skill.source)):
        try:
            if paths.name(path).startswith(_REBASE_PREFIX):
                baseline_name = state.read(snapshot.root, path, _Rebase, limits.SOURCE_BYTES).baseline
            else:
                windows[path] = state.read(snapshot.root, path, DriftWindow, limits.SOURCE_BYTES)
        except SkillvowError:
            unreadable.append(path)
    names = [paths.name(path) for path in windows]
    settings = settings_for(snapshot, skill) if windows else DEFAULT_SETTINGS
    rebased = names.index(baseline_name) if baseline_name in names else None
    return DriftTrend(
        id=skill.id,
        windows=list(windows.values()),
        baseline=_first_fit_for_baseline(list(windows.values()), settings) if rebased is None else rebased,
        files=list(windows),
        unreadable=unreadable,
        alarms_from=rebased or 0,
        min_asi=settings.min_asi,
        asi_windows=settings.asi_windows,
        min_consistency=settings.min_consistency,
        consistency_windows=settings.consistency_windows,
    )


def _first_fit_for_baseline(windows: list[DriftWindow], settings: TrialSettings) -> int | None:
    """While none is fit, the first window stands in, unless the contract itself states the threshold."""
    for position, window in enumerate(windows):
        if not window.below_baseline:
            return position
    if windows and settings.baseline_consistency is not None:
        return None
    return 0


def _is_below(consistency: float | None, threshold: float | None) -> bool:
    return consistency is not None and threshold is not None and consistency < threshold


def _baseline_threshold(settings: TrialSettings) -> float:
    """A contract that only moves the consistency alarm moves the baseline's threshold to it."""
    if settings.baseline_consistency is not None:
        return settings.baseline_consistency
    if settings.min_consistency != DEFAULT_SETTINGS.min_consistency:
        return settings.min_consistency
    return _BASELINE_CONSISTENCY


def baseline_of(trend: DriftTrend) -> DriftWindow | None:
    if trend.baseline is None or not trend.windows:
        return None
    return trend.windows[trend.baseline]


def rebase(snapshot: Snapshot, skill: Skill) -> None:
    """Make the last window the baseline, unless it is below a baseline threshold that the contract states."""
    trend = trend_of(snapshot, skill)
    if not trend.windows or trend.baseline == len(trend.windows) - 1:
        return
    if _is_below(trend.windows[-1].consistency, settings_for(snapshot, skill).baseline_consistency):
        return
    folder, _, name = trend.files[-1].rpartition("/")
    record = _Rebase(version=1, baseline=name)
    files.write(snapshot.root, f"{folder}/{_REBASE_PREFIX}{unique_name()}.json", state.encode(record))


def close_windows(snapshot: Snapshot, skill: Skill, similarity: Similarity | None, *, download: bool = True) -> None:
    """Turn the skill's open observations into windows.

    Without `download`, a model that is not on disk is fetched only if it scored the baseline, so that windows compare.
    """
    folder = folder_of(skill)
    if not list_files(snapshot, folder):
        return
    settings = settings_for(snapshot, skill)
    if len(list_files(snapshot, folder)) < settings.window_size:
        return
    from filelock import FileLock

    with FileLock(files.inside(snapshot.root, f"{folder}/lock")):
        trend = trend_of(snapshot, skill)
        baseline = baseline_of(trend)
        if similarity and not download and not _is_wanted(similarity, baseline):
            similarity = None
        for batch in _full_batches(snapshot, folder, settings.window_size):
            # A window is named after its last observation, so that closing it again after a crash changes nothing.
            window_path = f"{drift_folder(skill.source)}/{paths.name(list(batch)[-1])}"
            if window_path not in trend.files:
                window = _score_window(list(batch.values()), baseline, similarity, settings)
                if baseline is None and not window.below_baseline:
                    baseline = window
                files.write(snapshot.root, window_path, state.encode(window))
            for path in batch:
                file = os.path.join(snapshot.root, path)
                os.replace(file, file + CLOSED_SUFFIX)
        for path in list_files(snapshot, folder, CLOSED_SUFFIX)[:-_MAX_CLOSED_OBSERVATIONS]:
            os.unlink(os.path.join(snapshot.root, path))


def _is_wanted(similarity: Similarity, baseline: DriftWindow | None) -> bool:
    return (baseline is not None and baseline.method == similarity.method) or similarity.is_on_disk


def _full_batches(snapshot: Snapshot, folder: str, size: int) -> Iterator[dict[str, Observation]]:
    """The readable observations by path, a window's worth at a time."""
    batch = {}
    for path in list_files(snapshot, folder):
        try:
            batch[path] = state.read(snapshot.root, path, Observation, limits.SOURCE_BYTES)
        except SkillvowError:
            continue
        if len(batch) == size:
            yield batch
            batch = {}


def _score_window(
    runs: list[Observation], baseline: DriftWindow | None, similarity: Similarity | None, settings: TrialSettings
) -> DriftWindow:
    tools_used = sorted({tool for run in runs for tool in run.tools})
    documents_read = scores.documents_by_input(runs)
    consistency = scores.consistency(runs, similarity)
    tools = 1.0
    if baseline:
        same_tools = scores.tools_score(tools_used, baseline.tools_used)
        tools = min(same_tools, scores.documents_score(documents_read, baseline.documents_read))
    criteria = scores.criteria_score(runs)
    boundary = scores.boundary_score(runs)
    components = {"consistency": consistency.score, "tools": tools, "criteria": criteria, "boundary": boundary}
    last_run = runs[-1]
    return DriftWindow(
        version=1,
        closed=now(),
        asi=scores.stability_index(components, settings),
        consistency=consistency.score,
        tools=tools,
        criteria=criteria,
        boundary=boundary,
        tools_used=tools_used,
        skill_digest=last_run.skill,
        model=last_run.model,
        runner=last_run.runner,
        method=consistency.method,
        documents_read=documents_read,
        below_baseline=_is_below(consistency.score, _baseline_threshold(settings)),
    )
