"""The hook under Gemini and Copilot, and under a Claude Code that moves or waits."""

import json
import os
import shutil
import subprocess

import pytest

import skillvow

from support import skill

CONTRACT = "## Outputs Produced\n### Files Written\n| File | Guaranteed Fields |\n|---|---|\n| `out/[name].md` | `## Sorted` |\n"
TABLE = {"schemaVersion": 1, "skills": {"sorter": {"triggers": [{"reasonCode": "ADVICE_MARK", "cmisMin": 50}]}}}
COMMANDS = {
    "claude": ["claude", "--permission-mode", "acceptEdits", "--allowedTools=Skill,Bash,EnterWorktree"],
    "gemini": ["gemini", "--approval-mode", "yolo"],
    "copilot": ["copilot", "--allow-all-tools", "--trust-folder"],
}
START, DONE = ("skill", "sorter"), ("say", "Done.")
claude_only = pytest.mark.parametrize("model", ["claude"], indirect=True)


def converse(repo, model, hooks, *script, folder="", **environment):
    home = f"{'.claude' if model.host == 'claude' else '.agents'}/skills/sorter"
    repo.write({f"{home}/SKILL.md": skill("sorter"), f"{home}/CONTRACT.md": CONTRACT, "out/.keep": ""})
    repo.write({"skill-triggers.json": json.dumps(TABLE)})
    for name in hooks:
        skillvow.init(repo, hooks=name)
    model.script = script
    done = subprocess.run(
        [*COMMANDS[model.host], "-p", "Implement it in src/mail.py"],
        cwd=repo.commit().path / folder,
        env=os.environ | {"GEMINI_CLI_TRUST_WORKSPACE": "true"} | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("model", "hooks"),
    [("gemini", "gemini"), ("copilot", "copilot"), ("copilot", "claude"), ("copilot", "claude+copilot")],
    indirect=["model"],
)
def test_only_the_allowed_file_is_written_and_a_bad_one_blocks_at_most_twice(repo, model, hooks):
    secret, output = repo.path / "secret.md", repo.path / "out/a.md"
    forbidden = ("write", str(secret), "x\n")
    script = [START, forbidden, ("write", str(output), "Loose.\n"), DONE, forbidden, DONE]
    converse(repo, model, hooks.split("+"), *script)
    assert "ADVICE_MARK" in model.requests[0] and "secret.md is outside the boundary" in model.requests[2]
    assert "lacks `## Sorted`" in model.requests[4]
    assert not secret.exists() and output.read_text() == "Loose.\n"
    assert len(model.requests) in ((6, 7) if "+" in hooks else (7,))  # two hooks may spend both blocks on one stop


@pytest.mark.parametrize("model", ["copilot"], indirect=True)
def test_copilot_works_where_skillvow_is_missing(repo, model):
    folders = [folder for folder in os.get_exec_path() if not shutil.which("skillvow", path=folder)]
    write = ("write", str(repo.path / "a.md"), "More than a pipe holds.\n" * 5_000)
    converse(repo, model, ["claude", "copilot"], write, DONE, PATH=os.pathsep.join(folders))
    assert (repo.path / "a.md").exists()


@claude_only
@pytest.mark.parametrize("order", [1, -1])
def test_the_hook_follows_a_worktree(repo, model, order):
    opening = [START, ("tool", "EnterWorktree", {"name": "x"})][::order]
    writes = [("write", "secret.md", "x\n"), ("write", "out/a.md", "Loose.\n")]
    converse(repo, model, ["claude"], *opening, *writes, DONE, ("shell", "echo '## Sorted' >> out/a.md"), DONE)
    assert repo.read(".claude/worktrees/x/out/a.md") == "Loose.\n## Sorted\n"
    assert not list(repo.path.rglob("secret.md"))
    assert "lacks `## Sorted`" in model.requests[5] and len(model.requests) == 7


@claude_only
def test_the_hold_outlasts_a_background_task(repo, model):
    task = ("tool", "Bash", {"command": "sleep 10", "run_in_background": True})
    script = [START, ("write", "out/a.md", "## Sorted\n"), task, DONE, ("write", "secret.md", "x\n"), DONE]
    converse(repo, model, ["claude"], *script)
    assert "secret.md is outside the boundary" in model.requests[5] and not (repo.path / "secret.md").exists()


@claude_only
def test_the_local_settings_guard_a_start_in_a_subfolder(repo, model):
    writes = [("write", "secret.txt", "x\n"), ("write", "a.md", "## Sorted\n")]
    converse(repo, model, ["claude-local"], START, *writes, DONE, folder="out")
    assert not (repo.path / "out/secret.txt").exists() and repo.read("out/a.md") == "## Sorted\n"
