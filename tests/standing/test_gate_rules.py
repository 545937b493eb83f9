"""What GitHub and GitLab do with a job, and the reasons given for a step that is no gate."""

import json
import os
from pathlib import Path

import pytest

from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci.discovery import find_gates

CI = ".github/workflows/ci.yml"
LAB = ".gitlab-ci.yml"
VERIFY = "skillvow verify"
ROOT = Path(__file__).parents[2]
SOURCE = "$CI_PIPELINE_SOURCE"


def hub(run=VERIFY, on="pull_request", job=None, before=(), others=None, **step):
    steps = [*before, step if "uses" in step else {"run": run, **step}]
    return {CI: json.dumps({"on": on, "jobs": {"a": {"steps": steps, **(job or {})}, **(others or {})}}, indent=1)}


def when(condition, **rest):
    return hub(**{"if": condition}, **rest)


def lab(top=None, **job):
    return {LAB: json.dumps({**(top or {}), "a": {"script": [VERIFY], **job}})}


def hook(**settings):
    local = {"id": "v", "entry": VERIFY, "pass_filenames": False, **settings}
    return {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [local]}]})}


def own(*names):
    return {name: (ROOT / name).read_text() for name in names}


CHECKOUT = {"uses": "actions/checkout@v4", "with": {"path": "src"}}
JOB = f"a:\n  script: [{VERIFY}]\n"
ALL_FILES = hub("pre-commit run --all-files") | {"README.md": ""}


def failing_later(condition, run='echo "::error::no"\nexit 1'):
    tolerated = {"id": "v", "run": VERIFY, "continue-on-error": True}
    return hub(run, before=[tolerated], **{"if": condition})


