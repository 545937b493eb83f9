"""Which oddities a SKILL.md has in its encoding and frontmatter."""

import re
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.core.errors import TooLargeError
from skillvow.core.yaml_reader import DuplicateKeyError
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import SPEC_DESCRIPTION_LIMIT
from skillvow.skills.frontmatter import Frontmatter, FrontmatterEntry
from skillvow.skills.model import SkillFile
from skillvow.skills.names import MAX_NAME_LENGTH, name_problem, normal_name

_PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_.: -]*"
FLAG_KEYS = ("disable-model-invocation", "user-invocable")


def oddities(file: SkillFile) -> list[Oddity]:
    """In the order in which a host meets them. Some hosts read on after a fault in the YAML, and so do we."""
    frontmatter = file.frontmatter
    result = []
    if file.bom:
        result.append(Oddity.BOM)
    if frontmatter.is_closed_by_dots:
        result.append(Oddity.CLOSED_BY_DOTS)
    if frontmatter.missing:
        result.append(Oddity.NO_FRONTMATTER)
    elif not isinstance(frontmatter.error, TooLargeError):  # The limit is ours, and says nothing about hosts.
        result += [*_in_yaml(frontmatter), *_in_name(file), *_in_description(frontmatter), *_in_settings(frontmatter)]
    if file.forbids_implicit_invocation:
        result.append(Oddity.NO_IMPLICIT_INVOCATION)
    return result


def flags_that_are_not_boolean(frontmatter: Frontmatter) -> list[str]:
    return [key for key in FLAG_KEYS if not isinstance(frontmatter.data.get(key), bool | None)]


def has_tools_that_are_not_text(frontmatter: Frontmatter) -> bool:
    tools = frontmatter.data.get("allowed-tools", "")
    if isinstance(tools, list):
        return not all(isinstance(tool, str) for tool in tools)
    return not isinstance(tools, str)


def has_metadata_that_is_no_mapping(frontmatter: Frontmatter) -> bool:
    """After a fault in the YAML, text may be all that was recovered of a mapping."""
    return frontmatter.error is None and not isinstance(frontmatter.data.get("metadata"), dict | None)


def _in_yaml(frontmatter: Frontmatter) -> list[Oddity]:
    if frontmatter.error is None:
        return [Oddity.UNINDENTED_LINE] if frontmatter.unindented_line else []
    if isinstance(frontmatter.error, DuplicateKeyError):
        return [Oddity.DUPLICATE_KEY]
    first = frontmatter.entry_at_error()
    if not first or not first.lacks_quotes:
        return [Oddity.BROKEN_YAML]
    return list(dict.fromkeys(_lack_of_quotes(entry) for entry in frontmatter.entries() if entry.lacks_quotes))


def _lack_of_quotes(entry: FrontmatterEntry) -> Oddity:
    if "\n" in entry.raw.strip():
        return Oddity.BROKEN_YAML
    return Oddity.UNQUOTED_COLON if ":" in entry.raw else Oddity.UNQUOTED_VALUE


def _in_settings(frontmatter: Frontmatter) -> Iterator[Oddity]:
    if isinstance(frontmatter.data.get("argument-hint"), list | dict):
        yield Oddity.HINT_NOT_TEXT
    if has_tools_that_are_not_text(frontmatter):
        yield Oddity.TOOLS_NOT_TEXT
    if has_metadata_that_is_no_mapping(frontmatter):
        yield Oddity.METADATA_NOT_A_MAPPING
    if flags_that_are_not_boolean(frontmatter):
        yield Oddity.FLAG_NOT_BOOLEAN
    if frontmatter.flag("disable-model-invocation"):
        if frontmatter.flag("user-invocable") is False:
            yield Oddity.NOT_INVOCABLE
        yield Oddity.USER_ONLY
    if _is_scoped(frontmatter.data.get("paths")):
        yield Oddity.PATH_SCOPED


def _is_scoped(globs: object) -> bool:
    """No globs at all, or `**` alone, leave the skill in the listing."""
    written = globs if isinstance(globs, list) else str(globs or "").split(",")
    return any(str(glob).strip() not in ("", "**") for glob in written)


def _in_name(file: SkillFile) -> list[Oddity]:
    written = file.frontmatter.data.get("name")
    if written is None:
        return [Oddity.NO_NAME]
    if not isinstance(written, str):
        return [Oddity.NAME_NOT_TEXT]
    symbols = [] if re.fullmatch(_PLAIN_NAME, written.strip()) else [Oddity.SYMBOL_IN_NAME]
    name = normal_name(written.strip())
    if name_problem(name):
        if len(written) > MAX_NAME_LENGTH:
            return [Oddity.LONG_NAME]
        return symbols
    folder_name = paths.name(file.folder)
    if folder_name and name != normal_name(folder_name) and file.is_skill_md:
        return [*symbols, Oddity.NAME_MISMATCH]
    return symbols


def _in_description(frontmatter: Frontmatter) -> Iterator[Oddity]:
    description = frontmatter.text("description")
    if isinstance(frontmatter.data.get("description"), list | dict):
        yield Oddity.DESCRIPTION_NOT_TEXT
    elif not description:
        yield Oddity.NO_DESCRIPTION
    if len(description) > SPEC_DESCRIPTION_LIMIT:
        yield Oddity.LONG_DESCRIPTION
    if "---" in description:
        yield Oddity.DASHES_IN_DESCRIPTION
