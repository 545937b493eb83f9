"""Which oddities a SKILL.md has in its encoding and frontmatter."""

from skillvow.core import paths
from skillvow.core.errors import TooLargeError
from skillvow.core.yaml_reader import DuplicateKeyError
from skillvow.hosts.behaviour import Oddity
from skillvow.skills.frontmatter import Frontmatter
from skillvow.skills.model import SkillFile
from skillvow.skills.names import MAX_NAME_LENGTH, name_problem, normal_name


def oddities(file: SkillFile) -> list[Oddity]:
    """In the order in which a host meets them. Names and descriptions are judged only in frontmatter that parses."""
    frontmatter = file.frontmatter
    user_only = frontmatter.flag("disable-model-invocation")
    result = []
    if file.bom:
        result.append(Oddity.BOM)
    if frontmatter.is_closed_by_dots:
        result.append(Oddity.CLOSED_BY_DOTS)
    if frontmatter.missing:
        result.append(Oddity.NO_FRONTMATTER)
    elif frontmatter.error:
        result += _in_yaml(frontmatter)
    else:
        result += _in_name(file)
        result += _in_description(frontmatter)
        if user_only and frontmatter.flag("user-invocable") is False:
            result.append(Oddity.NOT_INVOCABLE)
    if user_only:
        result.append(Oddity.USER_ONLY)
    if "paths" in frontmatter.data:
        result.append(Oddity.PATH_SCOPED)
    return result


def _in_yaml(frontmatter: Frontmatter) -> list[Oddity]:
    if isinstance(frontmatter.error, TooLargeError):
        return []  # The limit is ours, and says nothing about hosts.
    if isinstance(frontmatter.error, DuplicateKeyError):
        return [Oddity.DUPLICATE_KEY]
    entry = frontmatter.entry_at_error()
    if entry and entry.lacks_quotes and "\n" not in entry.raw.strip():
        return [Oddity.UNQUOTED_VALUE]
    return [Oddity.BROKEN_YAML]


def _in_name(file: SkillFile) -> list[Oddity]:
    written = file.frontmatter.data.get("name")
    if written is None:
        return [Oddity.NO_NAME]
    if not isinstance(written, str):
        return []
    name = normal_name(written.strip())
    if name_problem(name):
        return [Oddity.LONG_NAME] if len(written) > MAX_NAME_LENGTH else []
    folder_name = paths.name(file.folder)
    if folder_name and name != normal_name(folder_name) and file.is_skill_md:
        return [Oddity.NAME_MISMATCH]
    return []


def _in_description(frontmatter: Frontmatter) -> list[Oddity]:
    description = frontmatter.text("description")
    if not description:
        return [Oddity.NO_DESCRIPTION]
    if "---" in description:
        return [Oddity.DASHES_IN_DESCRIPTION]
    return []
