import os
import subprocess
import sys

import pytest
import yaml

import skillvow

from support import TOP


def run(repo, *command, **env):
    return subprocess.run(command, cwd=repo, capture_output=True, text=True, env=os.environ | env)


@pytest.mark.parametrize("options", [{}, {"check_only": True, "source": "https://example.com/a b's.git"}])
def test_actionlint_accepts_the_workflow_that_init_writes(repo, options):
    skillvow.init(repo, **options)
    done = run(repo, "actionlint", ".github/workflows/skillvow.yml", TOP / ".github/workflows/ci.yml")
    assert done.returncode == 0, done.stdout


def test_actionlint_accepts_the_workflow_of_a_subfolder_on_an_odd_branch(repo):
    repo.git("checkout", "--quiet", "-b", "c++/next")
    repo.write({"my: agents/skillvow.toml": ""}).commit()
    skillvow.init(repo.path / "my: agents", source="git@example.com:team/skillvow.git")
    done = run(repo, "actionlint", ".github/workflows/skillvow.yml")
    assert done.returncode == 0, done.stdout


def test_pre_commit_runs_the_hook(bound, tmp_path):
    bound.write({"CLAUDE.md": "skill://gone"}).commit()
    done = run(
        bound, "pre-commit", "try-repo", TOP, "skillvow-verify", "--all-files", PRE_COMMIT_HOME=str(tmp_path / "cache")
    )
    assert done.returncode == 1 and "CLAUDE.md:1: invokes skill 'gone'" in done.stdout, done.stdout


def test_the_actions_script_installs_a_wheel_that_works_outside_the_checkout(bound, tmp_path):
    steps = yaml.safe_load((TOP / "action.yml").read_text())["runs"]["steps"]
    script = "".join(step.get("run", "") for step in steps)
    done = run(
        bound,
        "bash",
        "-ec",
        script,
        PYTHON=sys.executable,
        TARGET=".",
        RUNNER_TEMP=str(tmp_path),
        GITHUB_ACTION_PATH=str(TOP),
    )
    assert done.returncode == 0 and "::warning file=skills/sort-mail/SKILL.md" in done.stdout, done.stderr
    for command in (["report"], ["route", "handles sort mail"]):  # these need the package's data files, and no extra
        assert run(bound, tmp_path / "skillvow/bin/skillvow", *command, SKILLVOW_SEMANTIC="").returncode == 0
