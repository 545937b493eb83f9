"""`file-missing` in CLAUDE.md and the like. Most of their paths are about the project, and are not skillvow's to judge."""

import re
from collections.abc import Iterator

from skillvow.checks.named_files.bundled import leads_into_a_skill
from skillvow.checks.named_files.examples import is_an_example
from skillvow.checks.named_files.installed import wrong_once_installed
from skillvow.checks.named_files.page import HOME_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.removed import removed
from skillvow.checks.named_files.stale import has_a_template, is_in_a_history, likely_new_place, stale_fault
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.project import Project
from skillvow.references.named_files import NamedFile

_IN_A_HOSTS_FOLDER = r"\.(?:claude|agents|codex|cursor|gemini|opencode)/(?:agents|commands|docs|hooks|rules|scripts|templates|workflows)/"


def faults_in_instructions(project: Project) -> Iterator[Fault]:
    for path, kind in project.page_index.surfaces.items():
        if kind != "instructions" or project.catalog.owner(path) or "template" in path.lower():
            continue
        try:
            page = Page(project, path, paths.parent(path), None)
        except SkillvowError:
            continue  # checks/unreadable.py reports it
        first_mentions = {named.written: named for named in reversed(page.named)}
        yield from filter(None, (_fault(page, named) for named in first_mentions.values()))


def _fault(page: Page, named: NamedFile) -> Fault | None:
    """For a skill's file, a deleted file that the page imports, or one deleted from a folder such as `.claude/rules`."""
    if named.variable in HOME_VARIABLES and is_claudes_home_folder(page.snapshot):
        return wrong_once_installed(page, named)
    candidates = page.candidates(named)
    if paths.name(named.rest) == "SKILL.md" or any(map(page.snapshot.exists, candidates)):
        return None
    target = next((path for path in candidates if leads_into_a_skill(page, named, path)), None)
    if target is None and page.wording(named).is_imported and page.was_deleted(named):
        target = candidates[0]
    if target is None and _was_in_a_hosts_folder(page, named, candidates):
        target = candidates[0]
    if target is None or not page.needs(named) or is_an_example(page, named) or has_a_template(page, target):
        return None
    if target in page.project.past.deleted:
        fault = stale_fault(page, named, target, "was deleted or moved", page.project.past.moved_to(target))
        return removed(page, named, candidates) or fault
    if page.project.past.is_known or not page.wording(named).is_used:
        return None
    return stale_fault(page, named, target, "does not exist", likely_new_place(page, target))


def _was_in_a_hosts_folder(page: Page, named: NamedFile, candidates: list[str]) -> bool:
    """Whether it names a deleted guide or script such as `.claude/rules/style.md`, on a line from before the deletion."""
    if (
        not candidates
        or not re.match(_IN_A_HOSTS_FOLDER, named.tail)
        or not named.tail.endswith((".md", *SCRIPT_ENDINGS))
    ):
        return False
    past = page.project.past
    if candidates[0] not in past.deleted or is_in_a_history(page, named):
        return False
    return past.outlived(candidates[0], page.path, page.markdown.line(named.start))
