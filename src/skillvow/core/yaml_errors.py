"""PyYAML's errors, in words for the person who typed the file. They differ from each other only in their wording."""

import re

import yaml

from skillvow.core.errors import SkillvowError, too_deep_error

_PLAIN_WORDS = {
    "mapping values are not allowed": "an unquoted ': ' in a value",
    "cannot start any token": "an unquoted value starts with a backtick, `@` or `%`",
    "expected alphabetic or numeric": "an unquoted value starts with `*` or `&`",
    "sequence entries are not allowed": "a list starts on the line of its key",
    "expected comment or line break": "text follows `>` or `|`, and must start on the next line",
    "unknown escape": "a backslash in double quotes starts an escape; double it",
    "expected hexdecimal": "a backslash in double quotes starts an escape; double it",
    "expected ',' or ']'": "a list lacks a comma or its closing `]`",
    "expected ',' or '}'": "a mapping lacks a comma or its closing `}`",
    "could not find expected ':'": "a line has neither a `key:` nor an indent",
}
_CLOSING_MARKS = ('"', "'", "]", "}")
_ENDS_A_BLOCK = ("did not find expected key", "did not find expected '-' indicator")


def syntax_error(error: yaml.MarkedYAMLError, text: str, path: str, first_line: int) -> SkillvowError:
    problem = error.problem or ""
    if "nesting depth" in problem:
        return too_deep_error(path, first_line)
    mark = error.problem_mark
    is_unclosed = "end of stream" in problem or "expected ':'" in problem
    runs_past_its_key = "expected ',' or" in problem and not _line_at(mark, text).startswith(" ")
    if (is_unclosed or runs_past_its_key) and error.context_mark:
        # Point at where the value starts, not at where the parser gave up.
        mark = error.context_mark
    line = first_line + mark.line if mark else first_line
    return SkillvowError(f"not YAML: {_cause(error, text)}", path, line)


def _cause(error: yaml.MarkedYAMLError, text: str) -> str:
    problem = error.problem or "it does not parse"
    if re.match(r" *\t", _line_at(error.problem_mark, text)):
        return "a tab indents this line; use spaces"
    if "end of stream" in problem and "quoted" in (error.context or ""):
        return "a quote is never closed"
    if problem in _ENDS_A_BLOCK and error.problem_mark:
        return _why_a_block_ends(error.problem_mark, text)
    if "expected ':'" in problem and re.match(r" *[\w-]+:(?!//)", _line_at(error.context_mark, text)):
        return "a colon needs a space after it"
    return next((words for sign, words in _PLAIN_WORDS.items() if sign in problem), problem)


def _why_a_block_ends(mark: yaml.Mark, text: str) -> str:
    on_its_line = _line_at(mark, text)[: mark.column].rstrip()
    if on_its_line.endswith(_CLOSING_MARKS):
        return "text follows a closing quote or bracket"
    line_above = "\n".join(text.split("\n")[: mark.line]).rstrip().rpartition("\n")[2]
    if line_above.endswith(_CLOSING_MARKS):
        return "text follows a closing quote or bracket, or its indent is wrong"
    if re.search(r"\S +#", line_above):
        return "a ` #` on the line above starts a comment, which ends the value"
    return "this line does not fit under the one above; check its indent"


def _line_at(mark: yaml.Mark | None, text: str) -> str:
    lines = text.split("\n")
    return lines[mark.line] if mark and mark.line < len(lines) else ""
