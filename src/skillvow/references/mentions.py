"""Every way in which a text can name a skill. Whether the name means one is decided elsewhere.

Each pattern starts with a literal and looks behind afterwards, which lets `re` skip ahead at the speed of `str.find`.
"""

import re
from collections.abc import Container, Iterator
from typing import Literal

Form = Literal["uri", "path", "list", "key", "slash", "dollar", "plugin", "tool", "called", "term", "install", "word"]
Mention = tuple[int, str, Form]
"""The offset of the name, the name, and how it is written."""

_ID = r"[^\W_]++(?:[-_][^\W_]++)*+"
_FULL = rf"{_ID}(?::{_ID})?+"
_HYPHENATED = r"[a-z0-9]++(?:-[a-z0-9]++)++"
_ENDS = r"(?![/<{*=-]|\.\w|:\w)"
_SLASH = re.compile(rf"/(?<![^\s`*(\[\"'“|→（：、，]/)({_FULL}){_ENDS}|/(?<=\*\*/)({_FULL})(?=\*\*)")
_DOLLAR = re.compile(rf"\$(?<![^\s`*(\[\"']\$)(?=[a-z])({_FULL}){_ENDS}")
_TERMS = (re.compile(rf"`({_HYPHENATED})`"), re.compile(rf"\*\*({_HYPHENATED}):?\*\*"))
_SKILL_WORD = re.compile(r"kill(?<=[Ss]kill)(?<![\w/.-].kill)(?![^\W_s]|-|s\w)")
_BEFORE_WORD = re.compile(rf"(?:`({_FULL})`(?:\*\*)?|\*\*({_FULL})\*\*|(?<![\w/$-])({_FULL}))[ ]\Z")
_AFTER_WORD = re.compile(
    rf"(?:://(?P<uri>{_FULL})(?![<{{*-])"
    rf"|\((?:\{{? ?(?:skill|name|command) ?[:=] ?)?[\"']?/?(?P<tool>{_FULL})(?=[\"') ,])"
    rf"|(?:\*\*)?:?(?:\*\*)? `(?P<called>{_FULL})`)"
)


def mentions(text: str, plugins: Container[str]) -> Iterator[Mention]:
    for match in _SLASH.finditer(text):
        yield match.start() + 1, match[1] or match[2], "slash"
    for match in _DOLLAR.finditer(text):
        yield match.start(1), match[1], "dollar"
    yield from _near_the_word(text)
    for pattern in _TERMS:
        for match in pattern.finditer(text):
            yield match.start(1), match[1], "term"
    if "://skill/" in text:
        for match in re.finditer(rf"majordomus://skill/({_FULL})(?![<{{*-])", text):
            yield match.start(1), match[1], "uri"
    if "~/." in text:
        for match in re.finditer(rf"~/\.[\w/.-]{{1,40}}?/skills/({_ID})(?![<{{*-]|\.\w|/SKILL)", text):
            yield match.start(1), match[1], "install"
    if plugins:
        yield from _qualified(text, plugins)
    if "/SKILL.md" in text:
        yield from _paths(text)


def _near_the_word(text: str) -> Iterator[Mention]:
    """Names on either side of the word "skill"."""
    for word in _SKILL_WORD.finditer(text):
        start, end = word.start() - 1, word.end()
        if text[end : end + 1] == "s":
            continue
        if (after := _AFTER_WORD.match(text, end)) and (after.lastgroup != "tool" or text[start] == "S"):
            form: Form = "uri" if after["uri"] else "tool" if after["tool"] else "called"
            yield after.start(form), after[form], form
        if text[start - 1 : start] == " ":
            window = max(text.rfind(" ", max(start - 90, 0), start - 1), start - 90, 0)
            if (before := _BEFORE_WORD.search(text, window, start)) and (group := before.lastindex):
                marked = group == 1 or (group == 2 and "-" in before[group])
                yield before.start(group), before[group], "called" if marked else "word"


def _qualified(text: str, plugins: Container[str]) -> Iterator[Mention]:
    for match in re.finditer(rf":(?<=\w:)(?=[a-z])({_ID}){_ENDS}", text):
        before = text[max(match.start() - 70, 0) : match.start()]
        head = before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789-")
        if (plugin := before[len(head) :]) in plugins and not head.endswith(("/", "$", ":", ".", "@", "_")):
            yield match.start() - len(plugin), f"{plugin}:{match[1]}", "plugin"


def _paths(text: str) -> Iterator[Mention]:
    for match in re.finditer(r"/SKILL\.md(?!\.?\w)", text):
        head = re.split(r"[\s`\"'(|=,;]|\*\*(?!/)", text[max(match.start() - 300, 0) : match.start()])[-1]
        head = head.lstrip("@") if "]" in head else head.lstrip("[@")
        if head and "://" not in head:
            yield match.start() - len(head), head + match[0], "path"
