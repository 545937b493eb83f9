"""What a heading or a bold label in CONTRACT.md opens. Case, level, emoji and a trailing remark do not matter."""

import re
from functools import lru_cache
from typing import Literal

from skillvow.contracts.model import Side
from skillvow.core.outline import words

Section = Literal[
    "half", "role", "reads", "read-only", "writes", "forbidden", "immutability", "schema", "structure", "examples",
    "files", "location", "hard", "soft", "binds-next", "neighbour", "other",
]  # fmt: skip

_TITLES: tuple[tuple[str, Section, Side | None], ...] = (
    (r"(?:examples? (?:of )?)?(?:invalid|bad)|testing|tests?$|drift|glossary|known fragile|rollback", "other", None),
    (r"(?:examples? (?:of )?(?:valid )?|valid )inputs?", "examples", "input"),
    (r"(?:examples? (?:of )?(?:valid )?|valid )outputs?", "examples", "output"),
    (r"valid examples?|examples$", "examples", None),
    (r"role|identity", "role", None),
    (r"reads? (?:but|only)", "read-only", None),
    (r"(?:can|may) read|reads$", "reads", None),
    (r"(?:can|may) write|writes$|modifies", "writes", None),
    (r"(?:cannot|can not|can t|must not|does not|do not|never) (?:touch|modif|write)\w*|forbidden$", "forbidden", None),
    (r"immutability at boundary|what downstream must receive", "hard", None),
    (r"what downstream (?:cannot|can not|can t|must not) change", "binds-next", None),
    (r"immutability|(?:domain )?boundaries", "immutability", None),
    (r"(?:source|upstream|previous) skills?|upstream$|receives from", "neighbour", "input"),
    (r"downstream skills? expects?", "other", "output"),
    (r"(?:destination|downstream|next) skills?|downstream$|delivers to", "neighbour", "output"),
    (r"input schema", "schema", "input"),
    (r"output schema", "schema", "output"),
    (r"(?:json )?schema", "schema", None),
    (r"output structure", "structure", "output"),
    (r"input structure", "structure", "input"),
    (r"files that must exist|required files", "files", "input"),
    (r"files (?:written|created|produced)", "files", "output"),
    (r"location", "location", None),
    (r"soft (?:constraints?|rules?)", "soft", None),
    (r"(?:\w+ )?pre ?conditions?|input (?:\w+ )?(?:rules|constraints)", "hard", "input"),
    (r"(?:\w+ ){0,2}(?:rules|constraints?|guarantees?|postconditions)", "hard", None),
    (r"inputs?", "half", "input"),
    (r"outputs?", "half", "output"),
)


@lru_cache(maxsize=4096)
def section_of(title: str) -> tuple[Section, Side | None] | None:
    """The section, and the side that it belongs to if it says.

    >>> section_of("2. ❌ HARD constraints (never violate)"), section_of("Notes")
    (('hard', None), None)
    """
    plain = words(re.split(r"[(:]|\s[—–-]+\s", title[:200])[0]).lstrip("0123456789 ")
    return next(((section, side) for pattern, section, side in _TITLES if re.match(rf"(?:{pattern})\b", plain)), None)
