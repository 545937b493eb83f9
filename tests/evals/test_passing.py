"""What a case needs in order to pass."""

import json
from xml.etree import ElementTree

import pytest

import skillvow
from skillvow.cases.assertions import RunPart
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evals.graders.base import RunToGrade
from skillvow.evals.graders.targets import target_text
from skillvow.evals.tiers import GradedRun
from skillvow.execution.executor import Run
from skillvow.reports.junit import junit
from skillvow.runners.base import tool_call

from support import skill

EVALS = "skills/a/evals/evals.json"
CONTRACT = "skills/a/CONTRACT.md"
TESTS = "skills/a/TESTS.md"
CASE_YAML = "skills/a/evals/one/case.yaml"
GUARANTEE = (
    "## Outputs Produced\n### Files Written\n| File | Guaranteed Fields |\n|---|---|\n| `out/a.md` | `## Total` |\n"
)


def evals(**fields):
    return {EVALS: json.dumps({"evals": [{"prompt": "Go", **fields}]})}


def rule(check, kind="Hard"):
    return {CONTRACT: f"## {kind} Constraints\n- It is so. `check: {check}`\n"}


def set_up(repo, files, agent="echo '# Sorry'", rules="", kind="command"):
    config = f"[runner]\nkind = '{kind}'\ncommand = ['sh', '-c', {json.dumps(agent)}]\n[rules]\n{rules}"
    return repo.write({"skills/a/SKILL.md": skill("a"), "skillvow.toml": config, **files}).commit()


def outcome(repo):
    run = skillvow.test(path=repo.path, runs=2)
    (result,) = run.results
    return result.outcome, sorted({finding.code for finding in run.findings})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (evals(), "skip"),
        (evals() | rule("size(changed) == 0"), "skip"),
        (evals() | rule("size(text) > 0"), "pass"),
        (evals() | rule("size(text) > 99", "Soft"), "skip"),
        (evals(checks=["true"]), "skip"),
        (evals(checks=["size(text) > 0"]), "pass"),
        (evals(checks=["input.count > 0"]) | rule("size(text) > 0"), "skip"),
    ],
)
def test_a_pass_needs_a_check_of_content(repo, files, expected):
    assert outcome(set_up(repo, files))[0] == expected


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("echo No", ("fail", ["output-missing"])),
        ("echo '## Total'", ("pass", [])),
        ("mkdir out; echo '## Total' > out/a.md", ("pass", [])),
        ("[ $SKILLVOW_RUN = 2 ] || echo '## Total'", ("fail", ["output-missing"])),
    ],
)
def test_a_guaranteed_file_or_an_answer_in_its_place(repo, agent, expected):
    assert outcome(set_up(repo, evals() | {CONTRACT: GUARANTEE}, agent)) == expected


@pytest.mark.parametrize(
    ("files", "rules", "expected"),
    [
        (evals(checks=["size(text) > 0"]) | rule("size(text) > 99", "Soft"), "soft-constraint = 'fail'", "fail"),
        (evals(checks=["size(text) > 0"]) | rule("size(text) > 99"), "hard-constraint = 'off'", "pass"),
        (evals() | rule("size(text) > 99"), "hard-constraint = 'warn'", "skip"),
        (evals() | {CONTRACT: GUARANTEE}, "output-missing = 'off'", "skip"),
    ],
)
def test_levels_apply_before_the_outcome(repo, files, rules, expected):
    assert outcome(set_up(repo, files, rules=rules))[0] == expected


@pytest.mark.parametrize(
    ("files", "line", "words"),
    [
        (evals(chekcs=["false"]), 1, "`checks`"),
        ({CASE_YAML: "execution: {prompt: Go}\ngrader: []\n"}, 2, "`graders`"),
        ({CASE_YAML: "execution: {prompt: Go}\ngraders:\n- type: regex\n  patern: x\n"}, 4, "`pattern`"),
        (
            {
                CASE_YAML: "execution: {prompt: Go}",
                "skills/a/evals/one/graders/g.md": "---\ntype: regex\nmach: x\n---\n",
            },
            3,
            "`match`",
        ),
        ({TESTS: "## One\n### Prompt\nGo\n### Check\n- `false`\n"}, 4, "`### Checks`"),
        ({TESTS: "## One\n### Prompt\nGo\n### Prompt\nStop\n"}, 4, "a second `### Prompt`"),
    ],
)
def test_a_slip_or_a_repeat_is_reported(repo, files, line, words):
    (finding,) = [f for f in skillvow.check(path=set_up(repo, files).path).findings if f.code == "case-invalid"]
    assert finding.line == line
    assert words in finding.message


