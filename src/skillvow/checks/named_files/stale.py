"""`file-missing` for a path that was once right: the page was written for this repository, which has moved on."""

import re
from collections.abc import Iterator

from skillvow.checks.named_files.alternatives import has_a_sound_alternative
from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.page import SCRIPT_ENDINGS, SHELL_ENDINGS, Fault, Page
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.references.artifacts import artifact_pattern
from skillvow.references.layout import enclosing_headings, passage
from skillvow.references.moved_files import only_namesake
from skillvow.references.named_files import NamedFile
from skillvow.references.roles import Role
from skillvow.references.wording import heads_a_history, looks_back

_MIN_SOUND_PATHS = 3
_SOUND_PER_MISSING = 3
_MIN_PATHS_NEVER_HERE = 3
_TELLS_OF_THE_PAST = (
    r"(?i)migrat|histor|lessons|learnings|archive|retro|post-?mortem|incident|decision|adr-|^20\d\d-\d\d-\d\d"
)
_COMMON_STEMS = ("readme", "index", "main", "mod", "__init__", "config", "types", "utils", "package", "skill")
_USUAL_PROJECT_FOLDER = r"(?:docs?|src|lib|apps?|tests?|packages|specs?|plans?|tasks)/"
_ENDINGS_OF_STATE = (".txt", ".json", ".jsonl", ".csv")
_PASSING_FOLDERS = (".changeset/",)
"""Their files come and go with each release."""


def stale(page: Page, named: NamedFile, candidates: list[str]) -> Fault | None:
    if tells_of_the_past(page) or (page.was_deleted(named) and is_in_a_history(page, named)):
        return None
    if lost := lost_own_file(page, named):
        return _deleted(page, named, lost)
    if (
        named.variable not in ("", "CLAUDE_PROJECT_DIR")
        or "/" not in named.tail
        or named.tail.startswith(_PASSING_FOLDERS)
    ):
        return None
    places = [path for path in candidates if is_about_this_repository(page, named, path)]
    if not places or page.files_ending_with(named.tail):
        return None
    past = page.project.past
    deleted = [path for path in places if path in past.deleted]
    # Where the history is known, a file that it never had is more often an example or an output.
    if (past.is_known and not deleted) or not _is_counted_on(page, named):
        return None
    if not (deleted or _is_odd_one_out(page, named) or _seems_to_have_moved(page, named)):
        return None
    if _is_a_handoff(page, named):
        return None
    if not deleted:
        return stale_fault(page, named, named.tail, "does not exist", likely_new_place(page, named.tail))
    if _is_in_another_checkout(page, named, deleted[0]) or _tells_of_the_deletion(page, named, deleted[0]):
        return None
    return _deleted(page, named, deleted[0])


def _is_in_another_checkout(page: Page, named: NamedFile, deleted: str) -> bool:
    """Whether the line is newer than the deletion, and the page names several files near it that were never here."""
    folder = "/".join(named.tail.split("/")[:2])
    near = {each.tail for each in page.named if paths.within(each.tail, folder)}
    past = page.project.past
    if page.snapshot.exists(folder) or len(near.difference(past.deleted)) < _MIN_PATHS_NEVER_HERE:
        return False
    return not past.outlived(deleted, page.path, page.markdown.line(named.start))


def _tells_of_the_deletion(page: Page, named: NamedFile, deleted: str) -> bool:
    """Whether the line is newer than the deletion, and the text round it speaks of what is gone."""
    wording = page.wording(named)
    if wording.is_sent_to or wording.is_run or not looks_back(passage(page.markdown, named.start), named.rest):
        return False
    return not page.project.past.outlived(deleted, page.path, page.markdown.line(named.start))


def tells_of_the_past(page: Page) -> bool:
    return bool(re.search(_TELLS_OF_THE_PAST, paths.name(page.path)))


def is_in_a_history(page: Page, named: NamedFile) -> bool:
    return any(map(heads_a_history, enclosing_headings(page.markdown, named.start)))


def lost_own_file(page: Page, named: NamedFile) -> str | None:
    """The file of the skill or its plugin that the line named when it was deleted, however the line is worded."""
    if named.variable:
        return None
    past = page.project.past
    lost = next((path for path in _own_places(page, named) if path in past.deleted), None)
    if lost is None or page.files_ending_with(named.tail) or page.can_do_without(named):
        return None
    if "/" not in named.tail and page.markdown.text.endswith((" a `", " an `"), 0, named.start):
        return None  # any file of that name
    if not page.wording(named).is_needed or not past.outlived(lost, page.path, page.markdown.line(named.start)):
        return None
    return lost


def _own_places(page: Page, named: NamedFile) -> Iterator[str]:
    if page.skill and page.folder:
        places = (paths.join(start, named.rest) for start in (page.folder, paths.parent(page.path)))
        yield from (path for path in places if paths.within(path, page.folder))
    if "/" not in named.tail or not named.tail.endswith((".md", *SCRIPT_ENDINGS)) or page.plugin_root is None:
        return
    # Where the plugin is the whole repository, a folder such as `docs/` may be the user's, and only a namesake here.
    if not named.tail.startswith(".") and (page.plugin_root or not re.match(_USUAL_PROJECT_FOLDER, named.tail)):
        yield from (path for path in page.candidates(named) if paths.within(path, page.plugin_root))


