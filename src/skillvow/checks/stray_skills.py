"""Files that are written as skills and lie in a host's or plugin's folder of skills, under a name that no host looks for."""

import re
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.hosts.table import READERS
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import SKILL


def check(project: Project) -> Iterable[Finding]:
    shipped = (paths.join(plugin.root, "skills") for plugin in project.catalog.plugins if plugin.host)
    for skills_dir in dict.fromkeys((*READERS, *shipped)):
        for path in project.snapshot.under(skills_dir):
            folder = _folder_meant(project, skills_dir, path)
            folder = folder or _folder_that_lacks_its_entry(project, skills_dir, path)
            if folder is None or not _is_written_as_a_skill(project, path):
                continue
            message = f"is written as a skill, and no host loads it; move it to {folder}/{SKILL}"
            found = finding("skill-not-loaded", path, 1, message, cause=Cause("stray-skill", skills_dir))
            yield replace(found, level="note" if _is_read_by_its_path(project, skills_dir, path) else "warn")


def _folder_meant(project: Project, skills_dir: str, path: str) -> str | None:
    """`sail` for `sail.md`, `sail.skill.md`, `sail/SKILLS.md` and `sail/sail.md`, unless that is a skill already."""
    pattern = r"([a-z\d][\w-]*)(?:(?:\.skill)?\.md|/(?i:skills|skill\.md|\1)\.md)"
    match = re.fullmatch(pattern, path.removeprefix(f"{skills_dir}/"))
    if match is None or match[1] in ("index", "readme") or project.catalog.resolve(match[1]):
        return None
    return paths.join(skills_dir, match[1])


def _folder_that_lacks_its_entry(project: Project, skills_dir: str, path: str) -> str | None:
    """`sail` for `sail/main.md`, if that page has the name `sail`. Only in a host's folder: a plugin may mean to hide it."""
    folder = paths.parent(path)
    name = paths.name(folder)
    if skills_dir not in READERS or paths.parent(folder) != skills_dir or not path.endswith(".md"):
        return None
    if any(paths.name(each).upper().startswith("SKILL.") for each in project.snapshot.under(folder)):
        return None
    markdown = parsable_markdown(project.catalog, path)
    return folder if markdown and read_frontmatter(markdown.text, path).text("name") == name else None


def _is_written_as_a_skill(project: Project, path: str) -> bool:
    markdown = parsable_markdown(project.catalog, path)
    return markdown is not None and bool(read_frontmatter(markdown.text, path).text("description"))


def _is_read_by_its_path(project: Project, skills_dir: str, path: str) -> bool:
    hooks = project.snapshot.under(paths.join(paths.parent(skills_dir), "hooks"))
    places = chain(project.page_index.surfaces, (skill.source for skill in project.catalog.skills), hooks)
    pages = (parsable_markdown(project.catalog, place) for place in places)
    end = path.removeprefix(f"{skills_dir}/")
    folder, slash, _ = end.partition("/")
    signs = (end, f"`{folder}/`") if slash else (end,)
    return any(sign in page.text for page in pages if page for sign in signs)
