"""Skills, agents and commands that lie among those in a manifest's list, and that it leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from skillvow.checks.manifests import component_paths, local_claude_entries, manifests_in_use
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.findings import Cause, Finding, finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.model import SKILL

_KINDS = {"skills": "skill", "agents": "agent", "commands": "command"}
IS_SET_APART = r"(?i)^[_.]|template|\..+\.md$"
"""Also a twin for another host or language, such as `clerk.agent.md`."""
_LISTED_PER_UNLISTED = 3
"""A manifest that leaves out more is a selection."""
_MIN_HELD_BACK = 3
"""So is one that has long left out this many."""


class _Listed(NamedTuple):
    path: str
    document: Document
    where: KeyPath


def check(project: Project) -> Iterable[Finding]:
    for key in _KINDS:
        listed = list(_listed(project, key))
        by_folder: dict[str, list[_Listed]] = defaultdict(list)
        for each in listed:
            by_folder[paths.parent(each.path)].append(each)
        places = {each.path for each in listed}
        for folder, neighbours in by_folder.items():
            if folder in places:
                continue
            unlisted = [path for path in _parts_in(project, key, folder) if path not in places]
            if len(unlisted) * _LISTED_PER_UNLISTED <= len({each.path for each in neighbours}):
                yield from _findings(project, key, unlisted, neighbours[-1])


def _listed(project: Project, key: str) -> Iterator[_Listed]:
    manifests = (each for each in manifests_in_use(project.catalog) if each.host is CLAUDE and not each.is_marketplace)
    plugins: list[tuple[str, Document, KeyPath]] = [(each.root, each.document, ()) for each in manifests]
    for root, document, where in (*plugins, *local_claude_entries(project.catalog)):
        for place, written in component_paths(mapping(document.at(*where)), key, where):
            if project.snapshot.exists(path := paths.join(root, written)):
                yield _Listed(path, document, place)


def _parts_in(project: Project, key: str, folder: str) -> Iterator[str]:
    """The agents or commands in the folder, or the folders of its skills that no plugin ships."""
    for path in project.snapshot.under(folder):
        part = paths.parent(path) if key == "skills" else path
        if paths.parent(part) != folder or re.search(IS_SET_APART, paths.name(part)):
            continue
        is_a_part = is_an_unshipped_skill if key == "skills" else _is_a_described_page
        if is_a_part(project, path):
            yield part


def is_an_unshipped_skill(project: Project, path: str) -> bool:
    skill = project.catalog.by_path.get(path)
    if skill is None or not skill.description or skill.frontmatter.meta("internal"):
        return False
    return not any(copy.has_host for copy in skill.copies)


def _is_a_described_page(project: Project, path: str) -> bool:
    page = parsable_markdown(project.catalog, path) if path.endswith(".md") else None
    return page is not None and page.text.startswith("---") and "\ndescription:" in page.text


def _findings(project: Project, key: str, unlisted: list[str], neighbour: _Listed) -> Iterator[Finding]:
    document = neighbour.document
    held_back = [path for path in unlisted if _is_held_back(project, key, path, document)]
    is_a_selection = len(held_back) >= _MIN_HELD_BACK
    cause = Cause("unlisted", document.path)
    for path in unlisted:
        message = f"`{key}` lists most of its folder and not {path}, so {CLAUDE.title} does not load that {_KINDS[key]}"
        line = document.line(*neighbour.where)
        found = finding("manifest-mismatch", document.path, line, message, subject=path, cause=cause)
        yield replace(found, level="note") if is_a_selection or path in held_back else found


def _is_held_back(project: Project, key: str, path: str, manifest: Document) -> bool:
    """Whether it is old, or was once listed."""
    file = paths.join(path, SKILL) if key == "skills" else path
    return bool(project.old_text(file)) or paths.name(path) in project.old_text(manifest.path)