GATES = {
    "a hook with a file": ALL_FILES | hook(files=r"\.md$", types_or=["markdown", "python"]),
    "a hook that needs no file": ALL_FILES | hook(files="^src/", always_run=True),
    "a failure that is put off": failing_later("steps.v.outcome == 'failure'"),
    "the first stage of two": lab({"b": {"script": ["make"]}}, stage=".pre"),
    "a pinned uvx": hub("uvx skillvow==0.1.0 verify"),
    "pipx": hub("pipx run --spec x skillvow verify"),
    "a custom shell": hub(f"{VERIFY} | tee log", shell="bash -eo pipefail {0}"),
    "last in pwsh": hub(f"pip install x\n{VERIFY}", job={"runs-on": "windows-latest"}),
    "a matrix": hub(job={"strategy": {"matrix": {"x": [True, False]}}, "continue-on-error": "${{ matrix.x }}"}),
    "a checkout path": hub(before=[CHECKOUT], **{"working-directory": "src"}),
    "the workspace": hub(uses="o/skillvow@v1", **{"with": {"path": "${{ github.workspace }}"}}),
    "prek": hub(uses="j178/prek-action@v1") | hook(),
    "always_run": hub("pre-commit run") | hook(always_run=True),
    "a kept status": hub(f'rc=0\n{VERIFY} || rc=$?\necho "$rc"\nexit $rc'),
    "a tested status": hub(f'set +e\n{VERIFY}\nrc=$?\nif [ "$rc" -ne 0 ]; then exit 1; fi'),
    "a function": hub(f'run() {{ echo "$@"; "$@"; }}\ntrap "rm -f x" EXIT\nrun {VERIFY}'),
    "a returned local": hub(f"rc=0\nf() {{ local rc=0; {VERIFY} || rc=$?; return $rc; }}\nf"),
    "since main": hub(f"{VERIFY} --since origin/main"),
    "since the base": hub(VERIFY + " --since ${{ github.event.pull_request.base.sha }}"),
    "since the base ref": hub(VERIFY + " --since=origin/${{ github.base_ref }}"),
    "since a variable": hub(f'{VERIFY} --since "origin/$GITHUB_BASE_REF"'),
    "since through env": when(
        "github.event_name == 'pull_request'",
        run=f'{VERIFY} --since "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"',
        env={"BASE": "${{ github.event.pull_request.base.sha }}"},
    ),
    "not a draft": when("${{ !cancelled() && !github.event.pull_request.draft }}"),
    "this project": own(CI, ".ci/run"),
    "this project's action": hub(uses="./") | own("action.yml"),
    "a deep merge": {LAB: "include: i.yml\na:\n  tags: [x]\n", "i.yml": JOB},
    "a spec header": {LAB: "spec:\n  inputs: {}\n---\n" + JOB},
    "a child pipeline": {LAB: "t:\n  trigger: {include: c.yml, strategy: depend}\n", "c.yml": JOB},
    "a top-level before_script": lab({"before_script": [VERIFY]}, script=["echo"]),
    "other exit codes": lab(allow_failure={"exit_codes": [137]}),
    "a blocking manual job": lab(when="manual", allow_failure=False),
    "a variable in changes": lab({"variables": {"D": "skills"}}, rules=[{"changes": ["$D/**/*"]}]),
    "a merge request": lab(script=f"{VERIFY} --since $CI_MERGE_REQUEST_DIFF_BASE_SHA", only=["merge_requests"]),
    "a referenced script": {LAB: f".t:\n  script: [{VERIFY}]\na:\n  script:\n    - !reference [.t, script]\n"},
}
NO_GATES = {
    "a hook with no file": ALL_FILES | hook(files="^src/"),
    "a hook with no file of its type": ALL_FILES | hook(types=["python"]),
    "a hook that excludes all": ALL_FILES | hook(exclude=".*"),
    "a hook with a bad pattern": ALL_FILES | hook(files="("),
    "a conclusion is always success": failing_later("steps.v.conclusion == 'failure'"),
    "a failure that is only told": failing_later("steps.v.outcome == 'failure'", "echo exit 1"),
    "only the first stage": lab(stage=".pre"),
    "no clone": lab(variables={"GIT_STRATEGY": "none"}),
    "a later command in pwsh": hub(f"{VERIFY}\necho done", job={"runs-on": "windows-latest"}),
    "bash without -e": hub(f"{VERIFY}\necho done", shell="bash {0}"),
    "tags-ignore": hub(on={"push": {"tags-ignore": ["v*"]}}),
    "no branch": hub(on={"push": {"branches-ignore": ["**"]}}),
    "labeled": hub(on={"pull_request": {"types": ["labeled"]}}),
    "failure()": when("failure()"),
    "tags only": when("startsWith(github.ref, 'refs/tags/')", on="push"),
    "another event": when("github.event_name == 'push'"),
    "an undecided condition": when("steps.changes.outputs.skills == 'true'"),
    "needs a scheduled job": hub(job={"needs": "b"}, others={"b": {"if": "github.event_name == 'schedule'"}}),
    "needs a disabled job": hub(job={"needs": "b", "if": "success()"}, others={"b": {"if": False}}),
    "the base is checked out": hub(on="pull_request_target", before=[{"uses": "actions/checkout@v4"}]),
    "a status kept in a local": hub(f"f() {{ local rc=0; {VERIFY} || rc=$?; }}\nf\nexit $rc"),
    "a negated if": hub(f"! if exit 0; {VERIFY}; then echo; fi"),
    "a trap in a pipe": hub(f"echo | if trap 'exit $rc' EXIT; then rc=0; {VERIFY} || rc=$?; fi"),
    "since HEAD": hub(f"{VERIFY} --since HEAD"),
    "since the pushed branch": hub(f"{VERIFY} --since origin/main", on={"push": {"branches": ["main"]}}),
    "since anything": hub(f"{VERIFY} --since $X"),
    "help": hub(f"{VERIFY} -h"),
    "version": hub("skillvow --version verify"),
    "pre-push": hub("pre-commit run -a") | hook(stages=["pre-push"]),
    "nothing staged": hub("pre-commit run") | hook(),
    "a skipped hook": hub("SKIP=v pre-commit run -a") | hook(),
    "one level": lab(rules=[{"changes": ["skills/**"]}]),
    "an earlier cd": lab(script=["cd docs", VERIFY]),
    "an earlier set +e": lab(script=["set +e", VERIFY, "echo done"]),
    "on_failure": lab(when="on_failure"),
    "never but on schedule": lab(rules=[{"if": f'{SOURCE} != "schedule"', "when": "never"}, {"when": "always"}]),
    "schedule and more": lab(rules=[{"if": f'{SOURCE} == "schedule" && $X'}]),
    "a tag pattern": lab(rules=[{"if": "$CI_COMMIT_TAG =~ /^v/"}]),
    "except": lab(**{"except": ["branches", "merge_requests"]}),
    "exists": lab(rules=[{"exists": ["missing"]}]),
    "referenced rules": {LAB: ".r:\n  rules: [{when: never}]\n" + JOB + "  rules:\n    - !reference [.r, rules]\n"},
    "not inherited": lab({"default": {"before_script": [VERIFY]}}, script=["echo"], inherit={"default": False}),
    "an include's rules": {LAB: "include: [{local: i.yml, rules: [{if: $CI_COMMIT_TAG}]}]", "i.yml": JOB},
    "an unwatched child": {LAB: "t:\n  trigger: {include: c.yml}\n", "c.yml": JOB},
    "its exit code allowed": lab(allow_failure={"exit_codes": 1}),
    "deep nesting": hub("( " * 5000 + VERIFY + " )" * 5000),
    "a deep condition": when("(" * 2000 + "true" + ")" * 2000),
    "endless recursion": hub(f"f() {{ f || f; f; }}\nf\n{VERIFY}"),
    "doubling states": hub("set +e\n" + "".join(f"tool; v{n}=$?\n" for n in range(40)) + VERIFY),
    "wrong types": {CI: f"on: push\njobs: {{a: {{if: [], steps: [1, {{run: [{VERIFY}], env: 2, with: 3}}]}}}}"},
}


