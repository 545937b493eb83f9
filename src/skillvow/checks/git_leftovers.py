"""What a slip with git leaves behind: the markers of a merge, or a skill's folder that holds only a commit's id."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.project import Project
from skillvow.references.links import parsable_markdown

_MARKER = r"(?m)^(?:<{7} |={7}$|>{7} )"


def check(project: Project) -> Iterable[Finding]:
    yield from _conflicts(project)
    yield from _nested_clones(project)


def _conflicts(project: Project) -> Iterator[Finding]:
    """A page about git shows the markers in a block."""
    for file in project.loaded_files:
        markdown = file.markdown
        if "\n<<<<<<< " not in markdown.text:
            continue
        markers = list(re.finditer(_MARKER, markdown.text))
        opening = next(
            (each for each in markers if each[0][0] == "<" and markdown.region(each.start()) == "prose"), None
        )
        if opening and {each[0][0] for each in markers} == set("<=>"):
            message = "has the markers of an unfinished merge, so the agent reads both versions"
            found = finding("file-unreadable", file.path, markdown.line(opening.start()), message, skill=file.skill)
            yield replace(found, level="warn")


def _nested_clones(project: Project) -> Iterator[Finding]:
    """`git add` of a folder that has its own `.git` records no file, and no address to fetch them from."""
    catalog = project.catalog
    among_skills = [path for path in project.snapshot.listing.submodules if paths.name(paths.parent(path)) == "skills"]
    for path in among_skills:
        declarations = (parsable_markdown(catalog, paths.join(each, ".gitmodules")) for each in paths.ancestors(path))
        if not any(each and paths.name(path) in each.text for each in declarations):
            message = "is a repository of its own that .gitmodules does not list, so a clone gets an empty folder"
            yield replace(finding("skill-not-loaded", path, 1, message), level="warn")
