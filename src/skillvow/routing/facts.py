"""The facts about a task that a trigger table routes on."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.text import did_you_mean

NO_CODE = "no-code"
MAX_SCORE = 100
SCORES = ("cmis", "das")
"""The facts that are numbers from 0 to 100."""
VALUES: dict[str, tuple[str, ...]] = {
    "profile": (NO_CODE, "simple", "modular", "domain-driven", "distributed-domain"),
    "risk": ("low", "medium", "high", "critical"),
    "blastRadius": ("local", "module", "cross-cutting"),
    "complexity": ("trivial", "simple", "moderate", "complex"),
}
"""The facts that are words, each with its values from lowest to highest."""


class RoutingFacts(Struct, frozen=True):
    """The fields are named as the table's format names them."""

    cmis: float = 0
    das: float = 0
    profile: str | None = None
    risk: str | None = None
    blastRadius: str | None = None
    complexity: str | None = None
    flags: tuple[str, ...] = ()


def is_number(value: Any) -> bool:
    """True and False do not count, although Python treats them as integers."""
    return type(value) in (int, float)


def validated_facts(data: Any, known_flags: Collection[str] | None) -> dict[str, Any]:
    """The facts that a user gave, or an error that names the field. Without `known_flags`, any flag is accepted."""
    if not isinstance(data, dict):
        raise SkillvowError('facts are a JSON object, such as {"cmis": 60}')
    facts = {name: value for name, value in data.items() if value is not None}
    for name, value in facts.items():
        _validate_fact(name, value)
    if "flags" in facts:
        facts["flags"] = _validated_flags(facts["flags"], known_flags)
    return facts


def _validate_fact(name: str, value: Any) -> None:
    names = RoutingFacts.__struct_fields__
    if name not in names:
        raise SkillvowError(f"there is no fact '{name}'{did_you_mean(str(name), names, cutoff=0)}")
    if name in SCORES and not (is_number(value) and 0 <= value <= MAX_SCORE):
        raise SkillvowError(f"the fact {name} must be a number from 0 to {MAX_SCORE}")
    if name in VALUES and value not in VALUES[name]:
        raise SkillvowError(f"the fact {name} must be one of {', '.join(VALUES[name])}")


def _validated_flags(flags: Any, known_flags: Collection[str] | None) -> tuple[str, ...]:
    if not isinstance(flags, list | tuple) or not all(isinstance(flag, str) for flag in flags):
        raise SkillvowError("the fact flags must be a list of names")
    for flag in flags:
        if known_flags is not None and flag not in known_flags:
            raise SkillvowError(f"flags: the table has no flag '{flag}'{did_you_mean(flag, known_flags, cutoff=0)}")
    return tuple(flags)
