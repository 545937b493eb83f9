"""The event streams of Claude Code and Codex, printed by a stand-in and read by `skillvow test`."""

import json
import shlex
from pathlib import Path

import pytest

from skillvow.runners.launch import count_tokens

from support import skill

STREAMS = Path(__file__).parent / "streams"
CASE = {"evals": [{"id": "parcel", "prompt": "Stamp this parcel.", "checks": ["size(text) > 0"]}]}
QUERY = [{"query": "Put postage on this.", "should_trigger": True}]


def play(repo, stream, *, cases=CASE, settings="", then=""):
    """The JSON report of one run. The stream's name starts with the runner's kind, and `then` is more shell."""
    stand_in = repo.path.parent / "stand-in.sh"
    stand_in.write_text(
        f"cat > {shlex.quote(str(repo.path.parent / 'prompt'))}\n"
        f"printf '%s\\n' \"$@\" > {shlex.quote(str(repo.path.parent / 'arguments'))}\n"
        f"cat {shlex.quote(str(STREAMS / f'{stream}.jsonl'))}\n"
        f"{then}\n"
    )
    kind = stream.partition("-")[0]
    files = {
        "skills/stamp/SKILL.md": skill("stamp"),
        "skills/stamp/evals/evals.json": json.dumps(cases),
        "skills/wrap/SKILL.md": skill("wrap"),
        "skillvow.toml": f'[runner]\nkind = "{kind}"\ncommand = {json.dumps(["sh", str(stand_in)])}\n{settings}\n',
    }
    return repo.write(files).commit().json("test", "--runs", "1", "--record")


def result_of(report):
    (result,) = report["results"]
    return result["outcome"], result["detail"]


def recorded_reply(repo):
    (recording,) = (repo.path / ".skillvow/recordings").iterdir()
    (run,) = json.loads(recording.read_text(encoding="utf-8"))["runs"]
    return run["reply"]


def tool_calls(reply):
    return [(call["name"], json.loads(call["input"])) for call in reply["tools"]]


def stored_outcomes(repo):
    return [json.loads(entry.read_text())["outcome"] for entry in repo.path.glob(".skillvow/evidence/*.json")]


def test_claude_reports_its_answer_model_tokens_and_cost(repo):
    report = play(repo, "claude-answer")
    assert (result_of(report), report["cost"]) == (("pass", ""), 0.25)
    reply = recorded_reply(repo)
    assert (reply["answer"], reply["model"], reply["tokens"]) == ("Two stamps, café rate.", "postal-1", 1234)
    assert not reply.get("tools") and not reply.get("fired")


def test_codex_answers_with_its_last_message_and_is_priced_from_the_config(repo):
    report = play(repo, "codex-answer", settings='model = "postal-2"\nprice = [3, 15]')
    assert (result_of(report), report["cost"]) == (("pass", ""), 0.0075)
    reply = recorded_reply(repo)
    assert (reply["answer"], reply["model"], reply["tokens"]) == ("Two stamps, café rate.", "postal-2", 2100)
    assert not reply.get("tools") and not reply.get("fired")


def test_claudes_tool_calls_are_kept_in_order(repo):
    play(repo, "claude-tools")
    reply = recorded_reply(repo)
    assert tool_calls(reply) == [
        ("Skill", {"skill": "stamp"}),
        ("Read", {"file_path": "rates.md"}),
        ("Bash", {"command": "weigh parcel"}),
    ]
    assert reply["fired"] == ["stamp"]


def test_codexs_tool_calls_are_kept_once_each_and_have_no_cost_without_a_price(repo):
    assert play(repo, "codex-tools")["cost"] is None
    reply = recorded_reply(repo)
    assert tool_calls(reply) == [
        ("Bash", "cat .agents/skills/stamp/SKILL.md"),
        ("Bash", "weigh parcel"),
        ("apply_patch", [{"path": "label.txt", "kind": "add"}]),
    ]
    assert reply["fired"] == ["stamp"]


def test_codexs_searches_and_mcp_calls_count_as_tool_calls(repo):
    play(repo, "codex-remote-tools")
    assert tool_calls(recorded_reply(repo)) == [("web_search", "postage rates"), ("mcp__post__rates", {"grams": 80})]


@pytest.mark.parametrize("stream", ["claude-tools", "codex-tools"])
def test_a_trigger_query_passes_when_the_skill_loads(repo, stream):
    assert result_of(play(repo, stream, cases=QUERY)) == ("pass", "fired in 1 of 1 runs")
    assert (repo.path.parent / "prompt").read_text() == "Put postage on this."


@pytest.mark.parametrize(
    "stream", ["claude-skill-refused", "claude-other-skill", "codex-skill-unreadable", "codex-other-skill"]
)
def test_a_trigger_query_fails_when_the_skill_does_not_load(repo, stream):
    report = play(repo, stream, cases=QUERY)
    assert result_of(report) == ("fail", "fired in 0 of 1 runs")
    assert [finding["code"] for finding in report["findings"]] == ["skill-not-fired"]


@pytest.mark.parametrize("stream", ["claude-junk", "codex-junk"])
def test_lines_and_values_that_make_no_sense_are_passed_over(repo, stream):
    report = play(repo, stream)
    assert (result_of(report), report["cost"]) == (("pass", ""), None)
    reply = recorded_reply(repo)
    assert (reply["answer"], reply.get("tokens", 0)) == ("Stamped.", 0)


def test_running_out_of_turns_is_stored_as_the_skills_error(repo):
    report = play(repo, "claude-max-turns", then="exit 1")
    assert (result_of(report), report["cost"]) == (("error", "it ran out of turns"), 0.75)
    assert stored_outcomes(repo) == ["error"]


