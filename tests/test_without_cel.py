"""skillvow on a system that the CEL engine has no wheel for."""

import json
import os
import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support import skill

ROOT = Path(__file__).parent.parent
HOOK_CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"]["custom"]


@pytest.mark.parametrize(
    ("system", "machine", "python", "tag", "has_cel"),
    [
        ("linux", "x86_64", "3.13", "manylinux_2_28_x86_64", True),
        ("darwin", "arm64", "3.14", "macosx_11_0_arm64", True),
        ("win32", "AMD64", "3.11", "win_amd64", True),
        ("linux", "x86_64", "3.13", "musllinux_1_2_x86_64", False),
        ("linux", "x86_64", "3.13", "manylinux_2_17_x86_64", False),
        ("linux", "x86_64", "3.15", "manylinux_2_28_x86_64", False),
        ("win32", "ARM64", "3.13", "win_arm64", False),
    ],
)
def test_the_engine_is_required_only_where_it_has_a_wheel(monkeypatch, system, machine, python, tag, has_cel):
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: [tag])
    hook = runpy.run_path(str(ROOT / "hatch_build.py"))["DependenciesHook"](str(ROOT), HOOK_CONFIG)
    metadata = {}
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        hook.update(metadata)
    target = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    requirements = map(Requirement, metadata["dependencies"])
    names = {each.name for each in requirements if not each.marker or each.marker.evaluate(target)}
    assert "click" in names and ("cel-expr-python" in names) is has_cel


@pytest.fixture
def no_engine(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text("import sys\nsys.modules['cel_expr_python'] = None\n")
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def test_a_case_with_a_cel_check_cannot_pass(repo, no_engine):
    holds = {"type": "contains", "value": "done"}
    cases = [
        {"prompt": "Go", "assertions": [holds], "checks": ["text == 'other'"]},
        {"prompt": "Go", "assertions": [holds]},
        {"prompt": "Go", "assertions": [{"type": "contains", "value": "other"}], "checks": ["text == 'done'"]},
    ]
    command = json.dumps([sys.executable, "-c", "print('done')"])
    repo.write(
        {
            "skills/a/SKILL.md": skill("a"),
            "skills/a/evals/evals.json": json.dumps(cases),
            "skillvow.toml": f"[runner]\nkind = 'command'\ncommand = {command}",
        }
    ).commit()
    results = repo.json("test", "--runs", "1", env=no_engine)["results"]
    assert [result["outcome"] for result in results] == ["skip", "pass", "fail"]
    assert "cel-expr-python" in results[0]["detail"]


def test_a_contracts_check_is_unchecked_and_says_why(repo, no_engine):
    contract = "# Contract\n\n## Hard Constraints\n\n- It is short. `check: size(text) < 3`\n"
    repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/CONTRACT.md": contract, "out.md": "Too long."}).commit()
    assert "cel-unchecked" in [finding["code"] for finding in repo.json("check", env=no_engine)["findings"]]
    result = repo.json("contract", "check", "a", "--output", "out.md", env=no_engine)
    assert not result["complete"] and "cel-expr-python" in result["unchecked"][0]["why"]
