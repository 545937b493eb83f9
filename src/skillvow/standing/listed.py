"""`[used] listed`: the skills that a host loads or a catalogue publishes."""

import re
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture, is_vendored
from skillvow.skills.loading import loading
from skillvow.skills.model import SKILL, Skill
from skillvow.standing.model import Invocation

_CATALOGUE = r"(?i)readme\.md|llms\.txt|(?:catalog|catalogue|index|registry|skills|skills\.sh|tile)\.(?:md|json|ya?ml)"
_PATH = r"[\w.-]*+(?:/[\w.-]++)++"
_NAME = r"""(?:[`"']/?|\*\*|\b(?:name|id): +)(\w[\w:-]*+)(?=[`"'*]|\s*$)"""
"""A name that stands alone: in quotes, in a code span, in bold, or as the value of a key."""


def listings(catalog: Catalog) -> dict[Skill, Invocation]:
    """For each listed skill, the first place that lists it."""
    found = dict(_loaded_or_shipped(catalog))
    for path in catalog.snapshot.files:
        if _is_catalogue(catalog, path):
            for skill, place in _entries(catalog, path):
                found.setdefault(skill, place)
    return found


def _loaded_or_shipped(catalog: Catalog) -> Iterator[tuple[Skill, Invocation]]:
    for skill in catalog.skills:
        for copy in reversed(skill.copies):  # so that the main copy wins
            for plugin, entry in copy.shipped:
                yield skill, Invocation(plugin.manifest.path, plugin.manifest.line(*entry.where), entry.written)
            if host := next((host for host in copy.hosts if loading(skill, host, copy).can_load), None):
                yield skill, Invocation(copy.path, 1, f"loaded by {host.title}")


def _is_catalogue(catalog: Catalog, path: str) -> bool:
    if not re.fullmatch(_CATALOGUE, paths.name(path)):
        return False
    return not (catalog.owner(path) or is_fixture(path) or is_vendored(path))


def _entries(catalog: Catalog, path: str) -> Iterator[tuple[Skill, Invocation]]:
    try:
        markdown = catalog.snapshot.markdown(path)
    except SkillvowError:
        return
    for match in re.finditer(_PATH, markdown.text):
        folder = paths.join(paths.parent(path), match[0].removesuffix(f"/{SKILL}").lstrip("/"))
        if skill := catalog.by_path.get(paths.join(folder, SKILL)):
            yield skill, Invocation(path, markdown.line(match.start()), match[0])
    for match in re.finditer(_NAME, markdown.text, re.MULTILINE):
        for skill in catalog.resolve(match[1], path):
            yield skill, Invocation(path, markdown.line(match.start()), match[1])
