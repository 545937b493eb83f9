"""The event streams of Gemini CLI, Copilot CLI and OpenCode, printed by a stand-in and read by `skillvow test`."""

import json
import shlex

import pytest

from support import skill

CASE = {"evals": [{"id": "parcel", "prompt": "Stamp this parcel.", "checks": ["text == 'Stamped.'"]}]}
QUERY = [{"query": "Put postage on this.", "should_trigger": True}]
each_kind = pytest.mark.parametrize("kind", ["gemini", "copilot", "opencode"])


def events(kind, name, error=None):
    """The agent loads the skill `name`, if there is one, and answers."""
    if kind == "gemini":
        outcome = {"status": "error", "error": {"message": error}} if error else {"status": "success"}
        load = [
            {"type": "tool_use", "tool_name": "activate_skill", "tool_id": "1", "parameters": {"name": name}},
            {"type": "tool_result", "tool_id": "1", **outcome},
        ]
        answer = [{"type": "message", "role": "assistant", "content": piece} for piece in ("Stam", "ped.")]
        answer.append({"type": "result", "status": "success"})
    elif kind == "copilot":
        call = {"toolCallId": "1", "toolName": "skill", "arguments": {"skill": name}}
        outcome = {"toolCallId": "1", "success": not error, "error": {"message": error}}
        load = [{"type": "tool.execution_start", "data": call}, {"type": "tool.execution_complete", "data": outcome}]
        answer = [{"type": "assistant.message", "data": {"content": "Stamped."}}, {"type": "result", "exitCode": 0}]
    else:
        state = {"status": "error" if error else "completed", "input": {"name": name}, "error": error}
        load = [{"type": "tool_use", "part": {"tool": "skill", "callID": "1", "state": state}}]
        answer = [{"type": "text", "part": {"text": "Stamped."}}, {"type": "step_finish", "part": {}}]
    return [*load, *answer] if name else answer


def play(repo, kind, stream, *, cases=CASE, name="stamp", then=""):
    lines = "\n".join(map(json.dumps, stream))
    stand_in = repo.path.parent / "stand-in.sh"
    stand_in.write_text(
        f"cat > {shlex.quote(str(repo.path.parent / 'prompt'))}\nprintf '%s\\n' {shlex.quote(lines)}\n{then}\n"
    )
    files = {
        "skills/stamp/SKILL.md": skill(name),
        "skills/stamp/CONTRACT.md": "**Can Write:**\n- `out/`\n",
        "skills/stamp/evals/evals.json": json.dumps(cases),
        "skillvow.toml": f'[runner]\nkind = "{kind}"\ncommand = {json.dumps(["sh", str(stand_in)])}\n',
    }
    (result,) = repo.write(files).commit().json("test", "--runs", "1")["results"]
    return result["outcome"], result["detail"]


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)


@each_kind
def test_a_skill_is_asked_for_by_the_name_in_its_frontmatter(repo, kind):
    assert play(repo, kind, events(kind, "Postage Stamps"), name="Postage Stamps")[0] == "pass"
    assert (repo.path.parent / "prompt").read_text().startswith('First load the skill "Postage Stamps"')


@each_kind
def test_a_query_is_sent_as_it_is(repo, kind):
    assert play(repo, kind, events(kind, "stamp"), cases=QUERY)[0] == "pass"
    assert (repo.path.parent / "prompt").read_text() == "Put postage on this."


@each_kind
@pytest.mark.parametrize(("name", "error"), [(None, None), ("wrap", None), ("stamp", "no such skill")])
def test_a_good_answer_without_the_skill_is_an_error(repo, kind, name, error):
    outcome, detail = play(repo, kind, events(kind, name, error))
    assert outcome == "error"
    assert f"the skill never loaded: {error or 'the agent was asked to load stamp, and did not'}" in detail


@each_kind
def test_a_stream_that_breaks_off_is_an_error(repo, kind):
    stream = [*events(kind, "stamp")[:-1], [], {"type": [], "data": 1, "part": 2}]
    outcome, detail = play(repo, kind, stream, then="exit 1")
    assert outcome == "error" and "gave no result" in detail


@pytest.mark.parametrize(("config", "outcome"), [('"share": "disabled"', "pass"), ('"share": "auto"', "fail")])
def test_what_opencode_itself_writes_is_not_the_skills(repo, config, outcome):
    repo.write({".opencode/package.json": "{}", "opencode.json": '{"share": "disabled"}'})
    then = f"""cd .opencode && mkdir -p node_modules/a && touch .gitignore bun.lock node_modules/a/a.js
        echo '{{"dependencies": {{}}}}' > package.json
        printf '{{\\n  "$schema": "config.json",{config}}}' > ../opencode.json"""
    assert play(repo, "opencode", events("opencode", "stamp"), then=then)[0] == outcome


def test_a_skill_that_opencode_loads_from_the_users_home_is_an_error(repo):
    stream = events("opencode", "stamp")
    stream[0]["part"]["state"]["metadata"] = {"dir": "/home/ada/.config/opencode/skills/stamp"}
    outcome, detail = play(repo, "opencode", stream)
    assert outcome == "error" and "loaded stamp from /home/ada/.config/opencode/skills/stamp" in detail
