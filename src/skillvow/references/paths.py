"""Paths that a skill's text mentions."""

import re

from skillvow.core import paths
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import is_fixture
from skillvow.skills.model import Skill, SkillFile

_TEMPLATE = r"(?i)(?:^|/)(?:assets|samples?|expected[-_]outputs?)/|template|example|[/._-]tm?pl[/._-]"
_TEMPLATE_SKILL = r"_?(?:skill[-_])?template(?:[-_]skill)?"
_LOG = r"(?i:changelog|eval[-_]results?).*|(?:IMPROVEMENTS|CHANGES|HISTORY|DEVLOG|WORKLOG|BACKLOG|ROADMAP|TODO|EVAL|(?:[A-Z]+[-_])?PLAN)\.md"
_SET_ASIDE = r"/(?:\.[^/]+|_?(?:archive[ds]?|deprecated|(?:[^/]+-)?upstream))/|/\.[^/]+$"
_VARIABLE = r"(?:\$\{?CLAUDE_(PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR)\}?|\{baseDir\})/"


def is_template(path: str, folder: str) -> bool:
    """Whether a skill's file shows what its output looks like. Paths in such a file belong to the user's project."""
    within_skill = path[len(folder) :]
    if within_skill in ("/SKILL.md", "/examples/README.md"):
        return False
    return bool(re.search(_TEMPLATE, within_skill)) or is_fixture(within_skill)


def is_template_skill(file: SkillFile) -> bool:
    """Whether the skill is there to be copied. Its name and its links are those that the copy will have."""
    return has_a_name_to_fill_in(file) or (not file.hosts and _has_a_templates_folder(file))


def has_a_name_to_fill_in(file: SkillFile) -> bool:
    """Whether its name holds a template's variable, as `post-{{kind}}` does, and that is no slip in a real skill."""
    has_a_variable = re.search(r"\{\{.+\}\}|\$\{\w+\}|<[\w -]+>", file.frontmatter.text("name"))
    return bool(has_a_variable) and (not file.hosts or _has_a_templates_folder(file))


def _has_a_templates_folder(file: SkillFile) -> bool:
    return bool(re.fullmatch(_TEMPLATE_SKILL, paths.name(file.folder).lower()))


def is_log(path: str) -> bool:
    """Whether the file tells of past or planned work, and so names things that are not there today."""
    return bool(re.fullmatch(_LOG, paths.name(path)))


def is_set_aside(path: str, folder: str) -> bool:
    """Whether a skill's file is hidden, or lies in its archive, a copy of upstream or a folder such as `.planning/`."""
    return bool(re.search(_SET_ASIDE, "/" + path.removeprefix(folder).lstrip("/")))


def skill_folder(skill: Skill | None, path: str) -> str | None:
    """The folder of the skill, or of one of its mirrors, that holds `path`."""
    if skill is None:
        return None
    for file in skill.files:
        if paths.within(path, file.folder):
            return file.folder
    return None


def enclosing_plugin_root(catalog: Catalog, path: str) -> str | None:
    """The folder of the innermost plugin that holds `path`."""
    roots = [plugin.root for plugin in catalog.plugins if paths.within(path, plugin.root)]
    return max(roots, key=len, default=None)


def expand(catalog: Catalog, target: str, path: str) -> str | None:
    """The repository path of a target in `path` that starts with a variable, such as `${CLAUDE_SKILL_DIR}/a.md`."""
    match = re.match(_VARIABLE, target)
    if not match:
        return None
    folder = _folder_of_variable(catalog, match[1], path)
    if folder is None:
        return None
    return paths.join(folder, target[match.end() :])


def _folder_of_variable(catalog: Catalog, variable: str | None, path: str) -> str | None:
    if variable == "PROJECT_DIR":
        return ""
    if variable == "PLUGIN_ROOT" and (root := enclosing_plugin_root(catalog, path)) is not None:
        return root
    return skill_folder(catalog.owner(path), path)
