"""What a sentence says of its subject.

A `quality` is what the subject must be, and a `possession` what it must have. A `flaw` is what it must not be, and
means the checks that forbid it: "longer than 80 characters" means at most 80.
"""

import re
import warnings
from typing import Any

from skillvow.contracts.prose.checks import Checks, Inequality, Limit, Matches, NoCode, NotBlank, OneOf, Present, Whole
from skillvow.contracts.prose.nouns import Noun
from skillvow.contracts.prose.parser import GRAMMAR, ParseContext
from skillvow.contracts.prose.phrases import Bound, Bounds, limits, opposite, quantity
from skillvow.contracts.prose.schema_fields import SchemaField

GRAMMAR.add(
    "predicate",
    "<is> [:] <qualities>",
    "<is_not> <flaws>",
    "<must> <action>",
    "<not> <bad_action>",
    "<must> (<has>|need|require) <possessions>",
    "<not> <has> <bad_possession>",
    "<must> <has> no <bad_possession>",
)
GRAMMAR.add("qualities", "<quality>")
GRAMMAR.add("flaws", "<flaw> [<or> <flaws>]")
GRAMMAR.add("possessions", "<possession> [<and> <possessions>]")


@GRAMMAR.phrase("qualities", "<quality> [<and>] <qualities>")
def _more_qualities(quality: Checks, qualities: Checks) -> Checks | None:
    """In "one of `a`, `b`, `c`", the last value is not a demand of its own."""
    choices = [check for check in quality + qualities if isinstance(check, OneOf)]
    return quality + qualities if len(choices) < 2 else None


@GRAMMAR.phrase("predicate", "(may|can) (be <checks:quality>|[only] <has> <checks:possession>)")
def _permission(checks: Checks) -> Checks | None:
    """ "May have up to 5 tags" sets a limit, and "may have a tag" asks for nothing."""
    is_limit = all(isinstance(check, Limit) and check.comparison == "<=" for check in checks)
    return checks if is_limit else None


GRAMMAR.add("predicate", "(may|can|must) (only be|be only) <quality>")
GRAMMAR.add("predicate", "(may|can|must|should) only <action>")
GRAMMAR.add("action", "(max|top) out at <cap>")
GRAMMAR.add("action", "(fall|lie|range|run|stay) <size>", "fit (in|within) <cap>", "(stay|remain) within <cap>")
GRAMMAR.add("bad_action", "(go|run|fall|drop|be set) <flaw>")


# Sizes.


@GRAMMAR.phrase("size", "<bounds> [long|in length]")
def _size(context: ParseContext, bounds: Bounds) -> Checks | None:
    return limits(context.subject, bounds)


@GRAMMAR.phrase("size", "<number> <unit> [long|in length]")
def _exact_size(context: ParseContext, number: float, unit: str) -> Checks | None:
    return limits(context.subject, (Bound(">=", number, unit), Bound("<=", number, unit)))


@GRAMMAR.phrase("action", "take <bounds>")
@GRAMMAR.phrase("possession", "<bounds>")
def _has_size(context: ParseContext, bounds: Bounds) -> Checks | None:
    return limits(context.subject, bounds) if bounds[0].unit else None


@GRAMMAR.phrase("cap", "<number> <unit>")
@GRAMMAR.phrase("possession", "a <number> <unit> (limit|cap|maximum)", "a (limit|cap) of <number> <unit>")
@GRAMMAR.phrase("bad_action", "(exceed|go (over|beyond|past)) <number> [<unit>] [in length]")
def _exceeds(context: ParseContext, number: float, unit: str | None = None) -> Checks | None:
    return limits(context.subject, (Bound("<=", number, unit),))


GRAMMAR.constant("extreme", "<=", "maximum|max")
GRAMMAR.constant("extreme", ">=", "minimum|min")


@GRAMMAR.phrase("statement", "[the] <extreme> [allowed] <subject> (be|:) <number> [<unit>]")
def _extreme(context: ParseContext, extreme: Inequality, number: float, unit: str | None = None) -> Checks | None:
    return limits(context.subject, (Bound(extreme, number, unit),))


