"""Replacing a skill's name in a file's own bytes, so that its encoding and line ends stay as they are."""

import re

from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import encoding_of, one_line
from skillvow.maintenance.rename.occurrences import OccurrenceFinder
from skillvow.maintenance.rename.plan import RenamePlan, UnsureMention

_BINARY_PROBE_BYTES = 8000  # as far as git looks for a zero byte
_MAX_MENTION_CHARACTERS = 160


def plan_file_edit(plan: RenamePlan, snapshot: Snapshot, finder: OccurrenceFinder, path: str, new_name: str) -> None:
    """Add the file's new content to the plan, and each line on which the old name stays as an unsure mention."""
    try:
        data = snapshot.read(path, limits.PAYLOAD_BYTES, keep=False)
    except SkillvowError:
        return
    encoding = _encoding_without_mark(data)
    old_bytes = finder.name.encode(encoding, "replace")
    is_binary = encoding == "utf-8" and b"\0" in data[:_BINARY_PROBE_BYTES]
    if old_bytes not in data or is_binary:
        return

    markdown = snapshot.markdown(path)
    occurrences = finder.find(path)
    to_replace = {occurrence.offset for occurrence in occurrences if occurrence.is_certain}
    # The nth match in the text is the nth match in the bytes, provided that both have as many.
    offsets = [match.start() for match in re.finditer(re.escape(finder.name), markdown.text)]
    if len(offsets) != data.count(old_bytes):
        to_replace = set()
    if to_replace:
        new_bytes = new_name.encode(encoding, "replace")
        replacements = [new_bytes if offset in to_replace else old_bytes for offset in offsets]
        plan.edits[path] = _replace_each(data, old_bytes, replacements)

    lines = {markdown.line(occurrence.offset) for occurrence in occurrences if occurrence.offset not in to_replace}
    for line in sorted(lines):
        text = one_line(markdown.line_text(line), _MAX_MENTION_CHARACTERS)
        plan.unsure.append(UnsureMention(plan.new_path(path), line, text))


def _encoding_without_mark(data: bytes) -> str:
    """The file's encoding, under a name that adds no byte-order mark to the text that it encodes."""
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding not in ("utf-16", "utf-32"):
        return encoding
    is_little_endian = data[0] == 0xFF
    return f"{encoding}-le" if is_little_endian else f"{encoding}-be"


def _replace_each(data: bytes, old: bytes, replacements: list[bytes]) -> bytes:
    """Replace the first match of `old` with the first replacement, the second with the second, and so on.

    >>> _replace_each(b"a, a.", b"a", [b"x", b"y"])
    b'x, y.'
    """
    start, *pieces = data.split(old)
    parts = [start]
    for replacement, piece in zip(replacements, pieces, strict=True):
        parts += [replacement, piece]
    return b"".join(parts)
