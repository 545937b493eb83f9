"""What "It will read" under Downstream Skill Expects adds to a contract's guarantees."""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.boundary import names
from skillvow.contracts.field_lists import fields_in
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.spans import globs_in
from skillvow.core.outline import words


class ExpectedRead(Struct):
    """One entry, such as "`plans/[name].md`, for its `## Steps`"."""

    text: str
    line: int


def add_guarantees(
    contract: Contract, expected: ExpectedRead, placeholders: Mapping[str, str], nicknames: Mapping[str, str]
) -> None:
    """Add the entry's fields to the output that it names. A skill guarantees nothing in a file that it only reads.

    `nicknames` has the glob for each remark such as "(the story file)" in a file table.
    """
    fields = fields_in(expected.text)
    glob = next(globs_in(expected.text, placeholders), None)
    if glob is None:
        glob = next((glob for name, glob in nicknames.items() if name in words(expected.text)), None)
    if glob is None or not fields:
        return
    rows = contract.output.files
    matches = [row for row in rows if row.glob == glob] or [row for row in rows if _abbreviates(glob, row.glob)]
    if len({row.glob for row in matches}) == 1:
        rows[rows.index(matches[0])] = _with_fields(matches[0], fields)
        contract.expected_fields.setdefault(matches[0].glob, []).extend(fields)
    elif not matches and contract.boundary.objection(glob) is None:
        rows.append(FileRow(glob, fields, expected.line))
        contract.expected_fields.setdefault(glob, []).extend(fields)


def _abbreviates(short: str, glob: str) -> bool:
    """`PLAN.md` and `plans/` both stand for `plans/*/PLAN.md`."""
    return glob.endswith(f"/{short}") or names(short, glob)


def _with_fields(row: FileRow, fields: tuple[str, ...]) -> FileRow:
    """`Owner:` adds nothing to a row that has `Owner` or `Owner: me`."""
    known = {field.rstrip(":") for field in row.fields} | {re.sub(r":.*", "", field) for field in row.fields}
    added = tuple(field for field in fields if field.rstrip(":") not in known)
    return replace(row, fields=row.fields + added)
