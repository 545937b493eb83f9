"""`file-missing` for a folder that a page names."""

import re
from collections.abc import Iterator

from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.page import SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.stale import is_about_this_repository, stale_fault, tells_of_the_past
from skillvow.core import paths
from skillvow.references.named_files import NamedFile, named_folders

_CODE_ENDINGS = (*SCRIPT_ENDINGS, ".tsx", ".jsx", ".go", ".rs", ".java", ".kt", ".swift", ".php", ".cs", ".cpp", ".vue")
"""A folder of data or notes may only be empty for now."""
_BUNDLED_FOLDER = r"(?:references?|examples|templates)/"
_IN_ANOTHER_PLACE = r"(?i)`(?:[^.]|\.\w)*\b(?:repo|repository|project|sdk|upstream)\b"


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
        if re.match(_IN_ANOTHER_PLACE, page.markdown.text[named.end :].partition("\n")[0]):
            continue
        if not page.wording(named).is_told_to_read or not _is_counted_on(page, named):
            continue
        if not _folders_that_have_it(page, named):
            yield stale_fault(page, named, f"{absent}/", "does not exist", None)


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
    was_a_skill = page.serves_this_project and f"{folder}/SKILL.md" in past.deleted
    if not was_a_skill and not last_file.endswith(_CODE_ENDINGS):
        return None
    if len(_folders_that_have_it(page, named)) > 1:
        return None  # several subprojects have it, and the page means whichever it works on
    return folder if past.outlived(last_file, page.path, page.markdown.line(named.start)) else None


def _folders_that_have_it(page: Page, named: NamedFile) -> set[str]:
    """The folders that have this path below them, as `shops/east` has `src/routes/`."""
    end = f"/{named.rest}"
    return {f"/{path}".partition(end)[0] for path in page.snapshot.files if end in f"/{path}"}


def _is_counted_on(page: Page, named: NamedFile) -> bool:
    return page.needs(named) and not is_an_example(page, named) and not is_in_a_worked_example(page, named)
