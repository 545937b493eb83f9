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
        (r'node "C:\Users\mira\post\stamp.js"', NOT_SHIPPED),
        ("bash /c/Users/mira/post/stamp.sh", NOT_SHIPPED),
        ("node C:/Users/Public/post/stamp.js", []),
        ("node C:/tools/stamp.js", []),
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
        ("```sh\npushd $KIT\npython scripts/stamp.py\n```", []),
        ("```sh\nPLUGIN_DIR=~/.vim/post\nsh $PLUGIN_DIR/scripts/install.sh\n```", []),
        ("Run `ls /Users/mira/.claude/plugins/cache/post`.", NOT_SHIPPED),
        ("1. `${CLAUDE_PLUGIN_ROOT}/scripts/stamp.py`\n2. `/Users/mira/post/kit/scripts/stamp.py`", []),
        ("1. `/Users/mira/post/kit/scripts/stamp.py`", NOT_SHIPPED),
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


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["python", "scripts/stamp.py"], NOT_SHIPPED),
        (["uv", "--directory", "${KIT_HOME}", "run", "scripts/stamp.py"], []),
        (["docker", "run", "-i", "post", "python", "scripts/stamp.py"], []),
        (["ssh", "box", "python", "/home/deploy/stamp.py"], []),
        (["docker", "run", "--entrypoint", "${CLAUDE_PLUGIN_ROOT}/scripts/weigh.py"], [("file-missing", "warn")]),
        (["docker", "run", "-v", "${CLAUDE_PLUGIN_DIR}/data:/data", "post"], NOT_SHIPPED),
        (["docker", "run", "-v", "${CLAUDE_PLUGIN_ROOT}/data:/data", "post"], []),
        (["docker-compose", "run", "post", "python", "scripts/stamp.py"], []),
        (["op", "run", "--", "docker.exe", "run", "post", "python", "scripts/stamp.py"], []),
        (["node", r"C:\Users\mira\post\index.js"], NOT_SHIPPED),
        (["python", "${CLAUDE_PLUGIN_DIR}/scripts/stamp.py"], NOT_SHIPPED),
        (["python", "${CLAUDE_PLUGIN_ROOT}/scripts/weigh.py"], [("file-missing", "warn")]),
    ],
)
@pytest.mark.parametrize("is_in_the_entry", [False, True])
def test_the_command_of_a_server(kit, words, expected, is_in_the_entry):
    servers = {"mcpServers": {"post": {"command": words[0], "args": words[1:]}}}
    marketplace = {"name": "shop", "owner": {"name": "Acme"}, "plugins": [{"name": "kit", "source": "./kit"} | servers]}
    if is_in_the_entry:
        kit.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    else:
        kit.write({"kit/.mcp.json": json.dumps(servers)})
    assert levels(kit) == expected


def test_a_guide_lies_at_the_plugins_root(kit):
    kit.write({MEMO: skill("memo", "Read `references/rates.md`."), "kit/references/rates.md": "Rates."})
    assert levels(kit) == NOT_SHIPPED
    for _ in range(7):
        kit.commit()
    assert levels(kit) == [("file-not-shipped", "note")]
    assert levels(kit.write({"kit/skills/memo/references/rates.md": "Rates."})) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [("/kit:send-all now", [("unknown-agent", "warn")]), ("/kit:memo now", []), ("/other:send-all", [])],
)
def test_a_block_shows_a_command_of_the_plugin(kit, line, expected):
    kit.write({"kit/commands/send.md": f"Next:\n\n```\n{line}\n```\n"})
    assert levels(kit) == expected


@pytest.mark.parametrize(
    ("readme", "expected"),
    [
        ("A plugin for Claude Code.", [("manifest-invalid", "warn")]),
        ("For Claude Code and Copilot.", []),
        ("Post.", []),
    ],
)
def test_the_only_manifest_lies_at_the_root(repo, readme, expected):
    repo.write({"plugin.json": '{"name": "kit", "commands": "./commands"}', "commands/send.md": "Send."})
    assert levels(repo.write({"README.md": readme})) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ls <target>/logs", [("host-quirk", "warn")]),
        ("echo '<target>'", []),
        ("ls <target> || true", []),
        ("wc <log", []),
    ],
)
def test_a_command_with_a_blank_runs_as_the_skill_loads(kit, command, expected):
    assert levels(kit.write({MEMO: skill("memo", f"!`{command}`", extra="allowed-tools: Bash\n")})) == expected


def test_two_plugins_in_one_folder_may_have_agents_of_one_name(repo):
    entries = [{"name": name, "source": "./", "agents": [f"./agents/{name}.md"]} for name in ("kit", "box")]
    marketplace = json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": entries})
    repo.write({f"agents/{name}.md": skill("clerk", name) for name in ("kit", "box")})
    assert levels(repo.write({".claude-plugin/marketplace.json": marketplace})) == []


