"""Paths that a skill's text mentions."""

import re

from skillvow.core import paths
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture

_TEMPLATE = r"(?i)(?:^|/)(?:assets|samples?|expected[-_]outputs?)/|template|example"


def is_template(path: str, folder: str) -> bool:
    """Whether a skill's file shows what its output looks like. The paths in one are the user's, not ours."""
    inner = path[len(folder) :]
    return inner != "/SKILL.md" and bool(re.search(_TEMPLATE, inner) or is_fixture(inner))


def expand(catalog: Catalog, target: str, path: str) -> str | None:
    """The repository path of a target that starts with one of Claude Code's variables."""
    variable = re.match(r"(?:\$\{?CLAUDE_(PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR)\}?|\{baseDir\})/", target)
    if not variable:
        return None
    skill = catalog.owner(path)
    if variable[1] == "PROJECT_DIR":
        return paths.join("", target[variable.end() :])
    roots = [plugin.root for plugin in catalog.plugins if paths.within(path, plugin.root)]
    if variable[1] == "PLUGIN_ROOT" and roots:
        return paths.join(max(roots, key=len), target[variable.end() :])
    folders = [file.folder for file in skill.files if paths.within(path, file.folder)] if skill else []
    return paths.join(folders[0], target[variable.end() :]) if folders else None
