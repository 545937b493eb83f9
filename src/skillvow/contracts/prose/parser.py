"""Finding every way in which the phrases of a grammar read a sentence.

A phrase is written as words, with `(a|b)` for a choice, `[a]` for what may be left out, and `<kind>` for another
phrase. A word stands for its singular and its plural, and "be" for "is" and "are". `'('` is a bracket itself.

    @GRAMMAR.phrase("quality", "[all] (unique|distinct) [<group>]")
    def _unique(context, group=None): ...

The function gives the phrase's meaning, or None if it has none here. It gets the meaning of each `<kind>`, or
`<name:kind>`, that it has a parameter for. A `<subject>` is `context.subject` for the rest of the sentence.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from skillvow.contracts.model import Side
from skillvow.contracts.prose.nouns import Noun, Nouns
from skillvow.contracts.prose.schema_fields import SchemaField
from skillvow.contracts.prose.tokens import Token, lemma

_MAX_STEPS = 200_000
_SUBJECTS = ("subject", "part_subject")
_LOCAL_SUBJECTS = ("possession", "bad_possession", "other_value")
"""After "a title of ten words" in "each task has a title of ten words and ...", the subject is the task again."""


class TooAmbiguousError(Exception):
    """A sentence with more readings than are worth trying."""


class ParseContext(NamedTuple):
    nouns: Nouns
    side: Side
    is_negative: bool
    """Whether the sentence has a word such as "no" or "invalid" anywhere."""
    subject: Noun

    @property
    def field(self) -> SchemaField:
        return self.subject.field


class _Slot(Struct, frozen=True):
    name: str
    kind: str


class _Choice(Struct, frozen=True):
    options: "list[list[str | _Slot | _Choice]]"


class _Reading(NamedTuple):
    end: int
    subject: Noun
    meaning: Any


Meaning = Callable[..., Any]
Terminal = Callable[[ParseContext, Sequence[Token]], Iterable[tuple[int, Any]]]
"""Gets the tokens that are left, and gives each number of them that it can read, with their meaning."""
F = TypeVar("F", bound=Meaning)


class Grammar:
    def __init__(self) -> None:
        self.phrases: dict[str, list[tuple[str, Meaning | None]]] = {}
        self.terminals: dict[str, Terminal] = {}

    def add(self, kind: str, *patterns: str) -> None:
        """Phrases whose meaning is the tuples that their parts mean, joined."""
        self.phrases.setdefault(kind, []).extend((pattern, None) for pattern in patterns)

    def constant(self, kind: str, meaning: Any, *patterns: str) -> None:
        self.phrase(kind, *patterns)(lambda: meaning)

    def phrase(self, kind: str, *patterns: str) -> Callable[[F], F]:
        def register(function: F) -> F:
            self.phrases.setdefault(kind, []).extend((pattern, function) for pattern in patterns)
            return function

        return register

    def terminal(self, kind: str) -> Callable[[Terminal], Terminal]:
        def register(function: Terminal) -> Terminal:
            self.terminals[kind] = function
            return function

        return register


GRAMMAR = Grammar()


@cache
def _compiled(pattern: str) -> _Choice:
    return _choice(iter(re.findall(r"<[\w:]+>|'.'|[()\[\]|]|[^\s()\[\]|]+", pattern)))


def _choice(parts: Iterator[str]) -> _Choice:
    """Read up to the bracket that closes the choice."""
    options: list[list[str | _Slot | _Choice]] = [[]]
    for part in parts:
        if part == ")":
            break
        if part == "]":
            return _Choice([*options, []])
        if part == "|":
            options.append([])
        elif part in ("(", "["):
            options[-1].append(_choice(parts))
        elif slot := re.fullmatch(r"<(?:(\w+):)?(\w+)>", part):
            options[-1].append(_Slot(slot[1] or slot[2], slot[2]))
        elif re.fullmatch("'.'", part):
            options[-1].append(part[1])
        else:
            options[-1].append(lemma(part))
    return _Choice(options)


class Parser:
    def __init__(self, tokens: Sequence[Token], context: ParseContext) -> None:
        self._tokens = tokens
        self._lemmas = [*(token.lemma for token in tokens), ""]
        self._context = context
        self._readings: dict[tuple[str, int, Noun], list[_Reading]] = {}
        self._steps = 0

    def meanings(self, kind: str, start: int = 0) -> list[Any]:
        """The meaning of each reading that takes every token from `start` on."""
        readings = self._read(kind, start, self._context.subject)
        return [reading.meaning for reading in readings if reading.end == len(self._tokens)]

    def _read(self, kind: str, start: int, subject: Noun) -> list[_Reading]:
        key = (kind, start, subject)
        if key not in self._readings:
            readings = list(dict.fromkeys(self._all_readings(kind, start, subject)))
            if kind in _SUBJECTS:
                readings = [reading._replace(subject=reading.meaning) for reading in readings]
            elif kind in _LOCAL_SUBJECTS:
                readings = [reading._replace(subject=subject) for reading in readings]
            self._readings[key] = readings
        return self._readings[key]

    def _all_readings(self, kind: str, start: int, subject: Noun) -> Iterator[_Reading]:
        if terminal := GRAMMAR.terminals.get(kind):
            for length, meaning in terminal(self._context._replace(subject=subject), self._tokens[start:]):
                yield _Reading(start + length, subject, meaning)
            return
        empty = _Reading(start, subject, ())
        for pattern, function in GRAMMAR.phrases[kind]:
            for reading in self._advance(_compiled(pattern), empty):
                meaning = self._meaning(function, reading)
                if meaning is not None:
                    yield reading._replace(meaning=meaning)

    def _advance(self, part: str | _Slot | _Choice, so_far: _Reading) -> list[_Reading]:
        """Within a phrase, a reading's meaning is the name and the meaning of each slot so far."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise TooAmbiguousError
        end, subject, slots = so_far
        if isinstance(part, str):
            return [_Reading(end + 1, subject, slots)] if self._lemmas[end] == part else []
        if isinstance(part, _Slot):
            inner = self._read(part.kind, end, subject)
            return [_Reading(each.end, each.subject, (*slots, (part.name, each.meaning))) for each in inner]
        finished = []
        for option in part.options:
            if option and isinstance(option[0], str) and option[0] != self._lemmas[end]:
                continue
            readings = [so_far]
            for inner_part in option:
                earlier = readings
                readings = []
                for reading in earlier:
                    readings += self._advance(inner_part, reading)
                if not readings:
                    break
            finished += readings
        return finished

    def _meaning(self, function: Meaning | None, reading: _Reading) -> Any:
        if function is None:
            return tuple(item for _, meaning in reading.meaning if isinstance(meaning, tuple) for item in meaning)
        slots = dict(reading.meaning, context=self._context._replace(subject=reading.subject))
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        return function(**{name: slots[name] for name in parameters if name in slots})
