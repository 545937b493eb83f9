"""What a slip with git leaves behind: the markers of a merge, or a folder that holds only a commit's id."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.named_files.page import SCRIPT_ENDINGS
from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.core.git import git, records
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.manifests import source_folders

_OPENING = r"(?m)^<{7} "
_DIVIDER = r"(?m)^={7} *$"
_CLOSING = r"(?m)^>{7} "
_HAS_MARKERS = "has the markers of an unfinished merge"
_TEST = r"(?:^|[/._-])(?:tests?|fixtures)[/._-]"
_SPEAKS_OF_CONFLICTS = r"(?i)conflict|\bmerg|rebas|\bdiff|\bSEARCH\b|冲突|競合|コンフリクト|충돌"


def check(project: Project) -> Iterable[Finding]:
    yield from _conflicts(project)
    yield from _conflicts_in_scripts(project)
    yield from _nested_clones(project)


def _conflicts(project: Project) -> Iterator[Finding]:
    """A page that speaks of conflicts may show the markers in a block."""
    index = project.page_index
    for path in dict.fromkeys((*(path for _, _, path in index.pages), *index.surfaces)):
        markdown = parsable_markdown(project.catalog, path)
        if markdown is None or not _has_all_markers(markdown.text):
            continue
        openings = [each.start() for each in re.finditer(_OPENING, markdown.text)]
        if re.search(_SPEAKS_OF_CONFLICTS, markdown.text):
            openings = [each for each in openings if markdown.region(each) == "prose"]
        if openings:
            yield _conflict(
                project, path, markdown.line(openings[0]), f"{_HAS_MARKERS}, so the agent reads both versions"
            )


def _conflicts_in_scripts(project: Project) -> Iterator[Finding]:
    """A script that speaks of conflicts, or a test, may hold the markers in a string."""
    for path in _scripts(project):
        script = parsable_markdown(project.catalog, path)
        if script is None or not _has_all_markers(script.text) or re.search(_TEST, path):
            continue
        opening = re.search(_OPENING, script.text)
        if opening and not re.search(_SPEAKS_OF_CONFLICTS, script.text):
            yield _conflict(project, path, script.line(opening.start()), _HAS_MARKERS)


def _conflict(project: Project, path: str, line: int, message: str) -> Finding:
    owner = project.catalog.owner(path)
    return replace(finding("file-unreadable", path, line, message, skill=owner.id if owner else None), level="warn")


def _scripts(project: Project) -> list[str]:
    """Those of the skills, of the plugins and of the project's hooks."""
    catalog = project.catalog
    files = {path for skill in catalog.skills for file in skill.files for path in catalog.files_of(file)}
    for root in {".claude", *(plugin.root for plugin in catalog.plugins)}:
        for folder in ("hooks", "scripts"):
            files.update(project.snapshot.under(paths.join(root, folder)))
    return sorted(path for path in files if path.endswith(SCRIPT_ENDINGS))


def _has_all_markers(text: str) -> bool:
    return "<<<<<<< " in text and all(re.search(marker, text) for marker in (_OPENING, _DIVIDER, _CLOSING))


def _nested_clones(project: Project) -> Iterator[Finding]:
    """`git add` of a folder that has its own `.git` records no file, and no address to fetch them from."""
    marketplaces = (each for each in project.catalog.manifests if each.is_marketplace)
    plugins = {folder for each in marketplaces for folder in source_folders(each).values()}
    needed = [path for path in project.snapshot.listing.submodules if "/skills/" in f"/{path}" or path in plugins]
    declared = _declared_submodules(project.snapshot.root) if needed else []
    for path in needed:
        if not any(f"/{each}".endswith(f"/{path}") for each in declared):
            message = "is a repository of its own that .gitmodules does not list, so a clone gets an empty folder"
            yield replace(finding("skill-not-loaded", path, 1, message), level="warn")


def _declared_submodules(root: str) -> list[str]:
    """Their paths from the top of the repository, which may lie above the project."""
    top = os.fsdecode(git(root, "rev-parse", "--show-cdup") or b"").strip()
    settings = git(root, "config", "--file", f"{top}.gitmodules", "--null", "--get-regexp", r"\.path$")
    return [setting.partition("\n")[2].rstrip("/") for setting in records(settings)]
