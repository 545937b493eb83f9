"""Every way in which a text can name a skill. Whether the name means one is decided elsewhere.

Each pattern starts with a literal and looks behind afterwards, which lets `re` skip ahead at the speed of `str.find`.
"""

import re
from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct

Form = Literal[
    "uri",  # skill://sort-mail
    "path",  # skills/sort-mail/SKILL.md
    "list",  # an item of `skills` in a plugin's manifest or an agent's frontmatter
    "key",  # a key of a trigger table
    "slash",  # /sort-mail
    "dollar",  # $sort-mail
    "plugin",  # office:sort-mail
    "tool",  # Skill(sort-mail)
    "called",  # the `sort-mail` skill
    "term",  # `sort-mail` or **sort-mail**
    "install",  # ~/.claude/skills/sort-mail
    "word",  # the sort-mail skill
]

_ID = r"[^\W_]++(?:[-_][^\W_]++)*+"
_NAME = rf"{_ID}(?::{_ID})?+"
_HYPHENATED = r"[a-z0-9]++(?:-[a-z0-9]++)++"
_END_OF_NAME = r"(?![/<{*=-]|\.\w|:\w|\?\w+=)"
_SLASH = re.compile(rf"/(?<![^\s`*(\[\"'“|→（：、，]/)({_NAME}){_END_OF_NAME}|/(?<=\*\*/)({_NAME})(?=\*\*)")
_DOLLAR = re.compile(rf"\$(?<![^\s`*(\[\"']\$)(?=[a-z])({_NAME}){_END_OF_NAME}")
_TERMS = (re.compile(rf"`({_HYPHENATED})`"), re.compile(rf"\*\*({_HYPHENATED}):?\*\*"))
_VERBS = (r"se (?<=\b[Uu]se )", r"ee (?<=\b[Ss]ee )", r"nvoke (?<=\b[Ii]nvoke )")
_END_OF_A_BARE_NAME = r"(?=[,;)]|\.\s|\.\"|\n| (?:for|to|instead|first|skill)\b)"
_CALLED_A_SKILL = (
    re.compile(rf"`({_HYPHENATED})` ?(?:sub-?skill\b|技能|スキル|스킬)"),
    re.compile(rf"@skill:({_HYPHENATED})\b"),
    re.compile(rf"Skill tool (?:with|to (?:invoke|load|run)) (?:skill: )?[`\"]({_HYPHENATED})[`\"]"),
)
_SKILL_WORD = re.compile(r"kill(?<=[Ss]kill)(?<![\w/.-].kill)(?![^\W_s]|-|s\w)")
_NAME_BEFORE_SKILL = re.compile(
    rf"(?:`(?P<code>{_NAME})`(?:\*\*)?|\*\*(?P<bold>{_NAME})\*\*|(?<![\w/$~@-])(?P<bare>{_NAME}))[ ]\Z"
)
_NAME_AFTER_SKILL = re.compile(
    rf"(?:://(?P<uri>{_NAME})(?![<{{*-]|\.\w)"
    rf"|\((?:\{{? ?(?:skill|name|command) ?[:=] ?)?[\"']?/?(?P<tool>{_NAME})(?=[\"') ,])"
    rf"|(?:\*\*)?:?(?:\*\*)? `(?P<called>{_NAME})`(?![a-z]))"
)


class Mention(Struct, frozen=True):
    offset: int
    """Of the name, without the marks round it."""
    name: str
    form: Form


def mentions(text: str, plugins: Container[str]) -> Iterator[Mention]:
    """Every possible name in the text. Where two forms match at one offset, the one that counts comes first."""
    for match in _SLASH.finditer(text):
        yield Mention(match.start() + 1, match[1] or match[2], "slash")
    for match in _DOLLAR.finditer(text):
        yield Mention(match.start(1), match[1], "dollar")
    yield from _beside_the_word_skill(text)
    yield from _beside_other_words_for_a_skill(text)
    for pattern in _TERMS:
        for match in pattern.finditer(text):
            yield Mention(match.start(1), match[1], "term")
    if "://skill/" in text:
        for match in re.finditer(rf"majordomus://skill/({_NAME})(?![<{{*-])", text):
            yield Mention(match.start(1), match[1], "uri")
    if "~/." in text:
        for match in re.finditer(rf"~/\.[\w/.-]{{1,40}}?/skills/({_ID})(?![<{{*-]|\.\w|/SKILL)", text):
            yield Mention(match.start(1), match[1], "install")
    if plugins:
        yield from _plugin_names(text, plugins)
    if "/SKILL.md" in text:
        yield from _skill_paths(text)