def _deleted(page: Page, named: NamedFile, path: str) -> Fault | None:
    if has_a_template(page, path):
        return None
    past = page.project.past
    new_place = past.moved_to(path) or _package_of(page, path) or only_namesake(page.snapshot, path)
    if new_place is None and (renamed := past.renamed_to(path)) and page.snapshot.is_file(renamed):
        new_place = renamed
    return stale_fault(page, named, path, "was deleted or moved", new_place)


def has_a_template(page: Page, path: str) -> bool:
    """Each user, or a manager of dotfiles, then makes the file from it."""
    stem, _, ending = paths.name(path).rpartition(".")
    kinds = ("template", "example", "sample")
    names = (name for kind in kinds for name in (f"{stem}.{kind}.{ending}", f"{stem}.{ending}.{kind}"))
    in_chezmoi = (f"executable_{paths.name(path)}", f"{paths.name(path)}.tmpl")
    return any(map(page.files_ending_with, (*names, *in_chezmoi)))


def stale_fault(page: Page, named: NamedFile, absent: str, fate: str, new_place: str | None) -> Fault:
    message = f"names {named.written}, which {fate}"
    if new_place:
        message += f"; did you mean {new_place}?"
    return Fault(page.finding("file-missing", named, message, cause=Cause("missing-files", page.path)), absent)


def _package_of(page: Page, path: str) -> str | None:
    """The folder into which a source file was split, or the skill that a page became."""
    stem = path.rpartition(".")[0]
    if page.snapshot.is_file(f"{stem}/SKILL.md"):
        return f"{stem}/SKILL.md"
    return f"{stem}/" if path.endswith(SCRIPT_ENDINGS) and page.snapshot.is_folder(stem) else None


def likely_new_place(page: Page, path: str) -> str | None:
    """With no history to ask: its package, or the one file of its name that lies deeper in its folder."""
    below = [each for each in page.files_ending_with(paths.name(path)) if paths.within(each, paths.parent(path))]
    is_common = paths.name(path).partition(".")[0].lower() in _COMMON_STEMS
    return _package_of(page, path) or (below[0] if len(below) == 1 and not is_common else None)


def _seems_to_have_moved(page: Page, named: NamedFile) -> bool:
    """Whether a project's page gives a path from the root, and the file is near there."""
    if not page.serves_this_project or named.rest.startswith("."):
        return False
    new_place = likely_new_place(page, named.tail)
    return new_place is not None and (new_place.endswith("/") or page.wording(named).is_told_to_read)


def _is_a_handoff(page: Page, named: NamedFile) -> bool:
    """Whether another skill writes it. For a file of data, an agent or a command counts too."""
    if named.tail.endswith(_ENDINGS_OF_STATE) and page.is_written_elsewhere(named):
        return True
    artifacts = page.project.inference.artifacts
    pattern = artifact_pattern(named.tail)
    if pattern is None or pattern not in artifacts.mentions:
        return False
    return any(write.skill is not page.skill for write in artifacts.having(Role.WRITE, pattern))


def is_about_this_repository(page: Page, named: NamedFile, path: str) -> bool:
    """A published page means its user's files, unless the path leads into its own skill or among other skills."""
    if page.serves_this_project:
        return True
    is_own = bool(page.skill and page.folder) and paths.within(path, page.folder) and not named.tail.startswith(".")
    return is_own or named.rest.startswith("../") or ("skills/" in named.rest and not named.tail.startswith("."))


def _is_counted_on(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    is_a_path = wording.region == "span" or wording.is_imported or (wording.is_run and not wording.is_listed_in_a_block)
    is_an_aside = page.markdown.text.endswith(("`(", "(or `"), 0, named.start)
    if not is_a_path or is_an_aside or not (wording.is_used or page.serves_this_project):
        return False
    if has_a_sound_alternative(page, named):
        return False
    return page.needs(named) and not is_an_example(page, named) and not _is_only_shown(page, named)


def _is_only_shown(page: Page, named: NamedFile) -> bool:
    """A worked example shows a run as it might go. Only a file that it runs, or sends the reader to, must be there."""
    wording = page.wording(named)
    if wording.is_run_directly and not named.rest.endswith(SHELL_ENDINGS) and "scripts/" not in named.rest:
        return is_in_a_worked_example(page, named)  # a list of source files in a shell's block
    runs_a_script = named.rest.endswith(SCRIPT_ENDINGS) and wording.is_run and wording.is_in_shell_fence
    if runs_a_script or wording.is_told_to_read:
        return False
    return is_in_a_worked_example(page, named)


def _is_odd_one_out(page: Page, named: NamedFile) -> bool:
    """Whether its folder exists, and so do nearly all other paths that the page gives from the repository's root."""
    if not page.serves_this_project or not page.wording(named).is_used:
        return False
    snapshot = page.snapshot
    if not snapshot.is_folder(paths.parent(named.tail)):
        return False
    from_the_root = {
        each.tail for each in page.named if "/" in each.tail and snapshot.is_folder(paths.parent(each.tail))
    }
    sound = sum(map(snapshot.exists, from_the_root))
    return sound >= max(_MIN_SOUND_PATHS, _SOUND_PER_MISSING * (len(from_the_root) - sound))
