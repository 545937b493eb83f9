"""A sentence as words, numbers, literals and symbols."""

import re
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

_TOKEN = r"""(?x)
      (?P<ticks>`+)(?P<code>.+?)(?P=ticks)
    | (?:["“]|(?<!\w)['‘])(?P<quoted>[^"“”'‘’]*)["”'’](?!\w)
    | (?P<regex>(?<!\S)\^\S+\$(?=[\s.,;)]|$))
    | (?P<emphasis>(?<!\w)\*(?=[A-Za-z])|(?<=[A-Za-z])\*(?!\w))
    | (?P<number>(?:(?<![\w)%/+])-)?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,15})?(?!\w))
    | (?P<word>e\.g\.|i\.e\.|\w+n['’]t\b|\w+(?:(?:-|(?:\[\])?\.)\w+)*(?:\[\])?)
    | (?P<symbol>['’]s\b|(?<=s)['’]|[<>=]=|\+/?-|->|--|\S)
"""
_NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
_SYMBOLS = {
    "<=": "≤",
    ">=": "≥",
    "==": "=",
    "+/-": "±",
    "+-": "±",
    "->": "→",
    "–": "-",
    "--": "—",
    "’s": "'s",
    "’": "'s",
    "'": "'s",
    "&": "and",
}
_CONTRACTIONS = {"cannot": "can", "can't": "can", "won't": "will", "shan't": "shall"}
_SMALL_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
_NUMBER_WORDS |= {word: value * 10 for value, word in enumerate(_TENS.split(), start=2)}
_IRREGULAR = {
    "is": "be",
    "are": "be",
    "has": "have",
    "does": "do",
    "goes": "go",
    "an": "a",
    "criteria": "criterion",
    "children": "child",
    "people": "person",
    "indices": "index",
    "quizzes": "quiz",
    "aliases": "alias",
    "alias": "alias",
}


class TokenKind(Enum):
    WORD = auto()
    NUMBER = auto()
    LITERAL = auto()
    """A code span, or text in quotes."""
    SYMBOL = auto()


class Token(Struct, frozen=True):
    kind: TokenKind
    text: str
    word: str = ""
    """In lower case. It is empty for a literal, so that `` `not` `` is never read as "not"."""
    number: float | None = None

    @property
    def lemma(self) -> str:
        return lemma(self.word)


@lru_cache(maxsize=4096)
def lemma(word: str) -> str:
    """One form for a word's singular and plural.

    >>> [lemma(word) for word in ("entries", "matches", "statuses", "status", "are")]
    ['entry', 'match', 'status', 'status', 'be']
    """
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 3 or word.endswith(("ss", "tus", "sis", "onus")):
        return word
    if word.endswith(("ches", "shes", "sses", "xes", "tuses", "onuses")):
        return word[:-2]
    return re.sub(r"ie$", "y", word.removesuffix("s"))


def tokenize(text: str) -> list[Token]:
    """A character that the grammar does not know becomes a symbol, which no phrase then reads.

    >>> [token.word or token.text for token in tokenize("A task's `size` isn't >= 2-3.")]
    ['a', 'task', "'s", 'size', 'is', 'not', '≥', '2', 'to', '3']
    """
    tokens = [token for match in re.finditer(_TOKEN, text) for token in _tokens_of(match)]
    for position in range(1, len(tokens) - 1):
        before, middle, after = tokens[position - 1 : position + 2]
        if middle.word == "-" and before.number is not None and after.number is not None:
            tokens[position] = Token(TokenKind.WORD, "to", "to")
    while tokens and tokens[-1].word in (".", "!", ";"):
        tokens.pop()
    return tokens


def _tokens_of(match: re.Match[str]) -> list[Token]:
    text = match[0]
    if match["emphasis"]:
        return []
    if match["number"]:
        return [Token(TokenKind.NUMBER, text, text, float(text.replace(",", "")))]
    if match["word"]:
        return _words_of(text)
    if match["symbol"]:
        return [Token(TokenKind.SYMBOL, text, _SYMBOLS.get(text, text))]
    literal = match["code"] or match["regex"] or match["quoted"]
    number = float(literal) if re.fullmatch(_NUMBER, literal) else None
    return [Token(TokenKind.LITERAL, literal, number=number)]


def _words_of(text: str) -> list[Token]:
    word = text.lower().replace("’", "'")
    if word == "cannot" or word.endswith("n't"):
        verb = _CONTRACTIONS.get(word, word.removesuffix("n't"))
        return [Token(TokenKind.WORD, verb, verb), Token(TokenKind.WORD, "not", "not")]
    return [Token(TokenKind.WORD, text, word, _spelled_number(word))]


def _spelled_number(word: str) -> int | None:
    tens, _, ones = word.partition("-")
    if tens in _TENS.split() and 0 < _NUMBER_WORDS.get(ones, 0) < 10:
        return _NUMBER_WORDS[tens] + _NUMBER_WORDS[ones]
    return _NUMBER_WORDS.get(word)
