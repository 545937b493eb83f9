"""The shape of a plugin's hooks."""

import json

import pytest

import skillvow

HOOK = {"type": "command", "command": "true"}


def findings(repo, text, host="claude"):
    repo.write({f"kit/.{host}-plugin/plugin.json": '{"name": "kit"}', "kit/hooks/hooks.json": text})
    return skillvow.check(repo.commit()).findings


@pytest.mark.parametrize(
    ("data", "level", "line", "says"),
    [
        ({"hooks": [{"hooks": [HOOK]}]}, "fail", 2, "a key for each event"),
        ({"Stop": [{"hooks": [HOOK]}]}, "fail", 1, "must be inside"),
        ({"hooks": {"Stop": [HOOK]}}, "warn", 4, "`hooks.Stop[0].hooks` is required"),
        ({"hooks": {"Stop": {"hooks": [{"type": "command"}]}}}, "warn", 3, "`hooks.Stop` must be a list"),
        ({"hooks": {"Stop": [{"hooks": {"type": "command"}}]}}, "warn", 5, "`hooks.Stop[0].hooks` must be a list"),
        ({"hooks": {"Stop": "stop.sh"}}, "warn", 3, "stop.sh"),
        ({"hooks": {"PreToolUse": [{"matcher": ["Bash"], "hooks": [HOOK]}]}}, "fail", 5, "must be a string"),
        ({"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}, "fail", 6, "command` is required"),
        ({"hooks": {"PreToolUse": [{"hooks": [HOOK | {"timeout": "5"}]}]}}, "fail", 9, "must be a number"),
    ],
)
def test_a_fault_is_one_finding_on_its_line(repo, data, level, line, says):
    (found,) = findings(repo, json.dumps(data, indent=2))
    assert (found.code, found.level, found.path, found.line) == (
        "manifest-invalid",
        level,
        "kit/hooks/hooks.json",
        line,
    )
    assert says in found.message


@pytest.mark.parametrize(
    "data",
    [
        {"hooks": {"Stop": [{"hooks": [HOOK | {"timeout": 2.5}]}]}},
        {"hooks": {"_comment": "None yet.", "sessionStart": [{"command": "true"}]}},
        {"modules": ["./guard.js"]},
    ],
)
def test_sound_hooks(repo, data):
    assert not findings(repo, json.dumps(data))


def test_hooks_that_are_not_json(repo):
    assert [found.code for found in findings(repo, '{"hooks": {,}}')] == ["file-unreadable"]


def test_the_hooks_of_another_host_are_not_judged(repo):
    assert not findings(repo, '{"hooks": []}', host="cursor")
