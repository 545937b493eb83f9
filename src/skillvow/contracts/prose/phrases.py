"""The small phrases that sentences are made of: verbs, nouns, bounds, values and harmless remarks."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.prose.checks import Checks, Inequality, Limit, Quantity
from skillvow.contracts.prose.nouns import UNITS, Noun, SizeMeasure
from skillvow.contracts.prose.parser import GRAMMAR, ParseContext
from skillvow.contracts.prose.schema_fields import name_of
from skillvow.contracts.prose.tokens import Token, TokenKind

Tokens = Sequence[Token]
CONDITION_WORDS = {"unless", "except", "only", "if", "when", "whenever", "where", "until", "provided", "otherwise"}
_DEMAND_WORDS = {"must", "should", "shall", "never", "always", "also", "but", "though", "although", "however", ";", "—"}
_MEASURES: dict[str, SizeMeasure] = {
    "character": "characters",
    "char": "characters",
    "word": "words",
    "line": "lines",
    "item": "items",
    "entry": "items",
    "element": "items",
}
_FORMAT_NAMES = {"JSON", "YAML", "TOML", "XML", "HTML", "CSV", "SQL", "ASCII", "UTF-8", "URL", "URI", "UUID", "ULID"}
_NOT_VALUES = {"etc", "other", "others", "similar", "more", "empty", "null", "absent", "or", "and", "omitted", "blank"}
_NOT_VALUES |= {"missing", "unset", "unique", "required", "lowercase", "uppercase", "higher", "lower", "above", "below"}
_NOT_VALUES |= {"better", "worse", "equivalent", "explained", "justified"}
_CATEGORY_WORDS = {"status", "state", "type", "kind", "category", "level", "priority", "severity", "difficulty", "unit"}
_CATEGORY_WORDS |= {"mode", "tier", "role", "channel", "method", "size", "risk", "verdict", "sentiment", "outcome"}
_CATEGORY_WORDS |= {"currency", "color", "colour", "pace", "stage", "phase", "environment", "visibility", "frequency"}
_CATEGORY_WORDS |= {"urgency", "confidence", "decision", "class", "grade", "platform", "direction", "season", "action"}
_OPPOSITES: dict[Inequality, Inequality] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}

GRAMMAR.add("must", "[must|should|shall|will|(have|need|ought) to|be (required|expected) to] [always|all|each]")
GRAMMAR.add("not", "(must|should|shall|will|may|can|do) (not|never) [ever]", "never", "be not allowed to")
GRAMMAR.add("is", "<must> (be|stay|remain|be kept) [always|all]")
GRAMMAR.add("is_not", "<not> be", "be (not|never)")
GRAMMAR.add("has", "have|contain|include|list|carry|provide|hold|specify|offer|cite|get|come with|consist of")
GRAMMAR.add("has", "call for")
GRAMMAR.add("make", "produce|write|create|emit|return|output|generate|include|use|deliver|add|provide|list|give")
GRAMMAR.add("make", "assign|set|supply|send|submit")
GRAMMAR.add("allowed", "allowed|permitted|accepted|acceptable|supported|valid|legal")
GRAMMAR.add("banned", "forbidden|prohibited|disallowed|banned|rejected|not <allowed>")
GRAMMAR.add("and", ",|[,] and|[,] but")
GRAMMAR.add("or", ",|[,] (or|nor)")
GRAMMAR.add("break", "—|-|:")
GRAMMAR.add("given", "provided|present|given|set|specified|supplied|included")
GRAMMAR.add("if_given", "(if|when|where) [it be] <given>")


def _noun_spans(context: ParseContext, tokens: Tokens) -> Iterator[Tokens]:
    for length, token in enumerate(tokens[:10], start=1):
        if not context.nouns.knows(token):
            return
        yield tokens[:length]


@GRAMMAR.terminal("noun")
def _noun(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, Noun]]:
    for span in _noun_spans(context, tokens):
        if noun := context.nouns.find(span, context.side):
            yield len(span), noun


@GRAMMAR.terminal("part")
def _part(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, Noun]]:
    for span in _noun_spans(context, tokens):
        if noun := context.nouns.find_inside(span, context.field):
            yield len(span), replace(noun, names_owner=True)


@GRAMMAR.terminal("other")
def _other(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, Noun]]:
    for span in _noun_spans(context, tokens):
        if noun := context.nouns.find_other(span, context.field):
            yield len(span), noun


@GRAMMAR.terminal("other_number")
def _other_number(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, Noun]]:
    for span in _noun_spans(context, tokens):
        noun = context.nouns.find_other(span, context.field)
        if noun is None or noun.field.kind == "text":
            noun = context.nouns.find_input_number(span)
        if noun and noun.field.kind == "number" and noun.field is not context.field:
            yield len(span), noun


@GRAMMAR.terminal("number")
def _number(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, float]]:
    if tokens and tokens[0].number is not None:
        yield 1, tokens[0].number


@GRAMMAR.terminal("literal")
def _literal(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, str]]:
    if tokens and tokens[0].kind is TokenKind.LITERAL and tokens[0].text:
        yield 1, tokens[0].text


@GRAMMAR.terminal("word")
def _word(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, str]]:
    if tokens and tokens[0].kind is TokenKind.WORD:
        yield 1, tokens[0].text


GRAMMAR.phrase("subject", "<noun>")(lambda noun: noun)
GRAMMAR.phrase("subject", "<counted>")(lambda counted: counted)


@GRAMMAR.phrase("subject", "(everything|anything) [listed] in <noun>")
def _every_item(noun: Noun) -> Noun | None:
    item = noun.field.item
    return replace(noun, field=item) if item and item.is_scalar else None


@GRAMMAR.phrase("counted", "[the] [total] (number|count) of <noun>", "<noun> count")
def _counted(context: ParseContext, noun: Noun) -> Noun | None:
    """ "The number of tags" may be that of one post or of all, unless it says whose."""
    field = noun.field.whole
    if field.kind != "list" or (field.lists and not noun.names_owner):
        return None
    return Noun(field, measure="items")


@GRAMMAR.phrase("counted", "[the] length of <noun>", "<noun> ['s] length")
def _length(noun: Noun) -> Noun:
    return replace(noun, measure="items" if noun.field.kind == "list" else "characters")


GRAMMAR.phrase("counted", "<noun> ['s] word count")(lambda noun: replace(noun, measure="words"))


# Bounds.


class Bound(Struct, frozen=True):
    comparison: Inequality
    amount: float
    unit: str | None = None


Bounds = tuple[Bound, ...]

GRAMMAR.constant("comparison", ">=", "at least|≥|[a] (minimum|min) [.|of|:]|(greater|more) than or equal to")
GRAMMAR.constant("comparison", "<=", "at most|≤|up to|[a] (maximum|max) [.|of|:]|less than or equal to")
GRAMMAR.constant("comparison", "<=", "(capped at|limited to|restricted to) [at most|a maximum of]")
GRAMMAR.constant("strict", ">", ">|over|above|exceeding|(more|greater|longer|higher|larger|bigger|later) than")
GRAMMAR.constant("strict", "<", "<|under|below|(less|fewer|shorter|lower|smaller) than")
GRAMMAR.phrase("comparison", "[strictly] <strict>")(lambda strict: strict)
GRAMMAR.phrase("comparison", "(no|not) <strict>")(lambda strict: _OPPOSITES[strict])
GRAMMAR.constant("closing", ">=", "or (more|greater|higher|above|longer|over)|minimum|min|at least|+")
GRAMMAR.constant("closing", "<=", "or (less|fewer|lower|below|shorter|under)|maximum|max|at [the] most|tops")


@GRAMMAR.terminal("unit")
def _unit(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, str]]:
    if tokens and tokens[0].word == "%":
        yield 1, "percent"
    elif tokens and (tokens[0].lemma in _MEASURES or tokens[0].lemma in UNITS):
        yield 1, tokens[0].lemma


@GRAMMAR.phrase("bound", "<comparison> <number> [<unit>]", "<number> [<unit>] <comparison:closing>")
@GRAMMAR.phrase("bound", "<number> <comparison:closing> <unit>")
def _bound(comparison: Inequality, number: float, unit: str | None = None) -> Bounds:
    return (Bound(comparison, number, unit),)


@GRAMMAR.phrase("bounds", "between <low:number> (and|to) <high:number> [<unit>] [<inclusive>]")
@GRAMMAR.phrase(
    "bounds", "[from|(in|within) [the range [of|from]]] <low:number> (to|through) <high:number> [<unit>] [<inclusive>]"
)
def _range(low: float, high: float, unit: str | None = None) -> Bounds | None:
    return (Bound(">=", low, unit), Bound("<=", high, unit)) if low <= high else None


GRAMMAR.phrase("bounds", "on a scale (of|from) <low:number> to <high:number>")(_range)
GRAMMAR.add("inclusive", "[,] inclusive|'(' inclusive ')'")
GRAMMAR.add("bounds", "<bound>")
GRAMMAR.phrase("bounds", "exactly <number> [<unit>]")(lambda number, unit=None: _range(number, number, unit))


@GRAMMAR.phrase("bounds", "<first:bound> <and> <second:bound>")
def _both_bounds(first: Bounds, second: Bounds) -> Bounds | None:
    """In "at least 5 and at most 80 characters", the unit is that of both."""
    unit = first[0].unit or second[0].unit
    if first[0].comparison[0] == second[0].comparison[0]:
        return None
    return tuple(replace(bound, unit=bound.unit or unit) for bound in first + second)


def quantity(noun: Noun, unit: str | None = None) -> Quantity | None:
    """What a number with this unit measures of the noun. "At most 80" of a text could be characters or words."""
    field = noun.field
    measure = _MEASURES.get(unit or "") or noun.measure
    if unit in UNITS:
        known = field.name + name_of(str(field.schema.get("description", "")))
        return Quantity(field.each, "value") if field.each.kind == "number" and unit in known else None
    if measure in ("characters", "words", "lines"):
        return Quantity(field.each, measure) if field.each.kind == "text" else None
    if measure is None and field.each.kind == "number":
        return Quantity(field.each, "value")
    return Quantity(field, "items") if field.kind == "list" else None


def limits(noun: Noun, bounds: Bounds) -> Checks | None:
    checks = []
    for bound in bounds:
        measured = quantity(noun, bound.unit)
        if measured is None:
            return None
        checks.append(Limit(measured.field, measured.measure, bound.comparison, bound.amount))
    return tuple(checks)


def opposite(limit: Limit) -> Limit:
    return replace(limit, comparison=_OPPOSITES[limit.comparison])


# Values.


@GRAMMAR.phrase("value", "<text:literal>")
def _literal_value(context: ParseContext, text: str) -> tuple[Any, ...] | None:
    """A span that is a pattern, a type or another field is no value."""
    field = context.field.each
    if field.kind == "boolean" and text in ("true", "false"):
        return (text == "true",)
    if field.kind != "text":
        return None
    if text in field.options:
        return (text,)
    is_form = re.search(
        r"[\^$\\\[<{|*…]|\.\.|YY|a-z|A-Z|0-9|\b[NXn]+\b|(?i:case$|^(?:string|null|uuid|url|email|iso.*)$)", text
    )
    other = context.nouns.find_other([Token(TokenKind.LITERAL, text)], field)
    is_field = other and (other.field.name == name_of(text) or other.field.kind == "text")
    return None if is_form or is_field else (text,)


GRAMMAR.phrase("value", "<number>")(lambda context, number: (number,) if context.field.each.kind == "number" else None)


@GRAMMAR.phrase("value", "<word>")
def _option(context: ParseContext, word: str) -> tuple[Any, ...] | None:
    if context.field.kind == "boolean" and word in ("true", "false"):
        return (word == "true",)
    return tuple(option for option in context.field.each.options if str(option).lower() == word.lower()) or None


@GRAMMAR.phrase("bare_value", "<word>")
def _bare_value(context: ParseContext, word: str) -> tuple[Any, ...] | None:
    if word.lower() in _NOT_VALUES or context.field.each.kind != "text":
        return None
    return _option(context, word) or (word,)


GRAMMAR.add("separator", "<or>|/|'|'")
GRAMMAR.add("values", "<value> [<separator> <values>]")
GRAMMAR.add("bare_values", "<bare_value> <separator> (<bare_value>|<bare_values>)")
GRAMMAR.add("listed_values", "<value> (, <listed_values>|[,] and <value>)")
GRAMMAR.add("bare_values", "<bare_value> (, <bare_values>|[,] and <bare_value>)")
GRAMMAR.add("alternatives", "<bare_value> (, <alternatives>|[,] or <bare_value>)")


@GRAMMAR.phrase("evident_values", "<words:bare_values>")
@GRAMMAR.phrase("evident_alternatives", "<words:alternatives>")
def _evident_values(context: ParseContext, words: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """Without "one of", "EUR or USD" and a priority's "low or high" are values. "Short or catchy" is not."""
    field = context.field.each
    are_options = all(word in field.options for word in words)
    are_codes = all(str(word).isupper() and word not in _FORMAT_NAMES for word in words)
    is_category = not _CATEGORY_WORDS.isdisjoint(field.name[-1:])
    return words if are_options or are_codes or is_category else None


