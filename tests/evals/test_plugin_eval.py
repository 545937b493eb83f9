"""The case folders of `claude plugin eval`. tests/integration/hosts compares the verdicts with that tool's."""

import json

import pytest

import skillvow

from support import skill

SAYS = {"type": "regex", "pattern": "done"}


def plugin(repo, *graders, agent="echo done", kind="command", folder="evals", files=None, **execution):
    case = {"execution": {"prompt": "Go", **execution}, "graders": graders}
    return repo.write(
        {
            ".claude-plugin/plugin.json": json.dumps({"name": "kit", "experimental": {"evals": folder}}),
            "skills/a/SKILL.md": skill("a"),
            "skills/b/SKILL.md": skill("b"),
            "README.md": "About",
            f"{folder}/one/case.yaml": json.dumps(case, indent=1),
            "skillvow.toml": f"[runner]\nkind = '{kind}'\ncommand = {json.dumps(['sh', '-c', agent])}",
            **(files or {}),
        }
    ).commit()


def result_of(repo):
    (result,) = skillvow.test(path=repo.path, runs=1).results
    return result


def skills_with_tests(repo):
    return [row.id for row in skillvow.verify(path=repo.path).skills if row.tested.tests]


@pytest.mark.parametrize(
    ("grader", "outcome"),
    [
        ({"type": "file_exists", "path": "a.txt"}, "fail"),
        ({"type": "file_exists", "path": "sub/*.txt"}, "pass"),
        ({"type": "file_exists", "path": "a.txt", "exists": False}, "pass"),
        ({"type": "regex", "pattern": r"^\w+ done"}, "fail"),
        ({"type": "regex", "pattern": r"^\p{L} done", "flags": "u"}, "pass"),
        ({"type": "regex", "pattern": r"^\p{L} done"}, "fail"),
        ({"type": "regex", "pattern": "About", "target": {"path": "README.md"}}, "fail"),
        ({"type": "regex", "pattern": "x", "match": "not_contains", "target": {"path": "missing"}}, "fail"),
        ({"type": "baseline"}, "skip"),
    ],
)
def test_a_verdict(repo, grader, outcome):
    assert result_of(plugin(repo, SAYS, grader, agent="mkdir sub; touch sub/a.txt; echo é done")).outcome == outcome


def test_the_manifest_names_the_folder(repo):
    assert result_of(plugin(repo, SAYS, folder="quality/trials")).outcome == "pass"


@pytest.mark.parametrize("folder", ["evals", "evals/one"])
def test_a_case_with_mocks_is_skipped(repo, folder):
    result = result_of(plugin(repo, SAYS, files={f"{folder}/mocks/jira/search.md": "[]"}))
    assert (result.outcome, result.runs) == ("skip", 0) and "mocks" in result.detail


@pytest.mark.parametrize("pattern", ["b", "kit:b", r'"skill"\s*:\s*"(?:[\w-]+:)?b"'])
def test_a_case_is_for_the_skill_that_it_names(repo, pattern):
    never = {"type": "tool_used", "tool": "Skill", "input_match": "kit:a", "min": 0, "max": 0}
    plugin(repo, never, {"type": "tool_used", "tool": "Skill", "input_match": pattern})
    assert skills_with_tests(repo) == ["b"]


def test_a_case_that_names_no_skill_vouches_for_those_that_fired(repo):
    blocks = [{"type": "tool_use", "id": "1", "name": "Skill", "input": {"skill": "kit:b"}}]
    events = [
        {"type": "assistant", "message": {"content": blocks}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "1"}]}},
        {"type": "result", "result": "done"},
    ]
    plugin(repo, SAYS, kind="claude", agent="".join(f"echo '{json.dumps(event)}';" for event in events))
    assert skills_with_tests(repo) == ["a", "b"]
    assert result_of(repo).outcome == "pass"
    assert skills_with_tests(repo) == ["b"]


def test_a_setting_of_the_wrong_type_is_reported_at_its_line(repo):
    findings = skillvow.check(path=plugin(repo, SAYS, max_turns="many").path).findings
    assert [(finding.code, finding.line) for finding in findings if finding.path.startswith("evals")] == [
        ("case-invalid", 4)
    ]
