"""Paths whose start shows what they are, whatever their ending: a host's variable or mount, or a person's home."""

import re
from collections.abc import Iterator

from skillvow.checks.age import note_if_old
from skillvow.checks.named_files.examples import is_an_example
from skillvow.checks.named_files.page import Fault, Page
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.references.homes import IN_A_HOME, is_a_person
from skillvow.references.named_files import NamedFile

_WITHOUT_ENDING = (
    r"(?P<variable>\$\{CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)\})/(?P<rest>(?:[\w-]+/)*(?:scripts|bin)/[\w-]+)(?=[`\" \n])"
)
_MIN_SEGMENTS = 3


def programs_without_ending(page: Page) -> Iterator[Fault]:
    """As in `${CLAUDE_PLUGIN_ROOT}/scripts/sync-all`."""
    for match in re.finditer(_WITHOUT_ENDING, page.markdown.text):
        named = _named(match, match["variable"].strip("${}"))
        candidates = page.candidates(named)
        if not candidates or any(map(page.snapshot.exists, candidates)):
            continue
        if page.wording(named).is_used and page.needs(named) and not is_an_example(page, named):
            message = f"names {named.written}, which does not exist"
            yield Fault(page.finding("file-missing", named, message), candidates[0])


def guides_without_ending(page: Page) -> Iterator[Fault]:
    """As in "See `references/knots`", where the skill has `references/knots.md`."""
    if "`reference" not in page.markdown.text:
        return
    for match in re.finditer(r"(?<=`)(?P<rest>references?/[\w/-]*\w)(?=`)", page.markdown.text):
        named = _named(match, "")
        absent = paths.join(page.folder, named.rest)
        if page.snapshot.exists(absent) or not page.snapshot.is_file(f"{absent}.md"):
            continue
        if page.wording(named).is_read and page.needs(named):
            message = f"names {named.written}, which does not exist; did you mean {named.written}.md?"
            yield Fault(note_if_old(page.project, page.finding("file-missing", named, message)), absent)


def files_attached_for_copilot(page: Page) -> Iterator[Fault]:
    """As in `#file:../instructions/knots.md`, which starts at the page."""
    if "#file:." not in page.markdown.text:
        return
    for match in re.finditer(r"(?<=#file:)(?P<rest>\.\.?/[\w./-]+\.[a-z]+)\b", page.markdown.text):
        named = _named(match, "")
        absent = paths.join(paths.parent(page.path), named.rest)
        if page.snapshot.exists(absent) or page.snapshot.exists(paths.join("", named.rest)):
            continue
        if page.wording(named).region == "prose" and page.needs(named) and not is_an_example(page, named):
            namesakes = page.files_ending_with(paths.name(absent))
            hint = f"; did you mean {namesakes[0]}?" if len(namesakes) == 1 else ""
            message = f"attaches {named.written}, which does not exist{hint}"
            yield Fault(page.finding("file-missing", named, message), absent)


def paths_in_a_home(page: Page) -> Iterator[Fault]:
    """The first path that reaches a file of this repository through its author's home folder."""
    if "/home/" not in page.markdown.text and "/Users/" not in page.markdown.text:
        return
    for match in re.finditer(IN_A_HOME, page.markdown.text):
        named = _named(match, "")
        target = end_in_the_repository(page, named.rest) or _installed_file(page, named)
        target = target or _path_that_a_plugin_needs(page, named)
        if target is None or not is_a_person(match["user"]):
            continue
        if _follows_a_sound_path(page, named, target):
            continue
        if page.line_with(named).lstrip().startswith("# "):
            return  # a remark that introduces an example
        if page.wording(named).is_needed and not is_an_example(page, named):
            message = f"names {target} by a path in the home folder of '{match['user']}', which nobody else has"
            found = page.finding("file-not-shipped", named, message, cause=Cause("home-folder", match["user"]))
            yield Fault(note_if_old(page.project, found) if _is_for_its_author(page) else found)
            return


def _follows_a_sound_path(page: Page, named: NamedFile, target: str) -> bool:
    """Whether the line above reaches the same file through a host's variable, so that this is only a fallback."""
    above = page.markdown.line(named.start) - 1
    others = (each for each in page.named if each.variable and page.markdown.line(each.start) == above)
    return any(target in page.candidates(each) for each in others)


def _is_for_its_author(page: Page) -> bool:
    """A repository with neither a README nor a plugin is offered to nobody else."""
    has_a_readme = any(page.snapshot.is_file(name) for name in ("README.md", "readme.md", "README"))
    return page.serves_this_project or not (has_a_readme or page.project.catalog.plugins)


def paths_of_claudes_apps(page: Page) -> Iterator[Fault]:
    """The first path that looks for the skill's own file where Claude's apps mount it, in a skill of a project."""
    if page.skill is None or not page.skill.is_the_projects_own or "/mnt/skills/" not in page.markdown.text:
        return
    for match in re.finditer(
        rf"/mnt/skills/(?:\w+/)?{re.escape(page.skill.name)}/(?P<rest>[\w./-]*\w)", page.markdown.text
    ):
        named = _named(match, "")
        own = paths.join(page.folder, named.rest)
        if page.snapshot.is_file(own) and page.wording(named).is_needed:
            message = f"names {named.written}, a folder that only Claude's apps have; the file is {own}"
            yield Fault(page.finding("file-not-shipped", named, message))
            return


def end_in_the_repository(page: Page, path: str) -> str | None:
    """The longest end of the path that leads into one of the repository's skills, or into the page's plugin."""
    names = path.strip("/").split("/")
    for start in range(1, len(names) - _MIN_SEGMENTS + 1):
        end = paths.join("", "/".join(names[start:]))
        if paths.escapes(end) or not page.snapshot.exists(end):
            continue
        if page.project.catalog.owner(f"{end}/") or (page.plugin_root and paths.within(end, page.plugin_root)):
            return end
    return None


def _installed_file(page: Page, named: NamedFile) -> str | None:
    """The repository's file for a path such as `.codex/skills/sail/tide.py`."""
    match = re.fullmatch(r"\.[a-z]+/skills/([\w-]+)/(.+)", named.rest)
    if match is None:
        return None
    places = (paths.join(skill.folder, match[2]) for skill in page.project.catalog.resolve(match[1], page.path))
    return next(filter(page.snapshot.is_file, places), None)


def _path_that_a_plugin_needs(page: Page, named: NamedFile) -> str | None:
    """The path, if a plugin's own page leads to where its author has plugins installed, or uses it as it loads."""
    is_loaded = page.plugin_root is not None and not page.is_a_supporting_page and not page.may_be_about_skills
    runs_on_load = page.line_with(named).lstrip("- ").startswith("!`")
    return named.rest if is_loaded and (runs_on_load or named.rest.startswith(".claude/plugins/")) else None


def _named(match: re.Match[str], variable: str) -> NamedFile:
    return NamedFile(written=match[0], variable=variable, rest=match["rest"], start=match.start(), end=match.end())
