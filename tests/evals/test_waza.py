import json

import pytest

import skillvow

from support import places, row, skill

AGENT = "[runner]\nkind = 'command'\ncommand = ['sh', '-c', 'echo Two Parcels | tee out.txt; cat in.txt || true']"
EVAL = "evals/post/eval.yaml"
TASK = "evals/post/tasks/one.yaml"
SUITE = "name: post-eval\nskill: post\ntasks: ['tasks/*.yaml']\n"


@pytest.fixture
def project(repo):
    files = {
        "skills/post/SKILL.md": skill("post"),
        "skillvow.toml": AGENT,
        EVAL: SUITE,
        "evals/post/right.txt": "Two Parcels\n",
        "evals/post/wrong.txt": "Two Parcels",
        "evals/post/check.sh": 'grep -q "$1" && test -f "$WAZA_WORKSPACE_DIR/out.txt"\n',
    }
    return repo.write(files).commit()


def task(**fields):
    return json.dumps({"id": "one", "inputs": {"prompt": "Go"}, **fields})


def outcomes(project):
    return {result.test: result.outcome for result in skillvow.test(path=project, runs=1).results}


def in_output(**expected):
    return {"expected_files": [{"path": "out.txt", **expected}]}


@pytest.mark.parametrize(
    ("kind", "passing", "failing"),
    [
        ("text", {"contains": ["two parcels"]}, {"contains_cs": ["two parcels"]}),
        ("text", {"contains": ["two"], "not_contains_cs": ["two"]}, {"not_contains": ["two"]}),
        ("text", {"regex_match": ["(?i)^two"]}, {"regex_not_match": ["[[:upper:]]wo"]}),
        ("file", {"must_exist": ["out.txt"]}, {"must_not_exist": ["out.txt"]}),
        (
            "file",
            {"content_patterns": [{"path": "out.txt", "must_match": ["^Two"]}]},
            {"content_patterns": [{"path": "gone.txt", "must_not_match": ["Two"]}]},
        ),
        ("diff", in_output(contains=["+ Two", "-Three"]), in_output(contains=["-Two"])),
        ("diff", in_output(snapshot="right.txt"), in_output(snapshot="wrong.txt")),
        ("code", {"assertions": ["any(w in output for w in ['Two'])"]}, {"assertions": ["len(output) > 99"]}),
        ("code", {"assertions": ["re.search('P', output)"]}, {"assertions": ["no_such_name"]}),
        (
            "program",
            {"command": "sh", "args": ["evals/post/check.sh", "Two"]},
            {"command": "sh", "args": ["check.sh", "Three"]},
        ),
    ],
)
def test_each_grader_passes_and_fails(project, kind, passing, failing):
    project.write({TASK: task(graders=[{"type": kind, "config": passing}])})
    project.write({"evals/post/tasks/two.yaml": task(id="two", graders=[{"type": kind, "config": failing}])}).commit()
    assert outcomes(project) == {"one": "pass", "two": "fail"}


def test_fixtures_are_placed_and_shared_graders_apply(project):
    inputs = {"prompt": "Go", "files": [{"path": "in.txt"}]}
    project.write({TASK: task(inputs=inputs, expected={"output_contains": ["STAMP"]})})
    project.write({"evals/post/fixtures/in.txt": "stamp\n"}).commit()
    assert outcomes(project) == {"one": "pass"}
    project.write({EVAL: SUITE + "graders: [{type: text, config: {not_contains: [stamp]}}]\n"})
    assert row(skillvow.verify(project), "post").tested.state == "stale"
    assert outcomes(project) == {"one": "fail"}


def test_the_rows_of_a_table_are_tasks(project):
    suite = "skill: post\ntasks_from: rows.csv\nrange: [2, 3]\ngraders: [{type: text, config: {contains: [two]}}]\n"
    project.write({EVAL: suite, "evals/post/rows.csv": "id,prompt\na,Go\nb,Go {{.Vars.id}}\n,Go\n"}).commit()
    assert outcomes(project) == {"b": "pass", "row-3": "pass"}


def test_an_unknown_grader_is_never_a_pass(project):
    project.write({TASK: task(graders=[{"type": "self-report"}])}).commit()
    assert outcomes(project) == {"one": "skip"}


def test_a_file_outside_the_workspace_is_refused_at_its_line(project):
    project.write({TASK: "id: one\ninputs:\n  prompt: Go\n  files:\n    - {path: ../x, content: x}\n"}).commit()
    assert places(skillvow.check(path=project), "case-invalid") == [(TASK, 5)]


def test_tasks_written_in_the_file_are_another_format(project):
    project.write({EVAL: "skill: post\ntasks:\n  - name: one\n    instruction: Go\n"}).commit()
    assert places(skillvow.check(path=project), "case-invalid") == []


@pytest.mark.parametrize("command", ["echo stamp > in.txt; false # may fail", "cat > in.txt <<END\nstamp\nEND\n"])
def test_a_hook_may_end_with_a_comment_or_a_heredoc(project, command):
    hooks = json.dumps({"before_task": [{"command": command}]})
    project.write({EVAL: f"{SUITE}hooks: {hooks}\n", TASK: task(expected={"output_contains": ["stamp"]})}).commit()
    assert outcomes(project) == {"one": "pass"}
