"""Frontmatter that Claude Code ends too early, since it stops at the first `---` wherever that stands."""

from collections.abc import Iterable

from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.loaded_files import LoadedFile

_KEYS_THAT_MATTER = {*CLAUDE.keys, "name", "description", "allowed-tools", "tools", "disallowedTools", "skills"}


def check(project: Project) -> Iterable[Finding]:
    for file in project.loaded_files:
        frontmatter = file.frontmatter
        if "---" not in frontmatter.raw or CLAUDE not in file.hosts or frontmatter.error or frontmatter.missing:
            continue
        if file.skill and "---" in frontmatter.text("description"):
            continue  # that is `description-truncated`
        line = frontmatter.first_line + frontmatter.raw.partition("---")[0].count("\n")
        if keys := _lost_keys(file, line):
            lost = ", ".join(f"`{key}`" for key in keys)
            message = f"{CLAUDE.title} ends the frontmatter at this `---`, and so loses all or part of {lost}; remove it, or move the keys above it"
            code = "host-quirk" if file.skill else "agent-invalid"
            yield finding(code, file.path, line, message, skill=file.skill, subject="early-end")


def _lost_keys(file: LoadedFile, line: int) -> list[str]:
    entries = (entry for entry in file.frontmatter.entries() if entry.key in _KEYS_THAT_MATTER)
    return [entry.key for entry in entries if entry.line > line or "---" in str(entry.value())]
