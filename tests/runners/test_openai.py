import json
from http.server import BaseHTTPRequestHandler

import pytest

import skillvow

from support import codes, serving, skill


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

    def run(*script, cases=({"prompt": "Go", "checks": ["text == 'done'"]},), **options):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                step = script[min(len(requests), len(script) - 1)]
                requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(step if isinstance(step, int) else 200)
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                body = {"choices": [step], "usage": {"prompt_tokens": 10**6}, "echo": self.headers["Authorization"]}
                self.wfile.write(step if isinstance(step, bytes) else json.dumps(body).encode())

        monkeypatch.setenv("THE_PASS", "hunter2")
        repo.write({"skills/a/SKILL.md": skill("a", "BODY_MARK"), "skills/a/evals/evals.json": json.dumps(list(cases))})
        with serving(Handler) as host:
            settings = (
                f"kind = 'openai'\nbase_url = 'http://{host}/v1'\nmodel = 'm'\napi_key_env = 'THE_PASS'\nprice = [1, 2]"
            )
            repo.write({"skillvow.toml": f"[runner]\n{settings}"}).commit()
            return skillvow.test(path=repo, runs=1, **options), requests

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
