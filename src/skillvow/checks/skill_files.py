"""Faults in one SKILL.md that stop a host from loading it, or break the specification."""

import re
from collections.abc import Iterable, Iterator

from skillvow.core import paths
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.text import one_line
from skillvow.hosts.table import CLAUDE, DROPS, SPEC_DESCRIPTION_LIMIT, consequence
from skillvow.project import Project
from skillvow.skills.frontmatter import entry_value
from skillvow.skills.model import PathFaultKind, Skill, SkillFile
from skillvow.skills.names import name_problem

FIX = "skillvow check --fix"
MAYBE_A_COMMENT = r"[.!?][ \t]+# |\S {2,}# "


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        yield from load_faults(skill, project.snapshot.listing.links)
        for file in skill.files:
            yield from file_faults(skill, file)


def load_faults(skill: Skill, links: dict[str, str]) -> Iterator[Finding]:
    """Paths at which a host never sees the skill."""
    for copy in skill.copies:
        fault = copy.fault and copy.fault.message
        if not fault and copy.path in links and (effect := consequence(copy.hosts, "linked-file")):
            fault = f"is a symlink to a file{effect}. Link the folder instead"
        if fault:
            fix = FIX if copy.fault and copy.fault.kind is PathFaultKind.WRONG_CASE else "skillvow check"
            yield finding("skill-not-loaded", copy.path, 1, fault, skill=skill.id, fix=fix)


def file_faults(skill: Skill, file: SkillFile) -> Iterator[Finding]:
    if file.error:
        yield unreadable(file.error, skill.id)
        return
    for code, line, message, fixable in _faults(file):
        yield finding(code, file.path, line, message, skill=skill.id, fix=FIX if fixable else "skillvow check")


Fault = tuple[str, int | None, str, bool]
"""A code, a line, a message, and whether `--fix` repairs it."""


def _faults(file: SkillFile) -> Iterator[Fault]:
    frontmatter = file.frontmatter
    if file.bom:
        effect = consequence(file.hosts, "bom")
        message = f"starts with a byte-order mark{effect or ', which makes Codex drop a skill'}"
        yield "skill-not-loaded" if DROPS in effect else "host-quirk", 1, message, True
    if frontmatter.missing:
        yield "frontmatter-missing", 1, frontmatter.missing + consequence(file.hosts, "no-frontmatter"), False
    elif frontmatter.error:
        yield _yaml_fault(file)
    else:
        yield from _name(file)
        yield from _description(file)
        closed = frontmatter.flag("disable-model-invocation") and frontmatter.flag("user-invocable") is False
        if closed and (effect := consequence(file.hosts, "flags")):
            message = f"sets `disable-model-invocation: true` and `user-invocable: false`{effect}"
            yield "skill-not-loaded", frontmatter.document.line("user-invocable"), message, False


def _yaml_fault(file: SkillFile) -> Fault:
    error = file.frontmatter.error
    assert error is not None
    if error.code == "too-large":
        return error.code, error.line, error.message, False
    if error.message.startswith("duplicate"):
        return "frontmatter-invalid", error.line, error.message + consequence(file.hosts, "duplicate-key"), False
    entry = next((e for e in reversed(list(file.frontmatter.entries())) if e.line <= (error.line or 1)), None)
    quotable = entry is not None and entry.plain and not entry_value(entry)[1]
    lenient = quotable and entry is not None and "\n" not in entry.raw.strip()
    effect = "; strict parsers reject it" if lenient else consequence(file.hosts, "broken-yaml")
    subject = f"`{entry.key}`" if entry else "the frontmatter"
    return "frontmatter-invalid", error.line, f"{subject} is {error.message}{effect}", quotable


def _name(file: SkillFile) -> Iterator[Fault]:
    import unicodedata

    name, line = file.frontmatter.data.get("name"), file.frontmatter.document.line("name")
    if name is None:
        yield "name-invalid", line, "has no `name`" + consequence(file.hosts, "no-name"), False
    elif not isinstance(name, str):
        yield "frontmatter-invalid", line, "`name` is not a string; put it in quotes", False
    elif problem := name_problem(normal := unicodedata.normalize("NFKC", name.strip())):
        effect = consequence(file.hosts, "long-name") if len(name) > 64 else ""
        yield "name-invalid", line, f"the name '{one_line(name, 70)}' {problem}{effect}", False
    elif file.folder and file.path.lower().endswith("skill.md"):
        folder = paths.name(file.folder)
        if normal != unicodedata.normalize("NFKC", folder):
            effect = consequence(file.hosts, "name-mismatch")
            yield "name-mismatch", line, f"is named '{name}' in the folder '{folder}'{effect}", False


def _description(file: SkillFile) -> Iterator[Fault]:
    frontmatter = file.frontmatter
    text, line = frontmatter.text("description"), frontmatter.document.line("description")
    if not text:
        written = frontmatter.data.get("description")
        problem = "has no `description`" if written is None or isinstance(written, str) else "`description` is not text"
        yield "description-invalid", line, problem + consequence(file.hosts, "no-description"), False
        return
    strictest = min(file.hosts, key=lambda host: host.description_limit, default=None)
    limit = strictest.description_limit if strictest else SPEC_DESCRIPTION_LIMIT
    if len(text) > limit:
        effect = f"{strictest.title} cuts it at" if strictest else "the specification allows"
        yield "description-invalid", line, f"the description has {len(text):,} characters; {effect} {limit:,}", False
    if "#" in frontmatter.raw:
        entry = next((entry for entry in frontmatter.entries() if entry.key == "description"), None)
        if entry and entry.plain and re.search(r"\S[ \t]+#", entry.raw):
            message = f"an unquoted ` #` ends the description after '…{one_line(text)[-30:]}'"
            yield "description-truncated", line, message, not re.search(MAYBE_A_COMMENT, entry.raw)
            return
    if "---" in text and CLAUDE in file.hosts:
        yield "description-truncated", line, "the description holds `---`" + consequence([CLAUDE], "dashes"), False
