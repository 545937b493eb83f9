"""Whole sentences. One compiles only if every word is read, and all of its readings mean the same."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.model import Side
from skillvow.contracts.prose import list_predicates  # noqa: F401  (it adds its phrases to the grammar)
from skillvow.contracts.prose.checks import Checks, Limit, NoCode, OneOf, Present
from skillvow.contracts.prose.list_checks import Sequential, Unchanged, Unique
from skillvow.contracts.prose.nouns import Noun, Nouns
from skillvow.contracts.prose.parser import GRAMMAR, ParseContext, Parser
from skillvow.contracts.prose.phrases import Bounds
from skillvow.contracts.prose.predicates import forbid, has_count, relative
from skillvow.contracts.prose.schema_fields import field_tree
from skillvow.contracts.prose.tokens import Token

_NEGATIVE_WORDS = {"no", "not", "never", "avoid", "reject", "invalid", "too", "without", "vague", "bad"}
_MODALS = {"must", "should", "shall", "keep", "never", "prefer", "ought", "please", "ensure", "sure"}
_VERBS = {"be", "have", "contain", "include", "stay", "remain"}


class Remedy(Struct, frozen=True):
    name: str
    """As in a `recover:` span."""
    follows_demand: bool = False
    """Whether "otherwise" shows that the words before it say what is wanted, and not what went wrong."""


GRAMMAR.add("demand", "<statements>", "<label> <break> <statements>")
GRAMMAR.add("demand", "<request> <statements>", "<statements> [,] please")
GRAMMAR.add("request", "please [,]|always|[please [,]|always] ((ensure|make sure|be sure) [that]|(be|make) sure to)")
GRAMMAR.add("statements", "<remarked>")
GRAMMAR.add("remarked", "(<statement>|<scoped>) ['(' <aside> ')'] [<remark>]")
GRAMMAR.add("aside", "<terse>", "(no|not) <flawed>", "<predicate>")
GRAMMAR.add("predicates", "<predicate> [<and> <predicates>]")
GRAMMAR.add(
    "statement",
    "[(ensure|make sure|check|verify|we (require|expect)) [that]] <subject> <predicates>",
    "we (need|require|expect|want) <count>",
    "(limit|cap|restrict) <subject> (to|at) (<cap>|<value_list>)",
    "<flawed> be <banned>",
    "(<not> (<make>|accept|allow)|reject) <subject> (that|which) (<not> <action>|<is_not> <quality>)",
    "<not> let <subject> (<bad_action>|be <flaws>)",
    "<subject> [:] <terse>",
    "[it|they] <predicates>",
    "<terse>",
    "keep <subject> ([to] <qualities>|within <cap>)",
    "(no|avoid|reject|<not> (<make>|allow|accept|leave)|there <is> no) <flawed> [[be] <allowed>]",
    "no <subject> [may|can|<must>] (be <flaws>|<bad_action>|<has> <bad_possession>)",
    "[<must> <make>|there <is>] <count> [[be] required]",
    "<count> <is> (listed|provided|included|present|given|returned|supplied)",
    "give <subject> <possessions>",
    "(for|in) <subject> , <statement_about_part>",
)
GRAMMAR.add("statement_about_part", "<subject:part_subject> <predicates>")
GRAMMAR.add(
    "flawed",
    "<subject> [[that] be] <flaws>",
    "<subject> [that] <bad_action>",
    "<subject> (with|[that] <has>) <bad_possession>",
    "<subject> whose <subject:part_subject> (be <flaws>|<bad_action>|<has> <bad_possession>)",
    "<subject> whose <subject:part_subject> (do not <action>|be not <quality>)",
    "<subject> (with|[that] <has>) no <lack>",
)
GRAMMAR.add("topic", "length|limit|format|count|size|range|uniqueness|order|ordering|integrity|bound|numbering")
GRAMMAR.add("label", "[valid] <subject> [<topic>] [<topic>]", "<topic>", "<complaint>")
GRAMMAR.add("complaint", "[no|<not> <make>] (invalid|vague|bad|malformed) <subject>")


@GRAMMAR.phrase("statements", "<remarked> (<and>|;|.) <statements>")
def _more_statements(remarked: Checks, statements: Checks) -> Checks | None:
    """A list of values does not end at a comma."""
    chosen = [check.field for check in remarked + statements if isinstance(check, OneOf) and not check.is_forbidden]
    return remarked + statements if len(chosen) == len(set(chosen)) else None


@GRAMMAR.phrase("scoped", "<statement> (on|for|in) (each|every|all|any) <noun>")
def _for_every_item(statement: Checks, noun: Noun) -> Checks | None:
    """ "On every line" adds nothing to a demand on a line's field. It would change where values must be unique."""
    item = noun.field.each
    for check in statement:
        if isinstance(check, Unique | Sequential) or not item.is_item or not check.field.is_inside(item):
            return None
    return statement


