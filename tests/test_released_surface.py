"""All that a release made public is still there. Additions are free; a removal or a rename fails.

The lists are in fixtures/released. Add to them at a release, and never take anything out.
"""

import inspect
import json
import re
import typing

import pytest

import skillvow

from help_pages import arguments, flags
from support import TOP

FOLDER = TOP / "tests/fixtures/released"
RELEASED = json.loads((FOLDER / "surface.json").read_text(encoding="utf-8"))


def parameters(function):
    """Each parameter as its name, kind and default, such as "fix KEYWORD_ONLY = False"."""
    described = []
    for parameter in inspect.signature(function).parameters.values():
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        described.append(f"{parameter.name} {parameter.kind.name}{default}")
    return described


def attribute_types(kind):
    """The public fields and properties of a class."""
    found = typing.get_type_hints(kind)
    for name, member in inspect.getmembers(kind, lambda member: isinstance(member, property)):
        found[name] = typing.get_type_hints(member.fget).get("return")
    return {name: hint for name, hint in found.items() if not name.startswith("_")}


def attribute_paths(hint, parents=()):
    """The attributes that can be reached from a type, such as "skills.tested.state". Class names play no part."""
    paths = set()
    for inner in typing.get_args(hint):
        paths |= attribute_paths(inner, parents)
    if inspect.isclass(hint) and hint.__module__.startswith("skillvow") and hint not in parents:
        for name, inner in attribute_types(hint).items():
            paths.add(name)
            paths |= {f"{name}.{path}" for path in attribute_paths(inner, (*parents, hint))}
    return paths


def result_paths(function):
    return attribute_paths(typing.get_type_hints(function)["return"])


def test_public_names_remain():
    assert set(RELEASED["names"]) - set(skillvow.__all__) == set()
    assert issubclass(skillvow.SkillvowError, Exception)


@pytest.mark.parametrize("name", RELEASED["parameters"])
def test_a_function_takes_the_released_parameters(name):
    released = RELEASED["parameters"][name]
    today = parameters(getattr(skillvow, name))
    assert [parameter for parameter in released if parameter not in today] == []
    positional = [parameter for parameter in released if "POSITIONAL" in parameter]
    assert today[: len(positional)] == positional
    required = [parameter for parameter in today if " = " not in parameter and " VAR_" not in parameter]
    assert [parameter for parameter in required if parameter not in released] == []


@pytest.mark.parametrize("name", RELEASED["results"])
def test_a_result_has_the_released_fields(name):
    assert set(RELEASED["results"][name]) - result_paths(getattr(skillvow, name)) == set()


def test_a_finding_has_the_released_fields():
    assert set(RELEASED["finding"]) - attribute_paths(skillvow.Finding) == set()


def test_commands_take_the_released_flags_and_arguments():
    for command, released in RELEASED["commands"].items():
        today = flags(command)
        for flag, takes in released["flags"].items():
            assert flag in today, command
            if isinstance(takes, list):
                assert today[flag] == "value" or set(takes) <= set(today[flag]), (command, flag)
            else:
                assert today[flag] == takes, (command, flag)
        assert len(arguments(command)) >= len(released["arguments"]), command
        for position, argument in enumerate(arguments(command)):
            if position < len(released["arguments"]):
                assert accepts_as_much(argument, released["arguments"][position]), (command, argument)
            else:
                assert argument.startswith("["), (command, argument)


def accepts_as_much(argument, released):
    """Whether an argument such as "[SKILLS]..." keeps its names, and is still optional and repeatable if it was."""
    if released.startswith("[") and not argument.startswith("["):
        return False
    if released.endswith("...") and not argument.endswith("..."):
        return False
    return set(re.findall(r"\w+", released)) <= set(re.findall(r"\w+", argument))


def test_finding_codes_keep_their_default_levels(repo, monkeypatch):
    monkeypatch.chdir(repo)
    assert {code: skillvow.explain(code).level for code in RELEASED["codes"]} == RELEASED["codes"]


def test_a_config_with_every_released_key_and_code_is_accepted(repo):
    rules = "".join(f'{code} = "{level}"\n' for code, level in RELEASED["codes"].items())
    config = (FOLDER / "every-key.toml").read_text(encoding="utf-8")
    done = repo.write({"skillvow.toml": f"{config}\n[rules]\n{rules}"}).run("check")
    assert (done.returncode, done.stderr) == (0, "")
    refused = repo.edit("skillvow.toml", "max_turns", "most_turns").run("check")
    assert (refused.returncode, "most_turns" in refused.stderr) == (2, True)
