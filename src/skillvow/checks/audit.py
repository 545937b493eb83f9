"""Running every static check that the table of rules names."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from msgspec import Struct

from skillvow.checks.finalise import finalise
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, Summary
from skillvow.core.rules import RULES
from skillvow.core.worktree import WorkTree
from skillvow.project import Project

MANY_PAGES = 60
"""From this many Markdown files in skills, a second process saves more time than it costs."""
_SHARED_CHECKS = (
    "links",
    "anchors",
    "named_files",
    "artifacts",
    "agent_names",
    "load_commands",
    "agent_files",
    "quirks",
    "skill_files",
    "collisions",
    "clashes",
    "mirrors",
)
"""They seldom need the reference graph and never the cases, so either process may run them. The slowest come first."""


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
    with started_audit(project) as finish:
        return finish()


@contextmanager
def started_audit(project: Project) -> Iterator[Callable[[], list[Finding]]]:
    """Yields a function that finishes `audit`. In a large repository, a second process is at work meanwhile."""
    names = check_names()
    if not _is_worth_two_cores(project):
        yield lambda: _finalised(project, _run(project, names))
        return
    from skillvow.core.forking import in_two_processes

    for _, _, path in project.page_index.pages:
        with suppress(SkillvowError):  # checks/unreadable.py reports it
            project.snapshot.markdown(path)  # read once, for both processes
    others = [name for name in names if name not in _SHARED_CHECKS]
    with in_two_processes(lambda name: _findings(project, name), _SHARED_CHECKS) as finish_shared:
        yield lambda: _finalised(project, _run(project, others) | finish_shared())


def _run(project: Project, names: Iterable[str]) -> dict[str, list[Finding]]:
    return {name: _findings(project, name) for name in names}


def _findings(project: Project, check_name: str) -> list[Finding]:
    return list(import_module(f"skillvow.checks.{check_name}").check(project))


def _finalised(project: Project, by_check: dict[str, list[Finding]]) -> list[Finding]:
    findings = (found for name in check_names() for found in by_check[name])
    return finalise(project.catalog, findings, earlier=project.earlier.snapshot if project.earlier else None)


def _is_worth_two_cores(project: Project) -> bool:
    """Files that are not on disk come through one pipe from git, which two processes cannot share."""
    snapshot = project.snapshot
    if project.earlier or snapshot.listing.hidden or not isinstance(snapshot.source, WorkTree):
        return False
    return len(project.page_index.pages) >= MANY_PAGES
