import json
import subprocess

import pytest

import skillvow

from support import TOP, skill

CONTRACT = """## Inputs Required
### Files That Must Exist
| File | Fields |
|---|---|
| `in/bag.md` | |

## Outputs Produced
### Files Written
| File | Guaranteed Fields |
|---|---|
| `out/[name].md` | `## Sorted` |
"""
TABLE = {"schemaVersion": 1, "skills": {"sorter": {"triggers": [{"reasonCode": "ADVICE_MARK", "cmisMin": 50}]}}}
COMMANDS = {
    "claude": [
        "claude",
        "-p",
        "--setting-sources",
        "project",
        "--permission-mode",
        "acceptEdits",
        "--allowedTools=Skill,Bash",
    ],
    "codex": ["codex", "exec", "-s", "workspace-write", "--trust", "--dangerously-bypass-hook-trust"],
}


def converse(repo, model, prompt, *script):
    folder = f"{'.claude' if model.host == 'claude' else '.agents'}/skills/sorter"
    repo.write(
        {
            f"{folder}/SKILL.md": skill("sorter"),
            f"{folder}/CONTRACT.md": CONTRACT,
            "skill-triggers.json": json.dumps(TABLE),
        }
    )
    skillvow.init(repo, hooks=model.host)
    model.script = script
    done = subprocess.run(
        [*COMMANDS[model.host], prompt],
        cwd=repo.commit(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("typed", [False, True])
def test_advice_arrives_and_only_the_allowed_file_is_written(repo, model, typed):
    start = {"claude": "/sorter now. ", "codex": "Use $sorter. "}[model.host] * typed
    writes = [("write", "secret.md", "x\n"), ("write", "out/a.md", "## Sorted\n"), ("say", "Done.")]
    converse(repo, model, f"{start}Implement it in src/mail.py", *[("skill", "sorter")] * (not typed), *writes)
    assert "ADVICE_MARK" in model.requests[0] and "needs in/bag.md" in model.requests[-1]
    assert "secret.md is outside the boundary" in model.requests[-1]
    assert not (repo.path / "secret.md").exists() and repo.read("out/a.md") == "## Sorted\n"
    assert len(model.requests) == len(model.script)


def test_a_bad_output_makes_the_agent_continue_and_then_stop(repo, model):
    script = [
        ("skill", "sorter"),
        ("write", "out/a.md", "Loose.\n"),
        ("say", "Done."),
        ("shell", "echo '## Sorted' >> out/a.md"),
        ("say", "Mended."),
    ]
    converse(repo, model, "Sort the mail", *script)
    assert "lacks `## Sorted`" in model.requests[3] and len(model.requests) == 5


def test_an_agent_that_never_mends_it_is_let_go(repo, model):
    converse(repo, model, "Sort the mail", ("skill", "sorter"), ("shell", "echo x > secret.md"), ("say", "Done."))
    assert len(model.requests) == 5


@pytest.mark.parametrize("model", ["claude"], indirect=True)
def test_claude_code_accepts_the_plugin(model):
    for manifest in ("plugin.json", "marketplace.json"):
        done = subprocess.run(
            ["claude", "plugin", "validate", TOP / ".claude-plugin" / manifest],
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == 0, done.stdout
