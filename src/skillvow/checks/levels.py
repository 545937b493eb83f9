"""The level that a finding ends up with: the config's `[rules]`, ignore comments, and copies that no host loads."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.core import globs, paths
from skillvow.core.config import Config, LevelSetting
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.rules import RULES
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def setting(config: Config, code: str, skill: str | None, *places: str) -> LevelSetting | None:
    """What `[rules]` says. A glob names a skill's id or a path; it beats a plain setting, and the last one wins."""
    plain = config.rules.get(code)
    chosen = None if isinstance(plain, dict) else plain
    for key, table in config.rules.items():
        if isinstance(table, dict):
            for glob, level in table.items() if key == code else [(key, table[code])] if code in table else ():
                if (skill and globs.matches(glob, skill)) or any(globs.covers([glob], place) for place in places):
                    chosen = level
    return chosen


def apply_levels(catalog: Catalog, findings: Iterable[Finding]) -> list[Finding]:
    settled = []
    ignores: dict[str, set[tuple[int, str]]] = {}
    for found in findings:
        skill = catalog.by_id.get(found.skill or "")
        places = (found.path, skill.path) if skill else (found.path,)
        level = setting(catalog.config, found.code, found.skill, *places) or found.level
        if level == "off":
            continue
        if found.path not in ignores:
            ignores[found.path] = _ignores(catalog.snapshot, found.path)
        if (found.line, found.code) in ignores[found.path] or (skill and _is_spare(skill, found)):
            level = "note"
        settled.append(found if level == found.level else replace(found, level=level))
    return settled


def _is_spare(skill: Skill, found: Finding) -> bool:
    """Whether the finding is in a copy that no host loads."""
    holding = [file for file in skill.files if paths.within(found.path, file.folder)]
    return bool(holding) and max(holding, key=lambda file: len(file.folder)).advisory


def _ignores(snapshot: Snapshot, path: str) -> set[tuple[int, str]]:
    try:
        markdown = snapshot.markdown(path)
    except SkillvowError:
        return set()
    if "skillvow:" not in markdown.text:
        return set()
    comments = re.finditer(r"(?:<!--|#) *skillvow: *ignore +([\w, -]+?) *(?:--|$)", markdown.text, re.MULTILINE)
    return {
        (markdown.line(comment.start()) + 1, code)
        for comment in comments
        for code in comment[1].replace(",", " ").split()
        if code in RULES
    }
