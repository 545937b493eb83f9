"""Rows of a trigger table that are invalid, never match, or break a `[[routing.never]]`.

The audit is exact: it compares the sets of facts that rows match, and samples nothing. Facts count as independent.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from skillvow.core import globs
from skillvow.core.config import NeverRule
from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line, did_you_mean
from skillvow.routing.conditions import Box, condition_error
from skillvow.routing.facts import VALUES
from skillvow.routing.table import TriggerRow, TriggerTable


class _Invariant(msgspec.Struct, frozen=True):
    """A valid `[[routing.never]]`."""

    skill_globs: Sequence[str]
    conditions: dict[str, Any]
    box: Box

    def applies_to(self, skill: str) -> bool:
        return any(globs.matches(glob, skill) for glob in self.skill_globs)


def table_faults(table: TriggerTable, never_rules: Sequence[NeverRule]) -> Iterator[Finding]:
    path = table.document.path
    invariants = []
    for never in never_rules:
        conditions = msgspec.json.decode(msgspec.json.encode(never.when))
        if error := _invariant_error(table, conditions):
            yield finding("trigger-invalid", path, 1, f"[[routing.never]] for {', '.join(never.skills)}: {error}")
        else:
            invariants.append(_Invariant(never.skills, conditions, Box.of(conditions, is_row=False)))
    for skill, rows in table.rows.items():
        sound_rows: list[TriggerRow] = []
        for row in rows:
            if fault := _row_fault(path, skill, row, sound_rows):
                yield fault
            else:
                sound_rows.append(row)
                yield from _broken_invariants(path, skill, row, invariants)


def _invariant_error(table: TriggerTable, conditions: dict[str, Any]) -> str | None:
    for key, value in conditions.items():
        if error := condition_error(key, value, table.flags):
            return error
    if fact := Box.of(conditions, is_row=False).empty_fact():
        return f"no {fact} can meet it"
    return None


def _row_fault(path: str, skill: str, row: TriggerRow, earlier_rows: list[TriggerRow]) -> Finding | None:
    """Why the row can never be the one that selects the skill."""
    if row.box is None:
        code = "trigger-invalid"
        message = f"{row.error}, so this row never matches"
    elif fact := row.box.empty_fact():
        code = "trigger-dead-row"
        message = f"no {fact} can match {row.reason}{_spelling_hint(row, fact)}"
    elif shadowing := _first_containing(earlier_rows, row.box):
        code = "trigger-shadowed-row"
        message = f"{shadowing.reason} at line {shadowing.line} matches whenever {row.reason} does"
    else:
        return None
    return finding(code, path, row.line, message, skill=skill, subject=f"{skill} {row.reason}")


def _spelling_hint(row: TriggerRow, fact: str) -> str:
    values = row.conditions.get(f"{fact}In")
    return did_you_mean(values[0], VALUES[fact]) if values else ""


def _first_containing(rows: list[TriggerRow], box: Box) -> TriggerRow | None:
    return next((row for row in rows if row.box and row.box.contains(box)), None)


def _broken_invariants(path: str, skill: str, row: TriggerRow, invariants: list[_Invariant]) -> Iterator[Finding]:
    for invariant in invariants:
        if row.box is None or not invariant.applies_to(skill):
            continue
        overlap = row.box & invariant.box
        if overlap.empty_fact():
            continue
        witness = overlap.witness()
        yield finding(
            "trigger-invariant",
            path,
            row.line,
            f"{row.reason} selects '{skill}', which must never be selected when {_json(invariant.conditions)}",
            skill=skill,
            subject=f"{skill} {row.reason}",
            fix=command_line("route", "--facts", _json(witness), "--why", skill),
            witness=witness,
        )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