@GRAMMAR.phrase("action", "(last|take|cost|weigh) <bounds>")
def _measures(context: ParseContext, bounds: Bounds) -> Checks | None:
    """ "A stop lasts at most 15 minutes" is about its one field in minutes."""
    fields = [field for field in context.field.each.children if field.name[-1:] == (bounds[0].unit,)]
    return limits(Noun(fields[0]), bounds) if len(fields) == 1 and fields[0].kind == "number" else None


@GRAMMAR.phrase("flaw", "<checks:size>", "<checks:sign>", "<checks:relation>")
@GRAMMAR.phrase("bad_possession", "<checks:possession>")
def forbid(checks: Checks) -> Checks | None:
    """Only one limit has an opposite. "Not between 3 and 5" has none."""
    others = [check for check in checks if not isinstance(check, Present)]
    return (opposite(others[0]),) if len(others) == 1 and isinstance(others[0], Limit) else None


@GRAMMAR.phrase("sign", "<sign:sign_word>")
def _sign(context: ParseContext, sign: Inequality) -> Checks | None:
    return limits(context.subject, (Bound(sign, 0),)) if context.field.each.kind == "number" else None


GRAMMAR.constant("sign_word", ">", "positive")
GRAMMAR.constant("sign_word", "<", "negative")
GRAMMAR.constant("sign_word", ">=", "non-negative|nonnegative")
GRAMMAR.add("quality", "<size>", "[a] <sign> [number]", "<relation>")


@GRAMMAR.phrase("quality", "[a] [<sign>] (integer|whole number)")
def _whole(context: ParseContext, sign: Checks = ()) -> Checks | None:
    return (*sign, Whole(context.field.each)) if context.field.each.kind == "number" else None


@GRAMMAR.phrase("possession", "<bounds> <part> [<and> <more:bound>]", "<bounds> <part> (each|in total)")
def has_count(bounds: Bounds, part: Noun, more: Bounds = ()) -> Checks | None:
    """A list that is left out has no items."""
    field = part.field.whole
    if field.kind != "list" or any(bound.unit for bound in bounds + more):
        return None
    checks = tuple(Limit(field, "items", bound.comparison, bound.amount) for bound in bounds + more)
    needs_items = any(check.is_lower and (check.amount > 0 or check.comparison == ">") for check in checks)
    return (*checks, Present(field)) if needs_items else checks


@GRAMMAR.phrase("possession", "<number> <part> <comparison:closing>")
def _has_count_or_more(number: float, part: Noun, comparison: Inequality) -> Checks | None:
    return has_count((Bound(comparison, number),), part)


# Sizes that depend on another field.

GRAMMAR.phrase("base", "<other:other_number>")(lambda other: other)


@GRAMMAR.phrase("base", "[the] (number|count) of <other>")
def _count_of_other(other: Noun) -> Noun | None:
    return Noun(other.field.whole, measure="items") if other.field.whole.kind == "list" else None


@GRAMMAR.phrase("relation", "<comparison> <base>")
def relative(
    context: ParseContext, comparison: Inequality, base: Noun, margin: float = 0, unit: str | None = None
) -> Checks | None:
    own = quantity(context.subject)
    other = quantity(base)
    if own is None or other is None or unit not in (None, "percent"):
        return None
    if own.field.lists[: len(other.field.lists)] != other.field.lists:
        return None
    return (Limit(own.field, own.measure, comparison, margin, other, is_percent=unit is not None),)


