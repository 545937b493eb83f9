"""A path that leads nowhere, though the skill has a file of that name in another place."""

import re

from skillvow.checks.named_files.page import BUNDLE_FOLDERS, GUIDE_FOLDERS, OWN_FOLDER_VARIABLE, SCRIPT_ENDINGS, Page
from skillvow.core import paths
from skillvow.references.layout import section
from skillvow.references.named_files import NamedFile

_IN_EVERY_FOLDER = ("SKILL.md", "README.md", "index.md")
_RUNS_A_COPY = r"\b(?:cd|cp|docker|podman|kubectl|ssh) "
_CHANGES_FOLDER = r"\bcd |(?i:working directory|\b(?:from|inside|in) `[\w.-]+/[\w./-]*`)"


def misplaced_path(page: Page, named: NamedFile) -> str | None:
    """Where the page looks for one of its skill's own files, if that is the wrong place."""
    if not page.skill or paths.name(named.rest) in _IN_EVERY_FOLDER:
        return None
    if named.rest.startswith("../"):
        climbs_wrongly = _climbs_past_it(page, named) or with_the_right_climb(page, named)
        return paths.join(paths.parent(page.path), named.rest) if climbs_wrongly else None
    if named.variable:
        return None
    if "/" not in named.tail or not page.folder or page.files_ending_with(named.tail):
        return None
    namesakes = page.own_files_named(named)
    if len(namesakes) != 1:
        return None
    own = namesakes[0].removeprefix(f"{page.folder}/")
    if _skips_its_own_folder(page, named, own):
        return paths.join("", named.rest)
    if own in page.markdown.text:
        return None  # the page knows where the file is, so it means a copy
    if _runs_it_from_a_folder_that_is_gone(page, named, own):
        return paths.join("", named.rest)
    if _has_the_wrong_folder(page, named, own) or _has_the_wrong_subfolder(page, named, own):
        return paths.join(page.folder, named.rest)
    return None


def has_several_words(path: str) -> bool:
    """Whether the file's name is unlikely to be that of an unrelated file too."""
    return bool(re.search("[-_]", paths.name(path)))


def with_the_right_climb(page: Page, named: NamedFile) -> str | None:
    """The path with another number of `../`, if that leads to a script or a guide."""
    if not named.rest.startswith("../") or "/" not in named.tail or not named.rest.endswith((".md", *SCRIPT_ENDINGS)):
        return None
    if named.variable and not re.fullmatch(OWN_FOLDER_VARIABLE, named.variable):
        return None
    wording = page.wording(named)
    may_start_elsewhere = wording.is_run and not named.variable and re.search(_CHANGES_FOLDER, page.markdown.text)
    if may_start_elsewhere or not wording.is_used:
        return None
    start = page.folder if named.variable else paths.parent(page.path)
    if page.snapshot.exists(paths.join(start, named.rest)):
        return None
    for steps, folder in enumerate((start, *paths.ancestors(start))):
        if page.snapshot.is_file(paths.join(folder, named.tail)):
            return "../" * steps + named.tail
    return None


def _climbs_past_it(page: Page, named: NamedFile) -> bool:
    """As `../knots.md` does, where the skill has the guide in another folder."""
    if named.variable or not named.rest.endswith(".md"):
        return False
    own = [path for path in page.own_files_named(named) if path.endswith(f"/{named.tail}")]
    return len(own) == 1 and page.wording(named).is_read


def _skips_its_own_folder(page: Page, named: NamedFile, own: str) -> bool:
    """As `.codex/scripts/tide.py` does in `.codex/skills/sail`."""
    top = page.folder.partition("/")[0]
    return top.startswith(".") and named.tail == f"{top}/{own}" and page.wording(named).is_run


def _runs_it_from_a_folder_that_is_gone(page: Page, named: NamedFile, own: str) -> bool:
    """As with `src/sea/tide_table.py` in a project that has no `src/sea`, if its skill has `scripts/tide_table.py`."""
    if not page.serves_this_project or not has_several_words(own) or not own.endswith(SCRIPT_ENDINGS):
        return False
    if page.snapshot.is_folder(paths.parent(named.tail)) or _copies_its_files(page):
        return False
    if re.search(_RUNS_A_COPY, section(page.markdown, named.start)):
        return False
    return own.startswith("scripts/") and page.wording(named).is_run


def _has_the_wrong_folder(page: Page, named: NamedFile, own: str) -> bool:
    """As `assets/sea-chart.json` and `docs/sea-chart.md` have, in a skill that keeps them in `references/`."""
    if not has_several_words(own):
        return False
    wording = page.wording(named)
    if named.rest == f"docs/{paths.name(own)}":
        return paths.parent(own) in GUIDE_FOLDERS and wording.is_sent_to and not page.serves_this_project
    return not page.is_a_supporting_page and named.rest.partition("/")[0] in BUNDLE_FOLDERS and wording.is_read


def _has_the_wrong_subfolder(page: Page, named: NamedFile, own: str) -> bool:
    """As `scripts/sea/tide.py` has for `scripts/tide.py`, and `guide/knots.md` for `guides/knots.md`."""
    top = named.tail.partition("/")[0]
    if top.removesuffix("s") != own.partition("/")[0].removesuffix("s"):
        return False
    if top == "examples" or _copies_its_files(page):
        return False
    wording = page.wording(named)
    return wording.is_used or (top in GUIDE_FOLDERS and wording.region == "span")


def _copies_its_files(page: Page) -> bool:
    """Such a skill may give the paths that its files have in the user's project."""
    return bool(page.skill and re.search(r"(?i)\bcopy\b[^.\n]*\b(?:project|repo)|\bcp -r ", page.skill.body))
