"""Things in a SKILL.md that load, but that a host misreads or may."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from skillvow.checks.accidental_expansion import (
    DollarUse,
    accidental_arguments,
    accidental_commands,
    declares_arguments,
)
from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import is_one_typo_apart, one_line
from skillvow.hosts.agents import claude_model_fault
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.expansion import may_have_load_commands
from skillvow.hosts.table import CLAUDE, KEYS, SPEC_DESCRIPTION_LIMIT, consequence
from skillvow.hosts.usage import is_offered_for_claude_alone, is_offered_for_claudes_apps
from skillvow.project import Project
from skillvow.references.paths import is_template_skill
from skillvow.skills.model import Skill, SkillFile

_KIMI_KEYS = ("whenToUse", "disableModelInvocation")
"""Kimi Code spells them so."""
_ADVICE = {
    DollarUse.PRICE: "Write `US${digit}`, or `${digit}.00` where that fits",
    DollarUse.SHELL: "Write `${{{digit}}}`",
    DollarUse.CODE: "Write `\\${digit}`, or move the code to a file of its own",
    DollarUse.AWK: "It leaves `awk '{{print $1}}'` alone, but not a longer program such as this. "
    "Write `\\${digit}`, or move the code to a file of its own",
    DollarUse.OWN_FOLDER: "For the skill's folder write `${{CLAUDE_SKILL_DIR}}`, and in a script's own text `${{0}}`",
    DollarUse.TEXT: "Write `\\${digit}`",
}
"""A backslash is the last choice, because other hosts show it to the model."""
_MIN_LENGTH_FOR_PLURAL = 10
_MIN_LENGTH_FOR_TYPO = 7
_FLAG_DEFAULTS = {"user-invocable": True, "disable-model-invocation": False}
_MEANT_TO_BE_REPLACED = ("verify",)
"""Claude Code itself writes a project's skill of this name."""
_FIXABLE_SUBJECTS = ("fence",)


class _Quirk(Struct, frozen=True):
    subject: str
    line: int
    message: str
    is_harmless: bool = False


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        for file in skill.files:
            if file.error or file.frontmatter.missing:
                continue
            for quirk in _quirks(project, skill, file):
                found = finding(
                    "host-quirk",
                    file.path,
                    quirk.line,
                    quirk.message,
                    skill=skill.id,
                    subject=quirk.subject,
                    fix=FIX_COMMAND if quirk.subject in _FIXABLE_SUBJECTS else CHECK_COMMAND,
                )
                yield replace(found, level="note") if quirk.is_harmless else found