@GRAMMAR.phrase("quality", "within [±] <number> [<unit>] of <base>", "equal to <base>", "<base> ± <number> [<unit>]")
@GRAMMAR.phrase(
    "action", "(match|equal) <base> [<margin> <number> [<unit>]]", "(match|equal) <base> '(' <margin> <number> ')'"
)
@GRAMMAR.phrase("action", "= <base> [<margin> <number> [<unit>]]", "= <base> '(' <margin> <number> [<unit>] ')'")
@GRAMMAR.phrase("action", "(differ|deviate) from <base> by (at most|no more than) <number> [<unit>]")
@GRAMMAR.phrase("quality", "(the same as|exactly [equal to]) <base>", "[equal to] <base> <margin> <number> [<unit>]")
@GRAMMAR.phrase("quality", "(at most|no more than) <number> [away] from <base>")
@GRAMMAR.phrase("flaw", "more than <number> (away|off) from <base>")
@GRAMMAR.phrase("action", "(match|equal) <base> exactly", "exactly (match|equal) <base>")
@GRAMMAR.phrase("action", "(fall|land|lie|come) within [±] <number> [<unit>] of <base>")
@GRAMMAR.phrase("predicate", "(may|can) (differ|deviate) from <base> by (at most|no more than|up to) <number> [<unit>]")
@GRAMMAR.phrase("bad_action", "(differ|deviate) from <base> by more than <number> [<unit>]")
def _near(context: ParseContext, base: Noun, number: float = 0, unit: str | None = None) -> Checks | None:
    lower = relative(context, ">=", base, -number, unit)
    upper = relative(context, "<=", base, number, unit)
    return lower + upper if lower and upper else None


@GRAMMAR.phrase("as_many", "[exactly] as many <subject> as <base> [<margin> <number>]")
def _as_many(context: ParseContext, base: Noun, number: float = 0) -> Checks | None:
    field = context.field.whole
    if field.kind != "list" or field.lists:
        return None
    return _near(context._replace(subject=Noun(field, measure="items")), base, number)


GRAMMAR.add("statement", "(there <is>|<must> <make>|<noun> <must> <has>) <as_many> [ask for|request|specify|say]")
GRAMMAR.add("margin", "[,] (±|[to] within [±]|plus or minus|give or take)")


@GRAMMAR.phrase("bad_action", "exceed <base> [by more than <number> [<unit>]]")
def _exceeds_base(context: ParseContext, base: Noun, number: float = 0, unit: str | None = None) -> Checks | None:
    return relative(context, "<=", base, number, unit)


# Presence.


@GRAMMAR.phrase("quality", "required|mandatory|<given>")
@GRAMMAR.phrase("flaw", "missing|absent|omitted")
@GRAMMAR.phrase("flawed", "(missing|absent|omitted) <subject>")
def _present(context: ParseContext) -> Checks | None:
    field = context.field.whole
    return (Present(field),) if field.parent else None


@GRAMMAR.phrase("quality", "non-empty|nonempty|non-blank|not (empty|blank)")
@GRAMMAR.phrase("flaw", "[left] (empty|blank)")
@GRAMMAR.phrase("flawed", "(empty|blank) <subject>")
def _filled(context: ParseContext) -> Checks | None:
    return _not_empty(context.field)


def _not_empty(field: SchemaField) -> Checks | None:
    if field.kind == "list":
        return (Limit(field, "items", ">=", 1),)
    return (NotBlank(field),) if field.kind == "text" else None


@GRAMMAR.phrase("possession", "<subject:part_subject> [<detail>]")
def _has_part(context: ParseContext, detail: Checks = ()) -> Checks:
    """ "Has a tag" asks for one item, and "has tags" only for the list."""
    field = context.field
    if field.is_item:
        return (Present(field.whole), Limit(field.whole, "items", ">=", 1), *detail)
    if field.kind == "text" and not detail:
        return (Present(field), NotBlank(field))
    return (Present(field), *detail)


@GRAMMAR.phrase("possession", "[a] <trait> <subject:part_subject> [<detail>]")
def _has_part_with_trait(context: ParseContext, trait: Any, detail: Checks = ()) -> Checks | None:
    checks = trait(context)
    return (Present(context.field.whole), *checks, *detail) if checks else None


GRAMMAR.phrase("part_subject", "<part>")(lambda part: part)
GRAMMAR.constant("trait", _filled, "non-empty|nonempty|non-blank")
GRAMMAR.add(
    "detail", "[of] <size>", "<relation>", "matching <pattern>", "(that|which) <predicate>", "(of|set to) <choice>"
)


@GRAMMAR.phrase("lack", "[any] <part>")
def _lack(part: Noun) -> Checks:
    return (Present(part.field.whole), *(_not_empty(part.field.whole) or ()))


GRAMMAR.add("bad_action", "(lack|omit) <lack>")
GRAMMAR.add("flaw", "(missing|without) <lack>")


# Values and patterns.


