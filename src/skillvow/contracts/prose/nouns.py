"""Which field of a schema a noun phrase names. A phrase that fits two fields equally names none."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from skillvow.contracts.model import Side
from skillvow.contracts.prose.schema_fields import Name, SchemaField, name_of
from skillvow.contracts.prose.tokens import Token, TokenKind, lemma

SizeMeasure = Literal["value", "characters", "words", "lines", "items"]

_QUANTIFIERS = {"each", "every", "all", "any"}
_DETERMINERS = _QUANTIFIERS | {"the", "a", "an", "its", "their", "this", "whole", "entire"}
_PREPOSITIONS = {"of", "in", "for", "on", "per", "within", "from", "under", "inside"}
_PARTICIPLES = {"given", "listed", "specified", "stated", "provided", "supplied", "defined", "declared", "named"}
_SIDE_WORDS: dict[Side, set[str]] = {
    "input": {"input", "request", "requested", "original", "given", "supplied", "incoming"},
    "output": {"output", "response", "generated", "produced", "returned"},
}
_WHOLE_PAYLOAD = {"document", "payload", "result", "reply", "answer", "report", "root"}
_DOCUMENT_WORDS = {"recipe", "itinerary", "plan", "invoice", "quiz", "exam", "survey", "agenda", "playlist", "pipeline"}
_DOCUMENT_WORDS |= {"roadmap", "syllabus", "checklist", "menu", "workflow", "manifest", "runbook", "newsletter"}
_DOCUMENT_WORDS |= {"schedule", "workout", "questionnaire", "proposal", "receipt", "curriculum", "backlog", "catalog"}
"""Each names the whole payload, unless the name of some field has the word."""
_ITEM_WORDS = {"item", "entry", "element"}
_TYPE_WORDS = {"field", "value", "property", "list", "array", "text", "string", "object", "section"}
UNITS = {"ms", "second", "minute", "hour", "day", "week", "month", "year", "usd", "eur", "kg", "gram", "km", "percent"}
_DROPPED_ENDINGS = UNITS | {"id", "list", "text"}
_MEANINGFUL_STARTS = {"max", "min", "maximum", "minimum", "total", "count", "number", "be", "have", "no", "not", "non"}
_COUNT_WORDS = {"count", "number", "n"}


class Noun(Struct, frozen=True):
    field: SchemaField
    names_owner: bool = False
    """True of "each post's tags", and not of "tags"."""
    measure: SizeMeasure | None = None
    """What a phrase such as "the number of tags" measures."""


class _Phrase(Struct, frozen=True):
    words: Name
    """The owners first: "the title of each task" is `task title`."""
    head: Token
    is_quantified: bool


class _Match(Struct, frozen=True):
    noun: Noun
    looseness: int
    """0 for the field's whole name."""


