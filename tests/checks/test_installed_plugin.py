"""Paths in a plugin that work in its author's checkout, and not once it is installed."""

import json

import pytest

import skillvow

from support import levels, skill

MEMO = "kit/skills/memo/SKILL.md"
NOT_SHIPPED = [("file-not-shipped", "warn")]


@pytest.fixture
def kit(repo):
    return repo.write(
        {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/scripts/stamp.py": "", MEMO: skill("memo")}
    )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python3 /Users/mira/post/kit/scripts/stamp.py", NOT_SHIPPED),
        ("/home/mira/bin/notify", NOT_SHIPPED),
        ("/home/mira/bin/notify || true", []),
        ("/home/linuxbrew/.linuxbrew/bin/jq .", []),
        ("python3 ~/.claude/plugins/kit/scripts/stamp.py", NOT_SHIPPED),
        ("python3 ~/.claude/plugins/other/scripts/weigh.py", []),
        ('python3 "$CLAUDE_PROJECT_DIR"/scripts/stamp.py', NOT_SHIPPED),
        ('python3 "$CLAUDE_PROJECT_DIR"/scripts/stamp.py || true', []),
        ('python3 "$CLAUDE_PROJECT_DIR"/scripts/lint.py', []),
        ('python3 "${CLAUDE_PLUGIN_ROOT}/scripts/stamp.py"', []),
    ],
)
def test_the_script_of_a_hook(kit, command, expected):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    assert levels(kit.write({"kit/hooks/hooks.json": json.dumps(hooks)})) == expected


@pytest.mark.parametrize(("user", "expected"), [("mira", NOT_SHIPPED), ("your-name", [])])
def test_the_script_of_a_server(kit, user, expected):
    servers = {"post": {"command": "node", "args": [f"/Users/{user}/post/index.js"]}}
    assert levels(kit.write({"kit/.mcp.json": json.dumps({"mcpServers": servers})})) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("```sh\npython scripts/stamp.py\n```", NOT_SHIPPED),
        ("```sh\ncd $KIT\npython scripts/stamp.py\n```", []),
        ("Paths start at the plugin root.\n\n```sh\npython scripts/stamp.py\n```", []),
        ("The rates are set by `scripts/stamp.py`.", []),
        ('```sh\nHERE="$HOME/.claude/skills/memo"\n```', NOT_SHIPPED),
        ("```sh\ncd ~/.claude/skills/memo && ls\n```", NOT_SHIPPED),
        ("To install manually:\n\n```sh\ncd ~/.claude/skills/memo\n```", []),
        ("Run `python /Users/mira/post/kit/scripts/stamp.py`.", NOT_SHIPPED),
        ("Run `python {plugin_dir}/scripts/stamp.py`.", []),
        ("Run `python {plugin_dir}/scripts/weigh.py`.", [("file-missing", "warn")]),
        ("Read `<plugin-root>/skills/note/rates.md`.", [("file-missing", "warn")]),
        ("Run `python $PLUGIN_DIR/tools/weigh.py`.", []),
    ],
)
def test_a_path_in_a_skill(kit, body, expected):
    assert levels(kit.write({MEMO: skill("memo", body)})) == expected


def test_a_script_may_lie_in_the_skill_too(kit):
    kit.write({MEMO: skill("memo", "```sh\npython scripts/stamp.py\n```")})
    [found] = skillvow.check(kit).findings
    assert found.message.endswith("write ${CLAUDE_PLUGIN_ROOT}/scripts/stamp.py")
    assert levels(kit.write({"kit/skills/memo/scripts/stamp.py": ""})) == []


def test_a_skill_about_plugins_means_another_plugins_root(kit):
    kit.write({"kit/skills/plugin-audit/SKILL.md": skill("plugin-audit", "Run `python $PLUGIN_DIR/scripts/weigh.py`.")})
    assert levels(kit) == []


def test_a_marketplace_with_no_owner_lies_beside_the_manifests_folder(repo):
    marketplace = json.dumps({"name": "shop", "plugins": [{"name": "kit", "source": "./"}]})
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "marketplace.json": marketplace})
    [found] = skillvow.check(repo).findings
    assert found.message.endswith("move it to .claude-plugin/marketplace.json, where `owner` is required")
