"""The facts about a task that a trigger table routes on."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct

from skillvow.core.errors import SkillvowError
from skillvow.core.text import did_you_mean

NO_CODE = "no-code"
SCORES = ("cmis", "das")
VALUES: dict[str, tuple[str, ...]] = {
    "profile": (NO_CODE, "simple", "modular", "domain-driven", "distributed-domain"),
    "risk": ("low", "medium", "high", "critical"),
    "blastRadius": ("local", "module", "cross-cutting"),
    "complexity": ("trivial", "simple", "moderate", "complex"),
}


class RoutingFacts(Struct, frozen=True):
    """The fields are named as the table's format names them."""

    cmis: float = 0
    das: float = 0
    profile: str | None = None
    risk: str | None = None
    blastRadius: str | None = None
    complexity: str | None = None
    flags: tuple[str, ...] = ()


def checked_facts(data: Any, catalogue: Collection[str] | None) -> dict[str, Any]:
    """The facts that a user gave, or an error that names the field."""
    if not isinstance(data, dict):
        raise SkillvowError('facts are a JSON object, such as {"cmis": 60}')
    given = {key: value for key, value in data.items() if value is not None}
    for key, value in given.items():
        if key in SCORES and (type(value) not in (int, float) or not 0 <= value <= 100):
            raise SkillvowError(f"the fact {key} must be a number from 0 to 100")
        if key in VALUES and value not in VALUES[key]:
            raise SkillvowError(f"the fact {key} must be one of {', '.join(VALUES[key])}")
        if key not in RoutingFacts.__struct_fields__:
            raise SkillvowError(f"there is no fact '{key}'{did_you_mean(key, RoutingFacts.__struct_fields__, 0)}")
    flags = given.get("flags", [])
    if not isinstance(flags, list | tuple) or not all(isinstance(flag, str) for flag in flags):
        raise SkillvowError("the fact flags must be a list of names")
    for flag in flags:
        if catalogue is not None and flag not in catalogue:
            raise SkillvowError(f"flags: the table has no flag '{flag}'{did_you_mean(flag, catalogue, 0)}")
    return given | ({"flags": tuple(flags)} if "flags" in given else {})
