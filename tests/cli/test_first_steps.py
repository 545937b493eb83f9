"""What the commands of the guides tell a new user."""

import json

import pytest

SKILL = ".claude/skills/memo/SKILL.md"
TEXT = "---\nname: memo\ndescription: Writes a memo. Use when asked for a memo.\n---\nWrite the memo.\n"


@pytest.fixture
def memo(repo):
    cases = [{"id": number, "prompt": "Write a memo", "expectations": ["It is polite"]} for number in (1, 2)]
    repo.write({SKILL: TEXT})
    repo.write({".claude/skills/memo/evals/evals.json": json.dumps({"skill_name": "memo", "evals": cases})})
    repo.write({".claude/skills/memo/evals/triggers.json": '[{"query": "a memo", "should_trigger": true}]'})
    repo.write({"skillvow.toml": '[runner]\nkind = "command"\ncommand = ["echo", "no"]\n'})
    repo.commit()
    return repo


def test_init_suggests_the_command_that_its_workflow_runs(memo):
    assert "Next: git add --all && skillvow check" in memo.run("init", "--check-only").stdout


def test_a_dry_run_totals_the_runs_that_would_be_made(memo):
    plan = memo.run("test", "--dry-run").stdout
    assert "cannot tell whether a skill fired" in plan
    assert "\n10 runs in all.\n" in plan
    memo.write({SKILL: TEXT + "Be brief.\n"})
    assert "\n20 runs in all.\n" in memo.run("test", "--dry-run", "--against", "HEAD").stdout


def test_a_comparison_says_why_cases_are_left_out(memo):
    memo.write({SKILL: TEXT + "Be brief.\n"})
    assert "2 cases had no checked run" in memo.run("test", "--against", "HEAD", "--runs", "1").stdout


def test_route_prints_no_facts_without_a_table(memo):
    output = memo.run("route", "write a memo", "--why", "memo").stdout
    assert "memo ranks 1" in output
    assert "cmis" not in output


def test_an_unknown_commit_points_to_the_branches(memo):
    assert "git branch --all" in memo.run("check", "--since", "origin/main").stderr


def test_list_says_where_a_host_looks(repo):
    repo.write({"memo/SKILL.md": TEXT})
    assert "such as .claude/skills" in repo.run("list").stdout
