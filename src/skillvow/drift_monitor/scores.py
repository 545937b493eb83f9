"""The four components of a window, and the stability index."""

from collections.abc import Collection, Mapping
from itertools import combinations

from msgspec import Struct

from skillvow.contracts.test_settings import DEFAULT_SETTINGS, TrialSettings
from skillvow.core.english import tokens
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Similarity
from skillvow.drift_monitor.observations import Observation


class Consistency(Struct, frozen=True):
    score: float | None
    """None when no two runs can be compared."""
    method: str


def _jaccard(first: Collection[str], second: Collection[str]) -> float:
    union = set(first) | set(second)
    if not union:
        return 1.0
    return len(set(first) & set(second)) / len(union)


def consistency(runs: list[Observation], similarity: Similarity | None) -> Consistency:
    """The mean similarity of each pair of runs. If the model cannot be loaded, texts are compared by their words."""
    try:
        pair_scores = [_pair_score(first, second, similarity) for first, second in combinations(runs, 2)]
    except SkillvowError:
        return consistency(runs, None)
    scores = [score for score in pair_scores if score is not None]
    mean = round(sum(scores) / len(scores), 4) if scores else None
    return Consistency(mean, _method(runs, similarity))


def _pair_score(first: Observation, second: Observation, similarity: Similarity | None) -> float | None:
    """Runs on the same input are compared by their texts, and other runs by their outlines."""
    if first.input != second.input:
        if not first.outline and not second.outline:
            return None
        return _jaccard(first.outline, second.outline)
    if similarity is None or first.text == second.text:
        return _jaccard(tokens(first.text), tokens(second.text))
    return max(similarity.scores([first.text], [second.text])[0][0], 0)


def _method(runs: list[Observation], similarity: Similarity | None) -> str:
    inputs_all_differ = len({run.input for run in runs}) == len(runs)
    if inputs_all_differ:
        return "outlines"
    return similarity.method if similarity else "words"


def tools_score(used: Collection[str], baseline: Collection[str]) -> float:
    overlap = _jaccard(used, baseline)
    if overlap == 1:
        return 1.0
    if overlap >= 0.5:
        return 0.8
    return 0.6


def documents_by_input(runs: list[Observation]) -> dict[str, list[str]]:
    """What was read for each input, by the start of its digest. Another input may rightly need other documents."""
    read: dict[str, set[str]] = {}
    for run in runs:
        if run.documents is not None:
            read.setdefault(run.input[:16], set()).update(run.documents)
    return {key: sorted(read[key]) for key in sorted(read)}


def documents_score(read: Mapping[str, list[str]], baseline: Mapping[str, list[str]]) -> float:
    """The lowest score among the inputs that both windows have."""
    return min((tools_score(read[key], baseline[key]) for key in read if key in baseline), default=1.0)


def criteria_score(runs: list[Observation]) -> float | None:
    """The score of the run with the most vague criteria. None when no run has criteria."""
    vague_counts = [run.vague for run in runs if run.vague is not None]
    if not vague_counts:
        return None
    worst = max(vague_counts)
    if worst == 0:
        return 1.0
    if worst == 1:
        return 0.8
    return 0.6


def boundary_score(runs: list[Observation]) -> float:
    return 0.0 if any(run.violated for run in runs) else 1.0


def stability_index(components: Mapping[str, float | None], settings: TrialSettings = DEFAULT_SETTINGS) -> float:
    """The weighted sum. A component that does not apply is left out, and the rest are rescaled.

    >>> stability_index({"consistency": 1, "tools": 1, "criteria": None, "boundary": 0})
    0.7333
    """
    applicable = {name: score for name, score in components.items() if score is not None}
    weighted_sum = sum(settings.weight(name) * score for name, score in applicable.items())
    total_weight = sum(settings.weight(name) for name in applicable)
    if not total_weight:  # the contract weighs only components that do not apply
        return stability_index(components)
    return round(weighted_sum / total_weight, 4)
