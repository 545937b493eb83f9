"""What a sentence says of the items of a list together: unique, sequential, and which item names which."""

import re

from skillvow.contracts.prose.checks import Checks, Present
from skillvow.contracts.prose.list_checks import ReferenceFault, References, Sequential, Unique, identity_of
from skillvow.contracts.prose.nouns import Noun
from skillvow.contracts.prose.parser import GRAMMAR, ParseContext
from skillvow.contracts.prose.schema_fields import SchemaField

_ReferenceFaults = tuple[ReferenceFault, ...]
_LINK_WORDS = {"dependency", "prerequisite", "parent", "blocked", "blocker", "require", "need", "after"}
_LINK_WORDS |= {"prereq", "predecessor", "upstream"}


def _within(field: SchemaField, group: Noun | None) -> SchemaField | None:
    """Where values are compared. Of questions in sections, a sentence must say whether in each section or in all."""
    if not field.lists or not field.is_scalar:
        return None
    if group is None:
        return field.lists[-1] if len(field.lists) == 1 or field.is_item else None
    if not group.field.lists and len(field.lists) == 1 and group.field.kind != "list":
        return field.lists[0]
    if group.field.is_item and field.is_inside(group.field) and group.field.whole is not field.lists[-1]:
        return None if len(field.lists) > 2 else field.lists[-1]
    return group.field if group.field in field.lists else None


@GRAMMAR.phrase("quality", "(unique|distinct|different) [from <each_other>] [<own:own_group>]")
@GRAMMAR.phrase("action", "differ from <each_other>")
@GRAMMAR.phrase("flaw", "duplicated|repeated|reused|used (twice|more than once)")
@GRAMMAR.phrase("bad_action", "repeat|(appear|occur) (twice|more than once)")
@GRAMMAR.phrase("bad_possession", "[any] (duplicate|repeat|repeated) [value|entry|item]")
@GRAMMAR.phrase("action", "(appear|occur|be used) ((only|at most) once|once only|no more than once)")
@GRAMMAR.phrase("predicate", "(may|can) (appear|occur|be used) (only|at most) once")
@GRAMMAR.phrase("statement", "<not> (<make>|use) the same <subject> (twice|more than once)")
@GRAMMAR.phrase("statement", "the same <subject> <not> (appear|occur|be used) (twice|more than once)")
@GRAMMAR.phrase("flawed", "(duplicate|duplicated|repeated) <subject> [<own:own_group>]", "duplicate in <subject>")
@GRAMMAR.phrase("statement", "(unique|distinct) <subject>", "<not> (repeat|reuse|duplicate) <subject>")
def _unique(context: ParseContext, own: SchemaField | None = None) -> Checks | None:
    field = context.field.each
    within = own or _within(field, None)
    return (Unique(field, within),) if within else None


@GRAMMAR.phrase("own_group", "(within|in|per|by|for) <noun>")
def _each_group(context: ParseContext, noun: Noun) -> SchemaField | None:
    """ "Within posts" may mean within each post, or among all."""
    field = context.field.each
    return None if len(field.lists) > 1 and noun.field is field.lists[0] else _within(field, noun)


@GRAMMAR.phrase("own_group", "(across|among|throughout) <noun>")
def _all_groups(context: ParseContext, noun: Noun) -> SchemaField | None:
    field = context.field.each
    is_everywhere = field.is_inside(noun.field) and not noun.field.whole.lists
    return field.lists[0] if field.lists and field.is_scalar and is_everywhere else None


@GRAMMAR.phrase("possession", "(its|their) own <part>")
def _has_own(context: ParseContext, part: Noun) -> Checks | None:
    checks = _not_shared(context, part)
    return (Present(part.field), *checks) if checks else None


GRAMMAR.add("each_other", "each other|one another")
GRAMMAR.constant("trait", _unique, "unique|distinct|different|(its|their) own (unique|distinct)")


@GRAMMAR.phrase("statement", "no two <subject> [may|can|<must>] <share> <part>", "[two] <subject> <not> <share> <part>")
def _not_shared(context: ParseContext, part: Noun) -> Checks | None:
    item = context.field.each
    if not item.is_item or len(item.lists) > 1 or not part.field.is_scalar or part.field.is_item:
        return None
    return (Unique(part.field, item.whole),)


