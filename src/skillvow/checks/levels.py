"""The level that a finding ends up with: the config's `[rules]`, ignore comments, and copies that no host loads."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.exemptions import Exemptions
from skillvow.checks.repeats import with_its_source, without_repeats_in_copies
from skillvow.contracts.boundary import real_path
from skillvow.core import globs, paths
from skillvow.core.config import Config, LevelSetting
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_IGNORE_COMMENT = r"(?m)(?:<!--|#) *skillvow: *ignore +([\w, -]+?) *(?:--|$)"
"""Such as `<!-- skillvow: ignore link-broken, host-quirk -->`. It applies to the next line."""


def apply_levels(
    catalog: Catalog, findings: Iterable[Finding], arguments: Iterable[str], earlier: Snapshot | None
) -> list[Finding]:
    """The findings at their final levels, without those that the config switches off.

    `arguments` are the files that the user named. A finding names such a file as it was typed, as in `../a.json`.
    """
    in_repository = {_as_shown(file): real_path(catalog.snapshot.root, os.path.abspath(file)) for file in arguments}
    ignored_by_path: dict[str, dict[int, set[str]]] = {}
    exemptions = Exemptions(catalog, earlier)
    kept = []
    for finding in findings:
        skill = catalog.by_id.get(finding.skill) if finding.skill else None
        path = in_repository.get(_as_shown(finding.path)) or finding.path
        places = [path, skill.path, *skill.aliases] if skill else [path]
        level = configured_level(catalog.config, finding.code, finding.skill, places)
        level = level or ("note" if exemptions.applies_to(finding, skill) else finding.level)
        if level == "off":
            continue
        if path not in ignored_by_path:
            ignored_by_path[path] = _ignored_codes(catalog.snapshot, path)
        is_ignored = finding.code in ignored_by_path[path].get(finding.line, ())
        if is_ignored or (skill and _is_in_unloaded_copy(skill, path)):
            level = "note"
        at_its_level = finding if level == finding.level else replace(finding, level=level)
        kept.append(with_its_source(at_its_level, skill))
    return without_repeats_in_copies(catalog, kept)


def _as_shown(file: str) -> str:
    return file.replace("\\", "/").removeprefix("./")


def configured_level(config: Config, code: str, skill_id: str | None, places: list[str]) -> LevelSetting | None:
    """What `[rules]` says about a code, for a skill and some paths.

    A glob matches the skill's id or one of the paths. It beats a plain setting, and the last glob that matches wins.
    """
    plain_setting = config.rules.get(code)
    level = None if isinstance(plain_setting, dict) else plain_setting
    for glob, glob_level in _glob_settings(config, code):
        matches_skill = bool(skill_id and globs.matches(glob, skill_id))
        if matches_skill or any(globs.covers([glob], place) for place in places):
            level = glob_level
    return level


def _glob_settings(config: Config, code: str) -> Iterator[tuple[str, LevelSetting]]:
    """Each glob that has a level for the code. It is written as `CODE = {GLOB = LEVEL}` or `GLOB = {CODE = LEVEL}`."""
    for key, table in config.rules.items():
        if not isinstance(table, dict):
            continue
        if key == code:
            yield from table.items()
        elif code in table:
            yield key, table[code]


def _is_in_unloaded_copy(skill: Skill, path: str) -> bool:
    """Whether the path is in a copy of the skill that no host loads, such as a translation."""
    enclosing = [file for file in skill.files if paths.within(path, file.folder)]
    if not enclosing:
        return False
    nearest = max(enclosing, key=lambda file: len(file.folder))
    return nearest.advisory


def _ignored_codes(snapshot: Snapshot, path: str) -> dict[int, set[str]]:
    """The codes that the file's ignore comments name, by the line that they apply to."""
    try:
        markdown = snapshot.markdown(path)
    except SkillvowError:
        return {}
    if "skillvow:" not in markdown.text:
        return {}
    codes: dict[int, set[str]] = {}
    for comment in re.finditer(_IGNORE_COMMENT, markdown.text):
        next_line = markdown.line(comment.start()) + 1
        codes.setdefault(next_line, set()).update(comment[1].replace(",", " ").split())
    return codes
