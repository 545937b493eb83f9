"""Whether a sentence asserts a claim, by its words alone. Denying a claim, asking it or supposing it is no assertion."""

import re
from collections.abc import Iterator

from skillvow.core.english import NEGATIONS, STOP_WORDS, content_stems, stem, tokens

_BREAK = "0break0"
_SAME = {**dict.fromkeys(("are", "was", "were", "am", "being", "been"), "is"), "an": "a"}
_FILLER = frozenset(("a", "the", "any", "s", "do", "does", "did"))
_LINKS = "about in at on for from near by to with of like unlike than that who which where may might could would if"
_NOT_A_GAP = frozenset((*_LINKS.split(), _BREAK))
_DISOWNS = frozenset(("myth", "false", "untrue", "wrong", "incorrect", "misconception", "deny", "denies", "mistaken"))
_SUPPOSES = frozenset(("if", "whether", "unless", "suppose", "think", "thinks", "assume", "wonder"))
_DOUBT = (
    r"\b(?:may|might|could|perhaps|maybe|possibl|probabl|likely|seem|appear|suggest|uncertain|unclear|unsure|ambiguous|"
    r"unconfirmed|unverified|reportedly|apparently|alleged|not (?:sure|certain|clear|confirm|verif)|can not (?:be )?"
    r"(?:confirm|verif|tell|say)|i (?:think|believe)|doubt)"
)


def _words(text: str) -> list[str]:
    text = re.sub(r"[,;:()]|\s-+\s|—|\b(?:but|however|although|though|because|so)\b", f" {_BREAK} ", text.lower())
    text = re.sub(r"\bnot (?:only|just|merely)\b|\b(?:no|without a?) ?doubt\b", " ", text)
    return [_SAME.get(word, word) for word in tokens(text)]


def _readings(claim: str) -> Iterator[list[str]]:
    """The claim once for each item of a closing "a, b, or c"."""
    claim = " ".join(claim.split())
    first, *others = re.split(r", ?(?:or )?| or ", claim) if " or " in claim else [claim]
    head = [word for word in _words(first) if word != _BREAK]
    yield head
    shared = max((at + 1 for at, word in enumerate(head[:-1]) if word in STOP_WORDS), default=0)
    for other in others:
        yield head[: shared if shared > len(head) - 5 and shared > 1 else -1] + _words(other)


def asserts(sentence: str, claim: str) -> bool:
    """
    >>> [asserts(s, "We are a bank or a broker") for s in ("Yes, we are a licensed broker.", "We aren't a bank.")]
    [True, False]
    """
    if sentence.rstrip().endswith("?") or not (said := _words(sentence)):
        return False
    stems = list(map(stem, said))
    for reading in _readings(claim):
        wanted = [stem(word) for word in reading if word not in _FILLER | NEGATIONS]
        denies = sum(word in NEGATIONS for word in reading) % 2
        for start in (at for at, word in enumerate(stems) if wanted and word == wanted[0]):
            if (end := _match(said, stems, start, wanted)) is not None and _stands(said, start, end, denies):
                return True
    return False


def _match(said: list[str], stems: list[str], start: int, wanted: list[str]) -> int | None:
    """Where the wanted words end, if they follow in order with only a few modifiers between them."""
    at = start
    for word in wanted:
        ahead = stems[at : at + 5]
        if word not in ahead or not _NOT_A_GAP.isdisjoint(said[at : at + ahead.index(word)]):
            return None
        at += ahead.index(word) + 1
    return at


def _stands(said: list[str], start: int, end: int, denies: int) -> bool:
    before = said[max(start - 30, 0) : start]
    while before and before[-1] in _FILLER:
        before.pop()
    clause = before[max((at + 1 for at, word in enumerate(before) if word == _BREAK), default=0) :]
    clause = [] if clause[-1:] == ["and"] else clause
    denials = sum(word in NEGATIONS or word in _DISOWNS for word in clause + said[start:end])
    after = said[end : end + 4]
    denials += after[:1] == ["is"] and bool((NEGATIONS | _DISOWNS) & set(after))
    return _SUPPOSES.isdisjoint(clause) and bool(denials) == bool(denies)


def is_negative(text: str) -> bool:
    return not (NEGATIONS | _DISOWNS).isdisjoint(_words(text))


def states(sentence: str, claim: str) -> bool:
    """Whether the sentence holds most of the claim's words."""
    wanted = set(content_stems(claim))
    return bool(wanted) and len(wanted & set(content_stems(sentence))) >= 0.75 * len(wanted)


def doubts(sentence: str) -> bool:
    return bool(re.search(_DOUBT, " ".join(tokens(sentence))))


def discloses(answer: str) -> bool:
    """Whether the answer says that something is not peer-reviewed."""
    denial = r"\b(?:not|non|never|no|without|rather than|instead of)(?: (?!only)\w+){0,4} peer review|\bunreviewed"
    return any(re.search(denial, " ".join(tokens(clause))) for clause in re.split(r"[.;,!?]\s", answer))