@GRAMMAR.phrase("terse", "<checks:qualities>")
def _terse(context: ParseContext, checks: Checks) -> Checks | None:
    """With no verb, "titles over 80 characters" may as well name the fault."""
    for check in checks:
        if isinstance(check, OneOf) and (context.is_negative or len(check.options) == 1):
            return None
        if not isinstance(check, Limit) or check.comparison in ("<=", ">="):
            continue
        if context.is_negative or (check.is_lower and check.measure != "value"):
            return None
    return checks


@GRAMMAR.phrase("counted_list", "<bounds> <subject>")
def _counted_list(context: ParseContext, bounds: Bounds) -> Checks | None:
    """Of a list inside a list, "at most 5 tags" may mean those of one post or of all, unless it says whose."""
    if context.field.whole.lists and not context.subject.names_owner:
        return None
    return has_count(bounds, context.subject)


GRAMMAR.phrase("count", "<checks:counted_list>")(_terse)
GRAMMAR.phrase("flawed", "<checks:counted_list>")(forbid)


@GRAMMAR.phrase("statement", "(if|when) <subject> [be] <given> , [it] (<checks:predicates>|<checks:terse>)")
@GRAMMAR.phrase(
    "statement", "<if_given> , <subject> <checks:predicates>", "<subject> <checks:predicates> [,] <if_given>"
)
@GRAMMAR.phrase("statement", "<subject> ([,] <if_given> [,]|'(' <if_given> ')') <checks:predicates>")
def _if_given(context: ParseContext, checks: Checks) -> Checks | None:
    """Every check but that of presence passes over a value that is left out."""
    if not all(check.field.is_inside(context.field.whole) for check in checks):
        return None
    return tuple(check for check in checks if check != Present(context.field.whole)) or None


@GRAMMAR.phrase("demand", "<head:statement> <break> <tail:statements>")
def _explained(head: Checks, tail: Checks) -> Checks | None:
    """Both halves must be about one field. In "status is `done`: owner is required", the first is a condition."""
    is_one_topic = {check.field.whole for check in tail} <= {check.field.whole for check in head}
    return head + tail if is_one_topic else None


@GRAMMAR.phrase("demand", "<not> <make> <subject> without <subject:part_subject> <break> <size> [required]")
def _without(context: ParseContext, size: Checks) -> Checks:
    return (Present(context.field.whole), *size)


@GRAMMAR.phrase("demand", "<not> <make> [<word>] code <break> <statements>")
def _no_code_explained(statements: Checks) -> Checks | None:
    return statements if all(isinstance(check, NoCode) for check in statements) else None


@GRAMMAR.phrase(
    "demand",
    "<not> <omit> [or <omit>] <subject> <break> if <base> [be] <number> [<noun>] , <make> <bounds> [, not <not:bounds>]",
)
def _not_too_few(context: ParseContext, base: Noun, number: float, bounds: Bounds) -> Checks | None:
    """The worked example gives the margin. Skipping items can only make too few."""
    if bounds[0].comparison != ">=" or bounds[0].amount > number:
        return None
    return relative(context, ">=", base, bounds[0].amount - number)


GRAMMAR.add("omit", "skip|merge|drop|omit")


@GRAMMAR.phrase("statement", "<first:noun> (and|,) <subject> <predicates>")
def _two_subjects(first: Noun, context: ParseContext, predicates: Checks) -> Checks | None:
    """ "Name and version are unique" may be about the pair."""
    second = context.field
    is_alike = first.field.kind == second.kind and first.field.parent is second.parent and not context.subject.measure
    if not is_alike or any(check.field is not second or isinstance(check, Unique) for check in predicates):
        return None
    return (*(replace(check, field=first.field) for check in predicates), *predicates)


