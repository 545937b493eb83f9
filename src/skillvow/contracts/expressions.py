"""Checks in CEL. An expression can read its variables and nothing else.

The engine runs only in the worker process, which limits its memory and time.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any

from skillvow.core.text import one_line
from skillvow.core.worker import OverLimitError, call_limited

VARIABLES = ("input", "output", "text", "changed")
NO_ENGINE = "CEL checks need the package cel-expr-python, which is not installed and has no build for some systems"
_STRING = r"""[rR]"[^"]*"|[rR]'[^']*'|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_ERROR_NOISE = r"^.*?<input>:-?\d+:-?\d+: |^[A-Z_]+: | \(in container ''\)"


class CheckError(Exception):
    """An expression that does not compile, or that fails on its data."""


class TooManyStepsError(CheckError):
    """An expression that the engine gives up on. It is unchecked, not violated."""


class CheckTooLargeError(CheckError):
    """An expression that needs more memory or time than a check may have."""


@cache
def has_engine() -> bool:
    return find_spec("cel_expr_python") is not None


def _unique(items: list[Any]) -> bool:
    return len({json.dumps(item, sort_keys=True, default=str) for item in items}) == len(items)


def _indexed(items: list[Any]) -> list[dict[str, Any]]:
    return [{"index": index, "value": value} for index, value in enumerate(items)]


@cache
def _environment() -> Any:
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_strings

    functions = [
        cel.FunctionDecl("unique", [cel.Overload("unique", cel.Type.BOOL, [cel.Type.LIST], impl=_unique)]),
        cel.FunctionDecl("indexed", [cel.Overload("indexed", cel.Type.LIST, [cel.Type.LIST], impl=_indexed)]),
    ]
    variables = dict.fromkeys(VARIABLES, cel.Type.DYN)
    return cel.NewEnv(variables=variables, functions=functions, extensions=[ext_strings.ExtStrings()])


@cache
def _compile(expression: str) -> Any:
    try:
        return _environment().compile(expression)
    except (RuntimeError, TypeError, ValueError) as error:  # its message may be cut in the middle of a character
        first_line = str(error).partition("\n")[0]
        raise CheckError(one_line(re.sub(_ERROR_NOISE, "", first_line), 200)) from None


@cache
def compile_error(expression: str) -> str | None:
    """Why the expression cannot be used as a check, or None. With no engine, no fault is known."""
    if not has_engine():
        return None
    try:
        return call_limited(_compile_error, expression)
    except OverLimitError:
        return "it needs too much memory or time"


def _compile_error(expression: str) -> str | None:
    try:
        result_type = _compile(expression).return_type().name()
    except CheckError as error:
        return str(error)
    if result_type in ("BOOL", "DYN"):
        return None
    return f"it gives a value of type {result_type.lower()}, not true or false"


def _mask_strings(expression: str) -> str:
    """The expression with each string literal blanked out, at the same length."""
    return re.sub(_STRING, lambda string: "_" * len(string[0]), expression)


def variables_of(expression: str) -> set[str]:
    """The variables that the expression reads.

    >>> sorted(variables_of("output.input == 'text' && size(changed) > 0"))
    ['changed', 'output']
    """
    return set(re.findall(rf"(?<![\w.])({'|'.join(VARIABLES)})\b", _mask_strings(expression)))


def fields_of(expression: str) -> list[tuple[str, ...]]:
    """Each variable that the expression reads, with the fields that follow it.

    >>> fields_of("output.epic.title.size() > 0 && text.contains('input.x')")
    [('output', 'epic', 'title'), ('text',)]
    """
    pattern = rf"(?<![\w.])(?:{'|'.join(VARIABLES)})\b(?:\.\w+\b(?!\s*\())*"
    return [tuple(path.split(".")) for path in dict.fromkeys(re.findall(pattern, _mask_strings(expression)))]


def holds(expression: str, variables: Mapping[str, Any]) -> bool:
    """Evaluate a check. Raises `CheckError` if it does not compile, or fails on this data."""
    if not has_engine():
        raise CheckError(NO_ENGINE)
    used = {name: variables[name] for name in variables_of(expression)}
    try:
        return call_limited(_evaluate, expression, used)
    except OverLimitError:
        raise CheckTooLargeError("its check needs too much memory or time") from None


def _evaluate(expression: str, variables: dict[str, Any]) -> bool:
    try:
        value = _compile(expression).eval(data=_with_big_integers_as_doubles(variables))
        if value.type().name() == "ERROR":
            raise _evaluation_error(str(value.plain_value()))
        result = value.plain_value()
    except (RuntimeError, TypeError, ValueError) as error:
        if "budget" in str(error):  # the engine has no type for this error
            raise TooManyStepsError("it takes too many steps on this much data") from None
        raise _evaluation_error(str(error)) from None
    if not isinstance(result, bool):
        raise CheckError("it does not give true or false")
    return result


def _evaluation_error(message: str) -> CheckError:
    return CheckError(one_line(re.sub(r"^[A-Z_]+: ", "", message[:1000]), 200))


def _with_big_integers_as_doubles(value: Any) -> Any:
    """The engine refuses a whole variable that has one integer past 64 bits in it."""
    if isinstance(value, dict):
        return {key: _with_big_integers_as_doubles(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_big_integers_as_doubles(item) for item in value]
    if type(value) is int and not -(2**63) <= value < 2**63:
        return float(max(min(value, 10**308), -(10**308)))
    return value
