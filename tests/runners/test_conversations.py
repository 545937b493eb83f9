"""Several turns on a `command` and on `openai`, and a new skill's way to `proven` under each runner."""

import json
from http.server import BaseHTTPRequestHandler

import pytest

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import AgentSettings, OfferedSkill, Task
from skillvow.runners import runner_for

from support import serving, skill

ANSWER = '{"summary": "Wrote the letter in full."}'


def run_command(tmp_path, script, **fields):
    runner = runner_for(RunnerSettings(kind="command", command=("sh", "-c", script)))
    return runner.run(Task("one", str(tmp_path), follow_ups=("two", "three"), **fields))


def endpoint(requests, respond):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": respond(requests[-1])}]}).encode())

    return serving(Handler)


def reading(path):
    call = {"id": "c", "function": {"name": "read_file", "arguments": {"path": path}}}
    return {"role": "assistant", "content": "Looking.", "tool_calls": [call]}


def test_a_command_is_called_once_a_turn_in_one_workspace(tmp_path):
    script = 'printf "$MARK$SKILLVOW_TURN=$(cat) " >> log; cat log'
    reply = run_command(tmp_path, script, agent=AgentSettings(env={"MARK": "t"}))
    assert [turn.answer for turn in reply.turns] == ["t1=one ", "t1=one t2=two ", "t1=one t2=two t3=three "]
    assert (reply.answer, len(reply.messages), reply.error) == ("t1=one t2=two t3=three ", 3, None)


def test_an_error_ends_the_conversation(tmp_path):
    reply = run_command(tmp_path, '[ "$SKILLVOW_TURN" = 1 ] || exit 75')
    assert (reply.error, reply.outside, len(reply.turns)) == ("turn 2: exit 75", True, 2)


def test_a_cases_timeout_replaces_the_runners(tmp_path):
    reply = run_command(tmp_path, "sleep 60", agent=AgentSettings(timeout=0.2))
    assert reply.error == "turn 1: no answer within 0.2 s"


def test_openai_sends_the_whole_history(tmp_path):
    def respond(messages):
        return reading("absent.md") if messages[-1]["content"] == "two" else {"content": f"said {len(messages)}"}

    requests = []
    (tmp_path / "SKILL.md").write_text("BODY_MARK")
    task = Task(
        "one",
        str(tmp_path),
        OfferedSkill("letter", "", "SKILL.md"),
        invoke=True,
        follow_ups=("two",),
        agent=AgentSettings(system_prompt="Be brief."),
    )
    with endpoint(requests, respond) as host:
        reply = runner_for(RunnerSettings(kind="openai", base_url=f"http://{host}", model="m")).run(task)
    system, *history = [message["content"] for message in requests[-1]]
    assert system.endswith("BODY_MARK\n\nBe brief.")
    assert history[:4] == ["one", "said 2", "two", "Looking."]
    assert (reply.messages, reply.model_turns) == (("said 2", "Looking.", "said 6"), 3)
    assert [(call.result, call.failed) for call in reply.turns[1].tools] == [(history[4], True)]


STAND_IN_OUTPUT = {
    "command": [json.loads(ANSWER)],
    "openai": [],
    "claude": [
        {"message": {"content": [{"type": "tool_use", "id": "c", "name": "Skill", "input": {"skill": "letter"}}]}},
        {"message": {"content": [{"type": "tool_result", "tool_use_id": "c"}]}},
        {"type": "result", "result": ANSWER},
    ],
    "codex": [
        {
            "type": "item.completed",
            "item": {"type": "command_execution", "command": "cat .agents/skills/letter/SKILL.md", "exit_code": 0},
        },
        {"type": "item.completed", "item": {"type": "agent_message", "text": ANSWER}},
        {"type": "turn.completed", "usage": {}},
    ],
}


def new_skill(repo, settings):
    repo.write({"AGENTS.md": "Use `/letter`.\n"}).commit()
    repo.run("new", "letter")
    repo.run("init")
    text = (repo.path / "skills/letter/SKILL.md").read_text().replace("metadata:\n  status: draft\n", "")
    repo.write({"skills/letter/SKILL.md": text, "skillvow.toml": f"[runner]\n{settings}"}).commit()
    repo.run("docs")
    repo.run("test", "--runs", "2")
    repo.commit()


@pytest.mark.parametrize("kind", STAND_IN_OUTPUT)
def test_a_new_skill_can_be_proven(repo, kind):
    def respond(messages):
        return reading("skills/letter/SKILL.md") if len(messages) == 2 else {"content": ANSWER}

    repo.write({"agent.sh": "cat <<'END'\n" + "\n".join(map(json.dumps, STAND_IN_OUTPUT[kind])) + "\nEND\n"})
    with endpoint([], respond) as host:
        reach = f"base_url = 'http://{host}'" if kind == "openai" else f"command = ['sh', '{repo.path}/agent.sh']"
        new_skill(repo, f"kind = '{kind}'\nmodel = 'm'\n{reach}\n")
    report = repo.json("verify")
    assert ([row["standing"] for row in report["skills"]], report["findings"]) == (["proven"], [])


def test_trigger_queries_that_cannot_be_run_prove_nothing_alone(repo):
    repo.write({"agent.sh": f"echo '{ANSWER}'\n"})
    new_skill(repo, "kind = 'command'\ncommand = ['sh', 'agent.sh']\n")
    (repo.path / "skills/letter/evals/evals.json").unlink()
    (row,) = repo.commit().json("verify")["skills"]
    assert (row["standing"], row["tested"]["state"]) == ("partial", "not_run")


def test_a_recording_is_of_its_later_turns_too(repo):
    def with_turns(turns):
        grader = "{type: output-contains, config: {substring: harder}}"
        stimulus = f"{{name: quiz, turns: [{turns}], graders: [{grader}]}}"
        return repo.write({"evals/quiz/eval.yaml": f"name: quiz\nstimuli: [{stimulus}]\n"}).commit()

    def outcome(*flags):
        return repo.json("test", "--runs", "1", *flags)["results"][0]["outcome"]

    settings = "[runner]\nkind = 'command'\ncommand = ['cat']\n"
    repo.write({"skills/quiz/SKILL.md": skill("quiz"), "skillvow.toml": settings})
    with_turns("Make a quiz, Make it harder")
    assert (outcome("--record"), outcome("--replay")) == ("pass", "pass")
    with_turns("Make a quiz, Make it easier")
    assert outcome("--replay") == "error"
