"""Descriptions that an agent cannot tell apart."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from skillvow.core.english import content_stems
from skillvow.core.findings import Finding, finding
from skillvow.skills.model import Skill

_ALIKE = 0.35
"""The least share of all the words of two descriptions, weighted by rarity, that both must hold."""
_COVERED = 0.65
"""The least share of the shorter one that the longer must hold."""
_ALIKE_IF_SHORT = 0.7
_RAREST, _NEIGHBOURS = 8, 6
"""A skill is compared with a few earlier ones for each of its rarest words, which keeps the work linear."""
_ROUTINE = frozenset(("use", "user", "skill", "ask", "want", "need", "trigger"))


def collisions(skills: Sequence[Skill]) -> Iterator[Finding]:
    """One finding for each skill that collides with an earlier one."""
    listed = [
        s
        for s in skills
        if s.active and s.files and not s.files[0].advisory and not s.front.flag("disable-model-invocation")
    ]
    words = [frozenset(content_stems(skill.description)) - _ROUTINE for skill in listed]
    holders = Counter(word for held in words for word in held)
    weight = {word: math.log(1 + (len(listed) + 10) / count) for word, count in holders.items()}
    totals = [sum(map(weight.__getitem__, held)) for held in words]
    seen: dict[str, list[int]] = defaultdict(list)
    for number, held in enumerate(words):
        candidates = set()
        shared_words = sorted((word for word in held if holders[word] > 1), key=lambda word: (holders[word], word))
        for word in shared_words[:_RAREST] if len(held) > 2 else ():
            candidates.update(seen[word][-_NEIGHBOURS:])
            seen[word].append(number)
        for other in sorted(candidates):
            if len(shared := held & words[other]) * 4 < len(held):
                continue
            common = sum(map(weight.__getitem__, shared))
            skill, rival = listed[number], listed[other]
            least = _ALIKE if len(shared) > 5 else _ALIKE_IF_SHORT
            alike = common >= least * (totals[number] + totals[other] - common)
            if (
                alike
                and common >= _COVERED * min(totals[number], totals[other])
                and not _told_apart(skill, rival, held, words[other])
            ):
                message = f"an agent cannot tell this description from that of '{rival.id}' ({rival.source})"
                line = skill.front.document.line("description")
                yield finding("description-collision", skill.source, line, message, skill=skill.id, subject=rival.id)
                break


def _told_apart(one: Skill, other: Skill, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether they are copies of one skill, or follow one pattern for different subjects."""
    if one.name == other.name:
        return True
    return _has_own_subject(one, ours - theirs) and _has_own_subject(other, theirs - ours)


def _has_own_subject(skill: Skill, only_here: frozenset[str]) -> bool:
    proper = re.findall(r"(?<![.!?] )(?<!^)\b[A-Z]\w*|\w*\d\w*", skill.description)
    return not only_here.isdisjoint(content_stems(" ".join([skill.name, *proper])))
