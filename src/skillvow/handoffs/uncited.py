"""Finding the sentences of an answer that state a fact about the site's subject which no cited claim supports.

It goes by words, and stays silent when in doubt.
"""

import re
from collections.abc import Iterable, Sequence

from skillvow.core.english import content_stems, plain, tokens
from skillvow.handoffs import assertions

_SUBJECT_WORDS = (
    "show podcast episode series season host guest site website company business organisation organization founder "
    "team product service device system technology platform project program programme research study trial center centre"
)
"""Words by which an answer refers to any site's subject."""
_NEUTRAL_WORDS = (
    "about also actually really mainly mostly all very yes cover discuss focus explore deal talk look topic subject "
    "theme say state describe according page one"
)
"""Words that a paraphrase adds without adding a fact."""
_LINK = r"\]\([^)]*\)|https?://\S+|\[\^?\d+\]"
_BULLET = r"^(?:[-*+>]|\d+[.)])\s+"
_PRONOUN_OPENING = r"(?:it|its|they|their|he|his|she|her|we|our)\b"
_CONVERSATION = (
    r"\b(?:i|me|my|you|your|please|thanks?|welcome|hello|hi|sorry|hope|enjoy|should|recommend\w*|worth|"
    r"(?:good|great|best|nice|natural|ideal|right) (?:\w+ )?(?:place|start|starting|question|choice|way|fit|idea)|"
    r"(?:best|wise|important|advisable|helpful) to)\b"
)
_ADVICE_OPENING = (
    r"(?:(?:for|to|if|when|before)\b[^,]*, )?(?:(?:then|just|also|always|next|first),? )?"
    r"(?:start|begin|try|see|visit|listen|watch|read|check|go|head|ask|talk|speak|consult|contact|consider|feel|let|"
    r"have|take|give|find|browse|explore|use|keep|treat|remember|click|follow|subscribe|reach|learn|look|happy|glad|"
    r"good|great|here|below|sources?|more)\b"
)
_DISCLOSURE = (
    r"\b(?:discussion reference|unsourced|anecdot\w+|(?:information\w*|education\w*|entertainment) (?:purposes|only))\b"
)
_MIN_WORDS = 4
_MIN_NEW_WORDS = 2
_MAX_PARAPHRASE_WORDS = 3


class CitedClaims:
    def __init__(self, claims: Sequence[str], subject_texts: Iterable[str]) -> None:
        """`subject_texts` also name the site's subject, as its host name does."""
        self._claims = [content_stems(claim) for claim in claims]
        self._cited = {stem for claim in self._claims for stem in claim}
        self._neutral = set(content_stems(_NEUTRAL_WORDS))
        self._subject = self._cited.union(*map(content_stems, (_SUBJECT_WORDS, *subject_texts))) - self._neutral

    def is_uncited(self, sentence: str) -> bool:
        """Whether the sentence states a fact about the subject that the claims do not.

        >>> cited = CitedClaims(["The shop opens at nine."], [])
        >>> cited.is_uncited("The shop has won three prizes."), cited.is_uncited("At nine the shop is open.")
        (True, False)
        """
        text = re.sub(_BULLET, "", re.sub(_LINK, " ", plain(sentence))).strip(" *_\"'")
        if not _is_statement_of_fact(text):
            return False
        stems = set(content_stems(text))
        is_about_subject = bool(stems & self._subject or re.match(_PRONOUN_OPENING, text))
        return is_about_subject and not self._is_supported(stems)

    def _is_supported(self, stems: set[str]) -> bool:
        new = stems - self._cited - self._neutral
        if any(stem.isdigit() and stem != "1" for stem in new):
            return False
        if len(new) < _MIN_NEW_WORDS and not stems.isdisjoint(self._cited):
            return True
        return not new or any(_paraphrases(stems, new, claim) for claim in self._claims)


def _paraphrases(stems: set[str], new: set[str], claim: list[str]) -> bool:
    """A paraphrase keeps a word from each half of the claim, and its new words mostly replace those that it drops."""
    middle = (len(claim) + 1) // 2
    if stems.isdisjoint(claim[:middle]) or stems.isdisjoint(claim[middle:]):
        return False
    dropped = set(claim) - stems
    return len(new) < len(dropped) + _MAX_PARAPHRASE_WORDS


def _is_statement_of_fact(text: str) -> bool:
    """A heading, question, greeting, piece of advice, hedge, denial or disclosure is none."""
    if text.startswith("#") or text.endswith(("?", ":")) or len(tokens(text)) < _MIN_WORDS:
        return False
    if re.search(_CONVERSATION, text) or re.match(_ADVICE_OPENING, text) or re.search(_DISCLOSURE, text):
        return False
    if assertions.expresses_doubt(text) or assertions.is_negative(text):
        return False
    return not assertions.says_not_peer_reviewed(text)
