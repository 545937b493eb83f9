"""What a heading or a bold label in CONTRACT.md opens. Case, level, emoji and a trailing remark do not matter."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from skillvow.contracts.model import RuleKind, Side
from skillvow.core.outline import title_words


class Section(Enum):
    SIDE = auto()
    """A heading such as "Inputs", which only says which side the sections below it describe."""
    ROLE = auto()
    READS = auto()
    READ_ONLY = auto()
    WRITES = auto()
    FORBIDDEN = auto()
    IMMUTABILITY = auto()
    """A mix of boundary labels and hard rules."""
    SCHEMA = auto()
    STRUCTURE = auto()
    EXAMPLES = auto()
    FILES = auto()
    LOCATION = auto()
    HARD_RULES = auto()
    SOFT_RULES = auto()
    DOWNSTREAM_RULES = auto()
    """Rules that the next step of a pipeline must keep."""
    NEIGHBOURS = auto()
    EXPECTATIONS = auto()
    """What the next skill reads and assumes."""
    TESTING = auto()
    DRIFT = auto()
    OTHER = auto()
    """Its contents are ignored."""


BOUNDARY_SECTIONS = (Section.READS, Section.READ_ONLY, Section.WRITES, Section.FORBIDDEN)
RULE_SECTIONS = (Section.HARD_RULES, Section.SOFT_RULES, Section.DOWNSTREAM_RULES)


class SectionTitle(NamedTuple):
    section: Section
    side: Side | None
    """None if the title does not say."""


# The first pattern that matches the start of a title decides.
_TITLES: tuple[tuple[str, Section, Side | None], ...] = (
    (r"(?:examples? (?:of )?)?(?:invalid|bad)|glossary|known fragile|rollback", Section.OTHER, None),
    (r"testing|tests?$|test (?:plan|strategy|requirements|protocol)", Section.TESTING, None),
    (r"(?:\w+ )?drift(?! rules| constraints)|drift", Section.DRIFT, None),
    (r"(?:examples? (?:of )?(?:valid )?|valid )inputs?", Section.EXAMPLES, "input"),
    (r"(?:examples? (?:of )?(?:valid )?|valid )outputs?", Section.EXAMPLES, "output"),
    (r"valid examples?|examples$", Section.EXAMPLES, None),
    (r"role|identity", Section.ROLE, None),
    (r"reads? (?:but|only)", Section.READ_ONLY, None),
    (r"(?:can|may) read|reads$", Section.READS, None),
    (r"(?:can|may) write|writes$|modifies", Section.WRITES, None),
    (
        r"(?:cannot|can not|can t|must not|does not|do not|never) (?:touch|modif|write)\w*|forbidden$",
        Section.FORBIDDEN,
        None,
    ),
    (r"immutability at boundary|what downstream must receive", Section.HARD_RULES, None),
    (r"what downstream (?:cannot|can not|can t|must not) change", Section.DOWNSTREAM_RULES, None),
    (r"immutability|(?:domain )?boundaries", Section.IMMUTABILITY, None),
    (r"(?:source|upstream|previous) skills?|upstream$|receives from", Section.NEIGHBOURS, "input"),
    (r"(?:what )?(?:the )?(?:downstream|next)(?: skills?)? expect\w*", Section.EXPECTATIONS, "output"),
    (r"(?:destination|downstream|next) skills?|downstream$|delivers to", Section.NEIGHBOURS, "output"),
    (r"input schema", Section.SCHEMA, "input"),
    (r"output schema", Section.SCHEMA, "output"),
    (r"(?:json )?schema", Section.SCHEMA, None),
    (r"output structure", Section.STRUCTURE, "output"),
    (r"input structure", Section.STRUCTURE, "input"),
    (r"files that must exist|required files", Section.FILES, "input"),
    (r"files (?:written|created|produced|modified)", Section.FILES, "output"),
    (r"location", Section.LOCATION, None),
    (r"soft (?:constraints?|rules?)", Section.SOFT_RULES, None),
    (r"(?:\w+ )?pre ?conditions?|input (?:\w+ )?(?:rules|constraints)", Section.HARD_RULES, "input"),
    (r"(?:\w+ ){0,2}(?:rules|constraints?|guarantees?|postconditions)", Section.HARD_RULES, None),
    (r"inputs?", Section.SIDE, "input"),
    (r"outputs?", Section.SIDE, "output"),
)


_RULE_KINDS: tuple[tuple[str, RuleKind], ...] = (
    (r"what downstream (?:cannot|can not|can t|must not) change", "downstream"),
    (r"\bsoft\b", "soft constraint"),
    (r"\bhard\b", "hard constraint"),
    (r"pre ?condition", "precondition"),
    (r"validation", "validation rule"),
    (r"guarantee|postcondition|downstream", "guarantee"),
    (r"immutability|boundaries", "immutability"),
)


def rule_kind(title: str) -> RuleKind:
    """The kind of the rules that stand below a title."""
    plain = title_words(title[:200])
    return next((kind for pattern, kind in _RULE_KINDS if re.search(pattern, plain)), "hard constraint")


@lru_cache(maxsize=4096)
def parse_title(title: str) -> SectionTitle | None:
    """What the title opens, or None for a title that we do not know.

    >>> parse_title("2. ❌ HARD constraints (never violate)").section.name, parse_title("Notes")
    ('HARD_RULES', None)
    """
    without_remark = re.split(r"[(:]|\s[—–-]+\s", title[:200])[0]
    plain = title_words(without_remark)
    for pattern, section, side in _TITLES:
        if re.match(rf"(?:{pattern})\b", plain):
            return SectionTitle(section, side)
    return None
