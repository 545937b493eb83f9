"""Hooks that count on a variable that Claude Code does not give them."""

import json

import pytest

import skillvow

from support import levels, skill

SCRIPTS = {"kit/hooks/stamp.sh": "", ".claude/hooks/stamp.sh": ""}


def hooks(command):
    return {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}}


def messages_in_a_plugin(repo, command):
    repo.write(
        {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/hooks/hooks.json": json.dumps(hooks(command))}
    )
    return [each.message for each in skillvow.check(repo.write(SCRIPTS)).findings]


def messages_in_a_project(repo, command, **settings):
    repo.write(
        {".claude/skills/memo/SKILL.md": skill("memo"), ".claude/settings.json": json.dumps(hooks(command) | settings)}
    )
    return [each.message for each in skillvow.check(repo.write(SCRIPTS)).findings]


@pytest.mark.parametrize("messages", [messages_in_a_plugin, messages_in_a_project])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('if echo "$TOOL_INPUT" | grep -q secret; then exit 2; fi', "sets no TOOL_INPUT for a hook"),
        ('echo "${CLAUDE_TOOL_INPUT}" | jq -r .file_path', "sets no CLAUDE_TOOL_INPUT for a hook"),
        ("for each in $CLAUDE_FILE_PATHS; do wc $each; done", "sets no CLAUDE_FILE_PATHS for a hook"),
        ('cd "$CLAUDE_PROJECT_ROOT" && make', "did you mean ${CLAUDE_PROJECT_DIR}?"),
        ("ruff format $CLAUDE_FILE_PATHS || true", "sets no CLAUDE_FILE_PATHS for a hook"),
        ('sh "$CLAUDE_PROJECT_ROOT"/.claude/hooks/stamp.sh', "did you mean ${CLAUDE_PROJECT_DIR}?"),
        ("sh '$CLAUDE_PROJECT_DIR/.claude/hooks/stamp.sh' now", "does not find .claude/hooks/stamp.sh; use double"),
    ],
)
def test_a_hook_that_does_not_work(repo, messages, command, expected):
    [message] = messages(repo, command)
    assert expected in message


@pytest.mark.parametrize(
    "command",
    [
        'TOOL_INPUT=$(jq .tool_input); echo "$TOOL_INPUT"',
        'jq -r .tool_name | while read -r TOOL_NAME; do echo "$TOOL_NAME"; done',
        'event=$(cat); echo "$event$TOOL_INPUT" | grep -q secret',
        'echo "${TOOL_INPUT:-$(head -c 900)}"',
        'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/stamp.sh "$TOOL_INPUT"',
        '# echo "$TOOL_INPUT"\ntrue',
        'echo "$CLAUDE_FILES_SEEN"',
        "echo 'Hooks must not read $TOOL_INPUT'",
        "sh -c '$CLAUDE_PROJECT_DIR/.claude/hooks/stamp.sh'",
        '. ./.envrc && sh "$CLAUDE_PROJECT_ROOT/.claude/hooks/stamp.sh"',
    ],
)
def test_a_hook_that_may_work(repo, command):
    assert messages_in_a_project(repo, command) == []


def test_the_settings_may_set_the_variable(repo):
    assert messages_in_a_project(repo, "sh $CLAUDE_PROJECT_ROOT/stamp.sh", env={"CLAUDE_PROJECT_ROOT": "."}) == []


@pytest.mark.parametrize(
    ("root", "count"),
    [("${PLUGIN_ROOT}", 1), ("${CLAUDE_PLUGIN_DIR}", 1), ("${CLAUDE_PLUGIN_ROOT:-$PLUGIN_ROOT}", 0)],
)
def test_the_root_of_a_plugin(repo, root, count):
    messages = messages_in_a_plugin(repo, f'sh "{root}/hooks/stamp.sh"')
    assert [each.endswith("did you mean ${CLAUDE_PLUGIN_ROOT}?") for each in messages] == [True] * count


@pytest.mark.parametrize(
    ("event", "command", "is_reported"),
    [
        ("PreToolUse", "python3 tools/guard.py", True),
        ("PreToolUse", 'cd "$CLAUDE_PROJECT_DIR" && python3 tools/guard.py', False),
        ("PreToolUse", 'python3 "$CLAUDE_PROJECT_DIR"/tools/guard.py', False),
        ("Stop", "python3 tools/guard.py", False),
    ],
)
def test_a_guard_with_a_relative_path_warns_until_it_is_old(repo, event, command, is_reported):
    hooks = {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}
    repo.write({".claude/settings.json": json.dumps(hooks), "tools/guard.py": "", "skills/a/SKILL.md": skill("a")})
    assert levels(repo) == [("file-not-shipped", "warn")] * is_reported
    for _ in range(6):
        repo.commit()
    assert levels(repo) == [("file-not-shipped", "note")] * is_reported