# Remarks, which ask for nothing.


def _free_text(tokens: Tokens, stop_words: set[str]) -> Iterator[tuple[int, tuple[()]]]:
    """Words up to the end of the sentence or of the brackets, if none of them is a stop word."""
    length = next((index for index, token in enumerate(tokens) if token.word == ")"), len(tokens))
    if length and not any(token.word in stop_words for token in tokens[:length]):
        yield length, ()


@GRAMMAR.terminal("example")
def _example(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, tuple[()]]]:
    return _free_text(tokens, CONDITION_WORDS | _DEMAND_WORDS | {"not", "no", "(", "most", "least"})


@GRAMMAR.terminal("reason")
def _reason(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, tuple[()]]]:
    return _free_text(
        tokens, CONDITION_WORDS | _DEMAND_WORDS | {"and", ",", ".", ":", "-", "(", "most", "least", "long"}
    )


@GRAMMAR.terminal("comment")
def _comment(context: ParseContext, tokens: Tokens) -> Iterator[tuple[int, tuple[()]]]:
    if tokens and tokens[0].word not in ("for", "in", "on", "at"):
        yield from _free_text(tokens, CONDITION_WORDS | {"must", "should", "("})


GRAMMAR.add("for_example", "(e.g.|for example|for instance|such as|like) [,|:]")
GRAMMAR.add("samples", "(<literal>|<number>|<numbered_word>) [<or> (<samples>|etc [.])]")
GRAMMAR.phrase("numbered_word", "<word>")(lambda word: word if word[-1].isdigit() else None)
GRAMMAR.add("numbered_words", "<numbered_word> , (<numbered_word>|<numbered_words>|…|. . .|etc [.])")
GRAMMAR.add("why", "(because|so that|so (it|they|the|we)|[in order] to (keep|avoid|prevent|fit)) <reason>")
GRAMMAR.add("gloss", "not (too (brief|short|long|terse|wordy)|a (novel|essay)) [, <gloss>]")
GRAMMAR.add(
    "remark",
    "'(' (<for_example> [if] <example>|<why>|<gloss>) ')'",
    "[,|<break>] (<for_example> <samples>|<why>)",
)
