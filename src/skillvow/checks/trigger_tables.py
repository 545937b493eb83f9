"""The exact audit of a trigger table. The facts count as independent, and nothing is sampled."""

from collections.abc import Iterator, Sequence

import msgspec

from skillvow.core import globs
from skillvow.core.config import NeverRule
from skillvow.core.findings import Finding, finding
from skillvow.core.text import command_line, did_you_mean
from skillvow.routing.conditions import Box, condition_error
from skillvow.routing.facts import VALUES
from skillvow.routing.table import TriggerRow, TriggerTable


def table_faults(table: TriggerTable, invariants: Sequence[NeverRule]) -> Iterator[Finding]:
    path, forbidden = table.document.path, []
    for never in invariants:
        when = msgspec.json.decode(msgspec.json.encode(never.when))
        error = next(filter(None, (condition_error(key, value, table.flags) for key, value in when.items())), None)
        if error or ((empty := Box.of(when, is_row=False).empty_fact()) and (error := f"no {empty} can meet it")):
            yield finding("trigger-invalid", path, 1, f"[[routing.never]] for {', '.join(never.skills)}: {error}")
        else:
            forbidden.append((never, when, Box.of(when, is_row=False)))
    for skill, rows in table.rows.items():
        earlier: list[tuple[TriggerRow, Box]] = []
        for row in rows:
            if fault := _row_fault(row, earlier):
                yield finding(fault[0], path, row.line, fault[1], skill=skill, subject=f"{skill} {row.reason}")
            elif row.box:
                earlier.append((row, row.box))
            for never, when, box in forbidden if row.box and not fault else ():
                if (
                    row.box
                    and any(globs.matches(glob, skill) for glob in never.skills)
                    and not (both := row.box & box).empty_fact()
                ):
                    witness = both.witness()
                    yield finding(
                        "trigger-invariant",
                        path,
                        row.line,
                        f"{row.reason} selects '{skill}', which must never be selected when {_json(when)}",
                        skill=skill,
                        subject=f"{skill} {row.reason}",
                        fix=command_line("route", "--facts", _json(witness), "--why", skill),
                        witness=witness,
                    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _row_fault(row: TriggerRow, earlier: list[tuple[TriggerRow, Box]]) -> tuple[str, str] | None:
    if row.box is None:
        return "trigger-invalid", f"{row.error}, so this row never matches"
    if fact := row.box.empty_fact():
        hints = (did_you_mean(word, VALUES[fact]) for word in row.conditions.get(f"{fact}In", ()))
        return "trigger-dead-row", f"no {fact} can match {row.reason}{next(hints, '')}"
    if cover := next((other for other, box in earlier if box.contains(row.box)), None):
        return "trigger-shadowed-row", f"{cover.reason} at line {cover.line} matches whenever {row.reason} does"
    return None