def gates_of(repo, files):
    return find_gates(Snapshot.open(os.fspath(repo.write(files))))


@pytest.mark.parametrize("name", [*GATES, *NO_GATES])
def test_only_a_step_that_fails_on_a_change_is_a_gate(repo, name):
    found = gates_of(repo, (GATES | NO_GATES)[name])
    assert any(gate.holds("skills/a/SKILL.md") for gate in found.gates) is (name in GATES)
    if name in GATES:
        assert found.unfollowed == []


@pytest.mark.parametrize(
    ("second_line", "place", "reason"),
    [
        (f"{VERIFY} || true", (CI, 7), "cannot fail"),
        (f'eval "$X"\n          {VERIFY}', (CI, 7), "could not follow"),
        (f"{VERIFY} --since HEAD", (CI, 7), "with itself"),
        ("sh go.sh", ("go.sh", 2), "cannot fail"),
        ("make", ("Makefile", 3), "cannot fail"),
    ],
)
def test_a_refusal_names_the_line(repo, second_line, place, reason):
    workflow = f"on: push\njobs:\n  a:\n    steps:\n      - run: |\n          echo\n          {second_line}\n"
    files = {CI: workflow, "go.sh": f"echo\n{VERIFY}\necho\n", "Makefile": f"a:\n\techo\n\t{VERIFY} | cat\n"}
    (step,) = gates_of(repo, files).unfollowed
    assert (step.path, step.line) == place
    assert reason in step.reason


@pytest.mark.parametrize(("folder", "holds"), [("sub", True), (".", False)])
def test_a_project_in_a_subfolder_is_gated_from_the_top(repo, folder, holds):
    repo.write(hub(on={"push": {"paths": ["sub/**"]}}, **{"working-directory": folder}) | {"sub/skillvow.toml": ""})
    found = find_gates(Snapshot.open(f"{Path(repo)}/sub"))
    assert [gate.path for gate in found.gates if gate.holds("skills/a/SKILL.md")][:1] == ([f"../{CI}"] if holds else [])


@pytest.mark.parametrize(("files", "path"), [(hub(), CI), (lab(), LAB)])
def test_the_ci_files_of_a_subfolder_never_run(repo, files, path):
    repo.write({f"sub/{path}": files[path], "sub/skillvow.toml": ""})
    found = find_gates(Snapshot.open(f"{Path(repo)}/sub"))
    assert found.gates == []
    assert [(step.path, "top of the git repository" in step.reason) for step in found.unfollowed] == [(path, True)]
