"""Checks in CEL. An expression can read its variables and nothing else."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from skillvow.core.text import one_line

VARIABLES = ("input", "output", "text", "changed")
_STRING = r"""[rR]"[^"]*"|[rR]'[^']*'|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_MACRO = r"\.(all|exists_one|exists|map|filter)\s*\("
_ERROR_NOISE = r"^.*?<input>:-?\d+:-?\d+: |^[A-Z_]+: | \(in container ''\)"
_BATCH_SIZE = 250
_MAX_BATCHES = 50_000


class CheckError(Exception):
    """An expression that does not compile, or that fails on its data."""


class TooManyStepsError(CheckError):
    """An expression that the engine gives up on. It is unchecked, not violated."""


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
        cel.FunctionDecl("_held", [cel.Overload("_held", cel.Type.DYN, [cel.Type.INT])]),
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


def compile_error(expression: str) -> str | None:
    """Why the expression cannot be used as a check, or None."""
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


def holds(expression: str, variables: Mapping[str, Any]) -> bool:
    """Evaluate a check. Raises `CheckError` if it does not compile, or fails on this data."""
    _compile(expression)
    used = {name: _with_big_integers_as_doubles(variables[name]) for name in variables_of(expression)}
    result = _BatchedEvaluator(used).value(expression)
    if not isinstance(result, bool):
        raise CheckError("it does not give true or false")
    return result


def _with_big_integers_as_doubles(value: Any) -> Any:
    """The engine refuses a whole variable that has one integer past 64 bits in it."""
    if isinstance(value, dict):
        return {key: _with_big_integers_as_doubles(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_big_integers_as_doubles(item) for item in value]
    if type(value) is int and not -(2**63) <= value < 2**63:
        return float(max(min(value, 10**308), -(10**308)))
    return value


class _BatchedEvaluator:
    """The engine stops after 10,000 steps of any loop, and its `map` and `filter` take quadratic time.

    So each outermost macro is run here over its list in batches, and the engine sees the result as `_held(n)`.
    """

    def __init__(self, variables: dict[str, Any]) -> None:
        from cel_expr_python import cel

        self._values: list[Any] = []
        self._batches = 0
        lookup = cel.Function("_held", [cel.Type.INT], False, self._values.__getitem__, cel.Type.DYN)
        self._activation = _environment().Activation(variables, [lookup])

    def value(self, expression: str) -> Any:
        search_from = 0
        while macro := re.compile(_MACRO).search(masked := _mask_strings(expression), search_from):
            start, end = _receiver_start(masked, macro.start()), _closing_bracket_end(masked, macro.end())
            try:
                items = self._run(expression[start : macro.start()])
                result = self._macro(
                    macro[1], list(items) if isinstance(items, dict) else items, expression[macro.start() : end]
                )
            except TooManyStepsError:
                raise
            except CheckError:
                search_from = end  # left to the engine, since `&&`, `||` or `?:` may yet step around the error
                continue
            self._values.append(result)
            expression, search_from = f"{expression[:start]}_held({len(self._values) - 1}){expression[end:]}", start
        return self._run(expression)

    def _macro(self, name: str, items: Any, call: str) -> Any:
        if not isinstance(items, list):
            raise CheckError("not a list")
        if name == "exists_one":
            return len(self._macro("filter", items, call.replace("exists_one", "filter", 1))) == 1
        slot, results, at, size = len(self._values), [], 0, _BATCH_SIZE
        self._values.append(None)
        while at < len(items):
            self._values[slot] = items[at : at + size]
            self._batches += 1
            try:
                part = self._run(f"_held({slot}){call}")
            except TooManyStepsError:
                if size == 1 or self._batches > _MAX_BATCHES:
                    raise
                size = max(size // 8, 1)
                continue
            if part is (name == "exists"):
                return part
            results += part if isinstance(part, list) else []
            at += size
        return results if name in ("map", "filter") else name == "all"

    def _run(self, expression: str) -> Any:
        try:
            result = _compile(expression).eval(self._activation)
            failed, value = result.type().name() == "ERROR", result.plain_value()
        except (RuntimeError, TypeError, ValueError) as error:
            if "budget" in str(error):
                raise TooManyStepsError("it takes too many steps on this much data") from None
            failed, value = True, error
        if failed:
            raise CheckError(one_line(re.sub(r"^[A-Z_]+: ", "", str(value)), 200))
        return value


def _closing_bracket_end(masked: str, at: int) -> int:
    """Just past the bracket that closes the one before `at`."""
    depth = 1
    while depth and at < len(masked):
        depth += (masked[at] in "([{") - (masked[at] in ")]}")
        at += 1
    return at


def _receiver_start(masked: str, at: int) -> int:
    """Where the chain of names, calls and indexes that ends at `at` starts."""
    depth = 0
    while at:
        before = masked[at - 1]
        depth += (before in ")]}") - (before in "([{")
        continues = before.isalnum() or before in "_.([{" or (before.isspace() and masked[at:].lstrip().startswith("."))
        if depth < 0 or not (depth or continues):
            break
        at -= 1
    return at
