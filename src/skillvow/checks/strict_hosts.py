"""What most hosts accept and a strict one drops. The level depends on how much that host matters here."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Finding, finding
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import CLAUDE, SPEC_DESCRIPTION_LIMIT, Host
from skillvow.hosts.usage import is_offered_for_claude_alone, is_used
from skillvow.project import Project
from skillvow.skills.loading import drops, loading
from skillvow.skills.model import Skill, SkillCopy, SkillFile
from skillvow.skills.names import name_problem, normal_name
from skillvow.skills.oddities import (
    flags_that_are_not_boolean,
    has_metadata_that_is_no_mapping,
    has_tools_that_are_not_text,
)

_MIN_STYLE = 5


class _Risk(Struct, frozen=True):
    oddity: Oddity
    subject: str
    path: str
    line: int
    message: str
    fix: str = CHECK_COMMAND
    always_warns: bool = False
    """It is a mistake whichever host reads it."""


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        copies_at_risk: dict[_Risk, list[SkillCopy]] = {}
        for copy in skill.copies:
            for risk in _risks(skill, copy):
                copies_at_risk.setdefault(risk, []).append(copy)
        for risk, copies in copies_at_risk.items():
            yield from _judge(project, skill, copies, risk)


def _risks(skill: Skill, copy: SkillCopy) -> Iterator[_Risk]:
    file = skill.file_of(copy)
    if file is None or file.error or file.frontmatter.missing:
        return
    yield from _in_settings(file)
    length = len(file.frontmatter.text("description"))
    # For any other host, and for a plugin's skill, the length has a finding already.
    is_for_claude_alone = file.hosts == (CLAUDE,) and not any(each.shipped for each in skill.copies)
    if is_for_claude_alone and SPEC_DESCRIPTION_LIMIT < length <= CLAUDE.description_limit:
        message = f"the description has {length:,} characters, which is over {SPEC_DESCRIPTION_LIMIT:,}"
        line = file.frontmatter.document.line("description")
        yield _Risk(Oddity.LONG_DESCRIPTION, "description", file.path, line, message)
    if copy.host_dir and not copy.fault and len(copy.host_dir.way) > 1:
        yield _Risk(Oddity.IN_GROUP, "group", copy.path, 1, Oddity.IN_GROUP.value)


def _in_settings(file: SkillFile) -> Iterator[_Risk]:
    line_of = file.frontmatter.document.line
    key = "argument-hint"
    if isinstance(file.frontmatter.data.get(key), list):
        message = f"`{key}` reads as a YAML list, not text; put it in quotes"
        yield _Risk(Oddity.HINT_NOT_TEXT, key, file.path, line_of(key), message, FIX_COMMAND, always_warns=True)
    elif isinstance(file.frontmatter.data.get(key), dict):
        message = f"`{key}` reads as a YAML mapping, not text; put it in quotes"
        yield _Risk(Oddity.HINT_NOT_TEXT, key, file.path, line_of(key), message)
    if has_tools_that_are_not_text(file.frontmatter):
        key = "allowed-tools"
        yield _Risk(Oddity.TOOLS_NOT_TEXT, key, file.path, line_of(key), Oddity.TOOLS_NOT_TEXT.value)
    if has_metadata_that_is_no_mapping(file.frontmatter):
        oddity = Oddity.METADATA_NOT_A_MAPPING
        yield _Risk(oddity, "metadata", file.path, line_of("metadata"), oddity.value, always_warns=True)
    name = file.frontmatter.text("name")
    if not name.isascii() and not name_problem(normal_name(name)):  # The specification allows any letters.
        yield _Risk(Oddity.SYMBOL_IN_NAME, "name", file.path, line_of("name"), Oddity.SYMBOL_IN_NAME.value)
    for key in flags_that_are_not_boolean(file.frontmatter):
        message = f"`{key}` is not a plain `true` or `false`"
        yield _Risk(Oddity.FLAG_NOT_BOOLEAN, key, file.path, line_of(key), message)


def _judge(project: Project, skill: Skill, copies: list[SkillCopy], risk: _Risk) -> Iterator[Finding]:
    """An owner, or a host of the config, fails it. Another reader warns if it is in use here, and else gives a note."""
    strict = _hosts_that_drop(skill, copies, risk.oddity)
    if not strict and not risk.always_warns:
        return
    file = skill.file_of(copies[0])
    counts_in_full = file is not None and any(host in file.hosts for host in strict)
    code = "skill-not-loaded" if counts_in_full else "host-quirk"
    message = risk.message + "".join(f"; {host.title} drops this skill" for host in strict)
    found = finding(code, risk.path, risk.line, message, skill=skill.id, subject=risk.subject, fix=risk.fix)
    is_a_fresh_mistake = risk.always_warns and not _is_chosen(project, skill, risk)
    if counts_in_full or is_a_fresh_mistake or any(is_used(project.snapshot, host) for host in strict):
        yield found
    else:
        yield replace(found, level="note")


def _is_chosen(project: Project, skill: Skill, risk: _Risk) -> bool:
    """Whether the line is old, or several skills write the key so and no plugin brings them to other people's hosts."""
    if project.has_stood(risk.path, risk.line):
        return True
    alike = (each for each in project.catalog.skills if isinstance(each.frontmatter.data.get(risk.subject), list))
    if len(list(islice(alike, _MIN_STYLE))) < _MIN_STYLE:
        return False
    return not any(copy.shipped for copy in skill.copies) or is_offered_for_claude_alone(project.snapshot)


def _hosts_that_drop(skill: Skill, copies: list[SkillCopy], oddity: Oddity) -> list[Host]:
    """The hosts that drop one of the copies for the oddity. Any but its owner may load another copy instead."""
    hosts = []
    for copy in copies:
        file = skill.file_of(copy)
        for host in (*(file.hosts if file else ()), *copy.readers):
            if drops(skill, host, copy, oddity) and (host in copy.hosts or not loading(skill, host).can_load):
                hosts.append(host)
    return list(dict.fromkeys(hosts))
