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
    catalog = project.catalog
    markdown = parsable_markdown(catalog, _README)
    if markdown is None or catalog.owner(_README):
        return
    page = LinkingPage(path=_README, markdown=markdown, start_folders=[""])
    groups = {paths.parent(paths.parent(path)) for path in catalog.by_path}

    def missing_folder(link: str) -> str | None:
        for target in targets(catalog, page, file_part(link)):
            folder = target.removesuffix(f"/{SKILL}")
            is_said_to_be_one = folder != target and "/" in folder
            lies_among_skills = "/" in folder and paths.parent(folder) in groups and not posixpath.splitext(folder)[1]
            if (is_said_to_be_one or lies_among_skills) and not paths.escapes(folder):
                return None if project.snapshot.exists(target) else folder
        return None

    if not any(map(missing_folder, markdown.possible_links)):
        return
    missing = [(link, line, folder) for link, line in page.links() if (folder := missing_folder(link))]
    ignored = project.snapshot.ignored(f"{folder}/{SKILL}" for _, _, folder in missing)
    for link, line, folder in missing:
        if f"{folder}/{SKILL}" not in ignored and not is_optional(link, markdown.line_text(line)):
            message = f"links to {link}, which does not exist{_hint(project, folder)}"
            yield finding(
                "link-unresolved", _README, line, message, subject=link, cause=Cause("missing-files", _README)
            )


def _hint(project: Project, folder: str) -> str:
    namesakes = project.catalog.resolve(paths.name(folder))
    return f"; the skill is in {namesakes[0].folder}" if namesakes else project.catalog.hint(paths.name(folder))
