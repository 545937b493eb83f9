"""Running every static check that the table of rules names."""

from collections.abc import Iterable
from importlib import import_module

from msgspec import Struct

from skillvow.checks.finalise import finalise
from skillvow.core.findings import Finding, Summary
from skillvow.core.rules import RULES
from skillvow.core.worktree import WorkTree
from skillvow.project import Project

MANY_PAGES = 200
"""From this many Markdown files in skills, a second process saves more time than it costs."""
_PAGE_CHECKS = ("links", "anchors", "named_files")
"""They read every page, which is about half of the work in a large repository."""


class ListedSkill(Struct, frozen=True):
    id: str
    path: str


class CheckResult(Struct, frozen=True, tag_field="schema", tag="skillvow.check.v1"):
    skills: list[ListedSkill]
    findings: list[Finding]
    summary: Summary
    repaired: list[str]


def check_names() -> list[str]:
    """The modules of this package that have a `check(project)`, in the order of their first mention in the table.

    The order matters only when two checks report one fault: the later finding is the one that is kept.
    """
    return list(dict.fromkeys(name for rule in RULES.values() for name in rule.checks))


def audit(project: Project) -> list[Finding]:
    """The findings of every check, before the baseline."""
    names = check_names()
    by_check = _run_on_two_cores(project, names) if _is_worth_two_cores(project) else _run(project, names)
    return finalise(project.catalog, (found for name in names for found in by_check[name]))


def _run(project: Project, names: Iterable[str]) -> dict[str, list[Finding]]:
    return {name: list(import_module(f"skillvow.checks.{name}").check(project)) for name in names}


def _is_worth_two_cores(project: Project) -> bool:
    """Files that are not on disk come through one pipe from git, which two processes cannot share."""
    snapshot = project.snapshot
    if project.earlier or snapshot.listing.hidden or not isinstance(snapshot.source, WorkTree):
        return False
    return len(project.graph.pages) >= MANY_PAGES


def _run_on_two_cores(project: Project, names: list[str]) -> dict[str, list[Finding]]:
    from skillvow.core.forking import in_background

    with in_background(lambda: _run(project, _PAGE_CHECKS)) as page_findings:
        others = _run(project, (name for name in names if name not in _PAGE_CHECKS))
        return others | page_findings()
