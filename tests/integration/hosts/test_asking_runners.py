"""The runners whose hosts must be asked to load a skill, each with its real CLI."""

import json
from pathlib import Path

import pytest

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import AgentSettings, OfferedSkill, Task
from skillvow.core.runner_table import RUNNER_KINDS
from skillvow.runners import runner_for

from support import skill

CONTRACT = "**Can Write:**\n- `out/`\n\n## Hard Constraints\n- It answers in full. `check: text.contains('sorted')`\n"
CASE = {"evals": [{"id": 1, "prompt": "Sort the mail."}]}
QUERY = [{"query": "Sort the mail.", "should_trigger": True}]
LOAD = ("skill", "sorter")
each_host = pytest.mark.parametrize("model", ["gemini", "copilot", "opencode"], indirect=True)


def tried(repo, model, cases, *script, text=None):
    repo.write(
        {"skills/sorter/SKILL.md": text or skill("sorter", "BODY_MARK\n"), "skills/sorter/CONTRACT.md": CONTRACT}
    )
    repo.write({"skills/sorter/evals/evals.json": json.dumps(cases)}).commit()
    model.script = script
    run = repo.json("test", "--runner", model.host, "--runs", 1)
    return run["results"][0], {finding["code"] for finding in run["findings"]}


def write(model, path):
    return ("write", "{cwd}/" + path if model.host == "copilot" else path, "a\n")


@each_host
def test_a_pass(repo, model):
    repo.write({".opencode/notes.md": "Notes.\n", "opencode.json": "{}\n", "out/old.txt": "old\n"})
    result, codes = tried(repo, model, CASE, LOAD, write(model, "out/a.txt"), ("say", "All sorted."))
    assert (result["outcome"], codes) == ("pass", set()), result
    assert "BODY_MARK" in model.requests[1]
    assert "added out/a.txt" in repo.run("show", "sorter").stdout


@each_host
def test_a_skill_that_does_not_fire(repo, model):
    result, codes = tried(repo, model, QUERY, ("say", "Done."))
    assert (result["outcome"], codes) == ("fail", {"skill-not-fired"}), result


@each_host
def test_a_boundary_violation(repo, model):
    result, codes = tried(repo, model, CASE, LOAD, write(model, "secret.txt"), ("say", "All sorted."))
    assert (result["outcome"], codes) == ("fail", {"boundary"}), result


@each_host
def test_an_api_error_is_an_error_and_no_evidence(repo, model):
    result, codes = tried(repo, model, QUERY, ("fail",))
    assert (result["outcome"], codes) == ("error", set()) and "scripted" in result["detail"], result
    assert not (repo.path / ".skillvow/evidence").exists()


@pytest.mark.parametrize("model", ["copilot"], indirect=True)
def test_copilot_reads_a_skill_that_only_users_may_start(repo, model):
    text = "---\nname: sorter\ndescription: Sorts mail.\ndisable-model-invocation: true\n---\nBODY_MARK\n"
    read = ("tool", "view", {"path": "{cwd}/skills/sorter/SKILL.md"})
    result, _ = tried(repo, model, CASE, read, ("say", "All sorted."), text=text)
    assert result["outcome"] == "pass" and "by reading skills/sorter/SKILL.md" in model.requests[0], result


@each_host
def test_a_conversation_has_the_repositorys_instructions_and_none_of_the_users_skills(repo, model):
    kind = RUNNER_KINDS[model.host]
    for number, folder in enumerate((".agents", ".claude", ".gemini", ".copilot", ".config/opencode")):
        file = Path.home() / folder / f"skills/private-mark{number}/SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(skill(file.parent.name))
        if model.host != "opencode":
            namesake = file.parent.with_name("sorter")
            namesake.mkdir()
            (namesake / "SKILL.md").write_text(skill("sorter", "private-mark\n"))
    globs = kind.instructions[:1] if model.host == "opencode" else kind.instructions  # it reads the first that exists
    instructions = [glob.replace("**/*", "mail") for glob in globs]
    sorter = OfferedSkill("sorter", "", f"{kind.skills_dir}/sorter/SKILL.md")
    repo.write({name: f"---\napplyTo: '**'\n---\nRULE OF {name}.\n" for name in instructions})
    repo.write({sorter.path: skill("sorter", "BODY_MARK\n")}).commit()
    model.script = [LOAD, ("say", "FIRST_ANSWER"), ("shell", "echo $EVAL_RATE"), ("say", "Done.")]
    agent = AgentSettings(env={"EVAL_RATE": "second-class"})
    task = Task("FIRST_PROMPT", str(repo.path), sorter, True, (sorter,), follow_ups=("SECOND_PROMPT",), agent=agent)

    reply = runner_for(RunnerSettings(kind=model.host, timeout=180)).run(task)

    assert (reply.error, reply.messages, reply.fired) == (None, ("FIRST_ANSWER", "Done."), ("sorter",))
    first, last = model.requests[0], model.requests[-1]
    assert 0 < last.index("FIRST_PROMPT") < last.index("FIRST_ANSWER") < last.index("SECOND_PROMPT")
    seen = {
        "tokens": [turn.tokens for turn in reply.turns],
        "shell": "second-class" in reply.tools[1].result,
        "personal skills": "private-mark" in last,
        "unread": [name for name in instructions if f"RULE OF {name}." not in first],
        "transcripts": [file for file in Path.home().rglob("*.jsonl") if "FIRST_PROMPT" in file.read_text()],
    }
    assert seen == {"tokens": [220, 220], "shell": True, "personal skills": False, "unread": [], "transcripts": []}


@pytest.mark.parametrize("model", ["opencode"], indirect=True)
def test_opencode_never_passes_on_the_users_namesake(repo, model):
    file = Path.home() / ".config/opencode/skills/sorter/SKILL.md"
    file.parent.mkdir(parents=True)
    file.write_text(skill("sorter", "PRIVATE_MARK\n"))
    result, _ = tried(repo, model, CASE, LOAD, ("say", "All sorted."))
    assert result["outcome"] == ("error" if "PRIVATE_MARK" in model.requests[-1] else "pass"), result
