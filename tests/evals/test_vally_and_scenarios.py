import json
import os
import sys

import pytest

import skillvow
from skillvow.cases.discovery import find_cases
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog

from support import skill

VALLY = "evals/quiz/eval.yaml"
SCENARIOS = "tests/school/quiz/eval.yaml"
AGENT = """
import json, pathlib
pathlib.Path("a.md").write_text("Intro")
pathlib.Path("b.md").write_bytes(b"# Quiz\\r\\nLava")
calls = [("Skill", {"skill": "quiz"}), ("Bash", {"command": "git push"})]
for name, arguments in calls:
    print(json.dumps({"message": {"content": [{"type": "tool_use", "id": name, "name": name, "input": arguments}]}}))
    print(json.dumps({"message": {"content": [{"type": "tool_result", "tool_use_id": name, "content": "ok"}]}}))
print(json.dumps({"type": "result", "subtype": "success", "result": "A quiz on Volcanoes"}))
"""


@pytest.fixture
def project(repo):
    config = f"[runner]\nkind = 'claude'\ncommand = {json.dumps([sys.executable, '-c', AGENT])}"
    return repo.write(
        {"skills/quiz/SKILL.md": skill("quiz"), "skills/mark/SKILL.md": skill("mark"), "skillvow.toml": config}
    )


def found(project, files):
    return find_cases(Catalog(Snapshot.open(os.fspath(project.write(files).commit()))))


def outcomes(project, files):
    results = skillvow.test(path=project.write(files).commit(), runs=1).results
    return {result.test: result.outcome for result in results}


def stimuli(*lines):
    return "stimuli:\n" + "".join(f"  - {{name: s{number}, prompt: Go, {line}}}\n" for number, line in enumerate(lines))


def test_vally_graders_keep_their_own_rules(project):
    expected = {
        "output-contains, config: {substring: VOLCANOES}": "pass",
        "output-contains, config: {value: VOLCANOES, case_sensitive: true}": "fail",
        "output-matches, config: {pattern: volcanoes}": "fail",
        "output-matches, config: {pattern: '(?i)volcanoes'}": "pass",
        "output-matches, config: {pattern: quiz, negate: true}": "fail",
        "file-contains, config: {path: '*.md', value: lava}": "fail",
        "file-matches, config: {path: '*.md', pattern: '^# Quiz\\nLava'}": "pass",
        "file-matches, config: {path: '*.md', pattern: 'Intro\\s+#'}": "fail",
        "skill-invocation, config: {required: [quiz], disallowed: [mark]}": "pass",
        "tool-calls, config: {disallowed: [{name: ^bash$, command: push}]}": "fail",
        "run-command, config: {command: ls, stdout_not_matches: '(?m)^b.md'}": "fail",
        "program, config: {program: echo, args: ['{\"passed\": false}']}": "fail",
        "program, config: {program: 'true'}": "pass",
    }
    results = outcomes(project, {VALLY: stimuli(*(f"graders: [{{type: {grader}}}]" for grader in expected))})
    assert {grader: results[f"s{number}"] for number, grader in enumerate(expected)} == expected


def test_graders_of_one_type_share_its_weight(project):
    graders = "graders: [{type: completed}, {type: completed, turn: 0}, {type: diff-empty}, {type: own}]"
    scoring = "scoring: {threshold: 0.7, weights: {completed: 0.6, diff-empty: 0.4}}\n"
    [case] = found(project, {VALLY: scoring + stimuli(graders)}).cases
    assert [(item.weight, item.turn) for item in case.assertions] == [(0.3, None), (0.3, 1), (0.4, None), (0, None)]
    assert case.assertions[3].type_name == "own"
    assert case.scoring.threshold == 0.7


def test_named_environments_and_parameters(project):
    text = """
environment: shared
defaults: {runs: "${RUNS=2}", timeout: 2m}
stimuli:
  - {name: one, turns: ["On ${TOPIC}", "Keep $${THIS}"], environment: {commands: [second]}, rubric: [Says: hello]}
  - {name: two, prompt: "For ${AGE}"}
  - {name: three, prompt: Go, simulation: {max_iterations: 1}}
"""
    files = {
        VALLY: text,
        "evals/quiz/eval.params.yaml": "params: {TOPIC: lava, AGE: !zip [7, 9]}",
        ".vally.yaml": "environments: {shared: {commands: [first], files: [{src: t.txt, dest: ./in/t.txt}]}}",
    }
    one, two, three = found(project, files).cases
    assert (one.prompt, one.follow_ups, one.runs, one.agent.timeout) == ("On lava", ("Keep ${THIS}",), 2, 120)
    assert (one.setup_commands, one.fixtures) == (("first", "second"), (("evals/quiz/t.txt", "in/t.txt"),))
    assert one.sources == ("evals/quiz/eval.params.yaml", ".vally.yaml")
    assert one.assertions[0].criterion == "Says: hello"
    assert two.skip_reason == "it needs one value for the parameter AGE"
    assert three.skip_reason == "it needs simulated tools"


def test_which_skills_a_stimulus_is_for(project):
    text = stimuli(
        "tags: {skill: mark}",
        "environment: {skills: [../skills/quiz]}",
        "environment: {skills: [../skills/quiz]}, graders: [{type: skill-invocation, config: {required: [mark]}}]",
        "tags: {area: agents}",
    )
    cases = found(project, {"evals/all.eval.yaml": text, "skills/quiz/assets/eval.yaml": text}).cases
    assert [[each.name for each in case.skills] for case in cases] == [["mark"], ["quiz"], ["mark"]]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (VALLY, stimuli("environment: {files: [{src: a, dest: ../a}]}"), "'../a' is outside the workspace"),
        (VALLY, stimuli("environment: {files: [{src: ../../../a, dest: a}]}"), "outside the repository"),
        (VALLY, stimuli("environment: gone"), "an environment called 'gone'"),
        (VALLY, stimuli("constraints: {max_duration: soon}"), "must be a duration"),
        (VALLY, stimuli("graders: [{type: output-matches}]"), "`stimuli[0].graders[0].config.pattern` is missing"),
        (SCENARIOS, "scenarios:\n  - {name: a, prompt: [Go]}", "`scenarios[0].prompt` must be text"),
        (SCENARIOS, "scenarios:\n  - {name: a, prompt: Go, setup: {files: [{path: /a, content: b}]}}", "outside"),
    ],
)
def test_a_malformed_file_is_refused_at_its_line(project, path, text, message):
    [error] = found(project, {path: text}).errors
    assert (error.path, error.line) == (path, 2)
    assert message in error.message


def test_scenarios_keep_their_own_rules(project):
    text = """
scenarios:
  - name: set up
    prompt: Go
    setup:
      copy_test_files: true
      files: [{path: in/own.md, source: SKILL.md}, {path: in/topic.txt, content: Rivers}]
      commands: [touch log; exit 1]
    assertions:
      - {type: output_matches, pattern: VOLCANOES}
      - {type: file_contains, path: in/*.txt, value: Rivers}
      - {type: file_not_exists, path: eval.yaml}
      - {type: run_command_and_assert, command_to_run: ls, command_arguments: log data/x in/own.md, expected_exit_code: 0}
  - {name: fails, prompt: Go, assertions: [{type: file_not_contains, path: gone.txt, value: x}]}
  - {name: fails, prompt: Go, reject_tools: [bash]}
"""
    results = outcomes(project, {SCENARIOS: text, "tests/school/quiz/data/x": "x"})
    assert results == {"set up": "pass", "fails": "fail", "fails (2)": "fail"}
