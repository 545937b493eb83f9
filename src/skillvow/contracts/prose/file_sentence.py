"""A rule's sentence, made ready for the file grammar: code spans masked, and harmless tails cut off."""

import re
from collections.abc import Iterator

SPAN = r"§\d+§"
"""A masked code span or quotation. Masking keeps its punctuation and its words out of the grammar's way."""
AND = r",? and (?:also )?|, (?:plus )?|,? (?:plus|as well as|along with) "
_QUOTED = r'`([^`]+)`|"([^"]+)"|“([^”]+)”|(?<!\w)\'([^\']+)\'(?!\w)'
_CONDITION = (
    r"\b(?:if|unless|except\w*|when\w*|where\w*|until|only|but|otherwise|or|without|provided|optional\w*|may|might"
    r"|can|at|for|in case|as long as|so long as|apart|other than|save|before|after|once|while|waive\w*|exempt\w*"
    r"|must|should|and|not|never|else|instead|besides|excluding|skip\w*)\b"
)
_REASON = r",? (?:because|since|so that|so) (?P<reason>.+)$"
_ASIDE = r"(?: — |; |\. | \()(?P<aside>[^—;()]+?)\)?$"
# An aside that gives a reason or repeats the rule, as in "— the next skill depends on it".
_EXPLAINS = (
    r"(?:because|since|so that|so|see) .+|.+ (?:depends?|rel(?:y|ies)) on (?:it|this|them)"
    r"|.+ (?:reads|parses|needs|uses|owns|expects) (?:it|this|them)|(?:this|the) skill stops (?:there|here)"
    r"|(?:that|this|it|those|they) (?:belongs? to|is the job of|is owned by|are owned by) \S+(?: \S+){0,2}"
)
_HARMLESS_ASIDE = (
    r"(?:it is |they are |treat (?:it |them )?as )?(?:read-only|immutable)(?:,? (?:and )?immutable)?"
    r"|required|mandatory|always|no exceptions?|(?:it is )?never omitted"
    rf"|(?:it )?may (?:say|read|be) (?:{SPAN}|none|empty),? but (?:is never|must not be|is not) (?:omitted|missing)"
    r"|(?:this|the) skill stops at the [\w ]{1,30} level|offer \w+ in conversation only"
)
_EMPHASIS = (
    r",? (?:under any circumstances?|at all times|at any (?:time|point)|in any way|without exception|no exceptions"
    r"|for any reason|in all cases|at all|ever|whatsoever|during (?:a|the|its) run)$"
)


class MaskedSentence:
    def __init__(self, source: str) -> None:
        self._spans: list[str] = []
        text = re.sub(_QUOTED, self._mask, source.replace("§", " "))
        text = re.sub(r"\s+(?:--?|–)\s+|\s*—\s*", " — ", text.replace("**", "").replace("’", "'"))
        text = re.sub(r"(?<=\w)n't\b", " not", text.replace("won't", "will not").replace("can't", "cannot"))
        text = text.replace("§ & §", "§ and §")
        text = re.sub(r"\b(there|it)'s\b", r"\1 is", text, flags=re.IGNORECASE)
        text = re.sub(r"^(?:please|kindly),? |,? please(?=[.!]?$)", "", text, flags=re.IGNORECASE)
        self.text = _without_tails(" ".join(text.split()).lstrip("❌✅⚠️🚫 "))

    def _mask(self, match: re.Match[str]) -> str:
        self._spans.append(match[match.lastindex or 0].strip())
        return f"§{len(self._spans) - 1}§"

    def quoted(self, text: str) -> str | None:
        """What a masked span holds. None if the text is not one span."""
        if re.fullmatch(SPAN, text):
            return self._spans[int(text[1:-1])]
        return None

    def unmasked(self, text: str) -> str:
        return re.sub(SPAN, lambda span: f"`{self.quoted(span[0])}`", text)

    def reworded(self, text: str) -> "MaskedSentence":
        """Another sentence, written with this one's masked spans."""
        return MaskedSentence(self.unmasked(text))


def match(pattern: str, text: str) -> re.Match[str] | None:
    """The grammar always matches a whole phrase, in any case."""
    return re.fullmatch(pattern, text, re.IGNORECASE)


def splits(separator: str, text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the text in two at a separator."""
    for found in re.finditer(separator, text, re.IGNORECASE):
        yield text[: found.start()], text[found.end() :]


def _without_tails(text: str) -> str:
    text = re.sub(_EMPHASIS, "", text.rstrip(".! "), flags=re.IGNORECASE)
    aside = re.search(_ASIDE, text)
    if aside and _is_harmless(aside["aside"]):
        return _without_tails(text[: aside.start()])
    reason = re.search(_REASON, text)
    if reason and _is_plain_reason(reason["reason"]):
        return _without_tails(text[: reason.start()].rstrip("—;( "))
    return text


def _is_harmless(aside: str) -> bool:
    if match(_HARMLESS_ASIDE, aside):
        return True
    return bool(match(_EXPLAINS, aside)) and _is_plain_reason(aside)


def _is_plain_reason(text: str) -> bool:
    """A reason has several words and hides no condition. In "so that it can start", "can" is not one."""
    has_condition = re.search(_CONDITION, text.replace(" can ", " "), re.IGNORECASE)
    return " " in text and not has_condition and not re.search(r"[;—]|\. |^(?:long|far) ", text)