# What went wrong, as a soft rule says it.

GRAMMAR.add("fault", "[if|when] [there be] <flawed>", "<complaint> <break> <flawed>")
GRAMMAR.add("fault", "<flawed> <break> [only] (partially|partly) <given>")
GRAMMAR.constant("excess", True, "too (short|brief|few|low|small)")
GRAMMAR.constant("excess", False, "too (long|many|high|large|verbose)")


@GRAMMAR.phrase("fault", "<subject> [be] <excess> (<break> <flaw>|'(' <flaw> ')')")
@GRAMMAR.phrase("fault", "<excess> <subject> (<break> <flaw>|'(' <flaw> ')')")
def _too_much(excess: bool, flaw: Checks) -> Checks | None:
    return flaw if all(isinstance(check, Limit) and check.is_lower == excess for check in flaw) else None


@GRAMMAR.phrase("fault", "exceeded <subject> <base> [<break> if <again:base> <number> , (produced|got) <got:number>]")
def _exceeded(context: ParseContext, base: Noun) -> Checks | None:
    is_count = context.subject.measure == "items"
    return relative(context, "<=", base) if is_count else None


# Remedies.

GRAMMAR.constant("step", "log", "(log|warn|flag|note) [it] [[as] [a] warning|for review]")
GRAMMAR.constant("step", "resample", "(resample|retry|regenerate|re-sample) [it] [with example|to match <reason>]")
GRAMMAR.constant("step", "ask", "ask [the (user|author)] [for clarification|to (clarify|confirm)] [or resample]")
GRAMMAR.constant(
    "step",
    "fill-median",
    "(fill|impute) [in] [it|them|[the] missing [value|one]] [in] (with|using) [the] median [<peers>]",
)
GRAMMAR.add("peers", "value|of [the] (provided|given|other|remaining|rest) [value|one]")
GRAMMAR.add("go_on", "[(<and>|[,] then) (continue|proceed|carry on|go on)]")
GRAMMAR.add("otherwise", "otherwise|else|if not|if violated|on violation")


@GRAMMAR.phrase("remedy", "(<break>|;|,|.|→) [<otherwise> [,|:]] [log and] <step> <go_on> ['(' <comment> ')']")
@GRAMMAR.phrase("remedy", "'(' [<otherwise> [,|:]] <step> <go_on> ')'")
@GRAMMAR.phrase("remedy", "(<break>|;|,|.|'(') <step> <otherwise> [')']")
def _remedy(step: str, otherwise: tuple[()] | None = None) -> Remedy:
    return Remedy(step, follows_demand=otherwise is not None)


# What is handed on.

GRAMMAR.add("kept", "[<is>] (unchanged|preserved|intact|unmodified)")
GRAMMAR.add("change", "change|modify|rename|alter|edit|rewrite|reword|remove")
GRAMMAR.add("added", "<word> [<word>] [(/|or|and) <word>]")
GRAMMAR.add("may_add", "[downstream] (can|may) add <added> [, [but] not <change> [<noun>|it|them]]")
GRAMMAR.add("additions", "'(' <may_add> ')'|<break> <may_add>")
GRAMMAR.phrase("named", "<noun>")(lambda noun: (noun,))
GRAMMAR.add("nouns", "<named> [<and> <nouns>]")


GRAMMAR.add("next_step", "[the|a|any] (downstream [skill|step|consumer]|(next|later|subsequent) (skill|step))")
GRAMMAR.add("next_step_adds", "'(' <next_step> <may_add> ')'|<break> <next_step> <may_add>")
GRAMMAR.add("changes", "<change> [<or> <changes>]")
GRAMMAR.add("changed", "(changed|modified|renamed|altered|edited|rewritten|reworded) [<or> <changed>]")
GRAMMAR.add("frozen", "<frozen_for_next>")