@GRAMMAR.phrase("choice", "[either|exactly] <values>", "[either] <options:evident_alternatives>")
@GRAMMAR.phrase("value_list", "<options:values>|<options:listed_values>|<options:evident_values>")
@GRAMMAR.phrase("any_values", "<options:values>|<options:listed_values>|<options:bare_values>")
def _choice(context: ParseContext, values: tuple[Any, ...] = (), options: tuple[Any, ...] = ()) -> Checks | None:
    if len(options) == 1 or context.subject.measure:
        return None
    return (OneOf(context.field.each, values or options),)


GRAMMAR.add("one_of", "[exactly] one of [the following [value]|(these|the) [value]]", "(in|from) the set")
GRAMMAR.add("among", "in|∈|(limited|restricted) to|(chosen|drawn|taken|picked) from")
GRAMMAR.add("choice", "<one_of> [:] <any_values>", "<among> [:] <value_list>")
GRAMMAR.add("choice", "(<one_of>|<among>) [:] ('('|{|'[') <any_values> (')'|}|']')")
GRAMMAR.add("action", "(take|accept|allow) [only] [the value] <value_list>", "(take|use) <one_of> [:] <any_values>")
GRAMMAR.add("statement", "[the] [only] <allowed> (value (for|of) <subject>|<subject> value) (:|be [:]) <any_values>")


@GRAMMAR.phrase("statement", "only <texts> be <allowed> ([value] (for|as) <subject>|<subject> [value])")
def _only_values(context: ParseContext, texts: tuple[str, ...]) -> Checks | None:
    return _choice(context, options=texts) if context.field.each.kind == "text" else None


GRAMMAR.phrase("plain_text", "<literal>")(lambda literal: (literal,) if re.fullmatch(r"\w+", literal) else None)
GRAMMAR.add("texts", "<plain_text> [(,|[,] (and|or)) <texts>]")
GRAMMAR.add("statement", "[the] [only] <allowed> <subject> (:|be [:]) <value_list>")
GRAMMAR.add("nothing_else", "only|(,|and|<break>) nothing else|(,|and|<break>) no other value [be <allowed>]")
GRAMMAR.add("predicate", "(may|can) be <value_list>")
GRAMMAR.add("bad_action", "(be|take) (anything|any value|a value) (other than|but|except) (<choice>|<value_list>)")
GRAMMAR.add("statement", "set <subject> to <choice> [<nothing_else>]", "<not> <make> <subject> other than <choice>")
GRAMMAR.add("other_value", "<subject:part_subject> (other than|besides) (<choice>|<value_list>)")
GRAMMAR.add("bad_action", "(use|take|<has>) <other_value>")
GRAMMAR.add("quality", "<choice> [<nothing_else>]")
GRAMMAR.add("action", "equal <choice>")


@GRAMMAR.phrase("flaw", "<choice>")
def _not_choice(choice: tuple[OneOf]) -> Checks:
    return tuple(OneOf(choice[0].field, (option,), is_forbidden=True) for option in choice[0].options)


def _matches(context: ParseContext, pattern: str, *, is_forbidden: bool = False) -> Checks | None:
    field = context.field.each
    return (Matches(field, pattern, is_forbidden),) if field.kind == "text" else None


@GRAMMAR.phrase(
    "pattern", "[the] [pattern|regex|regexp|regular expression|format|form] [:] <literal> [pattern|format|regex]"
)
def _pattern(context: ParseContext, literal: str) -> Checks | None:
    """A pattern with no anchor is one for the whole value. A sketch such as `TASK-N` needs the schema to explain it."""
    schema = context.field.each.schema
    if literal == "YYYY-MM-DD":
        return _matches(context, r"^\d{4}-\d{2}-\d{2}$")
    is_anchored = literal.startswith("^") or literal.endswith("$")
    if not is_anchored and not re.search(r"\\[dw]|\[(?:A-Z|a-z|0-9)", literal):
        is_explained = literal in re.split(r"[\s,`]+", str(schema.get("description"))) and "pattern" in schema
        return _matches(context, schema["pattern"]) if is_explained else None
    if literal.startswith("/") or not _is_regex(literal):
        return None
    return _matches(context, literal if is_anchored else f"^(?:{literal})$")