class Nouns:
    """The fields that the rules of one contract can name."""

    def __init__(self, roots: dict[Side, SchemaField], skill: str) -> None:
        self.roots = roots
        self._fields = {side: list(root.descendants()) for side, root in roots.items()}
        self._root_names = {side: _names_of_payload(root, skill) for side, root in roots.items()}
        self._vocabulary = _ITEM_WORDS | _TYPE_WORDS | _COUNT_WORDS
        for side, fields in self._fields.items():
            self._vocabulary.update(word for field in fields for word in field.name)
            self._vocabulary.update(word for name in self._root_names[side] for word in name)
        self._document_names: set[Name] = {name_of(word) for word in _DOCUMENT_WORDS - self._vocabulary}
        self._vocabulary.update(word for name in self._document_names for word in name)

    def knows(self, token: Token) -> bool:
        """Whether the token can be part of a noun phrase."""
        if token.word in _DETERMINERS | _PREPOSITIONS | _PARTICIPLES or token.word == "'s":
            return True
        name = name_of(token.text)
        return bool(name) and all(word in self._vocabulary or f"{word}d" in self._vocabulary for word in name)

    def find(self, tokens: Sequence[Token], side: Side) -> Noun | None:
        """A field of `side`. A rule about the output may also name one that only the input has."""
        own = self._matches(tokens, self._fields.get(side, []))
        other = self._matches(tokens, self._fields.get("input", [])) if side == "output" else []
        exact = [match for match in other if match.looseness == 0]
        if not own:
            return self._whole_payload(tokens, side) or _only_best(exact)
        if exact and all(match.looseness > 0 for match in own):
            return None
        return _only_best(own)

    def find_inside(self, tokens: Sequence[Token], owner: SchemaField) -> Noun | None:
        """A field that `owner` has once, so not one inside a further list."""
        fields = [field for field in owner.descendants() if field.lists == owner.each.lists]
        return _only_best(self._matches(tokens, fields))

    def find_other(self, tokens: Sequence[Token], subject: SchemaField) -> Noun | None:
        """A field to compare `subject` with, on its own side or in the input."""
        sides = dict.fromkeys((subject.side, "input"))
        fields = [field for side in self._fields if side in sides for field in self._fields[side]]
        if subject.each.kind != "object":  # a task may depend on a task, but an id is not compared with itself
            fields = [field for field in fields if field is not subject.whole]
        return _only_best(self._matches(tokens, fields))

    def find_input_number(self, tokens: Sequence[Token]) -> Noun | None:
        """The input's one number with these words in its name, as "the estimate" is in `estimated_task_count`."""
        if "input" not in self.roots or any(token.kind is TokenKind.LITERAL for token in tokens):
            return None
        fillers = {word for name in self._root_names["input"] for word in name}
        content = [token for token in tokens if token.word not in _DETERMINERS | _PARTICIPLES | {"'s", "of", "in"}]
        wanted = _stems(word for token in content for word in name_of(token.text) if word not in fillers)
        numbers = [field for field in self._fields["input"] if field.kind == "number" and not field.lists]
        found = [field for field in numbers if wanted and wanted <= _stems(field.name)]
        return Noun(found[0]) if len(found) == 1 else None

    def _whole_payload(self, tokens: Sequence[Token], side: Side) -> Noun | None:
        if side not in self.roots:
            return None
        names = self._root_names[side] | self._document_names
        return Noun(self.roots[side]) if any(phrase.words in names for phrase in _phrases(tokens)) else None

    def _matches(self, tokens: Sequence[Token], fields: list[SchemaField]) -> list[_Match]:
        matches: list[_Match] = []
        for phrase in _phrases(tokens):
            spelled_out = [field for field in fields if _is_key_of(phrase.head, field)]
            for field in spelled_out or fields:
                matches += self._match(phrase, field)
        return matches

    def _match(self, phrase: _Phrase, field: SchemaField) -> Iterator[_Match]:
        last = phrase.words[-1]
        endings = [(phrase.words, 0)]
        if last in _TYPE_WORDS or (last in _ITEM_WORDS and field.item):
            endings.append((phrase.words[:-1], 1))
        for words, penalty in endings:
            for name, looseness in _names(field):
                owners = words[: -len(name)]
                if words[-len(name) :] != name or not self._are_owners(owners, field):
                    continue
                named = field.each if _means_item(phrase, field, has_suffix=penalty > 0) else field
                names_owner = not set(owners) <= _SIDE_WORDS[field.side]
                yield _Match(Noun(named, names_owner), looseness + penalty)

    def _are_owners(self, words: Name, field: SchemaField) -> bool:
        """Whether the words name what holds the field, then what holds that, from the last word back."""
        if set(words) <= _SIDE_WORDS[field.side]:
            return True
        owner = field.owner
        if owner is None:
            return False
        if owner.whole.parent is None:
            names = list(self._root_names[field.side])
        else:
            names = [name for name, _ in _names(owner.whole)]
        if owner.is_item:
            names += [(*name, word) for name in [*names, ()] for word in _ITEM_WORDS]
        return any(words[-len(name) :] == name and self._are_owners(words[: -len(name)], owner) for name in names)


def _only_best(matches: list[_Match]) -> Noun | None:
    if not matches:
        return None
    least = min(match.looseness for match in matches)
    best = [match.noun for match in matches if match.looseness == least]
    return best[0] if len({noun.field for noun in best}) == 1 else None