@pytest.mark.parametrize(
    ("stream", "then", "detail"),
    [
        ("claude-api-error", "exit 1", "Claude Code: API Error: 429 slow down"),
        ("claude-crash", "exit 1", "Claude Code: error_during_execution"),
        ("claude-cut-short", "", "Claude Code gave no result (exit 0)"),
        ("claude-cut-short", "echo log in first >&2; exit 3", "Claude Code gave no result (exit 3: log in first)"),
        ("codex-api-error", "exit 1", "Codex: 429 slow down"),
        ("codex-cut-short", "", "Codex gave no result (exit 0)"),
        ("codex-cut-short", "echo log in first >&2; exit 3", "Codex gave no result (exit 3: log in first)"),
    ],
)
def test_a_fault_of_the_host_is_an_error_that_leaves_no_evidence(repo, stream, then, detail):
    assert result_of(play(repo, stream, then=then)) == ("error", detail)
    assert stored_outcomes(repo) == []


@pytest.mark.parametrize("stream", ["claude-retrying", "codex-retrying"])
def test_a_timeout_while_the_api_is_retried_leaves_no_evidence(repo, stream):
    outcome, detail = result_of(play(repo, stream, settings="timeout = 1", then="sleep 60"))
    assert (outcome, stored_outcomes(repo)) == ("error", [])
    assert detail.endswith("while the model's API could not be reached")


@pytest.mark.parametrize(
    ("stream", "pairs", "invocation"),
    [
        ("claude-answer", ["--output-format stream-json", "--model postal-2", "--max-turns 7"], "/stamp "),
        ("codex-answer", ["exec --json", "-s workspace-write", "-m postal-2"], "[$stamp]("),
    ],
)
def test_the_host_gets_the_settings_and_a_prompt_that_starts_the_skill(repo, stream, pairs, invocation):
    play(repo, stream, settings='model = "postal-2"\nmax_turns = 7\nargs = ["--extra", "one"]')
    arguments = (repo.path.parent / "arguments").read_text().replace("\n", " ")
    assert [pair for pair in [*pairs, "--extra one"] if pair not in arguments] == []
    prompt = (repo.path.parent / "prompt").read_text()
    assert prompt.startswith(invocation) and prompt.endswith("Stamp this parcel.")


def printing(*events):
    return "\n".join(f"printf '%s\\n' {shlex.quote(json.dumps(event))}" for event in events)


def test_codexs_cached_input_costs_a_tenth(repo):
    usage = {"input_tokens": 10**6, "cached_input_tokens": 500_000, "output_tokens": 0}
    then = printing({"type": "turn.completed", "usage": usage})
    assert play(repo, "codex-answer", settings="price = [2, 8]", then=then)["cost"] == 1.1


def test_claudes_cache_tokens_count_and_a_refused_tool_is_named(repo):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
    result = {"type": "result", "result": "", "usage": usage, "permission_denials": [{"tool_name": "WebFetch"}]}
    report = play(repo, "claude-answer", then=printing(result))
    assert result_of(report) == ("fail", "the host refused calls of WebFetch")
    assert recorded_reply(repo)["tokens"] == 321


def test_a_long_tool_result_is_cut_after_its_keys_are_removed(repo, monkeypatch):
    monkeypatch.setenv("POST_KEY", "k3y-k3y-k3y-k3y")
    output = "k3y-k3y-k3y-k3y " * 30_000
    item = {"type": "command_execution", "command": "env", "aggregated_output": output, "exit_code": 1}
    play(repo, "codex-answer", then=printing({"type": "item.completed", "item": item}))
    (call,) = recorded_reply(repo)["tools"]
    assert (call["failed"], "k3y" in call["result"], "[cut]" in call["result"]) == (True, False, True)
    assert len(call["result"]) < 201_000


@pytest.mark.parametrize(
    ("command", "status", "prints_skill", "outcome"),
    [
        ("/bin/bash -lc 'ls .agents/skills/stamp/SKILL.md'", 0, False, "fail"),
        ("/bin/bash -lc 'cat notes.md; test -f .agents/skills/stamp/SKILL.md'", 0, False, "fail"),
        ("/bin/bash -lc 'cd .agents/skills/stamp && cat SKILL.md'", 0, False, "pass"),
        ("/bin/bash -lc \"sed -n '1,200p' .agents/skills/stamp/SKILL.md && weigh\"", 127, True, "pass"),
        ("/bin/bash -lc 'cat SKILL.md'", 0, True, "pass"),
        ("pwsh -Command 'Get-Content .agents\\skills\\stamp\\SKILL.md'", 0, False, "pass"),
    ],
)
def test_codex_fires_a_skill_by_reading_it(repo, command, status, prints_skill, outcome):
    output = skill("stamp") if prints_skill else ""
    item = {"type": "command_execution", "command": command, "aggregated_output": output, "exit_code": status}
    report = play(repo, "codex-answer", cases=QUERY, then=printing({"type": "item.completed", "item": item}))
    assert result_of(report)[0] == outcome


@pytest.mark.parametrize("count", [-1, 10**400], ids=["negative", "huge"])
def test_an_impossible_token_count_is_left_out(count):
    assert count_tokens({"input_tokens": count, "output_tokens": 7}) == 7


@pytest.mark.parametrize("cost", [-1, 10**400], ids=["negative", "huge"])
def test_an_impossible_cost_is_left_out(repo, cost):
    report = play(repo, "claude-answer", then=printing({"type": "result", "result": "Done.", "total_cost_usd": cost}))
    assert not report["cost"]