def _is_regex(pattern: str) -> bool:
    """Python only warns of another dialect's `[[:alpha:]]`."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            re.compile(pattern)
        except (re.error, Warning, OverflowError, RecursionError):
            return False
    return True


@GRAMMAR.phrase("statement", "use the (pattern|regex|format) <literal> for <subject>")
def _pattern_for(context: ParseContext, literal: str) -> Checks | None:
    return _pattern(context, literal)


GRAMMAR.add("action", "(match|follow|(conform|adhere) to|use|satisfy|fit|have|take|look like) <pattern>")
GRAMMAR.add("statement", "(reject|<not> (<make>|accept)) <subject> not matching <pattern>")
GRAMMAR.add("statement", "<subject> (<is> (in|of)|<must> (match|follow)) <pattern> '(' <numbered_words> ')'")
GRAMMAR.add("quality", "a string (matching|that match) <pattern>")
GRAMMAR.add("quality", "(matching|in|of|(formatted|written) (as|in)|(validated|checked) against) <pattern>")
GRAMMAR.phrase("text", "<literal>")(lambda literal: None if re.search(r"[\^\\\[<{]", literal) else re.escape(literal))
GRAMMAR.phrase("affix", "(start|begin) with <text>")(lambda text: f"^{text}")
GRAMMAR.phrase("quality", "prefixed (with|by) <literal:text>")(
    lambda context, literal: _matches(context, f"^{literal}")
)
GRAMMAR.phrase("affix", "end (with|in) <text>")(lambda text: f"{text}$")
GRAMMAR.phrase("affix", "(contain|include) <text>")(lambda context, text: None if context.field.item else text)
GRAMMAR.phrase("action", "<affix>")(lambda context, affix: _matches(context, affix))
GRAMMAR.phrase("bad_action", "<affix>")(lambda context, affix: _matches(context, affix, is_forbidden=True))
GRAMMAR.constant("style", r"^[a-z0-9]+(-[a-z0-9]+)*$", "kebab-case|kebab case")
GRAMMAR.constant("style", r"^[a-z0-9]+(_[a-z0-9]+)*$", "snake_case|snake case")
GRAMMAR.constant("style", r"^[^A-Z]*$", "lowercase|lower-case|lower case")
GRAMMAR.constant("style", r"^[^a-z]*$", "uppercase|upper-case|upper case")
GRAMMAR.phrase("quality", "[in] <style>")(lambda context, style: _matches(context, style))


# Code.

GRAMMAR.constant("code", False, "[any] [source] code [snippet|suggestion|sample|example|fragment]")
GRAMMAR.constant("code", False, "code (block|snippet|fence) or inline code|inline code or code (block|snippet)")
GRAMMAR.constant("code", True, "[any] [fenced] code (block|fence)")


@GRAMMAR.phrase("bad_possession", "<code>")
@GRAMMAR.phrase("quality", "free (of|from) <code>")
@GRAMMAR.phrase("statement", "(no|<not> (<make>|put|embed|paste)) <code> <inside> <subject> ['(' <abstract> ')']")
@GRAMMAR.phrase("statement", "<code> (<not> (appear|be included)|be <banned>) <inside> <subject>")
@GRAMMAR.phrase("statement", "(no <code> (be <allowed>|[may|<must>] appear)|there <is> no <code>) <inside> <subject>")
@GRAMMAR.phrase("statement", "keep <code> out of <subject>")
@GRAMMAR.phrase("quality", "[[written] in] [plain] (prose|text) [only] <without> <code>")
@GRAMMAR.phrase("statement", "<subject> <abstract> (<and>|<break>) no <code>")
def _no_code(context: ParseContext, code: bool) -> Checks | None:
    """Where a field is called `code`, the sentence may be about that field."""
    field = context.field.each
    if field.kind not in ("text", "object") or any(part.name[-1:] == ("code",) for part in field.descendants()):
        return None
    return (NoCode(field, only_blocks=code),)


GRAMMAR.add("without", "(<and>|<break>|[,] with) (no|not|never)|[,] without")
GRAMMAR.add("inside", "in|inside|into|within")
GRAMMAR.add("abstract", "<must> (remain|stay|keep it) abstract")
