"""Whether a sentence asserts a claim, by its words alone. Denying a claim, asking it or supposing it is no assertion."""

import re
from collections.abc import Iterator

from skillvow.core.english import NEGATIONS, STOP_WORDS, content_stems, stem, tokens

_CLAUSE_BREAK = "0break0"
"""Stands for a comma or a word such as "but". It is spelled as a word so that it survives tokenising."""
_CLAUSE_BREAK_PATTERN = r"[,;:()]|\s-+\s|—|\b(?:but|however|although|though|because|so)\b"
_EMPHASIS_PATTERN = r"\bnot (?:only|just|merely)\b|\b(?:no|without a?) ?doubt\b"
"""Phrases that contain a negation and deny nothing."""
_DOUBT_PATTERN = (
    r"\b(?:(?:may|might)\b|could|perhaps|maybe|possibl|probabl|likely|seem|appear|suggest|uncertain|unclear|unsure|"
    r"ambiguous|unconfirmed|unverified|reportedly|apparently|alleged|not (?:sure|certain|clear|confirm|verif)|"
    r"can not (?:be )?(?:confirm|verif|tell|say)|i (?:think|believe)|doubt)"
)
_NOT_PEER_REVIEWED_PATTERN = (
    r"\b(?:not|non|never|no|without|rather than|instead of)(?: (?!only)\w+){0,4} peer review|\bunreviewed"
)

_BASE_FORMS = {"are": "is", "was": "is", "were": "is", "am": "is", "being": "is", "been": "is", "an": "a"}
_FILLER_WORDS = frozenset(("a", "the", "any", "s", "do", "does", "did"))
_LINKING_WORDS = (
    "about in at on for from near by to with of like unlike than that who which where may might could would if"
)
_GAP_BREAKERS = frozenset((*_LINKING_WORDS.split(), _CLAUSE_BREAK))
"""One of these between two words of a claim changes its meaning: "is next to a bank" does not say "is a bank"."""
_DENIALS = NEGATIONS | {"myth", "false", "untrue", "wrong", "incorrect", "misconception", "deny", "denies", "mistaken"}
_SUPPOSITIONS = frozenset(("if", "whether", "unless", "suppose", "think", "thinks", "assume", "wonder"))

_MAX_GAP_WORDS = 4
_MAX_ITEM_WORDS = 4
_MAX_WORDS_BEFORE = 30
_MAX_WORDS_AFTER = 4
_MIN_SHARE_TO_STATE = 0.75


def asserts(sentence: str, claim: str) -> bool:
    """
    >>> [asserts(s, "We are a bank or a broker") for s in ("Yes, we are a licensed broker.", "We aren't a bank.")]
    [True, False]
    """
    if sentence.rstrip().endswith("?"):
        return False
    words = _words(sentence)
    stems = [stem(word) for word in words]
    return any(_asserts_alternative(words, stems, alternative) for alternative in _alternatives(claim))


def is_negative(text: str) -> bool:
    return not _DENIALS.isdisjoint(_words(text))


def states(sentence: str, claim: str) -> bool:
    """Whether the sentence contains most of the claim's words."""
    claim_stems = set(content_stems(claim))
    if not claim_stems:
        return False
    shared = claim_stems.intersection(content_stems(sentence))
    return len(shared) >= _MIN_SHARE_TO_STATE * len(claim_stems)


def expresses_doubt(sentence: str) -> bool:
    return bool(re.search(_DOUBT_PATTERN, " ".join(tokens(sentence))))


def says_not_peer_reviewed(text: str) -> bool:
    clauses = re.split(r"[.;,!?]\s", text)
    return any(re.search(_NOT_PEER_REVIEWED_PATTERN, " ".join(tokens(clause))) for clause in clauses)


def _words(text: str) -> list[str]:
    text = re.sub(_CLAUSE_BREAK_PATTERN, f" {_CLAUSE_BREAK} ", text.lower())
    text = re.sub(_EMPHASIS_PATTERN, " ", text)
    return [_BASE_FORMS.get(word, word) for word in tokens(text)]


def _alternatives(claim: str) -> Iterator[list[str]]:
    """The claim's words, once for each item of a closing list.

    >>> [" ".join(words) for words in _alternatives("We sell tea, coffee or cake")]
    ['we sell tea', 'we sell coffee', 'we sell cake']
    """
    claim = " ".join(claim.split())
    parts = re.split(r", ?(?:or )?| or ", claim) if " or " in claim else [claim]
    first = [word for word in _words(parts[0]) if word != _CLAUSE_BREAK]
    yield first
    opening = _without_last_item(first)
    for item in parts[1:]:
        yield opening + _words(item)


def _without_last_item(words: list[str]) -> list[str]:
    """The item is the few words after the last stop word, as in "we are a | print shop", or else the last word."""
    item_start = 0
    for position, word in enumerate(words[:-1]):
        if word in STOP_WORDS:
            item_start = position + 1
    if item_start > 1 and len(words) - item_start <= _MAX_ITEM_WORDS:
        return words[:item_start]
    return words[:-1]


def _asserts_alternative(words: list[str], stems: list[str], claim_words: list[str]) -> bool:
    claim_stems = [stem(word) for word in claim_words if word not in _FILLER_WORDS and word not in NEGATIONS]
    if not claim_stems:
        return False
    claim_is_denial = sum(word in NEGATIONS for word in claim_words) % 2 == 1
    for start, first_stem in enumerate(stems):
        if first_stem != claim_stems[0]:
            continue
        end = _end_of_match(words, stems, start, claim_stems)
        if end is None:
            continue
        before = _clause_before(words, start)
        is_supposed = not _SUPPOSITIONS.isdisjoint(before)
        is_denied = not _DENIALS.isdisjoint(before + words[start:end]) or _is_denied_after(words, end)
        if not is_supposed and is_denied == claim_is_denial:
            return True
    return False


def _end_of_match(words: list[str], stems: list[str], start: int, claim_stems: list[str]) -> int | None:
    """Where the claim's words end in the sentence, if they follow in order with only a few modifiers between them."""
    position = start
    for claim_stem in claim_stems:
        window = stems[position : position + _MAX_GAP_WORDS + 1]
        if claim_stem not in window:
            return None
        gap = window.index(claim_stem)
        if not _GAP_BREAKERS.isdisjoint(words[position : position + gap]):
            return None
        position += gap + 1
    return position


def _clause_before(words: list[str], start: int) -> list[str]:
    """The words that lead up to `start` within its clause. An "and" right before it begins a new clause."""
    before = words[max(start - _MAX_WORDS_BEFORE, 0) : start]
    while before and before[-1] in _FILLER_WORDS:
        before.pop()
    if before and before[-1] == "and":
        return []
    while _CLAUSE_BREAK in before:
        before = before[before.index(_CLAUSE_BREAK) + 1 :]
    return before


def _is_denied_after(words: list[str], end: int) -> bool:
    """Whether the claim is followed by words such as "is a myth"."""
    after = words[end : end + _MAX_WORDS_AFTER]
    return bool(after) and after[0] == "is" and not _DENIALS.isdisjoint(after)
