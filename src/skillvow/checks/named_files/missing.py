"""`file-missing` as a warning: a path means a bundled file, and there is none."""

import re

from msgspec.structs import replace

from skillvow.checks.named_files.bundled import bundled_path
from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.page import BUNDLE_FOLDERS, BUNDLE_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.core.findings import Cause
from skillvow.references.named_files import NamedFile


def missing(page: Page, named: NamedFile, candidates: list[str]) -> Fault | None:
    absent = bundled_path(page, named, candidates)
    if absent is None or _may_be_saved_state(page, named) or is_an_example(page, named) or not page.needs(named):
        return None
    message = f"names {named.written}, which does not exist"
    cause = Cause("missing-files", page.path)
    same_name = page.own_files_named(named)
    if page.skill and len(same_name) == 1:
        starts_at_the_root = not named.variable and page.after_own_folder(named) is not None
        meant = same_name[0] if starts_at_the_root else same_name[0].removeprefix(page.folder).lstrip("/")
        message += f"; did you mean {meant}?"
        cause = Cause("moved-file", same_name[0])
    found = page.finding("file-missing", named, message, cause=cause)
    if not same_name and _is_doubtful(page, named) and page.project.has_stood(page.path, found.line):
        found = replace(found, level="note")
    return Fault(found, absent)


def _is_doubtful(page: Page, named: NamedFile) -> bool:
    """Whether the repository never had the file, and the text may as well mean a sample or another project's file."""
    if page.was_deleted(named) or page.wording(named).is_pointed_at:
        return False
    if page.is_a_supporting_page and not page.is_certainly_bundled(named):
        return True
    return is_in_a_worked_example(page, named)


def _may_be_saved_state(page: Page, named: NamedFile) -> bool:
    """Whether a run or a build may make it: data outside the bundled folders, or anything in `dist/` or `reference/.state/`."""
    if "/dist/" in f"/{named.rest}" or re.match(r"references?/\.\w+/", named.rest):
        return True
    is_a_guide = named.rest.endswith(".md") and named.variable in ("", *BUNDLE_VARIABLES)
    if is_a_guide or named.rest.endswith(SCRIPT_ENDINGS) or page.own_files_named(named):
        return False
    return not any(folder in BUNDLE_FOLDERS for folder in named.rest.split("/"))
