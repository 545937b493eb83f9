"""Descriptions that an agent cannot tell apart."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from skillvow.checks.exemptions import Exemptions
from skillvow.core import paths
from skillvow.core.english import content_stems
from skillvow.core.findings import Finding, finding
from skillvow.project import Project
from skillvow.skills.model import Skill

_MIN_OVERLAP = 0.35
"""The share of all the words of two descriptions, weighted by rarity, that must be in both."""
_MIN_OVERLAP_IF_FEW = 0.7
"""The same, when they share no more than `_FEW_WORDS`."""
_FEW_WORDS = 5
_MIN_COVERAGE = 0.65
"""The share of the shorter description that the longer must contain."""
_CERTAIN_OVERLAP = 0.65
_CERTAIN_COVERAGE = 0.85
"""Below these two, the words that differ are often enough for an agent, and the finding is a note."""
_WITH_A_VERSION = r"(?P<program>.+?)-v?\d+[-.]\d.*"
_MIN_WORDS = 3
"""A description with fewer words is not compared."""
_RAREST_WORDS = 8
_CANDIDATES_PER_WORD = 6
"""A skill is compared with this many earlier ones for each of its rarest words, which keeps the work linear."""
_OPENING_WORDS = 7
_ROUTINE_WORDS = frozenset(("use", "user", "skill", "ask", "want", "need", "trigger"))
_PROPER_NOUN = r"(?<![.!?] )(?<!^)\b[A-Z]\w*|\w*\d\w*|\b[a-z]+[A-Z]\w*"
"""A capitalised word that does not start a sentence, or a word with a digit or a capital inside."""


class _Description(Struct, frozen=True):
    skill: Skill
    words: frozenset[str]


class _WordWeights:
    """How much each word says about a skill. The fewer descriptions have it, the more it weighs."""

    def __init__(self, descriptions: list[_Description]) -> None:
        self._counts = Counter(word for description in descriptions for word in description.words)
        self._weights = {word: math.log(1 + (len(descriptions) + 10) / count) for word, count in self._counts.items()}
        self.totals = {description.skill: self.total(description.words) for description in descriptions}

    def total(self, words: Iterable[str]) -> float:
        return sum(map(self._weights.__getitem__, words))

    def rarest_shared(self, words: Iterable[str]) -> list[str]:
        """The rarest of those words that another description has too."""
        shared = [word for word in words if self._counts[word] > 1]
        shared.sort(key=lambda word: (self._counts[word], word))
        return shared[:_RAREST_WORDS]


def check(project: Project) -> Iterable[Finding]:
    """One finding for each skill that collides with an earlier one."""
    exemptions = Exemptions(project.catalog)
    descriptions = [
        _Description(skill, frozenset(content_stems(skill.description)) - _ROUTINE_WORDS)
        for skill in project.catalog.skills
        if _is_picked_by_description(skill)
        and not exemptions.is_archived(skill.source)
        and not exemptions.is_a_sample(skill.source)
    ]
    weights = _WordWeights(descriptions)
    positions_by_word: dict[str, list[int]] = defaultdict(list)
    for position, description in enumerate(descriptions):
        if len(description.words) < _MIN_WORDS:
            continue
        candidates = set()
        for word in weights.rarest_shared(description.words):
            candidates.update(positions_by_word[word][-_CANDIDATES_PER_WORD:])
            positions_by_word[word].append(position)
        for candidate in sorted(candidates):
            earlier = descriptions[candidate]
            if _are_alike(description, earlier, weights) and not _can_be_told_apart(description, earlier):
                yield _collision(project, description, earlier, weights)
                break


def _collision(project: Project, one: _Description, earlier: _Description, weights: _WordWeights) -> Finding:
    skill = one.skill
    other = earlier.skill
    is_certain = _share_enough(one, earlier, weights, _CERTAIN_OVERLAP, _CERTAIN_COVERAGE)
    if _are_installed_apart(skill, other) or _opens_with_own_name(one, earlier) or _opens_with_own_name(earlier, one):
        is_certain = False
    if _are_for_different_versions(skill, other) or _differ_only_in_proper_nouns(one, earlier):
        is_certain = False
    if is_certain and one.words != earlier.words and _has_stood(project, skill) and _has_stood(project, other):
        is_certain = False
    verb = "cannot" if is_certain else "may not"
    message = f"an agent {verb} tell this description from that of '{other.id}' ({other.source})"
    line = skill.frontmatter.document.line("description")
    found = finding("description-collision", skill.source, line, message, skill=skill.id, subject=other.id)
    return found if is_certain else replace(found, level="note")


def _are_for_different_versions(skill: Skill, other: Skill) -> bool:
    """As `tide-1-2` and `tide-2-0` are. The agent sees the names too. A lone number, as in `tide-2`, is often a slip."""
    ours = re.fullmatch(_WITH_A_VERSION, skill.name)
    theirs = re.fullmatch(_WITH_A_VERSION, other.name)
    return ours is not None and theirs is not None and ours["program"] == theirs["program"]


def _differ_only_in_proper_nouns(one: _Description, other: _Description) -> bool:
    """Whether every word that only one has is a proper noun, as in "Docs for Tide" and "Docs for Tide Cloud"."""
    names = _own_proper_nouns(one, other) | _own_proper_nouns(other, one)
    return bool(names) and names == one.words ^ other.words


def _stands_in_for(skill: Skill, other: Skill) -> bool:
    """Whether it leads the agent to a skill that no host finds."""
    return not other.copies[0].has_host and other.source in skill.body


def _has_stood(project: Project, skill: Skill) -> bool:
    return project.has_stood(skill.source, skill.frontmatter.document.line("description"))


def _are_installed_apart(skill: Skill, other: Skill) -> bool:
    """Whether they lie in different plugins, or in the folders of different hosts."""
    plugins = [{shipment.plugin.name for copy in each.copies for shipment in copy.shipped} for each in (skill, other)]
    hosts = [{host for copy in each.copies if not copy.fault for host in copy.hosts} for each in (skill, other)]
    return (any(plugins) and plugins[0].isdisjoint(plugins[1])) or (any(hosts) and hosts[0].isdisjoint(hosts[1]))


def _is_picked_by_description(skill: Skill) -> bool:
    is_loaded = bool(skill.files) and not skill.files[0].advisory
    is_retired = not skill.active or re.match(r"(?i)\W*deprecated\b(?! \w)", skill.description)
    return is_loaded and not is_retired and not skill.frontmatter.flag("disable-model-invocation")


def _are_alike(one: _Description, other: _Description, weights: _WordWeights) -> bool:
    shared_words = one.words & other.words
    if len(shared_words) * 4 < len(one.words):
        return False
    min_overlap = _MIN_OVERLAP if len(shared_words) > _FEW_WORDS else _MIN_OVERLAP_IF_FEW
    return _share_enough(one, other, weights, min_overlap, _MIN_COVERAGE)


def _share_enough(
    one: _Description, other: _Description, weights: _WordWeights, overlap: float, coverage: float
) -> bool:
    shared = weights.total(one.words & other.words)
    totals = (weights.totals[one.skill], weights.totals[other.skill])
    return shared >= overlap * (sum(totals) - shared) and shared >= coverage * min(totals)


def _can_be_told_apart(one: _Description, other: _Description) -> bool:
    if one.skill.name == other.skill.name or one.skill.files[0].markdown.text == other.skill.files[0].markdown.text:
        return True  # they are copies of one skill
    if _points_to(one.skill, other.skill) or _points_to(other.skill, one.skill):
        return True
    if _stands_in_for(one.skill, other.skill) or _stands_in_for(other.skill, one.skill):
        return True
    if _is_parent_of(one.skill, other.skill) or _is_parent_of(other.skill, one.skill):
        return True
    if _is_named_after_own_noun(one, other) or _is_named_after_own_noun(other, one):
        return True
    if _spells_out_its_longer_name(one.skill, other.skill) or _spells_out_its_longer_name(other.skill, one.skill):
        return True
    if _names_own_command(one.skill) and _names_own_command(other.skill):
        return True
    if _commands(one.skill) - _commands(other.skill) and _commands(other.skill) - _commands(one.skill):
        return True
    if _opens_with_own_name(one, other) and _opens_with_own_name(other, one):
        return True
    return _has_own_subject(one, other) and _has_own_subject(other, one)


def _spells_out_its_longer_name(skill: Skill, other: Skill) -> bool:
    """As `reply-all` does beside `reply`, when only its description says "Reply-all"."""
    if not skill.name.startswith(f"{other.name}-"):
        return False
    words = skill.name[other.name.rfind("-") + 1 :].split("-")
    phrase = re.compile(r"\b" + "[- ]".join(map(re.escape, words)) + r"\b", re.IGNORECASE)
    return bool(phrase.search(skill.description)) and not phrase.search(other.description)


def _names_own_command(skill: Skill) -> bool:
    """As in "Use only when asked for by /mail:sort"."""
    command = rf"\bonly\b[^.]*\s/(?:[\w-]+:)?{re.escape(skill.name)}(?![\w-])"
    return bool(re.search(command, skill.description, re.IGNORECASE))


def _commands(skill: Skill) -> set[str]:
    return set(re.findall(r"(?<![^\s`'\"(])/[a-z][\w:-]*", skill.description))


def _opens_with_own_name(one: _Description, other: _Description) -> bool:
    """As "Merge branches…" does in `merge`, beside `commit`."""
    return not _own_name_words(one, other).isdisjoint(content_stems(one.skill.description)[:1])


def _points_to(skill: Skill, other: Skill) -> bool:
    """As in "For images, use resize-image". A name of one word could be there by chance, so it needs a bracket."""
    if "-" in other.name:
        return other.name in skill.description
    return bool(re.search(rf"\((?:use|see) `?{re.escape(other.name)}\b(?!-)", skill.description))


def _is_parent_of(skill: Skill, other: Skill) -> bool:
    return bool(skill.folder) and paths.within(other.folder, skill.folder)


def _is_named_after_own_noun(one: _Description, other: _Description) -> bool:
    """Such as `deploy-azure`, when only its description says "Azure"."""
    return bool(_own_name_words(one, other) & _own_proper_nouns(one, other))


def _has_own_subject(one: _Description, other: _Description) -> bool:
    """Whether the description has a proper noun, or a word of its skill's name, that sets it apart from the other."""
    if _own_proper_nouns(one, other):
        return True
    own_words = one.words - other.words
    own_opening_words = _opening_words(one.skill) - _opening_words(other.skill)
    return bool(_own_name_words(one, other) & (own_words | own_opening_words))


def _own_name_words(one: _Description, other: _Description) -> set[str]:
    return set(content_stems(one.skill.name)) - set(content_stems(other.skill.name))


def _own_proper_nouns(one: _Description, other: _Description) -> frozenset[str]:
    proper_nouns = " ".join(re.findall(_PROPER_NOUN, one.skill.description))
    return (one.words - other.words).intersection(content_stems(proper_nouns))


def _opening_words(skill: Skill) -> set[str]:
    return set(content_stems(skill.description)[:_OPENING_WORDS])
