"""PyYAML's errors, in words for the person who typed the file. They differ from each other only in their wording."""

import yaml

from skillvow.core.errors import SkillvowError, too_deep_error

_PLAIN_WORDS = {
    "mapping values are not allowed": "an unquoted ': ' in a value",
    "cannot start any token": "an unquoted value starts with a backtick, `@` or `%`",
    "expected alphabetic or numeric": "an unquoted value starts with `*` or `&`",
    "sequence entries are not allowed": "a list starts on the line of its key",
    "expected comment or line break": "text follows `>` or `|`, and must start on the next line",
    "unknown escape": "a backslash in double quotes starts an escape; double it",
    "expected ',' or ']'": "a list lacks a comma or its closing `]`",
    "expected ',' or '}'": "a mapping lacks a comma or its closing `}`",
    "could not find expected ':'": "a line has neither a `key:` nor an indent",
}
_ENDS_A_BLOCK = ("did not find expected key", "did not find expected '-' indicator")


def syntax_error(error: yaml.MarkedYAMLError, text: str, path: str, first_line: int) -> SkillvowError:
    problem = error.problem or ""
    if "nesting depth" in problem:
        return too_deep_error(path, first_line)
    mark = error.problem_mark
    is_unclosed = "end of stream" in problem or "expected ':'" in problem
    if is_unclosed and error.context_mark:
        # Point at where the value starts, not at where the parser gave up.
        mark = error.context_mark
    line = first_line + mark.line if mark else first_line
    return SkillvowError(f"not YAML: {_cause(error, text)}", path, line)


def _cause(error: yaml.MarkedYAMLError, text: str) -> str:
    problem = error.problem or "it does not parse"
    line, column = _place(error, text)
    if "\t" in line.removesuffix(line.lstrip()):
        return "a tab indents this line; use spaces"
    if "end of stream" in problem and "quoted" in (error.context or ""):
        return "a quote is never closed"
    if problem in _ENDS_A_BLOCK and line[:column].rstrip().endswith(('"', "'", "]", "}")):
        return "text follows a closing quote or bracket"
    if problem in _ENDS_A_BLOCK and not line[:column].strip():
        return "this line does not fit under the one above; check its indent"
    return next((words for sign, words in _PLAIN_WORDS.items() if sign in problem), problem)


def _place(error: yaml.MarkedYAMLError, text: str) -> tuple[str, int]:
    """The text of the line at which the parser gave up, and the column."""
    mark = error.problem_mark
    lines = text.split("\n")
    if mark is None or mark.line >= len(lines):
        return "", 0
    return lines[mark.line], mark.column