@pytest.mark.parametrize(
    "command", ["python3 $CLAUDE_PROJECT_DIR/kit/scripts/stamp.py", "python3 kit/scripts/stamp.py"]
)
def test_a_hook_that_starts_from_the_checkout(kit, command):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    [found] = skillvow.check(kit.write({"kit/hooks/hooks.json": json.dumps(hooks)})).findings
    assert found.message.endswith("write ${CLAUDE_PLUGIN_ROOT}/scripts/stamp.py")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read `kit/rates.yml`.", NOT_SHIPPED),
        ("Maintainers edit `kit/rates.yml`.", []),
        ("Take the role of `.claude/agents/clerk.md`.", NOT_SHIPPED),
        ("Write `.claude/agents/clerk.md`.", []),
        ("The project's override is in `.claude/agents/clerk.md`.", []),
        ("Copy the agents to `.claude/agents/`. Then read `.claude/agents/clerk.md`.", []),
        ('```json\n{"reason": "Read kit/rates.yml first"}\n```', []),
        ("For maintainers. Read `kit/rates.yml`.", []),
        ("Run `python {{pluginPath}}/scripts/stamp.py`.", NOT_SHIPPED),
        ("Run `python $PLUGIN_ROOT/scripts/stamp.py`.", NOT_SHIPPED),
        ("PLUGIN_ROOT is the folder that the hook printed. Run `python $PLUGIN_ROOT/scripts/stamp.py`.", []),
        ("Run `python ~/.claude/skills/memo/seal.py`.", NOT_SHIPPED),
    ],
)
def test_a_path_in_a_command(kit, text, expected):
    kit.write({"kit/rates.yml": "", "kit/agents/clerk.md": skill("clerk"), "kit/skills/memo/seal.py": ""})
    assert levels(kit.write({"kit/commands/post.md": text})) == expected


def test_an_installer_may_put_the_skills_in_the_home_folder(kit):
    kit.write({"kit/skills/memo/seal.py": "", "kit/commands/post.md": "Run `python ~/.claude/skills/memo/seal.py`."})
    assert levels(kit.write({"install.sh": "cp -r kit/skills/* ~/.claude/skills"})) == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"command": "uv", "args": ["--directory", "${CLAUDE_PLUGIN_ROOT}/server", "run", "post"]}, ["file-missing"]),
        ({"command": "post", "cwd": "${CLAUDE_PLUGIN_ROOT}/server"}, ["file-missing"]),
        ({"command": "post", "cwd": "${CLAUDE_PLUGIN_ROOT}/scripts"}, []),
        ({"command": "post", "cwd": "${CLAUDE_PLUGIN_ROOT}/dist"}, []),
        ({"command": "post", "cwd": "./server"}, []),
        ({"command": "npx", "args": ["post", "--directory", "${CLAUDE_PLUGIN_ROOT}/data"]}, []),
    ],
)
def test_the_folder_of_a_server(kit, settings, expected):
    kit.write({"kit/.mcp.json": json.dumps({"mcpServers": {"post": settings}})})
    assert [each.code for each in skillvow.check(kit).findings] == expected


@pytest.mark.parametrize(("start", "expected"), [("{{pluginDir}}", [("manifest-invalid", "warn")]), ("~/.claude", [])])
def test_hooks_in_the_plugins_settings(kit, start, expected):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"python3 {start}/scripts/stamp.py"}]}]}}
    assert levels(kit.write({"kit/settings.json": json.dumps(hooks)})) == expected


@pytest.mark.parametrize(("event", "level"), [("PostEdit", "warn"), ("TodoWrite", "warn"), ("SessionReady", "note")])
def test_a_tool_has_no_event_of_its_own(kit, event, level):
    hooks = {"hooks": {event: [{"hooks": [{"type": "command", "command": "true"}]}]}}
    assert levels(kit.write({"kit/hooks/hooks.json": json.dumps(hooks)})) == [("manifest-invalid", level)]


def test_a_copy_in_a_committed_worktree_gets_notes(kit):
    copy = {".claude-plugin/plugin.json": '{"name": "kit"}', "agents/clerk.md": "Sort."}
    kit.write({f"kit/.claude/worktrees/trial/{path}": text for path, text in copy.items()})
    assert levels(kit) == [("agent-invalid", "note")]


def test_a_skill_may_read_its_users_version_of_itself(kit):
    assert levels(kit.write({MEMO: skill("memo", "1. Global: `~/.claude/skills/memo/SKILL.md`")})) == []


def test_the_readme_may_give_the_plugins_folder_a_name(kit):
    kit.write({"kit/commands/post.md": "Run `python $PLUGIN_ROOT/scripts/stamp.py`."})
    assert levels(kit.write({"README.md": "export PLUGIN_ROOT=~/kit"})) == []


def test_a_hook_may_read_a_page_among_the_skills(kit):
    kit.write({"kit/skills/chat.md": skill("chat")})
    assert levels(kit) == [("skill-not-loaded", "warn")]
    assert levels(kit.write({"kit/hooks/start": "cat ../skills/chat.md"})) == [("skill-not-loaded", "note")]


def test_a_lesson_on_hooks_shows_others_scripts(kit):
    lesson = skill("authoring-hooks", '    {"command": "${CLAUDE_PLUGIN_ROOT}/hooks/remind.sh"}')
    assert levels(kit.write({"kit/skills/authoring-hooks/SKILL.md": lesson})) == []