def _names(field: SchemaField) -> list[tuple[Name, int]]:
    """What a field may be called, and how loosely: `prep_time_minutes` is also "prep time" and "time"."""
    name = field.name
    if not name:
        return []
    names = [(name, 0)]
    if field.owner and len(name) > 1 and field.owner.name[-1:] == name[:1]:  # `task_id` in `tasks`
        names.append((name[1:], 0))
    stems = [name]
    if len(name) > 1 and name[-1] in _DROPPED_ENDINGS:
        stems.append(name[:-1])
    for stem in stems:
        for start in range(len(stem)):
            names.append((stem[start:], 1))
            if stem[start] in _MEANINGFUL_STARTS:
                break
    return names


def _names_of_payload(root: SchemaField, skill: str) -> set[Name]:
    """A payload with an `invoice_id` is "the invoice". So is one whose schema's title or whose skill says so."""
    words = _SIDE_WORDS[root.side] | _WHOLE_PAYLOAD
    title = name_of(str(root.schema.get("title", "")))
    words |= set(title[-1:])
    if root.side == "output":
        words |= set(name_of(skill)[-1:])
    for field in root.children:
        if len(field.name) == 2 and field.name[1] in ("id", "number", "title", "name", "code", "slug"):
            words.add(field.name[0])
    taken = {field.name for field in root.descendants()}
    return ({(word,) for word in words} | {title, ("top", "level")}) - taken - {()}


def _phrases(tokens: Sequence[Token]) -> Iterator[_Phrase]:
    """The readings of the tokens. In "date of birth", "of" may be part of a name or stand before an owner."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.word not in _PREPOSITIONS:
            parts[-1].append(token)
            continue
        if len(parts[-1]) > 1 and parts[-1][-1].word in _PARTICIPLES:
            parts[-1].pop()
        parts.append([])
    readings = [parts] if len(parts) == 1 else [parts, [list(tokens)]]
    if _is_count(parts):
        readings = [[list(tokens)]]
    for reading in readings:
        names = [_words_of(part) for part in reversed(reading)]
        if not all(names):
            continue
        head = reading[0]
        is_quantified = head[0].word in _QUANTIFIERS and not any(token.word == "'s" for token in head)
        yield _Phrase(tuple(word for name in names for word in name), head[-1], is_quantified)


def _is_count(parts: list[list[Token]]) -> bool:
    """ "The number of days" is not each day's `number`."""
    if len(parts) < 2 or not parts[1] or _words_of(parts[0]) != ("number",):
        return False
    return _is_plural(parts[1][-1].text.lower())


def _words_of(part: list[Token]) -> Name:
    if not part or part[-1].word == "'s":
        return ()
    start = 0
    while start < len(part) and part[start].word in _DETERMINERS:
        start += 1
    return name_of(" ".join(token.text for token in part[start:] if token.word != "'s"))


def _is_key_of(token: Token, field: SchemaField) -> bool:
    """Whether the token is the field's key as code writes it, such as `task_id`."""
    is_code = token.kind is TokenKind.LITERAL or len(name_of(token.text)) > 1
    return is_code and token.text == field.path[-1]


def _means_item(phrase: _Phrase, field: SchemaField, *, has_suffix: bool) -> bool:
    """Of a list `tags`, "a tag", "all tags" and "each `tags` entry" mean the items."""
    if has_suffix:
        return phrase.words[-1] not in ("list", "array", "field", "property", "section")
    head = phrase.head.text.lower()
    if head.endswith("[]") or (phrase.is_quantified and not _is_key_of(phrase.head, field)):
        return True
    key = str(field.path[-1]).lower()
    return not _is_plural(head) and _is_plural(key)


def _is_plural(word: str) -> bool:
    return lemma(word) != word or word.endswith(("_on", "dependson"))


def _stems(words: Iterable[str]) -> set[str]:
    return {"count" if word in _COUNT_WORDS else word.removesuffix("ed").removesuffix("e") for word in words}
