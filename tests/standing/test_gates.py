import json

import pytest

import skillvow

from support import row

CI = ".github/workflows/ci.yml"


def workflow(run="skillvow verify", on="push", job=None, **step):
    return {
        CI: json.dumps(
            {"on": on, "jobs": {"a": {"steps": [step if "uses" in step else {"run": run, **step}], **(job or {})}}}
        )
    }


def gitlab(**job):
    return {
        CI: "",
        ".gitlab-ci.yml": json.dumps({".base": {"script": ["skillvow verify"]}, "a": {"extends": ".base", **job}}),
    }


GATES = [
    workflow("pip install .\nuv run skillvow verify --format json > out.json 2>&1"),
    workflow("python -m skillvow verify skills && echo done"),
    workflow("majordomus skills verify || exit 1"),
    workflow("if ! skillvow verify; then\n  echo no; exit 1\nfi"),
    workflow("skillvow verify | tee log", shell="bash"),
    workflow("set\nskillvow verify"),
    workflow(on={"pull_request": {"paths": ["**.md", "!docs/**"]}}),
    workflow("make") | {"Makefile": "TOOL := skillvow\nall: b\nb:\n\t@$(TOOL) verify\n"},
    workflow("just ci") | {"justfile": "ci: b\n\nb:\n    skillvow verify\n"},
    workflow("npm test")
    | {"package.json": '{"scripts": {"pretest": "npm run s", "test": "true", "s": "skillvow verify"}}'},
    workflow("tox -e s") | {"tox.ini": "[testenv:s]\ncommands =\n  skillvow verify\n"},
    workflow("pre-commit run -a") | {".pre-commit-config.yaml": "repos: [{hooks: [{id: skillvow-verify}]}]"},
    workflow("./ci/go") | {"ci/go": "#!/bin/sh\nset -eu\n# it's fine\nskillvow verify\necho ok\n./ci/go\n"},
    workflow(uses="./act") | {"act/action.yml": "runs: {steps: [{run: skillvow verify}]}"},
    workflow("true", job={"uses": "./w.yml"}) | {"w.yml": workflow(on="workflow_call")[CI]},
    gitlab(rules=[{"changes": ["skills/**/*"]}]),
]
NO_GATES = [
    workflow("# skillvow verify\necho skillvow verify"),
    workflow("cat <<EOF\nskillvow verify\nEOF"),
    workflow("skillvow verify || true"),
    workflow("skillvow verify | tee log"),
    workflow("set +e\nskillvow verify\necho done"),
    workflow("skillvow verify && echo ok\necho done"),
    workflow("skillvow verify other"),
    workflow("skillvow check", name="skillvow verify"),
    workflow(**{"continue-on-error": True}),
    workflow(job={"if": "${{ false }}"}),
    workflow(on=["workflow_dispatch", "schedule"]),
    workflow(on={"push": {"tags": ["v*"]}}),
    workflow(on={"push": {"paths-ignore": ["**.md"]}}),
    workflow(on={"push": {"paths": ["skills/**", "!skills/sort-*/**"]}}),
    workflow("make a") | {"Makefile": "a:\n\t-skillvow verify\nb:\n\tskillvow verify\n"},
    workflow("sh go.sh") | {"go.sh": "skillvow verify\necho ok\n"},
    gitlab(allow_failure=True),
    gitlab(when="manual"),
    gitlab(only={"changes": ["src/**/*"]}),
    gitlab(rules=[{"if": '$CI_PIPELINE_SOURCE == "schedule"'}]),
]


@pytest.mark.parametrize(
    ("files", "holds"), [(files, True) for files in GATES] + [(files, False) for files in NO_GATES]
)
def test_a_gate_is_read_by_what_it_runs(bound, files, holds):
    assert row(skillvow.verify(bound.write(files)), "sort-mail").enforced.ok is holds


@pytest.mark.parametrize(
    ("before", "holds"),
    [
        ("uvx skillvow baseline --add", False),
        ("git checkout origin/main -- skills", False),
        ("git -C . reset --hard HEAD~1", False),
        ("git stash", False),
        ("git checkout -b work", True),
        ("git checkout ${{ github.sha }}", True),
        ("git -C /tmp/tool checkout v2", True),
        ("echo git checkout v2", True),
    ],
)
def test_verify_must_judge_the_change_as_it_was_pushed(bound, before, holds):
    two_steps = workflow(job={"steps": [{"run": before}, {"run": "skillvow verify"}]})
    for files in (workflow(f"{before}\nskillvow verify"), two_steps):
        assert row(skillvow.verify(bound.write(files)), "sort-mail").enforced.ok is holds


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("github.repository == 'post/office'", True),
        ("${{ 'post' == github.repository_owner }}", True),
        ("github.repository != 'post/office'", False),
        ("github.repository == 'post/office' && github.event_name == 'schedule'", False),
    ],
)
def test_a_guard_against_forks_leaves_a_gate(bound, condition, holds):
    assert row(skillvow.verify(bound.write(workflow(job={"if": condition}))), "sort-mail").enforced.ok is holds
