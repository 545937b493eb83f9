import json

import pytest

from support import skill

CONTRACT = "**Can Write:**\n- `out/`\n\n## Hard Constraints\n- It answers in full. `check: text.contains('sorted')`\n"
CASE = {"evals": [{"id": 1, "prompt": "Sort the mail."}]}
QUERY = [{"query": "Sort the mail.", "should_trigger": True}]


def tried(repo, model, cases, *script):
    repo.write({"skills/sorter/SKILL.md": skill("sorter", "BODY_MARK\n"), "skills/sorter/CONTRACT.md": CONTRACT})
    repo.write({"skills/sorter/evals/evals.json": json.dumps(cases)}).commit()
    model.script = script
    run = repo.json("test", "--runner", model.host, "--runs", 1)
    return run["results"][0], {finding["code"] for finding in run["findings"]}


@pytest.mark.parametrize("as_plugin", [False, True])
def test_a_pass(repo, model, as_plugin):
    repo.write({".claude-plugin/plugin.json": '{"name": "post"}'} if as_plugin else {})
    result, codes = tried(repo, model, CASE, ("write", "out/a.txt", "a\n"), ("say", "All sorted."))
    assert (result["outcome"], result["tiers"]["schema"], codes) == ("pass", "pass", set()), result
    assert "BODY_MARK" in model.requests[0]
    assert not (repo.path / "out").exists()


def test_a_skill_that_fires(repo, model):
    assert tried(repo, model, QUERY, ("skill", "sorter"), ("say", "Done."))[0]["outcome"] == "pass"


def test_a_skill_that_does_not_fire(repo, model):
    result, codes = tried(repo, model, QUERY, ("say", "Done."))
    assert (result["outcome"], codes) == ("fail", {"skill-not-fired"})


def test_a_boundary_violation(repo, model):
    result, codes = tried(repo, model, CASE, ("write", "secret.txt", "a\n"), ("say", "All sorted."))
    assert (result["outcome"], codes) == ("fail", {"boundary"})


def test_an_api_error_is_an_error_and_no_evidence(repo, model):
    result, codes = tried(repo, model, QUERY, ("fail",))
    assert (result["outcome"], codes) == ("error", set()) and "scripted" in result["detail"]
    assert not (repo.path / ".skillvow/evidence").exists()


def test_no_login(repo, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY" if model.host == "claude" else "DUMMY_KEY")
    result, _ = tried(repo, model, CASE, ("say", "All sorted."))
    assert result["outcome"] == "error" and ("login" in result["detail"] or "DUMMY_KEY" in result["detail"])
    assert not (repo.path / ".skillvow/evidence").exists()


def test_show_tells_what_the_agent_did(repo, model):
    tried(repo, model, CASE, ("write", "out/a.txt", "first line\n"), ("say", "I fixed a typo."))
    run = repo.json("show", "sorter")["run"]
    assert (run["outcome"], run["runner"]) == ("fail", model.host) and run["tokens"] and run["seconds"]
    (call,) = run["turns"][0]["tools"]
    assert "out/a.txt" in call["input"]
    text = repo.run("show", "sorter").stdout
    for part in ("Sort the mail.", call["name"], "added out/a.txt", "+first line", 'got text = "I fixed a typo."'):
        assert part in text
