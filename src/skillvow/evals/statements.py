"""A text as a list of statements, and the exact facts of each: its numbers, and whether it is negated."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillvow.core.english import NEGATIONS, NUMERALS, content_stems, sentences, tokens
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.payloads import looks_like_json

_LIST_MARKER = r"^\s*(?:[#>*+-]+|\d+[.)])\s+(?:\[[ xX]\]\s+)?"
_MINUS_SIGN = r"(?<![\w-])-(?=\d)"
_IDIOMS = r"(?i)\b(?:no|not) (?:more|fewer|less|later) than|\bnot only|\b(?:no|the|this|that|each) one\b"
"""Phrases that only seem to hold a negation or a number, such as "no more than" and "this one"."""
_NUMBER_WORDS = {word: str(number) for number, word in enumerate(NUMERALS)}
_NUMBER_WORDS |= {"twice": "2", "twenty": "20", "thirty": "30", "sixty": "60", "ninety": "90", "hundred": "100"}


class ExactFacts(NamedTuple):
    numbers: list[str]
    negated: bool


def flatten_json(text: str) -> str:
    """JSON as a line for each value, so that neither its layout nor the order of its keys counts.

    Any other text is returned as it is.
    """
    if not looks_like_json(text):
        return text
    try:
        data = read_json(text, "").data
    except SkillvowError:
        return text
    return "\n".join(_json_lines(data, ""))


def _json_lines(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        for inner_key in sorted(value):
            yield from _json_lines(value[inner_key], inner_key)
    elif isinstance(value, list):
        for item in value:
            yield from _json_lines(item, key)
    elif value is True:
        yield f"{key}: is"
    elif value is False:
        yield f"{key}: is not"  # so that a flipped flag reads as a negation
    else:
        yield f"{key}: {value}"


def statements_in(text: str) -> list[str]:
    """Each line or sentence that says something, without its list marker."""
    statements = []
    for line in text.split("\n"):
        if not line.startswith("```"):
            unmarked = re.sub(_LIST_MARKER, "", line)
            statements += [sentence for sentence, _ in sentences(unmarked) if tokens(sentence)]
    return statements


def topic_words(statement: str) -> frozenset[str]:
    """The stems that say what it is about, without negations and digits. If it has none, the statement itself."""
    stems = frozenset(stem for stem in content_stems(statement) if stem not in NEGATIONS and not stem[0].isdigit())
    return stems or frozenset([statement])


def exact_facts(statement: str) -> ExactFacts:
    words = tokens(re.sub(_IDIOMS, _without_idiom, statement))
    numbers = re.findall(_MINUS_SIGN, statement)
    for word in words:
        if word in _NUMBER_WORDS:
            numbers.append(_NUMBER_WORDS[word])
        elif word[0].isdigit():
            numbers.append(word.replace(",", ""))
    negations = sum(word in NEGATIONS for word in words)
    return ExactFacts(sorted(numbers), negated=negations % 2 == 1)


def _without_idiom(idiom: re.Match[str]) -> str:
    """Only "no one" leaves something behind: it is a negation, though it is no number."""
    return "nobody" if idiom[0].lower() == "no one" else ""
