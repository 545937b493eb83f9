"""Faults in a plugin's wiring, as the real Claude Code treats them."""

import json
import re
import subprocess
import sys

import pytest
from manifest_samples import SERVERS

import skillvow
from skillvow.hosts.manifest_shapes import CLAUDE_HOOK_EVENTS, CLAUDE_RESERVED_MARKETPLACES

from support import codes, skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)

NAMES = [
    *CLAUDE_RESERVED_MARKETPLACES,
    *("claude-plugins", "claude-marketplace-x", "anthropic-plugins-v2", "my-official-claude", "Agent-Skills"),
    *("claude-plugin", "claude-skills", "my-claude-plugins", "claude-code-plugins-marketplace", "acme-official"),
]


def claude(repo, *arguments):
    command = ["claude", *arguments]
    return subprocess.run(command, cwd=repo, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


def test_the_reserved_names_are_those_that_it_does_not_add(repo, model):
    ours = []
    theirs = []
    for name in NAMES:
        repo.write(
            {".claude-plugin/marketplace.json": json.dumps({"name": name, "owner": {"name": "A"}, "plugins": []})}
        )
        if codes(skillvow.check(repo), "fail"):
            ours.append(name)
        if claude(repo, "plugin", "marketplace", "add", "./").returncode:
            theirs.append(name)
        else:
            claude(repo, "plugin", "marketplace", "remove", name)
    assert ours == theirs == NAMES[:-5]


def test_a_variable_without_braces_is_neither_filled_in_nor_set(repo, model):
    forms = ["$CLAUDE_PLUGIN_ROOT", "$CLAUDE_SKILL_DIR", "${CLAUDE_PLUGIN_ROOT}"]
    body = "".join(f"FORM< {form} >FORM\n" for form in forms)
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/a/SKILL.md": skill("a", body)})
    model.script = [("shell", 'echo "SET<$CLAUDE_PLUGIN_ROOT$CLAUDE_SKILL_DIR>"'), ("say", "Done.")]
    claude(repo, "-p", "/kit:a", "--plugin-dir", "kit", "--allowedTools", "Bash")
    assert re.findall("FORM< (.*?) >FORM", model.requests[0]) == [*forms[:2], str(repo.path / "kit")]
    assert "SET<>" in model.requests[-1]


def test_a_command_has_its_plugins_name_and_not_its_folders(repo, model):
    repo.write({"mail/.claude-plugin/plugin.json": '{"name": "acme"}', "mail/commands/sort.md": "Sort.\n\nBODY_MARK"})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "/mail:sort", "--plugin-dir", "mail")
    assert not any("BODY_MARK" in request for request in model.requests)
    claude(repo, "-p", "/acme:sort", "--plugin-dir", "mail")
    assert "BODY_MARK" in model.requests[-1]


@pytest.mark.parametrize(("path", "runs"), [(".claude/settings.json", True), (".claude/hooks.json", False)])
def test_a_projects_hooks_run_only_from_its_settings(repo, model, path, runs):
    repo.write({path: json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}})})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Hello")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("script", "runs"), [('"${CLAUDE_PLUGIN_ROOT}/hooks/a.sh"', True), ("hooks/a.sh", False)])
def test_a_plugins_hook_starts_in_the_users_project(repo, model, script, runs):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"bash {script}"}]}]}}
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/hooks/hooks.json": json.dumps(hooks)})
    repo.write({"kit/hooks/a.sh": "touch ran\n"})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Hello", "--plugin-dir", "kit")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))


def test_it_drops_the_servers_that_are_reported(repo, model):
    servers = {f"s{index}": server for index, (server, _) in enumerate(SERVERS)}
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', ".mcp.json": json.dumps({"mcpServers": servers})})
    theirs = set(re.findall(r"❯ mcpServers\.(s\d+)", claude(repo, "plugin", "validate", ".").stdout))
    assert theirs == {f"s{index}" for index, (_, is_sound) in enumerate(SERVERS) if not is_sound}


