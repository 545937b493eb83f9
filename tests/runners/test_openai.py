import json
from http.server import BaseHTTPRequestHandler

import msgspec
import pytest

import skillvow
from skillvow.core.config import RunnerSettings

from support import codes, serving, skill

KEY = "api_key_env = 'THE_PASS'"


def says(text, finish="stop"):
    return {"message": {"role": "assistant", "content": text}, "finish_reason": finish}


def calls(name, arguments):
    call = {
        "id": "c",
        "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
    }
    return {"message": {"role": "assistant", "tool_calls": [call]}}


@pytest.fixture
def against(repo, monkeypatch):
    """Runs one case against a scripted endpoint, which gives each answer once and then repeats the last."""

    def run(*script, cases=({"prompt": "Go", "checks": ["text == 'done'"]},), config=KEY, query="", **options):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                step = script[min(len(requests), len(script) - 1)]
                requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                run.seen.append((self.path, {name.lower(): value for name, value in self.headers.items()}))
                status = step if isinstance(step, int) else 200
                if isinstance(step, tuple):
                    status, step = step[0], json.dumps({"error": step[1]}).encode()
                self.send_response(status)
                self.send_header("Retry-After-Ms", "1")
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                body = {"choices": [step], "usage": {"prompt_tokens": 10**6}, "echo": self.headers["Authorization"]}
                self.wfile.write(step if isinstance(step, bytes) else json.dumps(body).encode())

        monkeypatch.setenv("THE_PASS", "hunter2")
        repo.write({"skills/a/SKILL.md": skill("a", "BODY_MARK"), "skills/a/evals/evals.json": json.dumps(list(cases))})
        with serving(Handler) as host:
            settings = f"kind = 'openai'\nbase_url = 'http://{host}/v1{query}'\nmodel = 'm'\nprice = [1, 2]\n{config}"
            repo.write({"skillvow.toml": f"[runner]\n{settings}"}).commit()
            return skillvow.test(path=repo, runs=1, **options), requests

    run.seen = []
    return run


def test_it_backs_off_and_goes_on(against):
    run, requests = against(429, 503, b'{"choices": [{"mess', says("done"))
    assert (run.results[0].outcome, run.cost, len(requests)) == ("pass", 1, 4)
    assert "BODY_MARK" in requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("step", "detail", "stored"),
    [(429, "429", False), (401, "[THE_PASS]", False), (says("do", "length"), "cut off", True)],
)
def test_an_error_is_never_a_pass(against, repo, step, detail, stored):
    (result,) = against(step)[0].results
    assert result.outcome == "error" and detail in result.detail
    assert (repo.path / ".skillvow/evidence").exists() is stored


def test_tools_stay_in_the_scratch_copy_and_a_bad_call_is_answered(against, repo, tmp_path):
    repo.link("up", str(tmp_path))
    script = [
        calls("write_file", {"path": path, "content": "x"}) for path in (str(tmp_path / "x"), "../x", ".git/config")
    ]
    script += [
        calls("read_file", '{"path": '),
        calls("shell", {}),
        calls("read_file", {"path": "up/the repo/skillvow.toml"}),
    ]
    run, requests = against(*script, calls("list_files", {"path": "skills"}), says("done"))
    answers = [message["content"] for message in requests[-1]["messages"] if message["role"] == "tool"]
    assert [answer.startswith("error") for answer in answers] == [True] * 6 + [False]
    assert run.results[0].outcome == "pass" and not (tmp_path / "x").exists()


def test_a_trigger_query_is_whether_the_skill_was_read(against):
    queries = [{"query": "a", "should_trigger": True}, {"query": "b", "should_trigger": True}]
    run, _ = against(calls("read_file", {"path": "skills/a/SKILL.md"}), says("done"), cases=queries)
    assert [result.outcome for result in run.results] == ["pass", "fail"]


def test_the_cost_limit_stops_early(against):
    run, requests = against(says("done"), cases=[{"prompt": "Go", "checks": ["text != ''"]}] * 4, max_cost=2)
    assert ([result.outcome for result in run.results], len(requests)) == (["pass", "pass", "skip", "skip"], 2)
    assert codes(run) == {"cost-limit"}


