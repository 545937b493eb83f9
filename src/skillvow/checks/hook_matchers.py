"""Matchers of Claude Code's hooks that fit nothing, or fit everything by mistake."""

import re
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import KeyPath, as_list, mapping
from skillvow.hosts.agents import CLAUDE_TOOLS
from skillvow.hosts.manifest_shapes import CLAUDE_SESSION_STARTS, CLAUDE_TOOL_EVENTS

_TOOL = "|".join(CLAUDE_TOOLS)
_WITH_ARGUMENTS = (
    rf"({_TOOL})\((?:[\w/]{{2}}|\*[.*)])[^()|]*\)?"  # Bash(git push*)
    rf"|({_TOOL})(?::|\.\*\w+ )[^|]*"  # Bash:git, Bash.*git push
    rf"|tool(?:_name)? ?== ?[\"']({_TOOL})[\"'][^|]*"  # tool == "Bash" && ...
)
_GLOB_OF_FILES = r"(?:\*\*/)?\*\.(?:\w+|\{[\w,]+\})"
_GROUP_OF_ALTERNATIVES = r"\([^()]*\|[^()]*\)"
_ENDS_OF_A_NAME = r"(?:Task|Bash)\([A-Z][a-z]\w*(?:\|[A-Z]\w*)*\)"
"""As in `Task(Create|Update)`, which fits the tool TaskCreate."""
_ONLY_NAMES = r"[\w-]+(?: *[|,] *[\w-]+)*"
"""Claude Code compares each of these names as a whole. Any other matcher is a regular expression."""


def faulty_matchers(event: str, groups: Any, where: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """The place of each, and a message."""
    for index, group in enumerate(as_list(groups)):
        matcher = mapping(group).get("matcher")
        if not isinstance(matcher, str):
            continue
        place = (*where, index, "matcher")
        if event in CLAUDE_TOOL_EVENTS and re.match(r"\(?tool(?:_name)? ?==.*\|\|", matcher):
            yield place, f"the matcher '{matcher}' is read as a regular expression, whose `||` fits every tool"
        elif event in CLAUDE_TOOL_EVENTS and (advice := _advice_for_a_tool(matcher)):
            yield place, f"the matcher '{matcher}' fits no tool, so the hook never runs; {advice}"
        elif event == "SessionStart" and _fits_no_start(matcher):
            starts = ", ".join(CLAUDE_SESSION_STARTS)
            yield place, f"the matcher '{matcher}' is none of {starts}, so the hook never runs"


def _advice_for_a_tool(matcher: str) -> str | None:
    """A matcher sees only the tool's name, in its own letter case."""
    if re.search(_ENDS_OF_A_NAME, matcher):
        return None
    if re.fullmatch(rf"{_GLOB_OF_FILES}(?: *[|,] *{_GLOB_OF_FILES})*", matcher):
        return "write 'Edit|Write', and move the files to the hook's `if`"
    alternatives = re.sub(_GROUP_OF_ALTERNATIVES, "(any)", matcher).split("|")
    calls = [re.fullmatch(_WITH_ARGUMENTS, each) for each in alternatives]
    if all(calls):
        tools = dict.fromkeys(call[call.lastindex] for call in calls if call and call.lastindex)
        return f"write '{'|'.join(tools)}', and move the rest to the hook's `if`"
    by_lower_case = {tool.lower(): tool for tool in CLAUDE_TOOLS}
    if all(each in by_lower_case for each in alternatives):
        return "write '" + "|".join(by_lower_case[each] for each in alternatives) + "'"
    words = matcher.split()
    if len(words) > 1 and all(word in CLAUDE_TOOLS for word in words):
        return "write '" + "|".join(words) + "'"
    return None


def _fits_no_start(matcher: str) -> bool:
    if not re.fullmatch(_ONLY_NAMES, matcher):
        return False
    return set(re.split(r"[|, ]+", matcher)).isdisjoint(CLAUDE_SESSION_STARTS)
