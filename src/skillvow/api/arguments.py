"""Checking the arguments of a public function against its annotations.

An argument of a neighbouring type is converted, so that the function gets what it declares: a set becomes a list, a
`Path` becomes a string, and 1 becomes True. Anything else raises `SkillvowError`.
"""

import functools
import inspect
import operator
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from skillvow.core.errors import SkillvowError

_WORDS_FOR_FALSE = ("false", "no", "off", "0")
_TYPE_NAMES: dict[Any, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    NoneType: "None",
    Mapping: "a mapping",
    Callable: "a function",
}


class _WrongTypeError(Exception):
    """The value does not fit the annotation."""


def with_checked_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, with the same signature and docstring, that checks its arguments first."""
    signature = inspect.signature(function)
    annotations = get_type_hints(function)

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        call = signature.bind(*args, **kwargs)
        for name, value in call.arguments.items():
            parameter = signature.parameters[name].replace(annotation=annotations[name])
            if parameter.kind is parameter.VAR_POSITIONAL:
                call.arguments[name] = tuple(_argument(function.__name__, parameter, item) for item in value)
            else:
                call.arguments[name] = _argument(function.__name__, parameter, value)
        return function(*call.args, **call.kwargs)

    checked.__module__ = "skillvow"  # pickle, and so a process pool, looks the function up there
    return checked


def _argument(function_name: str, parameter: inspect.Parameter, value: Any) -> Any:
    if parameter.name == "skills" and isinstance(value, str):
        value = [value]
    try:
        return _convert(value, parameter.annotation)
    except _WrongTypeError:
        if _means_not_given(value, parameter):
            return parameter.default
        expected = _describe(parameter.annotation)
        raise SkillvowError(
            f"{function_name}(): `{parameter.name}` must be {expected}, not {reprlib.repr(value)}"
        ) from None


def _means_not_given(value: Any, parameter: inspect.Parameter) -> bool:
    """Whether None, False or () stands for an option that is left out, as in `route(None, facts=facts)`.

    For a path it never does: `verify(None)` must not check whichever folder happens to be the current one.
    """
    if parameter.default is parameter.empty or _is_path(parameter.annotation):
        return False
    return value is None or value is False or (isinstance(value, tuple) and not value)


def _is_path(annotation: Any) -> bool:
    return os.PathLike[str] in get_args(annotation)


def _convert(value: Any, annotation: Any) -> Any:
    kind = get_origin(annotation) or annotation
    members = get_args(annotation)
    if kind is Any or (value is None and NoneType in members):
        return value
    if kind in (Union, UnionType):
        return _path(value) if _is_path(annotation) else _one_of(value, members)
    if kind in (Sequence, Iterable, list):
        return [_convert(item, members[0]) for item in _items(value)]
    if kind is tuple:
        return _tuple(value, members)
    if kind in (Mapping, dict):
        return {_convert(key, members[0]): _convert(item, members[1]) for key, item in _pairs(value)}
    if kind is Literal:
        _require(value in members)
        return value
    return _scalar(value, kind)


def _scalar(value: Any, kind: type) -> Any:
    if kind is bool:
        # A flag is read by its truth, as Python does. Only `fix="no"` is refused, since it would mean yes.
        _require(not (isinstance(value, str) and value.lower() in _WORDS_FOR_FALSE))
        return bool(value)
    if isinstance(value, kind):
        return value
    if kind is str:
        return _path(value)
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind in (int, float) and hasattr(value, "__index__"):
        return operator.index(value)
    if kind is float and hasattr(value, "__float__"):
        return float(value)
    raise _WrongTypeError


def _path(value: Any) -> str:
    try:
        path = os.fspath(value)
        encoded = os.fsencode(path)
    except (TypeError, UnicodeEncodeError):
        raise _WrongTypeError from None
    if not isinstance(path, str) or b"\0" in encoded:
        raise _WrongTypeError
    return path


def _one_of(value: Any, annotations: tuple[Any, ...]) -> Any:
    for annotation in annotations:
        try:
            return _convert(value, annotation)
        except _WrongTypeError:
            continue
    raise _WrongTypeError


def _items(value: Any) -> list[Any]:
    """The items of a list, a set, a generator or the like. A string is not taken for a list of letters."""
    _require(isinstance(value, Iterable) and not isinstance(value, str | bytes))
    return list(value)


def _tuple(value: Any, annotations: tuple[Any, ...]) -> tuple[Any, ...]:
    items = _items(value)
    _require(len(items) == len(annotations))
    return tuple(_convert(item, annotation) for item, annotation in zip(items, annotations, strict=True))


def _pairs(value: Any) -> Iterable[tuple[Any, Any]]:
    """The entries of a mapping, or of a list of pairs."""
    _require(not isinstance(value, str | bytes))
    try:
        return dict(value).items()
    except (TypeError, ValueError):
        raise _WrongTypeError from None


def _require(condition: bool) -> None:
    if not condition:
        raise _WrongTypeError


def _describe(annotation: Any) -> str:
    """An annotation in words.

    >>> _describe(tuple[int, int] | None)
    'a tuple of (a whole number, a whole number) or None'
    """
    kind = get_origin(annotation) or annotation
    members = get_args(annotation)
    if _is_path(annotation):
        return "a path"
    if kind in (Union, UnionType):
        return " or ".join(map(_describe, members))
    if kind in (Sequence, Iterable, list):
        return f"a list in which each item is {_describe(members[0])}"
    if kind is tuple:
        return f"a tuple of ({', '.join(map(_describe, members))})"
    if kind is Literal:
        return " or ".join(map(repr, members))
    return _TYPE_NAMES.get(kind) or f"a {kind.__name__}"
