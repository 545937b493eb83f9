"""Every public function checks the types of its arguments."""

import importlib
import inspect
import pickle
import subprocess
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType

import pytest

import skillvow
from skillvow.api.arguments import with_checked_arguments
from skillvow.api.opening import PathLike

FUNCTIONS = [name for name in skillvow.__all__ if inspect.isfunction(getattr(skillvow, name))]
PARAMETERS = [
    (name, parameter) for name in FUNCTIONS for parameter in inspect.signature(getattr(skillvow, name)).parameters
]


def is_path(annotation):
    return set(typing.get_args(PathLike)) <= set(typing.get_args(annotation))


def wrong_values(annotation):
    if annotation is bool:
        return ["false", "No"]
    if is_path(annotation):
        return [object(), 3, False, b"a", "a\0b", Path("a\0b"), ["a"]]
    return [object(), b"a", [object()]]


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
def test_a_wrong_type_is_refused_by_name(name, parameter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = getattr(skillvow, name)
    parameters = inspect.signature(function).parameters
    required = {
        each.name: "a"
        for each in parameters.values()
        if each.default is each.empty and each.kind is not each.VAR_POSITIONAL
    }
    for value in wrong_values(typing.get_type_hints(function)[parameter]):
        with pytest.raises(skillvow.SkillvowError, match=rf"^{name}\(\): `{parameter}` must be "):
            if parameters[parameter].kind is inspect.Parameter.VAR_POSITIONAL:
                function("a", value)
            else:
                function(**required | {parameter: value})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
def test_a_default_passes_its_own_check(name, parameter):
    function = getattr(skillvow, name)
    default = inspect.signature(function).parameters[parameter].default
    value = "a" if default is inspect.Parameter.empty else default
    annotation = typing.get_type_hints(function)[parameter]
    assert received(annotation, value, name=parameter) in (value, [value], [])


def received(annotation, value, name="value"):
    """What a function with one parameter of this type gets when it is called with the value."""

    def function(argument):
        return argument

    function.__signature__ = inspect.Signature([inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY)])
    function.__annotations__ = {name: annotation}
    return with_checked_arguments(function)(value)


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        (bool, 2, True),
        (bool, "1", True),
        (bool, None, False),
        (int | None, 2.0, 2),
        (float | None, 2, 2),
        (float | None, Decimal("0.5"), 0.5),
        (PathLike, Path("a"), "a"),
        (str | None, Path("a"), "a"),
        (tuple[int, int] | None, [1, 2], (1, 2)),
        (Sequence[str], {"a"}, ["a"]),
        (Sequence[str], {"a": 1}.keys(), ["a"]),
        (Mapping[str, typing.Any] | None, MappingProxyType({"a": 1}), {"a": 1}),
        (Mapping[str, typing.Any] | None, [("a", 1)], {"a": 1}),
        (Callable[[str], str] | None, input, input),
    ],
)
def test_a_neighbouring_type_is_converted(annotation, value, expected):
    argument = received(annotation, value)
    assert (argument, type(argument)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: skillvow.verify(None), "verify(): `path` must be a path, not None"),
        (lambda: skillvow.explain(None), "explain(): `subject` must be a string, not None"),
        (lambda: skillvow.test(runs="5"), "test(): `runs` must be a whole number or None, not '5'"),
        (lambda: skillvow.test(runs=1.5), "test(): `runs` must be a whole number or None, not 1.5"),
        (lambda: skillvow.test(shard=(1,)), "test(): `shard` must be a tuple of (a whole number, a whole number)"),
        (lambda: skillvow.route(files=3), "route(): `files` must be a list in which each item is a string, not 3"),
        (lambda: skillvow.route(files="a.py"), "route(): `files` must be a list"),
        (lambda: skillvow.verify(since="a\0b"), "git knows no commit"),
    ],
)
def test_the_error_says_what_was_wanted(call, message, repo, monkeypatch):
    monkeypatch.chdir(repo)
    with pytest.raises(skillvow.SkillvowError) as caught:
        call()
    assert str(caught.value).startswith(message)


def test_loose_arguments_give_the_same_results(bound):
    plan = skillvow.test(["sort-mail"], dry_run=True, path=str(bound.path))
    assert len(plan.results) == 1
    for skills in ("sort-mail", {"sort-mail"}, (name for name in ["sort-mail"])):
        assert skillvow.test(skills, dry_run=1, shard=[1, 1], max_cost=1, path=bound.path) == plan
    assert skillvow.test(shard=(), since=False, dry_run=True, path=bound) == plan
    facts = {"cmis": 60}
    assert skillvow.route(None, facts=facts, files=None, path=bound) == skillvow.route(facts=facts, path=bound)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_checked_function_looks_like_the_one_behind_it(name):
    function = getattr(skillvow, name)
    original = function.__wrapped__
    assert original is getattr(importlib.import_module(original.__module__), name)
    assert inspect.signature(function) == inspect.signature(original)
    assert (function.__name__, function.__doc__) == (name, original.__doc__)
    assert function is getattr(skillvow, name)
    assert pickle.loads(pickle.dumps(function)) is function


def test_the_command_line_does_not_load_the_check(bound):
    command = [sys.executable, "-X", "importtime", "-m", "skillvow", "check"]
    imports = subprocess.run(command, cwd=bound, capture_output=True, text=True).stderr
    assert "skillvow.api.opening" in imports
    assert "skillvow.api.arguments" not in imports
