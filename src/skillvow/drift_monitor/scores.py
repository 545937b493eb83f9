"""The four components of a window, and the stability index."""

from collections.abc import Collection, Mapping
from itertools import combinations

from skillvow.core.english import tokens
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Similarity
from skillvow.drift_monitor.observations import Observation

WEIGHTS = {"consistency": 0.30, "tools": 0.25, "criteria": 0.25, "boundary": 0.20}


def _overlap(one: Collection[str], other: Collection[str]) -> float:
    both = set(one) | set(other)
    return len(set(one) & set(other)) / len(both) if both else 1.0


def consistency(runs: list[Observation], similarity: Similarity | None) -> tuple[float | None, str]:
    """Mean pairwise similarity, of the texts where the input is the same and else of the outlines, and its method."""
    scores = []
    for one, other in combinations(runs, 2):
        if one.input != other.input:
            scores += [_overlap(one.outline, other.outline)] if one.outline or other.outline else []
        elif one.text == other.text or similarity is None:
            scores.append(_overlap(tokens(one.text), tokens(other.text)))
        else:
            try:
                scores.append(max(similarity.scores([one.text], [other.text])[0][0], 0))
            except SkillvowError:
                return consistency(runs, None)
    by_text = len({run.input for run in runs}) < len(runs)
    method = "outlines" if not by_text else similarity.method if similarity else "words"
    return round(sum(scores) / len(scores), 4) if scores else None, method


def tools_score(used: Collection[str], baseline: Collection[str]) -> float:
    overlap = _overlap(used, baseline)
    return 1.0 if overlap == 1 else 0.8 if overlap >= 0.5 else 0.6


def criteria_score(vague: int | None) -> float | None:
    return None if vague is None else (1.0, 0.8, 0.6)[min(vague, 2)]


def index(components: Mapping[str, float | None]) -> float:
    """The weighted sum. A component that does not apply is left out, and the rest are rescaled.

    >>> index({"consistency": 1, "tools": 1, "criteria": None, "boundary": 0})
    0.7333
    """
    applying = {name: score for name, score in components.items() if score is not None}
    return round(
        sum(WEIGHTS[name] * score for name, score in applying.items()) / sum(map(WEIGHTS.__getitem__, applying)), 4
    )
