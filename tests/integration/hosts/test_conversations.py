"""Several turns, and a case's settings, on the real hosts."""

import json
from pathlib import Path

import pytest

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import AgentSettings, OfferedSkill, Task
from skillvow.runners import runner_for

from support import skill


@pytest.fixture
def run(repo, model):
    path = f"{runner_for(RunnerSettings(kind=model.host)).skills_dir}/sorter/SKILL.md"
    repo.write({path: "---\nname: sorter\ndescription: DESCRIPTION_MARK sorts mail.\n---\nBODY_MARK\n"}).commit()

    def run_script(*script, **fields):
        model.script = script
        task = Task("FIRST_PROMPT", str(repo.path), OfferedSkill("sorter", "", path), **fields)
        return runner_for(RunnerSettings(kind=model.host, price=(1, 1), timeout=90)).run(task)

    return run_script


def transcripts():
    return [file for file in Path.home().rglob("*.jsonl") if "FIRST_PROMPT" in file.read_text()]


def test_two_turns_are_one_conversation_that_leaves_no_transcript(run, model, repo):
    script = [("say", "FIRST_ANSWER"), ("write", "a.txt", "a\n"), ("say", "Done.")]
    reply = run(*script, invoke=True, follow_ups=("SECOND_PROMPT",))
    assert (reply.error, reply.answer, reply.messages) == (None, "Done.", ("FIRST_ANSWER", "Done."))
    last = model.requests[-1]
    assert 0 < last.index("FIRST_PROMPT") < last.index("FIRST_ANSWER") < last.index("SECOND_PROMPT")
    assert last.count("BODY_MARK") == 1
    first, second = reply.turns
    assert (first.tokens, second.tokens, len(first.tools), len(second.tools)) == (110, 220, 0, 1)
    assert second.cost == pytest.approx(2 * first.cost)
    assert (repo.path / "a.txt").read_text() == "a\n"
    assert transcripts() == []


def test_one_turn_gives_tool_results_and_leaves_no_transcript(run):
    reply = run(("shell", "echo weighed"), ("shell", "echo torn; exit 3"), ("say", "Done."))
    good, bad = reply.tools
    assert ("weighed" in good.result, good.failed, "torn" in bad.result, bad.failed) == (True, False, True, True)
    assert transcripts() == []


def test_a_cases_environment_reaches_the_agents_shell(run):
    agent = AgentSettings(env={"EVAL_RATE": "second-class"})
    reply = run(("shell", "echo $EVAL_RATE"), ("say", "Done."), agent=agent)
    assert "second-class" in reply.tools[0].result


def test_the_model_sees_the_system_prompt_and_descriptions_but_not_the_users_skills(run, model):
    for number, folder in enumerate((".agents", ".codex", ".claude")):
        file = Path.home() / folder / f"skills/private-mark{number}/SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(skill(file.parent.name))
    assert run(("say", "Done."), agent=AgentSettings(system_prompt='Say "é".\nSYSTEM_MARK')).error is None
    seen = [mark for mark in ("SYSTEM_MARK", "DESCRIPTION_MARK", "private-mark") if mark in model.requests[0]]
    assert seen == ["SYSTEM_MARK", "DESCRIPTION_MARK"]


@pytest.mark.parametrize("model", ["claude"], indirect=True)
def test_claude_keeps_to_a_cases_tools_and_turns(run, model):
    reply = run(("shell", "python3 -V"), agent=AgentSettings(allowed_tools=("Read", "Bash(git *)"), max_turns=1))
    offered = {tool["name"] for tool in json.loads(model.requests[0])["tools"]}
    assert offered & {"Bash", "Edit", "Read", "Skill", "Write"} == {"Bash", "Read", "Skill"}
    assert (reply.error, len(model.requests)) == ("it ran out of turns", 1)


@pytest.mark.parametrize("model", ["claude"], indirect=True)
def test_claude_tells_what_it_refused(run):
    reply = run(("write", ".claude/settings.json", "{}"), ("say", "Done."))
    assert (reply.refused, reply.tools[0].failed, reply.model_turns) == (("Write",), True, 2)