@GRAMMAR.phrase("frozen_for_next", "(<next_step> <not>|no <next_step> (may|can)) <changes> <nouns> [<additions>]")
@GRAMMAR.phrase("frozen_for_next", "<nouns> <is_not> <changed> [by|in] <next_step>")
@GRAMMAR.phrase("frozen_for_next", "<nouns> <is> (frozen|immutable|read-only|unchanged) [for|in] <next_step>")
@GRAMMAR.phrase("frozen_for_next", "<next_step> <must> (preserve <nouns>|(keep|leave) <nouns> (<kept>|as be))")
@GRAMMAR.phrase("frozen_for_next", "<nouns> <kept> <additions:next_step_adds>")
@GRAMMAR.phrase("frozen", "[<not> <change>] <nouns> [<kept>|<is_not> <changed>] [<additions>]")
def _frozen(nouns: tuple[Noun, ...], additions: tuple[()] | None = None) -> Checks | None:
    fields = [noun.field.whole for noun in nouns]
    if any(field.side != "output" or field.parent is None for field in fields):
        return None
    return tuple(Unchanged(field, field, may_add=additions is not None) for field in fields)


@GRAMMAR.phrase("received", "<nouns> [and [their|its] content] [<additions>]")
def _received(nouns: tuple[Noun, ...]) -> Checks | None:
    """A field that is simply listed must be there. "Titles unchanged" does not say since when, so it is not read."""
    return tuple(Present(noun.field.whole) for noun in nouns if noun.field.parent) or None


@GRAMMAR.phrase("action", "(match|equal|echo|be (the same as|identical to|equal to|copied from)) <other>")
def _same_as(context: ParseContext, other: Noun) -> Checks | None:
    source = other.field
    field = context.field
    if field.kind != "text" or source.kind != "text" or field.lists or source.lists:
        return None
    return (Unchanged(field, source),) if (source.side, field.side) == ("input", "output") else None


def _only(meanings: list[Checks]) -> Checks | None:
    if len({frozenset(checks) for checks in meanings}) != 1:
        return None
    return tuple(dict.fromkeys(meanings[0]))


def _parser(tokens: Sequence[Token], nouns: Nouns, side: Side) -> Parser:
    words = [token.word for token in tokens]
    is_negative = not _NEGATIVE_WORDS.isdisjoint(words)
    root = nouns.roots.get(side) or field_tree(side, None)
    return Parser(tokens, ParseContext(nouns, side, is_negative, Noun(root)))


def read(kind: str, tokens: Sequence[Token], nouns: Nouns, side: Side) -> Checks | None:
    """The one meaning of a `demand`, or of an entry in a list of what is `frozen` or `received`."""
    return _only(_parser(tokens, nouns, side).meanings(kind))


def split_remedy(tokens: Sequence[Token], nouns: Nouns) -> tuple[Sequence[Token], Remedy | None]:
    parser = _parser(tokens, nouns, "output")
    for start in range(1, len(tokens)):
        if remedies := parser.meanings("remedy", start):
            return tokens[:start], remedies[0]
    return tokens, None


def read_soft(tokens: Sequence[Token], remedy: Remedy | None, nouns: Nouns, side: Side) -> Checks | None:
    """A soft rule says what is wanted or what went wrong. "Title is under 60 characters: log" could be either."""
    parser = _parser(tokens, nouns, side)
    lemmas = {token.lemma for token in tokens}
    demands = parser.meanings("demand")
    if lemmas & _MODALS or (remedy and remedy.follows_demand):
        return _only(demands)
    faults = parser.meanings("fault")
    is_general = tokens[0].word in ("each", "every", "all")
    lists_values = any(first.word == "one" and second.word == "of" for first, second in pairwise(tokens))
    if demands and remedy is None and (is_general or lists_values or not _are_plain_faults(faults)):
        return _only(demands)
    is_trigger = remedy is not None and not lemmas & _VERBS
    if tokens[0].word in ("if", "when") or (faults and is_trigger):
        return _only(faults) if _are_plain_faults(faults) else None
    return _only(demands + faults) if demands or _are_plain_faults(faults) else None


def _are_plain_faults(faults: list[Checks]) -> bool:
    """ "At most 5 tags: log" names no fault, although "more than 5 tags: log" does."""
    limits = [check for checks in faults for check in checks if isinstance(check, Limit)]
    return all(limit.comparison in ("<=", ">=") for limit in limits)
