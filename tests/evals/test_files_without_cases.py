"""Eval files that give no case get the finding that says why."""

import json

import pytest

from support import skill


@pytest.fixture
def post(repo):
    return repo.write({"skills/post/SKILL.md": skill("post")})


def found(repo):
    findings = json.loads(repo.run("check", "--format", "json").stdout)["findings"]
    return [(each["code"], each["path"]) for each in findings if each["code"].startswith("case-")]


def test_a_blank_trigger_query_is_refused(post):
    path = "skills/post/evals/trigger_eval.json"
    post.write({path: '[{"query": " ", "should_trigger": true}]'})
    assert found(post) == [("case-invalid", path)]


def test_a_waza_task_that_gives_no_case_is_of_a_known_format(post):
    task = "inputs:\n  prompt: Send it\nexpected: {output_contains: [sent]}\n"
    post.write(
        {
            "evals/post/eval.yaml": "skill: post\ntasks: [tasks/*.yaml]\n",
            "evals/post/tasks/on.yaml": task,
            "evals/post/tasks/off.yaml": "enabled: false\n" + task,
        }
    )
    assert found(post) == []
    post.write({"evals/post/tasks/bad.yaml": "inputs: 3\n"})
    assert found(post) == [("case-invalid", "evals/post/tasks/bad.yaml")]


def test_the_criteria_of_another_harness_are_not_a_broken_tessl_scenario(post):
    path = "skills/post/evals/one/criteria.json"
    post.write({path: '{"criteria": [{"description": "Adds a stamp"}]}', "skills/post/evals/one/task.md": "Send it"})
    assert found(post) == [("case-format-unknown", path)]
