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
_BATCH = 250
_MOST_BATCHES = 50_000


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

    kind = cel.Type
    declared = [
        cel.FunctionDecl("unique", [cel.Overload("unique", kind.BOOL, [kind.LIST], impl=_unique)]),
        cel.FunctionDecl("indexed", [cel.Overload("indexed", kind.LIST, [kind.LIST], impl=_indexed)]),
        cel.FunctionDecl("_held", [cel.Overload("_held", kind.DYN, [kind.INT])]),
    ]
    variables = dict.fromkeys(VARIABLES, kind.DYN)
    return cel.NewEnv(variables=variables, functions=declared, extensions=[ext_strings.ExtStrings()])


@cache
def _compiled(expression: str) -> Any:
    try:
        return _environment().compile(expression)
    except (RuntimeError, TypeError, ValueError) as error:  # its message may be cut in the middle of a character
        first = re.sub(r"^.*?<input>:-?\d+:-?\d+: |^[A-Z_]+: | \(in container ''\)", "", str(error).partition("\n")[0])
        raise CheckError(one_line(first, 200)) from None


def compile_error(expression: str) -> str | None:
    try:
        returned = _compiled(expression).return_type().name()
    except CheckError as error:
        return str(error)
    return None if returned in ("BOOL", "DYN") else f"it gives a value of type {returned.lower()}, not true or false"


def _masked(expression: str) -> str:
    return re.sub(_STRING, lambda string: "_" * len(string[0]), expression)


def variables_of(expression: str) -> set[str]:
    """
    >>> sorted(variables_of("output.input == 'text' && size(changed) > 0"))
    ['changed', 'output']
    """
    return set(re.findall(rf"(?<![\w.])({'|'.join(VARIABLES)})\b", _masked(expression)))


def holds(expression: str, variables: Mapping[str, Any]) -> bool:
    _compiled(expression)
    result = _BatchedEvaluator({name: _fitting(variables[name]) for name in variables_of(expression)}).value(expression)
    if not isinstance(result, bool):
        raise CheckError("it does not give true or false")
    return result


def _fitting(value: Any) -> Any:
    """The value with integers past 64 bits as doubles, since one of them would make the whole variable an error."""
    if isinstance(value, dict):
        return {key: _fitting(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_fitting(item) for item in value]
    if type(value) is int and not -(2**63) <= value < 2**63:
        return float(max(min(value, 10**308), -(10**308)))
    return value


class _BatchedEvaluator:
    """The engine stops after 10,000 steps of any loop, and its `map` and `filter` take quadratic time.

    So each outermost macro is run here over its list in batches, and the engine sees the result as `_held(n)`.
    """

    def __init__(self, variables: dict[str, Any]) -> None:
        from cel_expr_python import cel

        self._held: list[Any] = []
        self._batches = 0
        held = cel.Function("_held", [cel.Type.INT], False, self._held.__getitem__, cel.Type.DYN)
        self._activation = _environment().Activation(variables, [held])

    def value(self, expression: str) -> Any:
        searched = 0
        while macro := re.compile(_MACRO).search(masked := _masked(expression), searched):
            start, end = _receiver_start(masked, macro.start()), _closing(masked, macro.end())
            try:
                items = self._run(expression[start : macro.start()])
                result = self._macro(
                    macro[1], list(items) if isinstance(items, dict) else items, expression[macro.start() : end]
                )
            except TooManyStepsError:
                raise
            except CheckError:
                searched = end  # left to the engine, since `&&`, `||` or `?:` may yet step around the error
                continue
            self._held.append(result)
            expression, searched = f"{expression[:start]}_held({len(self._held) - 1}){expression[end:]}", start
        return self._run(expression)

    def _macro(self, name: str, items: Any, call: str) -> Any:
        if not isinstance(items, list):
            raise CheckError("not a list")
        if name == "exists_one":
            return len(self._macro("filter", items, call.replace("exists_one", "filter", 1))) == 1
        slot, gathered, at, size = len(self._held), [], 0, _BATCH
        self._held.append(None)
        while at < len(items):
            self._held[slot] = items[at : at + size]
            self._batches += 1
            try:
                part = self._run(f"_held({slot}){call}")
            except TooManyStepsError:
                if size == 1 or self._batches > _MOST_BATCHES:
                    raise
                size = max(size // 8, 1)
                continue
            if part is (name == "exists"):
                return part
            gathered += part if isinstance(part, list) else []
            at += size
        return gathered if name in ("map", "filter") else name == "all"

    def _run(self, expression: str) -> Any:
        try:
            result = _compiled(expression).eval(self._activation)
            failed, value = result.type().name() == "ERROR", result.plain_value()
        except (RuntimeError, TypeError, ValueError) as error:
            if "budget" in str(error):
                raise TooManyStepsError("it takes too many steps on this much data") from None
            failed, value = True, error
        if failed:
            raise CheckError(one_line(re.sub(r"^[A-Z_]+: ", "", str(value)), 200))
        return value


def _closing(masked: str, at: int) -> int:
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
