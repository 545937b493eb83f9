"""A plugin's MCP servers, and the pages that name their tools."""

import json

import pytest
from manifest_samples import SERVERS

import skillvow

from support import levels, skill

POST = '{"mcpServers": {"post": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/post.js"]}}}'


@pytest.fixture
def kit(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.mcp.json": POST, "kit/post.js": "1"})
    return repo.write({"kit/commands/send.md": "Call `mcp__plugin_kit_post__send`."}).commit()


def messages(repo, **options):
    return [(found.level, found.message) for found in skillvow.check(repo, **options).findings]


@pytest.mark.parametrize(("server", "is_sound"), SERVERS)
def test_a_server_that_the_host_drops_is_a_warning(kit, server, is_sound):
    kit.write({"kit/.mcp.json": json.dumps({"$schema": "a.json", "post": server})})
    assert levels(kit) == ([] if is_sound else [("manifest-invalid", "warn")])


def test_a_file_that_is_not_json_is_one_finding(kit):
    assert levels(kit.write({"kit/.mcp.json": "{,}"})) == [("file-unreadable", "warn")]


@pytest.mark.parametrize("text", ["[]", "1", "null", '{"mcpServers": []}', '{"post": {"type": {}, "args": 1}}'])
def test_a_file_of_any_shape_is_read(kit, text):
    assert {level for _, level in levels(kit.write({"kit/.mcp.json": text}))} == {"warn"}


def test_a_servers_script_is_moved(kit):
    assert messages(kit) == []
    kit.git("mv", "kit/post.js", "kit/mail.js")
    assert messages(kit) == [("warn", "an MCP server runs kit/post.js, which does not exist")]
    assert messages(kit, since="HEAD") == [
        ("fail", "an MCP server runs kit/post.js, which this change moved to kit/mail.js")
    ]


def test_a_servers_script_may_be_built(kit):
    assert levels(kit.edit("kit/.mcp.json", "post.js", "dist/post.js")) == []


def test_a_server_is_renamed_and_its_tool_is_not(kit):
    assert messages(kit.edit("kit/.mcp.json", '"post"', '"posts"')) == [
        ("warn", "names a tool of the MCP server 'post', which the plugin does not have; did you mean 'posts'?")
    ]


def test_the_server_may_be_in_a_bundle(kit):
    kit.write({"kit/.mcp.json": "{}", "kit/post.mcpb": ""})
    assert levels(kit.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "mcpServers": "./post.mcpb"}'})) == []


def test_only_a_change_shows_that_a_project_lacks_a_server(repo):
    repo.write({".mcp.json": POST, ".claude/skills/a/SKILL.md": skill("a", "Call `mcp__post__send`.")}).commit()
    repo.write({".mcp.json": '{"mcpServers": {}}'})
    assert messages(repo) == []
    assert messages(repo, since="HEAD") == [
        ("warn", "names a tool of the MCP server 'post', which this change took out of .mcp.json")
    ]


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": ".mcp.json"},
        {".claude/skills/a/SKILL.md": skill("a", "`mcp__post__send`", extra="mcpServers: [post]\n")},
    ],
)
def test_a_projects_server_may_have_moved(repo, files):
    repo.write({".mcp.json": POST, ".claude/skills/a/SKILL.md": skill("a", "`mcp__post__send`")}).commit()
    repo.git("rm", ".mcp.json")
    assert messages(repo.write(files), since="HEAD") == []


def test_a_plugin_is_renamed_and_its_tools_are_not(kit):
    assert messages(kit.edit("kit/.claude-plugin/plugin.json", "kit", "box"), since="HEAD") == [
        ("warn", "names a tool with `mcp__plugin_kit_`, which this change made `mcp__plugin_box_`")
    ]


def test_a_server_starts_in_the_users_project(kit):
    assert messages(kit.edit("kit/.mcp.json", "${CLAUDE_PLUGIN_ROOT}/", "./")) == [
        ("warn", "an MCP server looks for ./post.js in the user's project; write ${CLAUDE_PLUGIN_ROOT}/post.js")
    ]


def test_servers_under_the_key_of_another_host(kit):
    kit.edit("kit/.mcp.json", "mcpServers", "servers").write({"kit/commands/send.md": "Send."})
    assert messages(kit) == [("warn", "Claude Code starts no server under `servers`; rename it `mcpServers`")]


def test_a_files_server_is_not_judged_if_the_manifest_has_its_name(repo):
    server = {"url": "https://post.example/mcp"}
    repo.write({".mcp.json": json.dumps({"mcpServers": {"post": server}})})
    manifest = {"name": "kit", "mcpServers": {"post": server | {"type": "http"}}}
    assert skillvow.check(repo.write({".claude-plugin/plugin.json": json.dumps(manifest)})).findings == []


@pytest.mark.parametrize("text", ["{,}", "[]", '{"mcpServers": {"a": 1, "post": {"args": ["server/post.js", 1]}}}'])
def test_a_projects_server_may_run_a_script_that_was_never_here(repo, text):
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo"), ".mcp.json": text}).commit()) == []


@pytest.mark.parametrize(("text", "expected"), [(POST, [("manifest-invalid", "warn")]), ('{"mcpServers": {}}', [])])
def test_servers_lie_beside_the_manifest(repo, text, expected):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.claude-plugin/.mcp.json": text})
    assert levels(repo) == expected
