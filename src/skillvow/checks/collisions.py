"""Descriptions that an agent cannot tell apart."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from skillvow.core import paths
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
    listed = list(filter(_competes, skills))
    words = [frozenset(content_stems(skill.description)) - _ROUTINE for skill in listed]
    holders = Counter(word for evaluation in words for word in evaluation)
    weight = {word: math.log(1 + (len(listed) + 10) / count) for word, count in holders.items()}
    totals = [sum(map(weight.__getitem__, evaluation)) for evaluation in words]
    seen: dict[str, list[int]] = defaultdict(list)
    for number, evaluation in enumerate(words):
        candidates = set()
        shared_words = sorted(
            (word for word in evaluation if holders[word] > 1), key=lambda word: (holders[word], word)
        )
        for word in shared_words[:_RAREST] if len(evaluation) > 2 else ():
            candidates.update(seen[word][-_NEIGHBOURS:])
            seen[word].append(number)
        for other in sorted(candidates):
            if len(shared := evaluation & words[other]) * 4 < len(evaluation):
                continue
            common = sum(map(weight.__getitem__, shared))
            skill, rival = listed[number], listed[other]
            least = _ALIKE if len(shared) > 5 else _ALIKE_IF_SHORT
            alike = common >= least * (totals[number] + totals[other] - common)
            if (
                alike
                and common >= _COVERED * min(totals[number], totals[other])
                and not _told_apart(skill, rival, evaluation, words[other])
            ):
                message = f"an agent cannot tell this description from that of '{rival.id}' ({rival.source})"
                line = skill.frontmatter.document.line("description")
                yield finding("description-collision", skill.source, line, message, skill=skill.id, subject=rival.id)
                break


def _competes(skill: Skill) -> bool:
    """Whether an agent is meant to pick it by its description."""
    is_loaded = bool(skill.files) and not skill.files[0].advisory
    is_retired = not skill.active or re.match(r"(?i)\W*deprecated\b(?! \w)", skill.description)
    return is_loaded and not is_retired and not skill.frontmatter.flag("disable-model-invocation")


def _told_apart(one: Skill, other: Skill, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether they are copies of one skill, parent and child, point to each other, or differ in their subject."""
    sides = ((one, other, ours - theirs), (other, one, theirs - ours))
    if one.name == other.name or any(
        ("-" in a.name and a.name in b.description) or (a.folder and paths.within(b.folder, a.folder))
        for a, b, _ in sides
    ):
        return True
    named = [set(content_stems(a.name)) - set(content_stems(b.name)) for a, b, _ in sides]
    proper = [only_here & _proper_nouns(a) for a, _, only_here in sides]
    subjects = [
        nouns | (name & (only_here | (_lead(a) - _lead(b))))
        for (a, b, only_here), name, nouns in zip(sides, named, proper, strict=True)
    ]
    return all(subjects) or any(name & nouns for name, nouns in zip(named, proper, strict=True))


def _proper_nouns(skill: Skill) -> set[str]:
    return set(content_stems(" ".join(re.findall(r"(?<![.!?] )(?<!^)\b[A-Z]\w*|\w*\d\w*", skill.description))))


def _lead(skill: Skill) -> set[str]:
    return set(content_stems(skill.description)[:7])
