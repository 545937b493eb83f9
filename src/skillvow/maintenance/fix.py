"""`check --fix`: repairs that have one right answer, and change no other byte."""

import codecs
import json
import os
import re

from msgspec.structs import replace

from skillvow.checks.skill_files import FIX, MAYBE_A_COMMENT
from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.git import git
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import FrontmatterEntry, entry_value, read_frontmatter
from skillvow.skills.model import SKILL, SkillFile

_GENERATED = r"(?im)^\s*(?:<!--|#(?!#)|>).*(?:auto-?generated|@generated|generated (?:by|from|file)|do not edit)"


def repair(catalog: Catalog, findings: list[Finding]) -> list[str]:
    """Repair the files of the findings that can be, and return their paths."""
    wanted = {finding.path for finding in findings if finding.fix == FIX}
    snapshot, repaired = catalog.snapshot, []
    for file in (file for skill in catalog.skills for file in skill.files if file.path in wanted):
        if file.error or _is_generated(catalog, file):
            continue
        before = snapshot.read(file.path)
        if (after := _repaired(before, file)) != before:
            files.write(snapshot.root, file.path, after)
        miscased = paths.name(file.path) != SKILL and paths.name(file.path).lower() == SKILL.lower()
        if miscased:
            _rename(catalog, file.path, paths.join(file.folder, SKILL))
        if miscased or after != before:
            repaired.append(file.path)
    return repaired


def left_alone(catalog: Catalog, finding: Finding) -> Finding:
    """A finding that outlived `repair`, so that it does not send the user to `--fix` again."""
    skill = catalog.by_id.get(finding.skill or "")
    if finding.fix != FIX or skill is None:
        return finding
    is_generated = any(_is_generated(catalog, file) for file in skill.files if file.path == finding.path)
    why = "; this file is generated, so mend its source" if is_generated else ""
    return replace(finding, message=finding.message + why, fix="skillvow check")


def _is_generated(catalog: Catalog, file: SkillFile) -> bool:
    if any(catalog.snapshot.is_file(file.path + ending) for ending in (".tmpl", ".template", ".j2", ".in")):
        return True
    if re.search(_GENERATED, file.markdown.text[: file.frontmatter.body + 400]):
        return True
    attribute = git(catalog.snapshot.root, "check-attr", "linguist-generated", "--", file.path) or b""
    return attribute.strip().endswith((b": set", b": true"))


def _repaired(data: bytes, file: SkillFile) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8)
    if file.frontmatter.missing:
        return data
    lines = data.splitlines(keepends=True)
    lines[0] = re.sub(rb"[ \t]+", b"", lines[0])
    for entry in file.frontmatter.entries():
        if _needs_quotes(entry):
            _quote(lines, entry)
    quoted = b"".join(lines)
    still_broken = read_frontmatter(quoted.decode().replace("\r\n", "\n"), file.path).error
    return data if still_broken and not file.frontmatter.error else quoted


def _needs_quotes(entry: FrontmatterEntry) -> bool:
    if not entry.plain:
        return False
    value, parsed = entry_value(entry)
    if entry.key == "argument-hint" and isinstance(value, list):
        return "#" not in entry.raw
    if entry.key == "description" and re.search(r"\S[ \t]+#", entry.raw):
        return not parsed or not re.search(MAYBE_A_COMMENT, entry.raw)
    return not parsed and all(line[:1] in " \t#" for line in entry.raw.split("\n")[1:])


def _quote(lines: list[bytes], entry: FrontmatterEntry) -> None:
    """Put double quotes around the value. They fold line breaks as a plain value does, so its lines stay."""
    typed = entry.raw.split("\n")
    holding = [at for at, line in enumerate(typed) if line.strip() and not (at and line.startswith("#"))]
    for at in holding:
        line, value = lines[entry.line - 1 + at].decode(), typed[at].strip()
        escaped = json.dumps(value, ensure_ascii=False)
        escaped = escaped[at != holding[0] : None if at == holding[-1] else -1]
        start = line.rindex(value)
        lines[entry.line - 1 + at] = (line[:start] + escaped + line[start + len(value) :]).encode()


def _rename(catalog: Catalog, old: str, new: str) -> None:
    root = catalog.snapshot.root
    # On a file system that ignores case, only git can make the new name stick in the index.
    if not catalog.snapshot.is_tracked(old) or git(root, "mv", "--", old, new) is None:
        try:
            os.rename(files.inside(root, old), files.inside(root, new))
        except OSError as error:
            raise SkillvowError(f"cannot be renamed: {error.strerror}", old) from None
