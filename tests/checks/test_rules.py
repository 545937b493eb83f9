"""The table of rules, and the example repositories of each static rule.

`examples/CHECK.toml` holds the examples for `checks/CHECK.py`. Each is a `[[CODE.fails]]` or a `[[CODE.passes]]`, with
the keys of `Example` below. A rule needs at least one of each.
"""

import pkgutil
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from typing import Literal

import msgspec
import pytest

import skillvow
import skillvow.checks
from skillvow.checks.audit import check_names
from skillvow.core.rules import RULES, Rule, RuleGroup

from support import places, skill


class Example(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    skills: dict[str, str] = {}
    """The bodies of skills by name. Each becomes `skills/NAME/SKILL.md`, and its body starts at line 5."""
    files: dict[str, str] = {}
    copies: int = 1
    """For a rule about many files: `files` are written this many times, with `{n}` in paths and texts as 1, 2 and so on."""
    symlinks: dict[str, str] = {}
    change: dict[str, str | bool] = {}
    """The new text of files, or `false` to delete one. It is made after a commit, and checked with `--since`."""
    at: list[str] = []
    """The `path:line` of each finding with the code. Empty in a passing example."""
    level: str | None = None
    """Their level, if it is not the rule's default."""
    says: str = ""
    """Part of their message."""


def read_examples():
    for file in sorted(Path(__file__).parent.glob("examples/*.toml")):
        data = tomllib.loads(file.read_text(encoding="utf-8"))
        for code, outcomes in msgspec.convert(data, dict[str, dict[Literal["fails", "passes"], list[Example]]]).items():
            for outcome, examples in outcomes.items():
                for example in examples:
                    yield pytest.param(code, outcome, example, id=f"{code} {outcome}: {example.name}")


EXAMPLES = list(read_examples())


def findings_of(example, repo):
    repo.write({f"skills/{name}/SKILL.md": skill(name, body) for name, body in example.skills.items()})
    for number in map(str, range(1, example.copies + 1)):
        repo.write({path.replace("{n}", number): text.replace("{n}", number) for path, text in example.files.items()})
    for path, target in example.symlinks.items():
        repo.link(path, target)
    if not example.change:
        return skillvow.check(repo).findings
    repo.commit()
    for path, text in example.change.items():
        if text is False:
            repo.git("rm", "--quiet", path)
        else:
            repo.write({path: text})
    return skillvow.verify(repo, since="HEAD").findings


@pytest.mark.parametrize(("code", "outcome", "example"), EXAMPLES)
def test_example(repo, code, outcome, example):
    assert bool(example.at) == (outcome == "fails")
    findings = [finding for finding in findings_of(example, repo) if finding.code == code]
    assert [f"{finding.path}:{finding.line}" for finding in findings] == example.at
    for finding in findings:
        assert finding.level == (example.level or RULES[code].level)
        assert example.says in finding.message


def test_every_static_rule_has_a_failing_and_a_passing_example():
    needed = {(code, outcome) for code, rule in RULES.items() if rule.checks for outcome in ("fails", "passes")}
    assert {example.values[:2] for example in EXAMPLES} == needed


def test_the_table_names_every_check():
    modules = [module.name for module in pkgutil.iter_modules(skillvow.checks.__path__)]
    checks = {name for name in modules if hasattr(import_module(f"skillvow.checks.{name}"), "check")}
    assert checks == set(check_names())


NEW_CHECK = """
from skillvow.core.findings import finding

def check(project):
    if not project.snapshot.is_file("NOTICE"):
        was_there = project.earlier is not None and project.earlier.snapshot.is_file("NOTICE")
        yield finding("notice-missing", "AGENTS.md", 1, "was deleted" if was_there else "is missing")
"""


@pytest.fixture
def new_rule(tmp_path, monkeypatch):
    """One new file in the package of checks, and one new entry in the table."""
    (tmp_path / "notice.py").write_text(NEW_CHECK)
    monkeypatch.setattr(skillvow.checks, "__path__", [*skillvow.checks.__path__, str(tmp_path)])
    rule = Rule(level="warn", group=RuleGroup.FILES, meaning="No NOTICE.", remedy="Add one.", checks=("notice",))
    monkeypatch.setitem(RULES, "notice-missing", rule)
    yield
    sys.modules.pop("skillvow.checks.notice", None)


def test_a_new_rule_takes_one_file_and_one_entry(bound, new_rule):
    assert places(skillvow.check(bound), "notice-missing") == [("AGENTS.md", 1)]
    assert skillvow.explain("notice-missing").remedy == "Add one."
    bound.write({"skillvow.toml": '[rules]\nnotice-missing = "fail"\n'})
    assert skillvow.verify(bound).summary.failures == 1
    assert skillvow.baseline(bound, add=True).added == 1
    assert skillvow.verify(bound).summary.failures == 0


def test_a_check_sees_the_earlier_project_only_under_since(bound, new_rule):
    bound.write({"NOTICE": ""}).commit().git("rm", "NOTICE")
    assert [finding.message for finding in skillvow.verify(bound, since="HEAD").findings] == ["was deleted"]
    assert [finding.message for finding in skillvow.check(bound).findings] == ["is missing"]
