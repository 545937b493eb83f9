"""`file-missing` as a failure: the change removed a file that a line named, and the line still names it."""

import re

from msgspec.structs import replace

from skillvow.checks.named_files.page import SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.shipping import ignored_by_git
from skillvow.checks.named_files.stale import is_in_a_history
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.project import Project
from skillvow.references.named_files import NamedFile

_INSTALLED = r"(?:^|/)(?:node_modules|\.?venv)/"
_USER_FOLDERS = (".claude/", ".github/", ".cursor/")


def removed(page: Page, named: NamedFile, candidates: list[str]) -> Fault | None:
    earlier = page.project.earlier
    if earlier is None:
        return None
    target = next((path for path in candidates if earlier.snapshot.is_file(path)), None)
    if target is None or _may_mean_another_file(page, named, target) or not page.needs(named):
        return None
    if not _is_written_as_a_path(page, named) or not _was_named_before(page, named, earlier.snapshot):
        return None
    if is_in_a_history(page, named):
        return None
    message = f"names {named.written}, which {_what_the_change_did(page.project, target)}"
    found = page.finding("file-missing", named, message, cause=Cause("removed-file", target))
    return Fault(replace(found, level="fail"), target)


def missing_script(project: Project, runner: str, script: str, path: str, line: int) -> Finding | None:
    """The finding if `runner`, such as "a hook", has lost its script."""
    if paths.escapes(script) or project.snapshot.exists(script) or re.search(_INSTALLED, script):
        return None
    verb = "reads" if script.endswith(".md") else "runs"
    found = finding("file-missing", path, line, f"{runner} {verb} {script}, which does not exist", subject=script)
    if project.snapshot.ignored([script]):
        return ignored_by_git(project, script, found)
    if not project.was_a_file_before_the_change(script):
        return found
    message = f"{runner} {verb} {script}, which {_what_the_change_did(project, script)}"
    return replace(found, level="fail", message=message)


def _what_the_change_did(project: Project, path: str) -> str:
    """To a file that is no longer there."""
    moved_to = project.renames.get(path)
    return f"this change moved to {moved_to}" if moved_to else "this change removed"


def _may_mean_another_file(page: Page, named: NamedFile, target: str) -> bool:
    if named.written.startswith(_USER_FOLDERS):
        is_for_this_project = (
            page.serves_this_project or page.project.page_index.surfaces.get(page.path) == "instructions"
        )
        is_our_script = is_for_this_project and target.endswith(SCRIPT_ENDINGS)
        return not is_our_script and not page.after_own_folder(named)
    if "/" in named.written:
        return False
    return "/" not in target or bool(page.own_files_named(named))


def _is_written_as_a_path(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    return wording.region == "span" or wording.is_in_shell_fence or wording.is_run or page.is_certainly_bundled(named)


def _was_named_before(page: Page, named: NamedFile, earlier: Snapshot) -> bool:
    """Whether the line read the same up to the path. One that the change wrote may well speak of the removal."""
    old_path = page.project.former_path(page.path)
    if not earlier.is_file(old_path):
        return False
    text = page.markdown.text
    line_start = text.rfind("\n", 0, named.start) + 1
    words = text[line_start : named.end].lstrip(" \t-*+.0123456789")  # a list may have been renumbered
    try:
        return words in earlier.markdown(old_path).text
    except SkillvowError:
        return False
