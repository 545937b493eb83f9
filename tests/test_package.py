"""The package as a program, a type checker and pytest see it."""

import pkgutil
import subprocess
import sys
import typing

import msgspec

import skillvow
from skillvow import results


def structs_in(annotation, structs):
    if isinstance(annotation, type) and issubclass(annotation, msgspec.Struct) and annotation not in structs:
        structs.add(annotation)
        for field in msgspec.structs.fields(annotation):
            structs_in(field.type, structs)
    for argument in typing.get_args(annotation):
        structs_in(argument, structs)


def test_results_exports_every_type_that_a_function_returns():
    returned = set()
    for name in skillvow.__all__:
        structs_in(typing.get_type_hints(getattr(skillvow, name)).get("return"), returned)
    assert {getattr(results, name) for name in results.__all__} == returned


def test_no_module_has_the_name_of_a_function():
    """Importing such a module would replace the function in the package."""
    assert {module.name for module in pkgutil.iter_modules(skillvow.__path__)}.isdisjoint(skillvow.__all__)


def test_dir_lists_the_api():
    assert dir(skillvow) == sorted([*skillvow.__all__, "results"])
    assert {"verify", "results", "SkillvowError"} <= set(dir(skillvow))


def test_a_type_checker_knows_the_api_and_refuses_other_names(tmp_path):
    program = "from skillvow import nonsense, results, verify\n\nfound: results.VerifyResult = verify()\n"
    (tmp_path / "program.py").write_text(program)
    command = [sys.executable, "-m", "mypy", "--strict", "program.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert len(errors) == 1, done.stdout
    assert 'has no attribute "nonsense"' in errors[0]


def test_pytest_collects_nothing_that_is_imported_from_the_package(tmp_path):
    program = "from skillvow import *\nfrom skillvow.results import *\n\ndef test_mine():\n    pass\n"
    (tmp_path / "test_mine.py").write_text(program)
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "-W", "error", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert [line for line in done.stdout.splitlines() if "::" in line] == ["test_mine.py::test_mine"]