GRAMMAR.add("share", "share [the same]|(have|use|carry) (the same|identical|a identical)")
GRAMMAR.add("in_sequence", "sequential|consecutive|contiguous|[numbered] (sequentially|consecutively)")
GRAMMAR.add("in_sequence", "[numbered] in (sequence|(sequential|consecutive) order)", "numbered in order")
GRAMMAR.add("in_sequence", "(assigned|allocated|issued) (sequentially|consecutively|in sequence)")
GRAMMAR.add("by_one", "(increase|increment|go up|rise|count up) by (1|one) [(with|for|on) each <siblings>|each time]")
GRAMMAR.add("no_gaps", "[,|and] (with no|without [any]|no) (gap|skip|skipping) [or (repeat|duplicate)]")
GRAMMAR.phrase("start", "[,] (from|(starting|beginning) (at|from|with)) <number>")(lambda number: int(number))
GRAMMAR.phrase("start", "'(' <first:run> ')'", "[,|:] <first:run>")(lambda first: first)
GRAMMAR.phrase("first", "(start|begin) (at|from|with) <number>")(lambda number: int(number))
GRAMMAR.phrase("start", "[from] <number> (to|through|. . [.]|…) n")(lambda number: 1 if number == 1 else None)
GRAMMAR.phrase("ordinal", "<number>")(lambda number: int(number))


@GRAMMAR.phrase("ordinal", "<text:word>", "<text:literal>")
def _ordinal(text: str) -> int | None:
    digits = re.search(r"(?<!\d)\d{1,9}$", text)
    return int(digits[0]) if digits else None


@GRAMMAR.phrase("run", "<a:ordinal> , <b:ordinal> [, <c:ordinal>] [,] (…|. . .|etc [.]|and so on)")
@GRAMMAR.phrase("run", "<a:ordinal> , <b:ordinal> , <c:ordinal> [[,] (. .)]")
def _run(a: int, b: int, c: int | None = None) -> int | None:
    """ "A1, A2, A3, ..." starts at 1."""
    return a if b == a + 1 and c in (None, a + 2) else None


@GRAMMAR.phrase("quality", "<in_sequence> [<own:own_group>] [<no_gaps>] [<start>] [<no_gaps>]")
@GRAMMAR.phrase("action", "(run|count [up]|go) [<in_sequence>] <start> [<no_gaps>]", "<by_one> [<start>] [<no_gaps>]")
@GRAMMAR.phrase(
    "action", "(run|increase|increment) <in_sequence> [<no_gaps>]", "<start:first> and <by_one> [<no_gaps>]"
)
@GRAMMAR.phrase("action", "<start:first> and (be|run) <in_sequence> [<no_gaps>]")
@GRAMMAR.phrase("quality", "numbered <start> [<no_gaps>]", "<in_sequence> and <start:first> [<no_gaps>]")
@GRAMMAR.phrase("action", "form a (unbroken|consecutive|contiguous|gapless) sequence [<start>]")
@GRAMMAR.phrase("statement", "number <subject> <in_sequence> [<start>] [<no_gaps>]")
def _sequential(context: ParseContext, own: SchemaField | None = None, start: int | None = None) -> Checks | None:
    field: SchemaField | None = context.field.each
    if field and field.kind == "object":
        numbers = [child for child in field.children if child.name in (("number",), (*field.name, "number"))]
        field = numbers[0] if numbers else identity_of(field)
    if field is None or not (within := own or _within(field, None)):
        return None
    return (Sequential(field, within, start),)


@GRAMMAR.phrase("bad_possession", "[any] gap")
@GRAMMAR.phrase("bad_action", "skip [a|any] number")
@GRAMMAR.phrase("flawed", "gap in <subject>")
def _without_gaps(context: ParseContext) -> Checks | None:
    field = context.field.each
    within = _within(field, None)
    return (Sequential(field, within, in_order=False),) if within else None


@GRAMMAR.phrase("statement", "<not> skip <subject>", "<subject> <is_not> skipped", "no skipped <subject>")
def _never_skipped(context: ParseContext) -> Checks | None:
    """Skipping a step number leaves a gap. Skipping a step or a phone number leaves something out."""
    field = context.field
    if field.owner is None or field.name not in (("number",), (*field.owner.name, "number")):
        return None
    return _without_gaps(context)


# References.

