"""The graders of `claude plugin eval`, as assertions that give that tool's verdicts."""

import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from skillvow.cases.assertions import (
    FOUND,
    NOT_FOUND,
    REGEX_FLAGS,
    AllOf,
    CallPattern,
    Dialect,
    FileExists,
    MatchesRegex,
    Order,
    Pattern,
    Rubric,
    RunPart,
    Target,
    ToolCalls,
    ToolOrder,
    Unsupported,
    WorkspaceFiles,
)
from skillvow.cases.fields import Field
from skillvow.cases.model import Assertion

_RUN_PARTS = {"last_message": RunPart.ANSWER, "files": RunPart.CREATED_PATHS, "trace": RunPart.JSON_TRACE}


class GraderEntry(NamedTuple):
    """A grader as it is written: an item in `case.yaml`, or a Markdown file in `graders/`."""

    name: str
    settings: Field
    body: str = ""


def assertion_of(grader: GraderEntry) -> Assertion:
    return replace(_unweighted(grader), weight=grader.settings["weight"].number(1))


def _unweighted(grader: GraderEntry) -> Assertion:
    name, settings, body = grader
    type_name = str(settings["type"].value)
    target = _target(settings["target"] or settings["focus"])
    if type_name == "llm" and target:
        if target is RunPart.JSON_TRACE:
            target = RunPart.TRACE  # recordings hold the judge's answers for this text
        return Rubric(name=name, criterion=settings["criteria"].text(body), target=target)
    if type_name == "regex" and target:
        return _regex(grader, target)
    if type_name == "file_exists":
        glob = settings["path"].text().removeprefix("./")
        return FileExists(name=name, glob=glob, expected=settings["exists"].flag(True), created_only=True)
    if type_name == "tool_used":
        minimum = settings["min"].number(1)
        return ToolCalls(name=name, call=_call(settings), minimum=minimum, maximum=settings["max"].number(math.inf))
    if type_name == "tool_order":
        calls = (_call(settings["before"]), _call(settings["after"]))
        return ToolOrder(name=name, calls=calls, order=Order.FIRSTS_IN_ORDER)
    return Unsupported(name=name, type_name=type_name)


def _target(target: Field) -> Target | None:
    """None for a target that we do not know."""
    if isinstance(target.value, dict):
        return WorkspaceFiles(target["path"].workspace_path()) if target["path"] else None
    return _RUN_PARTS.get(target.text("last_message"))


def _regex(grader: GraderEntry, target: Target) -> Assertion:
    """A file that is not there fails the grader, even one that asks for no match."""
    name, settings, body = grader
    pattern = _pattern(settings["pattern"].text(body or None), settings["flags"].text(""))
    counts = _passing_counts(settings["match"].text("contains"))
    assertion = MatchesRegex(
        name=name, pattern=pattern.source, dialect=pattern.dialect, flags=pattern.flags, target=target, counts=counts
    )
    if isinstance(target, WorkspaceFiles) and counts is not None and 0 in counts:
        return AllOf(name=name, parts=(FileExists(name=name, glob=target.glob), assertion))
    return assertion


def _call(call: Field) -> CallPattern:
    """A tool's name, or a mapping with `tool` and `input_match`."""
    if not isinstance(call.value, dict):
        return CallPattern(tool=_exactly(call.text()))
    input_match = _pattern(call["input_match"].text()) if call["input_match"] else None
    return CallPattern(tool=_exactly(call["tool"].text()), input=input_match)


def _exactly(tool: str) -> Pattern:
    return Pattern(f"^{re.escape(tool)}$")


def _pattern(source: str, letters: str = "") -> Pattern:
    """Without the flag `u` or `v`, JavaScript reads `\\p{L}` as the text `p{L}`."""
    flags = re.NOFLAG
    for letter, flag in REGEX_FLAGS.items():
        if letter in letters:
            flags |= flag
    if "u" not in letters and "v" not in letters:
        source = re.sub(r"\\([pP])|\\.", lambda escape: escape[1] or escape[0], source)
    return Pattern(source, Dialect.JAVASCRIPT, flags)


def _passing_counts(match: str) -> range | None:
    """`match` is `contains`, `not_contains` or `count:3`."""
    if match == "contains":
        return FOUND
    if match == "not_contains":
        return NOT_FOUND
    if exact := re.fullmatch(r"count:(0|[1-9][0-9]{0,17})", match):
        return range(int(exact[1]), int(exact[1]) + 1)
    if match.startswith("count:"):
        return range(0)  # no number of matches equals `count:many`
    return None
