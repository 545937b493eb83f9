"""Links from the README's list of skills to one that is not there."""

import posixpath
from collections.abc import Iterable

from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.link_wording import is_optional
from skillvow.references.links import LinkingPage, file_part, parsable_markdown, targets
from skillvow.skills.model import SKILL

_README = "README.md"


def check(project: Project) -> Iterable[Finding]:
    markdown = parsable_markdown(project.catalog, _README)
    if markdown is None or project.catalog.owner(_README):
        return
    page = LinkingPage(path=_README, markdown=markdown, start_folders=[""])
    if not any(_missing_folder(project, page, link) for link in markdown.possible_links):
        return
    missing = [(link, line, folder) for link, line in page.links() if (folder := _missing_folder(project, page, link))]
    ignored = project.snapshot.ignored(f"{folder}/{SKILL}" for _, _, folder in missing)
    for link, line, folder in missing:
        if f"{folder}/{SKILL}" not in ignored and not is_optional(link, markdown.line_text(line)):
            message = f"links to {link}, which does not exist{_hint(project, folder)}"
            yield finding(
                "link-unresolved", _README, line, message, subject=link, cause=Cause("missing-files", _README)
            )


def _missing_folder(project: Project, page: LinkingPage, link: str) -> str | None:
    """The folder of the skill that the link is meant for, if it leads nowhere."""
    as_a_folder = f"{file_part(link)}/"  # `targets` takes a bare name such as `sort-mail` for no path
    for target in targets(project.catalog, page, as_a_folder):
        if paths.escapes(target) or project.snapshot.exists(target):
            continue
        folder = target.removesuffix(f"/{SKILL}")
        if folder != target or _is_a_skills_folder(project, folder):
            return folder
    return None


def _is_a_skills_folder(project: Project, folder: str) -> bool:
    """Whether it lies among skills, has a skill's name in another `skills/`, or once held a SKILL.md."""
    group = paths.parent(folder)
    if posixpath.splitext(folder)[1]:
        return False
    if group and any(paths.parent(paths.parent(path)) == group for path in project.catalog.by_path):
        return True
    if paths.name(group) == "skills" and project.catalog.resolve(paths.name(folder)):
        return True
    file = f"{folder}/{SKILL}"
    return project.was_a_file_before_the_change(file) or file in project.past.deleted


def _hint(project: Project, folder: str) -> str:
    namesakes = project.catalog.resolve(paths.name(folder))
    return f"; the skill is in {namesakes[0].folder}" if namesakes else project.catalog.hint(paths.name(folder))