GRAMMAR.constant("wanted", ("unknown",), "existing|valid|known|real|defined|declared|listed")
GRAMMAR.constant("wanted", ("unknown", "later", "itself"), "earlier|previous|preceding|prior")
GRAMMAR.constant("wanted", ("unknown", "itself"), "other|another")
GRAMMAR.constant("whereabouts", ("unknown",), "that [actually] exist|that be (defined|present)")
GRAMMAR.constant("whereabouts", ("unknown", "later", "itself"), "[that] (appear|come|[be] (listed|defined)) <before>")
GRAMMAR.add("before", "earlier|before (it|them)|above (it|them)")
GRAMMAR.constant("bad_whereabouts", ("unknown",), "that do not exist")
GRAMMAR.constant("bad_whereabouts", ("later",), "[that] (appear|come|[be] (listed|defined)) (later|after (it|them))")
GRAMMAR.constant("unwanted", ("unknown",), "unknown|invalid|dangling|nonexistent|non-existent|undefined")
GRAMMAR.constant("unwanted", ("later",), "later|forward|subsequent")
GRAMMAR.constant("unwanted", ("cycle",), "circular|cyclic|cyclical")
GRAMMAR.add("unwanted_kinds", "<unwanted> [<or> <unwanted_kinds>]")
GRAMMAR.add("refer", "reference|name|(refer|point|link) [only] (to|at)|match|be|be one of|(correspond|resolve) to")
GRAMMAR.phrase("id_word", "<literal>")(lambda literal: () if literal == "id" else None)
GRAMMAR.add("id_word", "id")
GRAMMAR.add("here", "in (this|the [same]) (plan|list|output|document|payload|response)")


@GRAMMAR.phrase("action", "[only] <refer> [only] [the <id_word> of] [a] <faults:wanted> <other> [<here>]")
@GRAMMAR.phrase("action", "[only] <refer> [only] <other> <faults:whereabouts> [<here>]")
@GRAMMAR.phrase("action", "[only] <refer> [only] <other> <here>", "(be|match) the <id_word> of <other>")
@GRAMMAR.phrase("action", "(point|resolve|correspond) to <other>", "<refer> the <id_word> of one of <other>")
@GRAMMAR.phrase("bad_action", "<refer> ([a|any] <faults:unwanted> <other>|<other> <faults:bad_whereabouts>) [<here>]")
@GRAMMAR.phrase("action", "(reference|refer to|exist in|appear in|be one of|come from|be listed in) <other>")
@GRAMMAR.phrase("action", "<refer> [one of] the <faults:wanted> <other> [<here>]")
@GRAMMAR.phrase("flawed", "<faults:unwanted_kinds> reference")
@GRAMMAR.phrase("bad_possession", "[a|any] <faults:unwanted_kinds> reference")
def _references(
    context: ParseContext, faults: _ReferenceFaults = ("unknown",), other: Noun | None = None
) -> Checks | None:
    """With no other noun, the subject must be a link such as `depends_on`, and names items of its own list."""
    source = _source_of(context.field.each, faults, other)
    if source is None:
        return None
    target: SchemaField | None = other.field.each if other else source.lists[0].each
    if target and target.kind == "object":
        by_name = [child for child in target.children if child.name == source.name[-1:] and child is not source.whole]
        target = by_name[0] if by_name else identity_of(target)
    if target is None or target is source or len(target.lists) != 1 or target.kind != source.kind:
        return None
    if faults != ("unknown",) and not source.is_inside(target.lists[0]):
        return None
    return tuple(References(source, target, fault) for fault in faults)


@GRAMMAR.phrase("action", "(be|match|equal) the <word> of [a|one of the] [<faults:wanted>] <other> [<here>]")
def _references_by(
    context: ParseContext, word: str, other: Noun, faults: _ReferenceFaults = ("unknown",)
) -> Checks | None:
    """ "The name of a listed ingredient" says which of the ingredient's fields is meant."""
    if word not in ("name", "key", "slug") or not context.field.each.is_scalar:
        return None
    item = other.field.each
    keys = [child for child in item.children if child.name in ((word,), (*item.name, word))]
    if len(keys) != 1 or (context.field.is_inside(item) and not _link_of(context.field.each)):
        return None
    return _references(context, faults, Noun(keys[0]))