def test_it_knows_the_same_events(repo, model):
    group = {"hooks": [{"type": "command", "command": "true"}]}
    hooks = {event: [group] for event in (*CLAUDE_HOOK_EVENTS, "PreTooluse", "SessionStop")}
    repo.write({".claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks})})
    report = claude(repo, "plugin", "validate", ".").stdout
    assert re.findall(r"hooks\.(\w+): unknown hook event", report) == ["PreTooluse", "SessionStop"]


def test_it_skips_a_projects_hook_of_the_wrong_shape(repo, model):
    hooks = {
        "SessionStart": [{"type": "command", "command": "touch flat"}],
        "Stop": [{"hooks": [{"type": "command", "command": "touch grouped"}]}],
    }
    repo.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert [(repo.path / name).exists() for name in ("flat", "grouped")] == [False, True]


def test_an_agent_goes_by_its_name_and_not_its_files(repo, model):
    repo.write({".claude/agents/clerk.md": skill("sorter")})
    model.script = [("tool", "Agent", {"subagent_type": "clerk", "prompt": "a", "description": "a"}), ("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert re.search(r"Agent type 'clerk' not found. Available agents: [^\"]*sorter", model.requests[-1])


@pytest.mark.parametrize("settings", [{}, {"cwd": "${CLAUDE_PLUGIN_ROOT}"}])
def test_a_plugins_server_starts_in_the_project(repo, model, settings):
    server = {"command": "sh", "args": ["-c", "touch started"]} | settings
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.mcp.json": json.dumps({"post": server})})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert [(repo.path / path).exists() for path in ("started", "kit/started")] == [True, False]


def test_a_matcher_with_arguments_fits_no_tool(repo, model):
    def group(matcher, name, **more):
        return {"matcher": matcher, "hooks": [{"type": "command", "command": f"touch {name}", **more}]}

    groups = [group("Bash(echo *)", "matcher"), group("Bash", "condition", **{"if": "Bash(echo *)"})]
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": groups}})})
    model.script = [("shell", "echo hello"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--allowedTools", "Bash")
    assert [(repo.path / name).exists() for name in ("matcher", "condition")] == [False, True]
    assert [each.subject for each in skillvow.check(repo).findings] == ["/hooks/PreToolUse/0/matcher"]


@pytest.mark.parametrize(
    ("event", "matchers"),
    [
        ("PreToolUse", ["Bash", "bash", "Edit, Bash", "Edit Bash", "Bash:echo", "Bash.*echo hello", "Bash(*)"]),
        ("PreToolUse", ['tool == "Bash"']),
        ("SessionStart", ["startup", "Startup", "init", "startup, resume"]),
        ("Stop", ["Bash(echo *)"]),
    ],
)
def test_the_matchers_that_are_reported_are_those_whose_hook_does_not_run(repo, model, event, matchers):
    groups = [
        {"matcher": matcher, "hooks": [{"type": "command", "command": f"touch ran-{index}"}]}
        for index, matcher in enumerate(matchers)
    ]
    repo.write({".claude/settings.json": json.dumps({"hooks": {event: groups}})})
    model.script = [("shell", "echo hello"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--allowedTools", "Bash")
    idle = [index for index in range(len(matchers)) if not (repo.path / f"ran-{index}").exists()]
    reported = sorted(each.subject for each in skillvow.check(repo).findings)
    assert reported == [f"/hooks/{event}/{index}/matcher" for index in idle]


@pytest.mark.parametrize(("event", "runs"), [("SessionStart", True), ("sessionStart", False), ("session-start", False)])
def test_an_event_has_one_spelling(repo, model, event, runs):
    hooks = {event: [{"hooks": [{"type": "command", "command": "touch ran"}]}]}
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks})})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert (repo.path / "ran").exists() == runs
    assert bool(skillvow.check(repo).findings) != runs


@pytest.mark.parametrize(
    ("tools", "starts"), [("Read, grep", True), ("read, grep", False), ("all", False), ("[read_file]", False)]
)
def test_an_agent_needs_one_tool_that_the_host_knows(repo, model, tools, starts):
    repo.write({".claude/agents/clerk.md": skill("clerk", "BODY_MARK", extra=f"tools: {tools}\n")})
    call = {"subagent_type": "clerk", "prompt": "a", "description": "a", "run_in_background": False}
    model.script = [("tool", "Agent", call), ("say", "Sorted."), ("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert any("BODY_MARK" in request for request in model.requests) == starts
    assert bool(skillvow.check(repo).findings) != starts


@pytest.mark.parametrize(("folder", "written"), [("guides/", "./guides"), ("", "./")])
def test_a_plugin_finds_skills_in_another_folder_only_if_it_names_it(repo, model, folder, written):
    manifest = "kit/.claude-plugin/plugin.json"
    repo.write({manifest: '{"name": "kit"}', f"kit/{folder}sort/SKILL.md": skill("sort", description="SKILL_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert "SKILL_MARK" not in model.requests[-1]
    [found] = skillvow.check(repo).findings
    assert f'"skills": "{written}"' in found.message
    repo.write({manifest: json.dumps({"name": "kit", "skills": written})})
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert "SKILL_MARK" in model.requests[-1]


def test_it_reads_an_agents_unquoted_value_only_on_one_line(repo, model):
    descriptions = {"one": "ONE_MARK. Example: user: hello", "two": "TWO_MARK.\n\n<example>\nuser: hello\n</example>"}
    repo.write(
        {
            f".claude/agents/{name}.md": f"---\nname: {name}\ndescription: {text}\n---\nGo.\n"
            for name, text in descriptions.items()
        }
    )
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert [mark in model.requests[0] for mark in ("ONE_MARK", "TWO_MARK")] == [True, False]


def test_a_server_in_the_manifest_wins_over_its_namesake_in_a_file(repo, model):
    def servers(mark):
        return {"mcpServers": {"post": {"command": "touch", "args": [mark]}}}

    repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit"} | servers("inline"))})
    repo.write({"kit/.mcp.json": json.dumps(servers("file"))})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert [(repo.path / name).exists() for name in ("inline", "file")] == [True, False]


@pytest.mark.parametrize(
    "path",
    ["hooks/hooks.json", "hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json", "settings.json"],
)
def test_a_plugins_hooks_run_only_from_their_folder(repo, model, path):
    hook = {"type": "command", "command": 'touch "${CLAUDE_PLUGIN_ROOT}/ran"'}
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"kit/{path}": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    model.script = [("say", "Done.")]
    is_sound = not skillvow.check(repo).findings
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert (repo.path / "kit/ran").exists() == is_sound == (path == "hooks/hooks.json")


@pytest.mark.parametrize("part", ["agents", "commands"])
@pytest.mark.parametrize("folder", ["", ".claude-plugin/"])
def test_it_does_not_look_for_parts_beside_the_manifest(repo, model, folder, part):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"kit/{folder}{part}/clerk.md": skill("clerk", description="PART_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert ("PART_MARK" in model.requests[0]) == (not skillvow.check(repo).findings) == (not folder)


def test_it_loads_one_of_two_agents_of_one_name(repo, model):
    repo.write({f".claude/agents/{each}.md": skill("clerk", description=f"{each}_MARK") for each in ("ONE", "TWO")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert sum(mark in model.requests[0] for mark in ("ONE_MARK", "TWO_MARK")) == 1
    assert codes(skillvow.check(repo)) == {"agent-invalid"}


def test_it_cannot_run_a_prompt_at_the_start_of_a_session(repo, model):
    hooks = {"SessionStart": [{"hooks": [{"type": "prompt", "prompt": "HOOK_MARK"}]}]}
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks})})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert model.requests
    assert "HOOK_MARK" not in "".join(model.requests)
    assert codes(skillvow.check(repo)) == {"manifest-invalid"}


def test_the_subfolder_is_part_of_the_name_only_for_a_plugins_agent(repo, model):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    for each in ("A", "B"):
        repo.write({f".claude/agents/{each}/clerk.md": skill("clerk", description=f"OWN_{each}_MARK")})
        repo.write({f"kit/agents/{each}/porter.md": skill("porter", description=f"KIT_{each}_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert sorted(re.findall(r"(OWN|KIT)_\w_MARK", model.requests[0])) == ["KIT", "KIT", "OWN"]
    assert [each.path for each in skillvow.check(repo).findings] == [".claude/agents/B/clerk.md"]


def test_it_sends_a_skills_model_as_it_is(repo, model):
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", extra="model: sonnet-4-5\n")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "/sort")
    assert json.loads(model.requests[0])["model"] == "sonnet-4-5"
    assert codes(skillvow.check(repo)) == {"host-quirk"}


@pytest.mark.parametrize("path", [".mcp.json", ".claude-plugin/.mcp.json", ".claude-plugin/mcp.json"])
def test_a_plugins_servers_start_only_from_its_root(repo, model, path):
    servers = {"mcpServers": {"post": {"command": "touch", "args": ["ran"]}}}
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', f"kit/{path}": json.dumps(servers)})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert (repo.path / "ran").exists() == (not skillvow.check(repo).findings) == (path == ".mcp.json")


@pytest.mark.parametrize(("variable", "runs"), [("CLAUDE_PROJECT_DIR", True), ("CLAUDE_PLUGIN_ROOT", False)])
def test_a_projects_hook_has_no_plugin(repo, model, variable, runs):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": f'sh "${{{variable}}}/a.sh"'}]}]}
    repo.write({".claude/settings.json": json.dumps({"hooks": hooks}), "a.sh": "touch ran\n"})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert (repo.path / "ran").exists() == runs == (not skillvow.check(repo).findings)


@pytest.mark.parametrize(
    ("command", "works"),
    [
        ("grep -q ls && touch ran", True),
        ('test -n "$CLAUDE_TOOL_INPUT$TOOL_INPUT$TOOL_NAME$CLAUDE_FILE_PATHS" && touch ran', False),
        ("sh '${CLAUDE_PLUGIN_ROOT}/a.sh'", False),
        ("sh -c 'sh \"${CLAUDE_PLUGIN_ROOT}/a.sh\"'", True),
        ('sh "${PLUGIN_ROOT}/a.sh"', False),
        ('sh "${CLAUDE_PROJECT_ROOT}/kit/a.sh"', False),
    ],
)
def test_the_variables_of_a_hook(repo, model, command, works):
    hooks = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}}
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/hooks/hooks.json": json.dumps(hooks)})
    repo.write({"kit/a.sh": "touch ran\n"})
    model.script = [("shell", "ls"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert (repo.path / "ran").exists() == works == (not codes(skillvow.check(repo)))


def frontmatter_hooks(event):
    """A sound hook, and one for `event` that lacks its `hooks` list."""
    sound = [{"hooks": [{"type": "command", "command": "touch sound"}]}]
    return f"hooks: {json.dumps({'PostToolUse': sound, event: [{'type': 'command', 'command': 'touch flat'}]})}\n"


@pytest.mark.parametrize(
    ("event", "ran", "effect"),
    [("Stop", ["sound"], "does not run the hook"), ("PreToolUse", [], "runs none of this file's hooks")],
)
@pytest.mark.parametrize(("folder", "command"), [(".claude", "/memo"), ("kit", "/kit:memo")])
def test_a_skills_hook_of_the_wrong_shape(repo, model, folder, command, event, ran, effect):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"{folder}/skills/memo/SKILL.md": skill("memo", extra=frontmatter_hooks(event))})
    model.script = [("shell", "ls"), ("say", "Done.")]
    claude(repo, "-p", command, "--plugin-dir", "kit")
    assert [name for name in ("sound", "flat") if (repo.path / name).exists()] == ran
    [found] = skillvow.check(repo).findings
    assert found.message.endswith(effect)


@pytest.mark.parametrize(("event", "loads"), [("Stop", True), ("PreToolUse", False)])
def test_an_agents_hook_of_the_wrong_shape(repo, model, event, loads):
    repo.write({".claude/agents/clerk.md": skill("clerk", description="CLERK_MARK", extra=frontmatter_hooks(event))})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    [found] = skillvow.check(repo).findings
    assert ("CLERK_MARK" in model.requests[0]) == loads == ("does not load the agent" not in found.message)


def test_the_hooks_of_a_plugins_agent_never_run(repo, model):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({"kit/agents/clerk.md": skill("clerk", "CLERK_MARK", extra=frontmatter_hooks("Stop"))})
    model.script = [("shell", "ls"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit", "--agent", "kit:clerk")
    assert "CLERK_MARK" in model.requests[0]
    assert not (repo.path / "sound").exists()


def test_the_skill_tool_starts_no_agent(repo, model):
    repo.write({".claude/agents/clerk.md": skill("clerk"), "CLAUDE.md": 'Call `Skill("clerk")`.'})
    model.script = [("tool", "Skill", {"skill": "clerk"}), ("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert "Unknown skill: clerk" in model.requests[-1]
    assert codes(skillvow.check(repo)) == {"unknown-skill-mentioned"}


@pytest.mark.parametrize(
    ("path", "loads"), [("lib/memo/SKILL.md", True), ("lib/memo/memo/SKILL.md", True), ("lib/memo/memo.md", False)]
)
def test_a_listed_folder_needs_a_skill(repo, model, path, loads):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "skills": ["./lib/memo"]}'})
    repo.write({f"kit/{path}": skill("memo", description="MEMO_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert ("MEMO_MARK" in model.requests[0]) == loads == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("extra", "is_hidden"), [("", True), ("disable-model-invocation: true\n", False)])
def test_a_plugins_command_hides_the_skill_of_its_name(repo, model, extra, is_hidden):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({"kit/commands/sort.md": f"---\ndescription: Sorts.\n{extra}---\nUse the `sort` skill."})
    repo.write({"kit/skills/sort/SKILL.md": skill("sort", "SKILL_MARK")})
    model.script = [("skill", "kit:sort"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit", "--allowedTools", "Skill")
    assert ("SKILL_MARK" not in model.requests[-1]) == is_hidden == ("duplicate-name" in codes(skillvow.check(repo)))


@pytest.mark.parametrize("part", ["agents", "commands"])
def test_a_list_of_parts_replaces_their_folder(repo, model, part):
    names = ["sort", "stamp", "weigh", "send"]
    manifest = {"name": "kit", part: [f"./{part}/{name}.md" for name in names[:3]]}
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps(manifest)})
    repo.write({f"kit/{part}/{name}.md": skill(name, description=f"{name}_MARK") for name in names})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert [name for name in names if f"{name}_MARK" in model.requests[0]] == names[:3]
    assert codes(skillvow.check(repo)) == {"manifest-mismatch"}


@pytest.mark.parametrize(
    ("start", "env"),
    [("", {}), ('"$CLAUDE_PROJECT_DIR"/', {}), ("", {"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1"})],
)
def test_a_projects_hook_starts_where_the_agent_has_gone(repo, model, start, env):
    hooks = {
        "PreToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": f"sh {start}tools/mark.sh"}]}]
    }
    repo.write({".claude/settings.json": json.dumps({"hooks": hooks, "env": env}), "post/in.txt": ""})
    repo.write({"tools/mark.sh": 'touch "$CLAUDE_PROJECT_DIR/ran"', "skills/sort/SKILL.md": skill("sort")})
    is_sound = not skillvow.check(repo).findings
    model.script = [("shell", "cd post"), ("write", str(repo.path / "a.txt"), "a"), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--allowedTools=Bash,Write")
    assert (repo.path / "ran").exists() == is_sound == bool(start or env)


@pytest.mark.parametrize("parent", ["", "metadata:\n  "])
def test_a_skill_is_hidden_only_by_a_key_at_the_top(repo, model, parent):
    extra = f'{parent}disable-model-invocation: "true"\n'
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", description="SORT_MARK", extra=extra)})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert ("SORT_MARK" in model.requests[0]) == ("host-quirk" in codes(skillvow.check(repo), "warn")) == bool(parent)


@pytest.mark.parametrize("name", ["kit@shop", "kit@acme", "kits@shop"])
def test_an_install_needs_the_names_in_the_marketplace(repo, model, name):
    shop = {"name": "shop", "owner": {"name": "Acme"}, "plugins": [{"name": "kit", "source": "./"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(shop), "skills/sort/SKILL.md": skill("sort")})
    repo.write({"README.md": f"/plugin marketplace add acme/shop\n/plugin install {name}"})
    claude(repo, "plugin", "marketplace", "add", "./")
    installs = claude(repo, "plugin", "install", name).returncode == 0
    assert installs == (not skillvow.check(repo).findings) == (name == "kit@shop")


SERVER = """
import json, sys
for request in map(json.loads, sys.stdin):
    result = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "post", "version": "1"},
        "tools": [{"name": "send", "inputSchema": {"type": "object"}}],
        "content": [],
    }
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


@pytest.mark.parametrize(("matcher", "runs"), [("mcp__post__.*", False), ("mcp__plugin_kit_post__.*", True)])
def test_a_matcher_needs_the_plugins_prefix(repo, model, matcher, runs):
    hooks = {"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": "touch ran"}]}]}
    servers = {"post": {"command": sys.executable, "args": ["-c", SERVER]}}
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks, "mcpServers": servers})})
    model.script = [("tool", "mcp__plugin_kit_post__send", {}), ("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit", "--allowedTools", "mcp__plugin_kit_post")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(
    ("path", "start"),
    [
        ("skills/sort/SKILL.md", ["/kit:sort"]),
        ("commands/sort.md", ["/kit:sort"]),
        ("agents/sort.md", ["Go.", "--agent", "kit:sort"]),
    ],
)
def test_only_a_skill_is_told_where_it_lies(repo, model, path, start):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', f"kit/{path}": skill("sort", "BODY_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", *start, "--plugin-dir", "kit")
    assert "BODY_MARK" in model.requests[0]
    assert (str(repo.path / "kit") in model.requests[0]) == path.startswith("skills/")


@pytest.mark.parametrize("index", [skill("kit"), "An index."])
@pytest.mark.parametrize(
    ("listed", "loads"), [({}, False), ({"skills": "./skills/"}, False), ({"skills": ["./skills/sort"]}, True)]
)
def test_a_skill_in_the_folder_of_skills_hides_the_others(repo, model, index, listed, loads):
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit"} | listed), "kit/skills/SKILL.md": index})
    repo.write({"kit/skills/sort/SKILL.md": skill("sort", description="SORT_MARK")})
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.", "--plugin-dir", "kit")
    assert ("SORT_MARK" in model.requests[0]) == loads == ("skill-not-loaded" not in codes(skillvow.check(repo)))


def test_a_marketplace_may_take_the_manifests_folder_for_the_plugin(repo, model):
    marketplace = {"name": "post", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./.claude-plugin"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "skills": ["./skills/sort"]}'})
    repo.write({".claude-plugin/skills/sort/SKILL.md": skill("sort", description="SORT_MARK")})
    claude(repo, "plugin", "marketplace", "add", "./")
    claude(repo, "plugin", "install", "kit@post")
    model.script = [("say", "Done.")]
    claude(repo, "-p", "Go.")
    assert "SORT_MARK" in model.requests[0]
    assert not codes(skillvow.check(repo))
