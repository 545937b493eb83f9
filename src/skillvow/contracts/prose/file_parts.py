"""Sentences of which only a part can be checked. Each is cut into that part, and a rest that cannot excuse a breach."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.contracts.prose.file_sentence import AND, SPAN, MaskedSentence, match

# Words that can excuse a file from having a field or a section.
_WAIVER = (
    r"\b(?:unless|except\w*|instead|otherwise|optional\w*|omit\w*|skip\w*|waive\w*|exempt\w*|drop\w*|absent|left"
    r"|leaves?|removed?|replace\w*|only|without|may|might|can|needs?|needed|required|appl(?:y|ies|icable)|lacks?)\b"
    rf"|\bat {SPAN}"
)
_CONDITION = (
    r"\b(?:if|when\w*|where\w*|until|once|while|after|before|provided|assuming|or|but|not|no|any|as|at|on|in|during"
    r"|for(?! (?:its|each|every|the next)\b))\b|[;—(]|\. "
)
_SAYING = r"stating|describing|listing|explaining|summari[sz]ing|naming|that (?:states|describes|lists|explains)"
_SOURCE = r"(?:is (?:taken|copied|read|derived|computed)|comes) from"
_SETTING = r"\b(?:mode|tier|level|profile|workflow|scope|flag|option|setting)\b"
_COLUMN = rf"{SPAN}(?: (?:title|name|number|id))?"


class Cut(Struct, frozen=True):
    checked: str
    rest: str
    """With its spans masked, as `checked` has them."""
    needs_listed_field: bool = False
    """Whether the cut is safe only if the file table promises the field in every file."""


def cuts(sentence: MaskedSentence) -> Iterator[Cut]:
    for read in (_value_with_its_case, _described_section, _field_with_its_source, _row_for_each, _ban_after_but):
        if cut := read(sentence.text):
            yield cut


def _value_with_its_case(text: str) -> Cut | None:
    """ "... either `Open` or `Held` (if its order is `Late`)" allows two values, whichever applies."""
    found = match(rf"(.+ either {SPAN} or ({SPAN})) \(((?:if|when) [\w' ]+ is {SPAN}(?:(?:,? or |, ){SPAN})*)\)", text)
    if not found or re.search(_SETTING, found[3], re.IGNORECASE):
        return None
    return Cut(found[1], f"{found[2]} {found[3]}", needs_listed_field=True)


def _described_section(text: str) -> Cut | None:
    """ "... has a `## Scope` section stating what is left out"."""
    found = match(rf"(.+ section),? ((?:{_SAYING}) .+)", text)
    if not found or re.search(r"\b(?:no|not|never|cannot)\b", found[1], re.IGNORECASE):
        return None
    if re.search(rf"{_WAIVER}|{_CONDITION}", found[2].replace(" is left out", ""), re.IGNORECASE):
        return None
    return Cut(found[1], found[2])


def _field_with_its_source(text: str) -> Cut | None:
    """ "... has an `Owner` field. `Owner` is taken from ...". A condition may follow if it only chooses a value."""
    found = match(rf"(.+? (?:fields?|lines?))\. ((?:it|its value|the value|{SPAN}) {_SOURCE} .+)", text)
    if not found or re.search(_WAIVER, found[2], re.IGNORECASE):
        return None
    source, *cases = re.split(r"; |\. ", found[2])
    chooses_a_value = rf"(?:if|when) [^,]+, (?:it|{SPAN}) (?:is|reads|says) {SPAN}(?: — never [\w ]+)?"
    if re.search(_CONDITION, source, re.IGNORECASE) or not all(match(chooses_a_value, case) for case in cases):
        return None
    return Cut(found[1], found[2])


def _row_for_each(text: str) -> Cut | None:
    """ "The `## Tasks` table has a row per task including `Id` and `Owner`" names the columns."""
    found = match(
        rf"the (?:(\S+?)(?:'s)? )?({SPAN} table) (?:has|contains|is (?:updated|filled) with)"
        rf" ((?:a|one) row (?:per|for each|for every) \w+),? (?:including|with(?: the columns)?)"
        rf" ({_COLUMN}(?:(?:{AND}){_COLUMN})+)",
        text,
    )
    if not found:
        return None
    place = f" of {found[1]}" if found[1] else ""
    return Cut(f"The {found[2]}{place} has the columns {', '.join(re.findall(SPAN, found[4]))}", found[3])


def _ban_after_but(text: str) -> Cut | None:
    """ "The skill suggests fixes but never writes files"."""
    found = match(r"((?:th(?:is|e) skill|it) \w+s [\w ]+?),? but (never (?:uses .+|\w+ (?:any )?files))", text)
    if not found or re.search(rf"{_WAIVER}|{_CONDITION}", found[1].replace(" in conversation", ""), re.IGNORECASE):
        return None
    # In "it edits the index but never writes files", the ban is about other files.
    if not match(r"(?:th(?:is|e) skill|it) (?:offers|suggests|proposes|reports|reads|reviews|explains) .+", found[1]):
        return None
    return Cut(found[2], found[1])