def _source_of(subject: SchemaField, faults: _ReferenceFaults, other: Noun | None) -> SchemaField | None:
    """The field that holds the reference. In "each stop references a venue", that is the stop's `venue_id`."""
    if subject.is_scalar:
        may_hold_ids = subject.is_item or subject.name[-1:] in (("id",), ("ref",))
        is_in_item = bool(subject.lists) and subject.lists[0].each.kind == "object"
        is_link = may_hold_ids and is_in_item and "unknown" not in faults
        return subject if other or is_link else _link_of(subject)
    if other is None or (subject.lists and other.field.is_inside(subject.lists[0])):
        return _link_of(subject)
    name = other.field.name
    named = [part.each for part in subject.children if part.name in (name, (*name, "id"), (*name, "ref"))]
    return named[0] if len(named) == 1 and named[0].is_scalar else None


def _link_of(field: SchemaField) -> SchemaField | None:
    """The field itself, or the one field inside it, that links the items of a list."""
    candidates = [field] if field.is_scalar else [part.each for part in field.descendants()]
    links = [link for link in candidates if link.is_scalar and _LINK_WORDS & set(link.name)]
    links = [link for link in links if link.lists and link.lists[0].each.kind == "object"]
    return links[0] if len(links) == 1 else None


@GRAMMAR.phrase("bad_action", "(<has>|name) [a|any] <faults:unwanted> <other> (among|in|as) <part>")
@GRAMMAR.phrase("action", "[only] (<has>|name) only <faults:wanted> <other> (among|in|as) <part>")
def _lists_among(context: ParseContext, faults: _ReferenceFaults, other: Noun, part: Noun) -> Checks | None:
    return _references(context._replace(subject=part), faults, other) if part.field.each.is_scalar else None


@GRAMMAR.phrase("action", "[only] depend [only] on ([a] <faults:wanted> <other>|<other> <faults:whereabouts>) [<here>]")
@GRAMMAR.phrase("bad_action", "depend on ([a|any] <faults:unwanted> <other>|<other> <faults:bad_whereabouts>) [<here>]")
def _depends(context: ParseContext, faults: _ReferenceFaults, other: Noun) -> Checks | None:
    return _references(context, faults, other) if context.field.each.kind == "object" else None


GRAMMAR.constant("loop", ("cycle",), "[a|any] [dependency] (cycle|loop)")


@GRAMMAR.phrase("flawed", "<faults:unwanted_kinds> <subject>", "<faults:loop> [(in|among|between) <subject> [graph]]")
@GRAMMAR.phrase("flawed", "<faults:unwanted_kinds> reference in <subject>")
@GRAMMAR.phrase("flaw", "<faults:unwanted>")
@GRAMMAR.phrase("bad_possession", "<faults:loop>")
@GRAMMAR.phrase("bad_action", "(form|create|introduce) <faults:loop>")
@GRAMMAR.phrase("quality", "free (of|from) <faults:loop>")
@GRAMMAR.phrase("flawed", "<faults:unwanted_kinds> <subject> (between|among) <siblings>")
def _bad_links(context: ParseContext, faults: _ReferenceFaults) -> Checks | None:
    """ "Invalid tasks" says nothing of their links."""
    if "unknown" in faults and not context.field.each.is_scalar:
        return None
    return _references(context, faults)


@GRAMMAR.phrase("siblings", "<noun>")
def _siblings(context: ParseContext, noun: Noun) -> Noun | None:
    """The list whose items hold the subject."""
    return noun if noun.field.whole in context.field.lists else None


GRAMMAR.add("dag", "a (dag|directed acyclic graph)|an acyclic graph")
GRAMMAR.phrase("quality", "acyclic|cycle-free|<dag>")(lambda context: _references(context, ("cycle",)))
GRAMMAR.phrase("bad_action", "loop|lead back to itself")(lambda context: _references(context, ("cycle",)))
GRAMMAR.phrase("action", "form <dag>")(lambda context: _references(context, ("cycle",)))
GRAMMAR.phrase("statement", "<subject> graph <is> (acyclic|<dag>)")(lambda context: _references(context, ("cycle",)))
GRAMMAR.add("names_itself", "(depend on|reference|refer to|point to|require) (itself|themselves)")
GRAMMAR.add("by_any_path", "[either|whether] directly or (transitively|indirectly)|even (transitively|indirectly)")
GRAMMAR.phrase("bad_action", "<names_itself>")(lambda context: _references(context, ("itself",)))
GRAMMAR.phrase("bad_action", "<names_itself> ([,] <by_any_path>|'(' <by_any_path> ')')")(
    lambda context: _references(context, ("cycle",))
)
