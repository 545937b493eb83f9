"""`skill-triggers.json`. It is data: no threshold or skill name is built in."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.routing.conditions import Box, condition_error
from skillvow.routing.facts import RoutingFacts
from skillvow.skills.discovery import is_fixture, is_vendored

TABLE = "skill-triggers.json"
_REMARKS = ("reasonCode", "note", "description", "comment", "$comment")


class TriggerRow(Struct, frozen=True):
    reason: str
    line: int
    conditions: dict[str, Any]
    box: Box | None
    """None for an invalid row, which never matches: a typo must not make a skill fire on everything."""
    error: str | None = None

    def unmet(self, facts: RoutingFacts) -> str | None:
        return self.box.unmet(facts) if self.box else f"the row is invalid: {self.error}"


class TriggerTable(Struct, frozen=True):
    document: Document
    level: str
    flags: tuple[str, ...]
    rows: dict[str, list[TriggerRow]]

    def select(self, facts: RoutingFacts) -> Iterator[tuple[str, str]]:
        """Each skill that a row selects, in table order, with the reason of the first such row."""
        for skill, rows in self.rows.items():
            if row := next((row for row in rows if row.unmet(facts) is None), None):
                yield skill, row.reason


def find_tables(snapshot: Snapshot) -> list[str]:
    """The one nearest the root comes first."""
    found = {
        snapshot.resolve(path) or path
        for path in snapshot.named(TABLE)
        if not is_fixture(path) and not is_vendored(path)
    }
    return sorted(found, key=lambda path: (path.count("/"), path))


def read_table(document: Document) -> TriggerTable:
    """Raises if the table as a whole cannot be used. A row that is wrong only spoils itself."""
    data = mapping(document.data)
    level, flags = data.get("maximumAutomaticLevel", "advisory"), data.get("flagsCatalog", {})
    problems = {
        "schemaVersion": (type(data.get("schemaVersion")) in (int, float) and data["schemaVersion"] == 1, "1"),
        "skills": (isinstance(data.get("skills"), dict), "an object"),
        "maximumAutomaticLevel": (isinstance(level, str), "a string"),
        "flagsCatalog": (isinstance(flags, dict), "an object"),
    }
    for key, (sound, wanted) in problems.items():
        if not sound:
            raise SkillvowError(f"{key} must be {wanted}", document.path, document.line(key))
    rows = {}
    for skill, entry in data["skills"].items():
        if isinstance(triggers := mapping(entry).get("triggers"), list):
            rows[skill] = [
                _row(row, ("skills", skill, "triggers", n), document, flags) for n, row in enumerate(triggers)
            ]
        else:
            rows[skill] = [TriggerRow("", document.line("skills", skill), {}, None, "a skill needs a list of triggers")]
    return TriggerTable(document, level, tuple(flags), rows)


def _row(written: Any, where: KeyPath, document: Document, flags: dict[str, Any]) -> TriggerRow:
    reason = mapping(written).get("reasonCode")
    conditions = {key: value for key, value in mapping(written).items() if key not in _REMARKS}
    for key, value in conditions.items():
        if error := condition_error(key, value, flags):
            return TriggerRow(str(reason), document.line(*where, key), conditions, None, error)
    if not isinstance(reason, str):
        return TriggerRow("", document.line(*where), conditions, None, "a row is an object with a reasonCode")
    return TriggerRow(reason, document.line(*where), conditions, Box.of(conditions))
