"""The workflow that `init` writes and the action, run step by step on a checkout such as GitHub makes."""

import os
import subprocess
from dataclasses import dataclass

import pytest
import yaml

import skillvow

from support import TOP, Repo, row, skill

SOURCE = "https://example.com/skillvow.git"
WORKFLOW = ".github/workflows/skillvow.yml"
SKILLS = {
    ".claude/skills/triage/SKILL.md": skill("triage", "Read the report.\n\nThen run `/sort-mail`.\n"),
    ".claude/skills/sort-mail/SKILL.md": skill("sort-mail", "Sort it as [the guide](old-fault.md) says.\n"),
    "AGENTS.md": "Follow skill://triage.\n",
}


@dataclass
class Job:
    status: int
    log: str
    summary: str

    @property
    def annotations(self):
        return [line for line in self.log.splitlines() if line.startswith("::")]


def adopt(repo, folder="", **options):
    """Commit a project with one old fault on `release`, and start the branch of a pull request."""
    repo.git("checkout", "--quiet", "-b", "release")
    repo.write({folder + path: text for path, text in (SKILLS | {"skillvow.toml": ""}).items()}).commit()
    skillvow.init(repo.path / folder, source=SOURCE, **options)
    repo.commit().git("checkout", "--quiet", "-b", "change")


def check_out(repo, depth):
    """What actions/checkout leaves for a pull request: its merge commit, detached. Depth 0 has every branch too."""
    repo.commit().git("checkout", "--quiet", "--detach", "release")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", "change")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    checkout = Repo(repo.path.parent / "checkout")
    checkout.git("init", "--quiet")
    checkout.git("remote", "add", "origin", repo.path.as_uri())
    extent = f"--depth={depth}" if depth else "+refs/heads/*:refs/remotes/origin/*"
    checkout.git("fetch", "--quiet", "origin", extent, "+refs/pull/1/merge:refs/remotes/pull/1/merge")
    checkout.git("checkout", "--quiet", "--detach", "pull/1/merge")
    return checkout


def run_script(checkout, script, event, folder="", **variables):
    summary = checkout.path.parent / "summary.md"
    summary.write_text("")
    variables |= {
        "GITHUB_EVENT_NAME": event,
        "GITHUB_BASE_REF": "release" if event == "pull_request" else "",
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(
        command, cwd=checkout.path / folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return Job(done.returncode, done.stdout, summary.read_text(encoding="utf-8"))


def run_workflow(repo, event="pull_request"):
    """Run the one step whose condition holds. skillvow is installed already."""
    steps = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["skills"]["steps"]
    checkout = check_out(repo, steps[0]["with"]["fetch-depth"])
    operator = "==" if event == "pull_request" else "!="
    (step,) = [step for step in steps if step.get("if") == f"github.event_name {operator} 'pull_request'"]
    return run_script(checkout, step["run"], event, step.get("working-directory", ""))


def run_action(checkout, target="."):
    script = yaml.safe_load((TOP / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    return run_script(checkout, script, "pull_request", TARGET=target, RUNNER_TEMP=str(checkout.path.parent))


@pytest.mark.parametrize("folder", ["", "my agents/"])
@pytest.mark.parametrize("check_only", [False, True])
def test_deleting_a_called_skill_fails_the_pull_request(repo, folder, check_only):
    adopt(repo, folder, check_only=check_only)
    repo.git("rm", "-r", f"{folder}.claude/skills/sort-mail")
    job = run_workflow(repo)
    caller = f"{folder}.claude/skills/triage/SKILL.md"
    (annotation,) = job.annotations
    assert job.status == 1
    assert annotation.startswith(f"::error file={caller},line=7,title=unknown-skill-invoked::{caller}:7: ")
    assert f"| fail | {caller}:7 |" in job.summary


@pytest.mark.parametrize("folder", ["", "my agents/"])
@pytest.mark.parametrize("check_only", [False, True])
def test_a_change_of_one_sentence_gets_no_annotation(repo, folder, check_only):
    adopt(repo, folder, check_only=check_only)
    repo.edit(f"{folder}.claude/skills/sort-mail/SKILL.md", "Sort it", "Open the inbox.\n\nSort it")
    job = run_workflow(repo)
    assert (job.status, job.annotations) == (0, [])
    assert job.summary.startswith("## skillvow") and "old-fault" not in job.summary


def test_a_push_shows_old_findings_too(repo):
    adopt(repo)
    job = run_workflow(repo, "push")
    assert job.status == 0 and "old-fault.md" in job.log


def test_the_pull_request_that_adds_a_project_in_a_subfolder_passes(repo):
    repo.git("checkout", "--quiet", "-b", "release")
    repo.commit().git("checkout", "--quiet", "-b", "change")
    repo.write({f"sub/{path}": text for path, text in (SKILLS | {"skillvow.toml": ""}).items()})
    skillvow.init(repo.path / "sub", source=SOURCE)
    job = run_workflow(repo)
    assert job.status == 0 and "| triage | added |" in job.summary


@pytest.mark.parametrize("folder", ["", "my agents/"])
def test_the_workflow_is_a_gate(repo, folder):
    adopt(repo, folder)
    assert row(skillvow.verify(repo.path / folder), "triage").enforced.ok


def test_each_project_of_a_repository_gets_one_workflow(repo):
    repo.write({"a/skillvow.toml": "", "b/skillvow.toml": ""}).commit()
    for folder in ("a", "b", "a", "b"):
        skillvow.init(repo.path / folder, source=SOURCE)
    assert sorted(os.listdir(repo.path / ".github/workflows")) == ["skillvow-b.yml", "skillvow.yml"]


def test_the_workflow_runs_on_the_default_branch_of_origin(bound):
    bound.git("update-ref", "refs/remotes/origin/stable", "HEAD")
    bound.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
    skillvow.init(bound, source=SOURCE)
    assert 'branches: ["stable"]' in bound.read(WORKFLOW)


def test_a_short_ssh_address_becomes_a_url_that_pip_takes(repo):
    done = repo.run("init", "--from", "git@example.com:team/skillvow.git")
    assert "pip install git+ssh://git@example.com/team/skillvow.git\n" in repo.read(WORKFLOW)
    assert "Give CI a key" in done.stdout


@pytest.mark.parametrize("depth", [0, 1])
def test_the_action_compares_with_the_base_and_fetches_it_if_need_be(repo, depth):
    adopt(repo, "sub/")
    repo.git("rm", "-r", "sub/.claude/skills/sort-mail")
    job = run_action(check_out(repo, depth), "sub")
    assert job.status == 1
    assert job.annotations[0].startswith("::error file=sub/.claude/skills/triage/SKILL.md,line=7,")
    assert "| sort-mail | removed |" in job.summary


def test_the_action_says_when_it_cannot_get_the_base(repo):
    adopt(repo)
    checkout = check_out(repo, 1)
    checkout.git("remote", "remove", "origin")
    job = run_action(checkout)
    assert "::warning::" in job.log and "fetch-depth: 0" in job.log and "old-fault.md" in job.log


def test_check_refuses_to_fix_since_a_commit(bound):
    done = bound.run("check", "--fix", "--since", "HEAD")
    assert done.returncode == 2 and "--since" in done.stderr