def test_a_query_headers_and_body_fields_reach_the_endpoint(against):
    config = "body = {reasoning_effort = 'none'}\nheaders = {X-Team = 'a'}\nheaders_env = {api-key = 'THE_PASS'}"
    run, (request,) = against(says("done"), config=config, query="/?api-version=1")
    ((path, headers),) = against.seen
    assert (run.results[0].outcome, path) == ("pass", "/v1/chat/completions?api-version=1")
    assert (request["reasoning_effort"], headers["x-team"], headers["api-key"]) == ("none", "a", "hunter2")


def test_a_header_that_cannot_be_sent_is_named(against):
    with pytest.raises(skillvow.SkillvowError, match="'X-Team' in `headers` is not ASCII"):
        against(says("done"), config='headers = {X-Team = "\\u2603"}')


def test_a_key_in_a_header_is_kept_out_of_errors(against):
    (result,) = against(401, config="headers_env = {Authorization = 'THE_PASS'}")[0].results
    assert "[THE_PASS]" in result.detail and "hunter2" not in result.detail


@pytest.mark.parametrize(("config", "authorization"), [("", None), (KEY, "Bearer hunter2")])
def test_the_sdks_variables_are_not_sent(against, monkeypatch, config, authorization):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient\nAuthorization: ambient")
    assert against(says("done"), config=config)[0].results[0].outcome == "pass"
    assert "ambient" not in str(against.seen) and against.seen[0][1].get("authorization") == authorization


def test_without_tools_a_trigger_query_is_skipped(against):
    cases = [{"prompt": "Go", "checks": ["text == 'done'"]}, {"query": "a", "should_trigger": False}]
    run, (request,) = against(says("done"), config="tools = false", cases=cases)
    assert sorted(result.outcome for result in run.results) == ["pass", "skip"] and "tools" not in request


@pytest.mark.parametrize(
    ("step", "outcome", "count"),
    [(408, "pass", 2), ((429, {"code": "insufficient_quota"}), "error", 1), (307, "error", 1)],
)
def test_only_what_may_mend_is_tried_again(against, step, outcome, count):
    run, requests = against(step, says("done"))
    assert (run.results[0].outcome, len(requests)) == (outcome, count)


def test_max_tokens_is_renamed_for_a_model_that_refuses_it(against):
    refusal = (400, {"code": "unsupported_parameter", "param": "max_tokens"})
    run, requests = against(refusal, calls("list_files", {"path": "."}), says("done"), config="max_tokens = 9")
    sent = [(request.get("max_tokens"), request.get("max_completion_tokens")) for request in requests]
    assert (run.results[0].outcome, sent) == ("pass", [(9, None), (None, 9), (None, 9)])


def test_content_in_parts_is_joined(against):
    parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "do"}, {"type": "text", "text": "ne"}]
    assert against(says(parts))[0].results[0].outcome == "pass"


@pytest.mark.parametrize("message", [{"refusal": "No."}, {"content": [{"type": "refusal", "refusal": "No."}]}])
def test_a_refusal_is_an_error(against, message):
    (result,) = against({"message": message})[0].results
    assert result.outcome == "error" and "the model refused: No." in result.detail


def test_settings_that_are_not_set_stay_out_of_digests():
    written = {"kind": "openai", "model": "m", "base_url": "u"}
    assert msgspec.to_builtins(msgspec.convert(written, RunnerSettings)) == written


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"prompt_tokens": 10**6, "cost": 0}, 0),
        ({"prompt_tokens": 10**6, "cost": 3}, 3),
        ({"prompt_tokens": 10**6, "cost": 0.5}, 0.5),
        ({"prompt_tokens": 10**6, "cost": 10**400}, 1),
        ({"prompt_tokens": 10**6, "completion_tokens": 10**400}, 1),
        ({"prompt_tokens": 10**6, "completion_tokens": -(10**6)}, 1),
    ],
)
def test_a_whole_cost_counts_and_an_impossible_number_does_not(against, usage, cost):
    run, _ = against(json.dumps({"choices": [says("done")], "usage": usage}).encode())
    assert (run.results[0].outcome, run.cost) == ("pass", cost)
