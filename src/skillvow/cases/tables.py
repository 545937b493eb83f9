"""Cases that are kept as the rows of a CSV file."""

import csv
import io

from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot


def read_table(snapshot: Snapshot, path: str) -> Document:
    """A list with a mapping for each row, keyed by the first row."""
    text = snapshot.text(path)
    header = text.partition("\n")[0]
    delimiter = next((mark for mark in ",;\t" if mark in header), ",")
    reader = csv.DictReader(io.StringIO(text, newline=""), restval="", delimiter=delimiter, strict=True)
    rows: list[dict[str, str]] = []
    lines: dict[KeyPath, int] = {}
    try:
        for row in reader:
            if None in row:
                raise SkillvowError("this row has more cells than the first row", path, reader.line_num)
            if any(cell.strip() for cell in row.values()):
                lines[(len(rows),)] = reader.line_num
                rows.append({name.strip(): cell for name, cell in row.items()})
    except csv.Error as error:
        raise SkillvowError(f"not valid CSV: {error}", path, reader.line_num + 1) from None
    return Document(rows, path, lambda: lines)