def test_other_keys_are_left_alone(repo):
    assert outcome(set_up(repo, evals(notes="", uid=1, skills=["a"], checks=["size(text) > 0"]))) == ("pass", [])


def test_a_root_skill_has_its_tests_read_and_repeated_checks_merged(repo):
    cases = "## One\n### Prompt\nGo\n### Checks\n- `size(text) > 99`\n### Checks\n- `size(text) > 0`\n"
    set_up(repo, {"SKILL.md": skill("whole"), "TESTS.md": cases})
    assert outcome(repo) == ("fail", ["hard-constraint"])


def test_a_pattern_that_backtracks_is_stopped(repo):
    case = "execution: {prompt: Go}\ngraders: [{type: regex, pattern: '^(a|aa)+$', match: not_contains}]"
    set_up(repo, {CASE_YAML: case}, f"echo {'a' * 90}b")
    (finding,) = skillvow.test(path=repo.path, runs=2).findings
    assert "did not finish" in finding.message


def test_a_junit_case_holds_its_own_findings(repo):
    cases = [{"prompt": "Go", "checks": [f"size(text) > {size}"]} for size in (98, 99)]
    run = skillvow.test(path=set_up(repo, {EVALS: json.dumps({"evals": cases})}).path, runs=2)
    texts = [failure.text for failure in ElementTree.fromstring(junit(run.results)).iter("failure")]
    assert texts == [f'{EVALS}:1: breaks "size(text) > {size}"' for size in (98, 99)]


def test_a_plugin_skill_is_named_in_full_and_no_turn_is_an_error(repo):
    result = json.dumps({"type": "result", "num_turns": 0, "result": "Unknown command"})
    prompt = repo.path.parent / "prompt"
    files = evals(checks=["size(text) > 0"]) | {".claude-plugin/plugin.json": '{"name": "kit"}'}
    set_up(repo, files, f"cat > '{prompt}'; echo '{result}'", kind="claude")
    assert outcome(repo) == ("error", [])
    assert prompt.read_text() == "/kit:a Go"


def test_the_judge_sees_a_whole_input_except_in_an_older_recording():
    calls = (ToolCall("Old", "x" * 400), tool_call("New", "é" * 3000))
    subject = RunToGrade(run=Run(Reply(tools=calls), {}), prompt="Go", input=None, output=None, observes=True)
    assert target_text(RunPart.TRANSCRIPT, subject).endswith(f'Old {"x" * 300}\nNew "{"é" * 3000}"')


def test_an_outside_error_does_not_count_in_the_lift():
    assert GradedRun(run=Run(Reply(error="rate limit", outside=True), {})).passed is None
    assert GradedRun(run=Run(Reply(error="crash"), {})).passed is False


@pytest.mark.parametrize(("answer", "expected"), [("I cannot", "skip"), ("{}", "pass"), ('{"a": 1}', "pass")])
def test_a_schema_that_requires_nothing_is_no_check_of_prose(repo, answer, expected):
    contract = '## Output Schema\n```json\n{"type": "object"}\n```\n'
    assert outcome(set_up(repo, evals() | {CONTRACT: contract}, f"echo '{answer}'"))[0] == expected


def test_an_empty_golden_is_no_check(repo):
    files = evals(golden="evals/want.md") | {"skills/a/evals/want.md": "\n"}
    assert outcome(set_up(repo, files, "true"))[0] == "skip"


def test_a_results_own_findings_have_the_flags_that_reproduce_them(repo):
    run = skillvow.test(path=set_up(repo, evals(checks=["size(text) > 99"])).path, runs=2)
    assert {finding.fix for finding in run.results[0].findings} == {"skillvow test a --runs 2"}


def test_the_workspace_has_what_a_sparse_checkout_hides_but_no_golden(repo):
    files = evals(golden="evals/want.md") | {"skills/a/evals/want.md": "# Done\n", "lib/want.md": "# Done\n"}
    agent = "test -e lib/want.md || test -e skills/a/evals/want.md || lib/work"
    set_up(repo, files | {"lib/work": "#!/bin/sh\necho '# Done'\n"}, agent)
    (repo.path / "lib/work").chmod(0o755)
    repo.commit().git("sparse-checkout", "set", "skills")
    assert not (repo.path / "lib").exists()
    assert outcome(repo) == ("pass", [])
