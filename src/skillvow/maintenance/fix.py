"""`check --fix`: repairs that have one right answer, and change no other byte."""

import codecs
import json
import os
import re

from msgspec.structs import replace

from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import CHECK_COMMAND, Finding, is_repairable
from skillvow.core.git import disarming_options, git
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import FrontmatterEntry, read_frontmatter
from skillvow.skills.model import SKILL, SkillFile

_TEMPLATE_SUFFIXES = (".tmpl", ".template", ".j2", ".in")
_GENERATED_NOTICE = r"(?im)^\s*(?:<!--|#(?!#)|>).*(?:auto-?generated|@generated|generated (?:by|from|file)|do not edit)"
_MAX_NOTICE_OFFSET = 400
"""How far into the body a notice that the file is generated may lie."""


def repair(catalog: Catalog, findings: list[Finding]) -> list[str]:
    """Repair the files that have a fixable finding, and return the paths of those that changed."""
    fixable_paths = {finding.path for finding in findings if is_repairable(finding)}
    misnamed = {finding.path for finding in findings if is_repairable(finding) and finding.code == "skill-not-loaded"}
    snapshot = catalog.snapshot
    repaired = []
    for skill in catalog.skills:
        for file in skill.files:
            if file.path not in fixable_paths or file.error or _reason_to_leave(snapshot, file):
                continue
            rewritten = _repair_content(snapshot, file)
            renamed = file.path in misnamed and _repair_name(snapshot, file)
            if rewritten or renamed:
                repaired.append(file.path)
    return repaired


def left_alone(catalog: Catalog, finding: Finding) -> Finding:
    """Reword a finding that `repair` did not remove, so that it does not send the user to `--fix` again."""
    skill = catalog.by_id.get(finding.skill or "")
    if not is_repairable(finding) or skill is None:
        return finding
    message = finding.message
    for file in skill.files:
        if file.path == finding.path and (reason := _reason_to_leave(catalog.snapshot, file)):
            message = f"{finding.message}; {reason}"
    return replace(finding, message=message, fix=CHECK_COMMAND)


def _reason_to_leave(snapshot: Snapshot, file: SkillFile) -> str | None:
    if file.path in snapshot.listing.hidden:
        return "this file is outside the sparse checkout, so check it out first"
    if _is_generated(snapshot, file):
        return "this file is generated, so mend its source"
    return None


def _is_generated(snapshot: Snapshot, file: SkillFile) -> bool:
    if any(snapshot.is_file(file.path + suffix) for suffix in _TEMPLATE_SUFFIXES):
        return True
    if re.search(_GENERATED_NOTICE, file.markdown.text[: file.frontmatter.body + _MAX_NOTICE_OFFSET]):
        return True
    attribute = git(snapshot.root, "check-attr", "linguist-generated", "--", file.path) or b""
    return attribute.strip().endswith((b": set", b": true"))


def _repair_content(snapshot: Snapshot, file: SkillFile) -> bool:
    """Return whether the file changed."""
    before = snapshot.read(file.path)
    after = before.removeprefix(codecs.BOM_UTF8)
    if not file.frontmatter.missing:
        after = _with_frontmatter_repaired(after, file)
    if after == before:
        return False
    files.write(snapshot.root, file.path, after)
    return True


def _with_frontmatter_repaired(data: bytes, file: SkillFile) -> bytes:
    """Trim the opening `---` and quote the values that need it, unless that would break YAML that parsed."""
    lines = data.splitlines(keepends=True)
    lines[0] = re.sub(rb"[ \t]+", b"", lines[0])
    for entry in file.frontmatter.entries():
        if _needs_quotes(entry):
            _quote(lines, entry)
    repaired = b"".join(lines)
    error_after = read_frontmatter(decode(repaired, file.path), file.path).error
    if error_after and not file.frontmatter.error:
        return data
    return repaired


def _needs_quotes(entry: FrontmatterEntry) -> bool:
    if not entry.plain or entry.is_meant_as_data:
        return False
    if entry.key == "argument-hint" and isinstance(entry.value(), list):
        return "#" not in entry.raw
    if entry.key == "description" and entry.is_cut_by_hash:
        return entry.quotes_would_mend_it if entry.lacks_quotes else not entry.may_have_comment
    return entry.quotes_would_mend_it


def _quote(lines: list[bytes], entry: FrontmatterEntry) -> None:
    """Put double quotes around the value. They fold line breaks as a plain value does, so its lines stay."""
    parts = _value_parts(entry)
    indexes = list(parts)
    for index, part in parts.items():
        escaped = json.dumps(part, ensure_ascii=False)[1:-1]
        if index == indexes[0]:
            escaped = '"' + escaped
        if index == indexes[-1]:
            escaped += '"'
        line = lines[index].decode()
        start = line.rindex(part)
        lines[index] = (line[:start] + escaped + line[start + len(part) :]).encode()


def _value_parts(entry: FrontmatterEntry) -> dict[int, str]:
    """The text of the value on each of its lines, by the line's index in the file."""
    first_index = entry.line - 1
    parts = {}
    for index, line in enumerate(entry.raw.split("\n"), first_index):
        is_comment = index > first_index and line.startswith("#")
        if line.strip() and not is_comment:
            parts[index] = line.strip()
    return parts


def _repair_name(snapshot: Snapshot, file: SkillFile) -> bool:
    """Rename `skill.md` to `SKILL.md`, and return whether that was needed."""
    name = paths.name(file.path)
    if name == SKILL or name.lower() != SKILL.lower():
        return False
    _rename(snapshot, file.path, paths.join(file.folder, SKILL))
    return True


def _rename_with_git(root: str, old: str, new: str) -> bool:
    options = disarming_options(root)
    return options is not None and git(root, *options, "mv", "--", old, new) is not None


def _rename(snapshot: Snapshot, old: str, new: str) -> None:
    # On a file system that ignores case, only git can make the new name stick in the index.
    if snapshot.is_tracked(old) and _rename_with_git(snapshot.root, old, new):
        return
    try:
        os.rename(files.inside(snapshot.root, old), files.inside(snapshot.root, new))
    except OSError as error:
        raise SkillvowError(f"cannot be renamed: {error.strerror}", old) from None
