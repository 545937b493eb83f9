"""The trigger table, `skill-triggers.json`. All thresholds and skill names come from that file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core.documents import Document, KeyPath, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.routing.conditions import Box, condition_error
from skillvow.routing.facts import RoutingFacts, is_number

DEFAULT_LEVEL = "advisory"
_NON_CONDITION_KEYS = ("reasonCode", "note", "description", "comment", "$comment")


class TriggerRow(Struct, frozen=True):
    reason: str
    line: int
    conditions: dict[str, Any]
    box: Box | None = None
    """None for an invalid row, which never matches: a typo must not make a skill fire on everything."""
    error: str | None = None

    def unmet(self, facts: RoutingFacts) -> str | None:
        """Why the row does not match the facts, or None if it does."""
        if self.box is None:
            return f"the row is invalid: {self.error}"
        return self.box.unmet(facts)


class TriggerMatch(NamedTuple):
    skill: str
    reason: str


class TriggerTable(Struct, frozen=True):
    document: Document
    level: str
    flags: tuple[str, ...]
    rows: dict[str, list[TriggerRow]]
    """By the name of their skill."""
    policy_version: str | None = None
    rule_class: str | None = None

    def select(self, facts: RoutingFacts) -> Iterator[TriggerMatch]:
        """Each skill that a row selects, in table order, with the reason of the first such row."""
        for skill, rows in self.rows.items():
            for row in rows:
                if row.unmet(facts) is None:
                    yield TriggerMatch(skill, row.reason)
                    break

    def requiring(self, flag: str) -> "TriggerTable":
        """The table with only the rows that ask for this flag."""
        rows = {}
        for skill, own_rows in self.rows.items():
            rows[skill] = [row for row in own_rows if flag in strings(row.conditions.get("flagsAll"))]
        return replace(self, rows=rows)


def read_table(document: Document) -> TriggerTable:
    """Raises if the table as a whole cannot be used. A wrong row is kept with its error, and the others still work."""
    data = mapping(document.data)
    version = data.get("schemaVersion")
    skills = data.get("skills")
    level = data.get("maximumAutomaticLevel", DEFAULT_LEVEL)
    flags = data.get("flagsCatalog", {})
    if not is_number(version) or version != 1:
        raise _wrong_value(document, "schemaVersion", "1")
    if not isinstance(skills, dict):
        raise _wrong_value(document, "skills", "an object")
    if not isinstance(level, str):
        raise _wrong_value(document, "maximumAutomaticLevel", "a string")
    if not isinstance(flags, dict):
        raise _wrong_value(document, "flagsCatalog", "an object")
    rows = {skill: _read_rows(entry, ("skills", skill), document, flags) for skill, entry in skills.items()}
    return TriggerTable(
        document=document,
        level=level,
        flags=tuple(flags),
        rows=rows,
        policy_version=_label(data.get("policyVersion")),
        rule_class=_label(data.get("ruleClass")),
    )


def _label(value: Any) -> str | None:
    """A label decides nothing, so one that is neither a string nor a number is left out."""
    return str(value) if isinstance(value, str) or is_number(value) else None


def _wrong_value(document: Document, key: str, expected: str) -> SkillvowError:
    return SkillvowError(f"{key} must be {expected}", document.path, document.line(key))


def _read_rows(entry: Any, where: KeyPath, document: Document, flags: dict[str, Any]) -> list[TriggerRow]:
    triggers = mapping(entry).get("triggers")
    if not isinstance(triggers, list):
        return [TriggerRow("", document.line(*where), {}, error="a skill needs a list of triggers")]
    return [_read_row(mapping(row), (*where, "triggers", index), document, flags) for index, row in enumerate(triggers)]


def _read_row(row: dict[str, Any], where: KeyPath, document: Document, flags: dict[str, Any]) -> TriggerRow:
    reason = row.get("reasonCode")
    conditions = {key: value for key, value in row.items() if key not in _NON_CONDITION_KEYS}
    for key, value in conditions.items():
        if error := condition_error(key, value, flags):
            return TriggerRow(str(reason), document.line(*where, key), conditions, error=error)
    if not isinstance(reason, str):
        return TriggerRow("", document.line(*where), conditions, error="a row is an object with a reasonCode")
    return TriggerRow(reason, document.line(*where), conditions, box=Box.of(conditions))
