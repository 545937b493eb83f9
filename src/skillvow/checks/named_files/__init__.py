"""Files that a skill, an agent or a command names outside links: gone, not shipped, or not executable."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.checks.named_files.alternatives import is_a_second_choice
from skillvow.checks.named_files.anchored import (
    files_attached_for_copilot,
    guides_without_ending,
    paths_in_a_home,
    paths_of_claudes_apps,
    programs_without_ending,
)
from skillvow.checks.named_files.executable import not_executable
from skillvow.checks.named_files.folders import absent_folders, lost_folders
from skillvow.checks.named_files.installed import wrong_once_installed
from skillvow.checks.named_files.instructions import faults_in_instructions
from skillvow.checks.named_files.missing import missing
from skillvow.checks.named_files.page import Fault, Page, pages
from skillvow.checks.named_files.removed import removed
from skillvow.checks.named_files.shipping import (
    INVENTED_VARIABLE,
    ignored_by_git,
    invented_variable,
    links_out_of_the_plugin,
    not_shipped,
    variable_without_braces,
)
from skillvow.checks.named_files.stale import lost_own_file, stale
from skillvow.checks.named_files.wrong_starts import (
    assumes_the_project_folder,
    assumes_the_users_scripts,
    guide_from_an_unknown_folder,
    guide_from_the_checkout,
    guide_from_the_plugins_root,
    own_folder_in_the_home,
    script_from_the_checkout,
    script_from_the_plugins_root,
    script_in_its_authors_checkout,
    unexplained_start,
)
from skillvow.core.findings import Finding
from skillvow.project import Project
from skillvow.references.named_files import NamedFile
from skillvow.references.reach import Reach

_FINDERS = (
    links_out_of_the_plugin,
    programs_without_ending,
    guides_without_ending,
    paths_in_a_home,
    paths_of_claudes_apps,
    files_attached_for_copilot,
    absent_folders,
    lost_folders,
    script_from_the_checkout,
    script_from_the_plugins_root,
    script_in_its_authors_checkout,
    guide_from_the_checkout,
    guide_from_the_plugins_root,
    guide_from_an_unknown_folder,
    own_folder_in_the_home,
    unexplained_start,
    variable_without_braces,
)
"""Each searches the whole page."""


def check(project: Project) -> Iterator[Finding]:
    faults = [fault for page in pages(project) for fault in _faults(page)]
    faults += faults_in_instructions(project)
    ignored = project.snapshot.ignored(fault.absent for fault in faults if fault.absent)
    reach = Reach(project.catalog)
    for fault in faults:
        if fault.absent is None or fault.absent not in ignored:
            yield _at_its_level(reach, fault.finding)
        elif found := ignored_by_git(project, fault.absent, fault.finding):
            yield found


def _at_its_level(reach: Reach, found: Finding) -> Finding:
    """A fault is a note if nothing leads to the page that has it, unless the change removed the file."""
    was_removed = found.cause is not None and found.cause.kind == "removed-file"
    if not was_removed and reach.is_orphan(found.path):
        return replace(found, level="note")
    return found


def _faults(page: Page) -> list[Fault]:
    """One fault for each path, at the first line that shows it."""
    faults: dict[str, Fault] = {}
    for named in page.named:
        if named.written in faults:
            continue
        if (fault := _fault(page, named)) and not is_a_second_choice(page, named):
            faults[named.written] = fault
    for find in _FINDERS:
        for fault in find(page):
            faults.setdefault(fault.finding.subject, fault)
    return list(faults.values())


def _fault(page: Page, named: NamedFile) -> Fault | None:
    if "/" not in named.written and not page.project.earlier and not _may_lie_beside(page, named):
        return None
    if re.fullmatch(INVENTED_VARIABLE, named.variable):
        return invented_variable(page, named)
    candidates = page.candidates(named)
    for target in candidates:
        if page.snapshot.exists(target):
            is_elsewhere = target != named.tail
            fault = not_shipped(page, named, target) or (
                assumes_the_project_folder(page, named) if is_elsewhere else None
            )
            return fault or not_executable(page, named, target)
    fault = removed(page, named, candidates) or assumes_the_project_folder(page, named)
    fault = fault or assumes_the_users_scripts(page, named)
    fault = fault or missing(page, named, candidates) or stale(page, named, candidates)
    return fault or wrong_once_installed(page, named)


def _may_lie_beside(page: Page, named: NamedFile) -> bool:
    """A quick test, since most bare names are the user's files."""
    return (
        page.is_said_to_lie_beside(named)
        or bool(page.own_files_beside(named))
        or lost_own_file(page, named) is not None
    )