def bare_names(text: str) -> Iterator[Mention]:
    """The name in "use sort-mail". Only a name that is known to have been a skill's can be told from English so."""
    for verb in _VERBS:
        for match in re.finditer(f"{verb}({_HYPHENATED}){_END_OF_A_BARE_NAME}", text):
            yield Mention(match.start(1), match[1], "word")


def names_in_cells(text: str) -> Iterator[Mention]:
    """Each name in code or bold that is a whole cell of a table."""
    for match in re.finditer(rf"\| *(`|\*\*)({_NAME})\1 *(?=\|)", text):
        yield Mention(match.start(2), match[2], "term")


def _beside_the_word_skill(text: str) -> Iterator[Mention]:
    for word in _SKILL_WORD.finditer(text):
        start = word.start() - 1  # the pattern starts at "kill"
        end = word.end()
        if text.startswith("s", end):
            continue
        if after := _name_after(text, start, end):
            yield after
        if before := _name_before(text, start):
            yield before


def _beside_other_words_for_a_skill(text: str) -> Iterator[Mention]:
    """As in "the `sort-mail` sub-skill", "the Skill tool with `sort-mail`", or in Chinese, Japanese or Korean."""
    for pattern in _CALLED_A_SKILL:
        for match in pattern.finditer(text):
            yield Mention(match.start(1), match[1], "called")


def _name_after(text: str, start: int, end: int) -> Mention | None:
    """The name that follows the word "skill", which lies between `start` and `end`."""
    match = _NAME_AFTER_SKILL.match(text, end)
    if not match:
        return None
    if match["uri"]:
        return Mention(match.start("uri"), match["uri"], "uri")
    if match["called"]:
        return Mention(match.start("called"), match["called"], "called")
    if text[start] == "S":  # the tool has a capital; "skill(s)" is English
        return Mention(match.start("tool"), match["tool"], "tool")
    return None


def _name_before(text: str, start: int) -> Mention | None:
    """The name in front of the word "skill", which begins at `start`."""
    if text[start - 1 : start] != " ":
        return None
    earliest = max(start - 90, 0)
    previous_space = text.rfind(" ", earliest, start - 1)
    match = _NAME_BEFORE_SKILL.search(text, max(previous_space, earliest), start)
    if not match or not match.lastgroup:
        return None
    markup = match.lastgroup
    name = match[markup]
    is_marked_as_a_name = markup == "code" or (markup == "bold" and "-" in name)
    return Mention(match.start(markup), name, "called" if is_marked_as_a_name else "word")


def _plugin_names(text: str, plugins: Container[str]) -> Iterator[Mention]:
    for match in re.finditer(rf":(?<=\w:)(?=[a-z])({_ID}){_END_OF_NAME}(?!://)", text):
        colon = match.start()
        before_colon = text[max(colon - 70, 0) : colon]
        before_plugin = before_colon.rstrip("abcdefghijklmnopqrstuvwxyz0123456789-")
        plugin = before_colon[len(before_plugin) :]
        if plugin in plugins and not before_plugin.endswith(("/", "$", ":", ".", "@", "_")):
            yield Mention(colon - len(plugin), f"{plugin}:{match[1]}", "plugin")


def _skill_paths(text: str) -> Iterator[Mention]:
    for match in re.finditer(r"/SKILL\.md(?!\.?\w)", text):
        before = text[max(match.start() - 300, 0) : match.start()]
        last_word = before.rpartition(" ")[2]
        folder = re.split(r"[\s`\"'(|=,;]|\*\*(?!/)", last_word)[-1]
        # A "[" opens a link's text, unless it is closed within the path, as in [name]/SKILL.md.
        folder = folder.lstrip("@" if "]" in folder else "[@")
        if folder and "://" not in folder:
            yield Mention(match.start() - len(folder), folder + match[0], "path")
