"""The shape and the scripts of hooks."""

import json

import pytest

import skillvow

from support import levels, skill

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
        ({"hooks": {"session-start": [HOOK]}}, "warn", 3, "did you mean 'SessionStart'?"),
        ({"hooks": {"sessionStart": [{"hooks": [HOOK]}]}}, "warn", 3, "did you mean 'SessionStart'?"),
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


@pytest.mark.parametrize(("event", "level"), [("PreTooluse", "warn"), ("SessionStop", "warn"), ("BeforeAgent", "note")])
@pytest.mark.parametrize("path", ["hooks/hooks.json", ".claude/settings.json"])
def test_an_event_that_the_host_does_not_have(repo, path, event, level):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', path: json.dumps({"hooks": {event: []}})})
    assert levels(repo) == [("manifest-invalid", level)]


def test_a_projects_hook_has_a_mistyped_key(repo):
    hooks = {"Stop": [{"hooks": [{"type": "command", "comand": "true"}]}]}
    repo.write({".claude/skills/a/SKILL.md": skill("a"), ".claude/settings.json": json.dumps({"hooks": hooks})})
    [found] = skillvow.check(repo).findings
    assert found.level == "warn"
    assert "`hooks.Stop[0].hooks[0].command` is required (rename `comand`)" in found.message


def test_a_hook_has_an_invented_variable(repo):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_DIR}/a.sh"}]}]}
    repo.write({".claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks}), "a.sh": ""})
    assert levels(repo) == [("file-not-shipped", "warn")]


@pytest.mark.parametrize(
    ("path", "hook"),
    [
        (".codex/hooks.json", {"hooks": [{"command": "sh tools/guard.sh"}]}),
        (".gemini/settings.json", {"hooks": [{"command": "sh $GEMINI_PROJECT_DIR/tools/guard.sh"}]}),
        (".cursor/hooks.json", {"command": "sh tools/guard.sh"}),
        (".github/hooks/guard.json", {"bash": "sh ./tools/guard.sh"}),
    ],
)
def test_another_hosts_hook_has_lost_its_script(repo, path, hook):
    repo.write({"skills/a/SKILL.md": skill("a"), path: json.dumps({"hooks": {"stop": [hook]}})})
    assert levels(repo) == [("file-missing", "warn")]
    assert levels(repo.write({"tools/guard.sh": ""})) == []


@pytest.mark.parametrize(
    ("manifest", "hook"),
    [
        (".claude-plugin/plugin.json", {"command": 'PYTHONUTF8=1 python3 "${CLAUDE_PLUGIN_ROOT}/guard.py"'}),
        (".claude-plugin/plugin.json", {"command": "python3", "args": ["${CLAUDE_PLUGIN_ROOT}/guard.py"]}),
        (".codex-plugin/plugin.json", {"command": "python3 ${PLUGIN_ROOT}/guard.py"}),
        (".cursor-plugin/plugin.json", {"command": "python3 ./guard.py"}),
        ("gemini-extension.json", {"command": "python3 ${extensionPath}/guard.py"}),
    ],
)
def test_a_plugins_hook_has_lost_its_script(repo, manifest, hook):
    hooks = {"Stop": [{"hooks": [{"type": "command"} | hook]}]}
    repo.write({f"kit/{manifest}": '{"name": "kit", "version": "1.0.0"}'})
    assert levels(repo.write({"kit/hooks/hooks.json": json.dumps({"hooks": hooks})})) == [("file-missing", "warn")]
    assert levels(repo.write({"kit/guard.py": ""})) == []


def test_a_marketplaces_entry_runs_a_script_of_its_plugin(repo):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": 'sh "${CLAUDE_PLUGIN_ROOT}/stamp.sh"'}]}]}
    entry = {"name": "kit", "source": "./kit", "hooks": hooks}
    marketplace = json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": [entry]})
    repo.write({".claude-plugin/marketplace.json": marketplace, "kit/commands/go.md": "Go."})
    assert levels(repo) == [("file-missing", "warn")]
    assert levels(repo.write({"kit/stamp.sh": "true"})) == []


@pytest.mark.parametrize(
    ("root", "expected"), [("${CLAUDE_PLUGIN_ROOT}", [("file-not-shipped", "warn")]), ("${CLAUDE_PLUGIN_ROOT:-.}", [])]
)
def test_a_projects_hook_counts_on_a_plugins_root(repo, root, expected):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": f'sh "{root}/stamp.sh"'}]}]}
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), "stamp.sh": "true"})
    assert levels(repo.write({".claude/settings.json": json.dumps({"hooks": hooks})})) == expected