def _quirks(project: Project, skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    line_of = file.frontmatter.document.line
    if not file.markdown.text.startswith("---\n"):
        yield _Quirk("fence", 1, "has a space after the opening `---`, and strict parsers then see no frontmatter")
    yield from _misspelt_keys(skill, file)
    yield from _setting_under_metadata(project, file)
    if CLAUDE in file.hosts and (fault := claude_model_fault(file.frontmatter.data.get("model"))):
        yield _Quirk("model", line_of("model"), fault)
    yield from _long_published_description(project.snapshot, skill, file)
    yield from _tag_in_a_published_description(project, skill, file)
    if _replaces_built_in(skill, file):
        message = f"replaces the /{skill.name} that {CLAUDE.title} ships"
        is_chosen = _is_known_by_its_name(project, skill) or project.has_stood(file.path, line_of("name"))
        yield _Quirk("built-in", line_of("name"), message, is_harmless=is_chosen)
    if "$" in file.markdown.text and (effect := consequence(file.hosts, Oddity.DOLLAR_DIGIT)):
        yield from _worst_accidental_argument(project, file, effect)
    if may_have_load_commands(file.markdown.text) and (effect := consequence(file.hosts, Oddity.BANG_BACKTICK)):
        yield from _first_accidental_command(file, effect)


def _long_published_description(snapshot: Snapshot, skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    """A description that the skill's own hosts accept, and others that install it do not."""
    length = len(file.frontmatter.text("description"))
    limit = min((host.description_limit for host in file.hosts), default=SPEC_DESCRIPTION_LIMIT)
    if SPEC_DESCRIPTION_LIMIT < length <= limit and any(copy.shipped for copy in skill.copies):
        message = (
            f"the description has {length:,} characters; {CLAUDE.title} reads them all, "
            f"but the specification allows {SPEC_DESCRIPTION_LIMIT:,} and Codex cuts it there"
        )
        line = file.frontmatter.document.line("description")
        yield _Quirk("description", line, message, is_harmless=is_offered_for_claude_alone(snapshot))


def _tag_in_a_published_description(project: Project, skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    """By their users' reports, Claude's apps refuse or leave out such a skill when they add its plugin."""
    tag = re.search(r"<[A-Za-z][^<>\n]{0,40}>", file.frontmatter.text("description"))
    if tag is None or not any(each.plugin.host is CLAUDE for each in skill.first_copy_of(file).shipped):
        return
    if is_template_skill(file):
        return
    message = f"the description has `{tag[0]}`; {CLAUDE.title} reads it, but Claude's apps refuse angle brackets there"
    line = file.frontmatter.document.line("description")
    is_harmless = not is_offered_for_claudes_apps(project.snapshot) or project.has_stood(file.path, line)
    yield _Quirk("tag", line, message, is_harmless=is_harmless)


def _misspelt_keys(skill: Skill, file: SkillFile) -> Iterator[_Quirk]:
    data = file.frontmatter.data
    for key in sorted(data.keys() - KEYS):
        meant = [known for known in _similar_keys(key) if known not in data]
        if meant:
            message = f"hosts ignore `{key}`; did you mean `{meant[0]}`?"
            is_the_default = meant[0] in _FLAG_DEFAULTS and data[key] is _FLAG_DEFAULTS[meant[0]]
            is_harmless = is_the_default or _may_be_for_another_program(skill, file, key, meant[0])
            yield _Quirk(key, file.frontmatter.document.line(key), message, is_harmless=is_harmless)


def _setting_under_metadata(project: Project, file: SkillFile) -> Iterator[_Quirk]:
    """Teams move Claude Code's keys under `metadata` to satisfy the specification's validator."""
    key = "disable-model-invocation"
    is_set_there = str(file.frontmatter.meta(key)).lower() == "true"
    if is_set_there and CLAUDE in file.hosts and key not in file.frontmatter.data:
        line = file.frontmatter.document.line("metadata", key)
        message = f"{CLAUDE.title} ignores `{key}` under `metadata`, so the model may still invoke the skill"
        yield _Quirk(key, line, message, is_harmless=project.has_stood(file.path, line))


def _may_be_for_another_program(skill: Skill, file: SkillFile, key: str, meant: str) -> bool:
    """Whether the right spelling would change nothing for the skill's hosts, or no host or installer finds it."""
    if file.hosts:
        return key in _KIMI_KEYS and all(meant not in host.keys for host in file.hosts)
    return key in _KIMI_KEYS or not skill.first_copy_of(file).is_found_by_hosts_or_installers


@lru_cache(maxsize=1024)
def _similar_keys(key: str) -> list[str]:
    return [known for known in sorted(KEYS) if _is_misspelling(_letters(key), _letters(known))]


def _letters(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower())


def _is_misspelling(typed: str, known: str) -> bool:
    """Short keys need a closer match, because a team may well mean `models` as a key of its own."""
    if typed == known:
        return True
    if typed == "content":  # a word of its own, though one letter from `context`
        return False
    if typed.removesuffix("s") == known.removesuffix("s"):
        return len(known) >= _MIN_LENGTH_FOR_PLURAL
    if not is_one_typo_apart(typed, known):
        return False
    has_swapped_letters = sorted(typed) == sorted(known)
    return has_swapped_letters or len(known) >= _MIN_LENGTH_FOR_TYPO


def _replaces_built_in(skill: Skill, file: SkillFile) -> bool:
    """Only a project's own skill does. A plugin's skill has the plugin's name before its own."""
    if skill.name not in CLAUDE.bundled or skill.name in _MEANT_TO_BE_REPLACED:
        return False
    return any(copy.file == file.path and CLAUDE in copy.hosts and not copy.shipped for copy in skill.copies)


def _is_known_by_its_name(project: Project, skill: Skill) -> bool:
    """Whether the team calls the skill by that name, or shares it with other hosts, and so means to keep the name."""
    if len(skill.copies) > 1 or f"/{skill.name}" in skill.files[0].markdown.text:
        return True
    return project.graph.is_named_by_others(skill)


def _worst_accidental_argument(project: Project, file: SkillFile, effect: str) -> Iterator[_Quirk]:
    """Code comes before a price, and then the lowest digit, which the fewest arguments reach."""
    text = file.markdown.text
    by_harm = sorted(accidental_arguments(file), key=lambda each: (each[1] is DollarUse.PRICE, text[each[0] + 1]))
    for offset, use in by_harm[:1]:
        written = text[offset : offset + 2]
        advice = _ADVICE[use].format(digit=written[1])
        message = f"`{written}` is not escaped{effect}. {advice}"
        line = file.markdown.line(offset)
        is_settled = not declares_arguments(file) and project.has_stood(file.path, line)
        yield _Quirk("argument", line, message, is_harmless=is_settled or _is_out_of_reach(file, int(written[1])))


def _is_out_of_reach(file: SkillFile, index: int) -> bool:
    """Whether no argument is likely to replace it. `$2` is the third, so a hint of one word puts it out of reach."""
    if file.frontmatter.data.get("user-invocable") is False and "$ARGUMENTS" not in file.body:
        return True
    hint = file.frontmatter.data.get("argument-hint")
    return bool(hint) and index > len(str(hint).split())


def _first_accidental_command(file: SkillFile, effect: str) -> Iterator[_Quirk]:
    for found in islice(accidental_commands(file), 1):
        message = f"{Oddity.BANG_BACKTICK.value}{effect}. It runs `{one_line(found.command, 60)}` as the skill loads, even in a sample or a comment"
        yield _Quirk("shell", file.markdown.line(found.offset), message)
