"""Findings that are a slip on a new line, and mostly a choice or harmless on an old one."""

from msgspec.structs import replace

from skillvow.core.findings import Finding
from skillvow.project import Project


def note_if_old(project: Project, found: Finding) -> Finding:
    return replace(found, level="note") if project.has_stood(found.path, found.line) else found
