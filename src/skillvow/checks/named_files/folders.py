"""`file-missing` for a folder that a page names."""

import re
from collections.abc import Iterator

from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.page import SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.stale import is_about_this_repository, stale_fault, tells_of_the_past
from skillvow.core import paths
from skillvow.references.named_files import NamedFile, named_folders
from skillvow.references.wording import is_placeholder

_CODE_ENDINGS = (*SCRIPT_ENDINGS, ".tsx", ".jsx", ".go", ".rs", ".java", ".kt", ".swift", ".php", ".cs", ".cpp", ".vue")
"""A folder of data or notes may only be empty for now."""
_BUNDLED_FOLDER = r"(?:references?|examples|templates|resources)/"


def absent_folders(page: Page) -> Iterator[Fault]:
    """As in "see `examples/ketch/`", in a skill that has other examples."""
    if page.skill is None or page.is_a_supporting_page or not page.folder or page.may_be_about_skills:
        return
    for named in named_folders(page.markdown.text):
        if named.variable not in ("", "CLAUDE_SKILL_DIR") or not re.match(_BUNDLED_FOLDER, named.rest):
            continue
        absent = paths.join(page.folder, named.rest)
        if not page.snapshot.is_folder(paths.parent(absent)) or any(map(page.snapshot.exists, page.candidates(named))):
            continue
        if any(f"/{named.rest}" in f"/{path}" for path in page.snapshot.files):
            continue
        if page.wording(named).is_told_to_read and _is_counted_on(page, named):
            yield stale_fault(page, named, f"{absent}/", "does not exist", None)


def absent_skill_folders(page: Page) -> Iterator[Fault]:
    """As `.claude/skills/sail/` is in a page of the project's own, if that folder of skills lacks it."""
    if not page.serves_this_project or page.is_a_supporting_page or page.may_be_about_skills:
        return
    catalog = page.project.catalog
    for named in named_folders(page.markdown.text):
        folder = paths.join("", named.rest)
        name = paths.name(folder)
        if named.variable or paths.name(paths.parent(folder)) != "skills" or page.snapshot.exists(folder):
            continue
        if not page.snapshot.is_folder(paths.parent(folder)) or catalog.is_external(name) or is_placeholder(name):
            continue
        is_in_doubt = page.project.past.is_known and folder not in page.project.past.last_lost_by_folder
        if not is_in_doubt and not tells_of_the_past(page) and _is_counted_on(page, named):
            moved = (f"{skill.folder}/" for skill in catalog.resolve(name))
            yield stale_fault(page, named, f"{folder}/", "does not exist", next(moved, None))


def lost_folders(page: Page) -> Iterator[Fault]:
    """Those whose files have all been deleted or moved."""
    if tells_of_the_past(page):
        return
    for named in named_folders(page.markdown.text):
        if (folder := _lost_folder(page, named)) and _is_counted_on(page, named):
            yield stale_fault(page, named, f"{folder}/", "was deleted or moved", None)


def _lost_folder(page: Page, named: NamedFile) -> str | None:
    past = page.project.past
    candidates = page.candidates(named)
    if any(map(page.snapshot.exists, candidates)):
        return None
    folder = next((path for path in candidates if path in past.last_lost_by_folder), None)
    if folder is None or not is_about_this_repository(page, named, folder):
        return None
    last_file = past.last_lost_by_folder[folder]
    if last_file.endswith(_CODE_ENDINGS) and past.outlived(last_file, page.path, page.markdown.line(named.start)):
        return folder
    return None


def _is_counted_on(page: Page, named: NamedFile) -> bool:
    return page.needs(named) and not is_an_example(page, named) and not is_in_a_worked_example(page, named)
