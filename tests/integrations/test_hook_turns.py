"""Whole turns as each host sends them, and what the installed command does."""

import json
import os
import subprocess

import pytest

import skillvow
from skillvow.hosts.hooks.table import sender_of
from skillvow.integrations.hook.glance import may_name_a_skill, routing_snapshot
from skillvow.routing.table_files import find_tables

from support import skill

OLD_MATCHER = "Skill|Write|Edit|MultiEdit|NotebookEdit|Bash"


def named(name, **fields):
    return {"hook_event_name": name, "session_id": "s", **fields}


def tool(name, arguments, event="PreToolUse", **fields):
    return named(event, tool_name=name, tool_input=arguments, **fields)


def send(repo, payload, cwd=None):
    done = repo.run("hook", stdin=json.dumps({"cwd": str(cwd or repo.path), **payload}))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


START = tool("Skill", {"skill": "split-epic"})
WRITE = tool("Write", {"file_path": "src/a"})
PATCH = "*** Begin Patch\n*** Add File: src/a\n+x\n*** End Patch"
TURNS = {
    "gemini": (
        tool("activate_skill", {"name": "split-epic"}, "BeforeTool"),
        tool("replace", {"file_path": "src/a"}, "BeforeTool"),
        named("AfterAgent"),
        named("BeforeAgent"),
        {"decision", "reason"},
    ),
    "copilot": (
        {"sessionId": "s", "toolName": "skill", "toolArgs": '{"skill": "split-epic"}'},
        {"sessionId": "s", "toolName": "apply_patch", "toolArgs": PATCH},
        {"sessionId": "s", "stopReason": "end_turn"},
        {"sessionId": "s"},
        {"permissionDecision", "permissionDecisionReason"},
    ),
    "copilot in Claude's settings": (
        tool("skill", {"skill": "split-epic"}, timestamp="t"),
        tool("Edit", PATCH, timestamp="t"),
        named("Stop", timestamp="t"),
        named("UserPromptSubmit", timestamp="t"),
        {"hookSpecificOutput"},
    ),
    "cursor": (
        named("beforeSubmitPrompt", prompt="/split-epic"),
        tool("Write", {"file_path": "src/a"}, "preToolUse"),
        named("stop", status="completed"),
        named("beforeSubmitPrompt"),
        {"hookSpecificOutput", "permission", "agent_message"},
    ),
}


@pytest.mark.parametrize("host", TURNS)
def test_a_replayed_block_keeps_the_hold_and_the_count(studio, host):
    start, write, stop, prompt, denial_keys = TURNS[host]
    send(studio, start)
    studio.write({"AGENTS.md": "Changed."})
    for _ in range(2):
        assert send(studio, prompt | {"prompt": send(studio, stop)["reason"]}) == {}
    assert set(send(studio, write)) == denial_keys
    assert "decision" not in send(studio, stop)


@pytest.mark.parametrize(
    "payload",
    [
        {"sessionId": "s", "cwd": "/", "toolName": "create", "toolResult": {}},
        {"sessionId": "s", "cwd": "/", "initialPrompt": "go"},
        named("AfterTool", cwd="/"),
        named("afterFileEdit"),
    ],
)
def test_other_events_are_ignored(payload):
    assert sender_of(payload).parse(payload) is None


def test_the_hold_outlasts_a_background_task_but_not_the_users_next_prompt(studio):
    send(studio, START)
    assert send(studio, named("Stop", background_tasks=[{"id": "a", "status": "running"}])) == {}
    send(studio, named("UserPromptSubmit", prompt="<task-notification>\n<task-id>a</task-id>"))
    assert send(studio, WRITE)["hookSpecificOutput"]["permissionDecision"] == "deny"
    send(studio, named("UserPromptSubmit", prompt="Thanks"))
    assert "deny" not in str(send(studio, WRITE))


@pytest.mark.parametrize("inside", [True, False])
def test_the_hold_follows_a_worktree_and_spares_its_earlier_edits(studio, tmp_path_factory, inside):
    worktree = studio.path / ".claude/worktrees/x" if inside else tmp_path_factory.mktemp("beside") / "x"
    send(studio, START)
    studio.git("worktree", "add", "--detach", str(worktree))
    (worktree / "earlier.md").write_text("Mine.")
    assert send(studio, tool("Write", {"file_path": "epics/a/stories.md"}), worktree) == {}
    assert "skillvow: src/a is outside" in str(send(studio, WRITE, worktree))
    (worktree / "AGENTS.md").write_text("Changed.")
    reason = send(studio, named("Stop"))["reason"]
    assert "AGENTS.md" in reason and "earlier.md" not in reason and "worktrees" not in reason


def test_a_prompt_reads_only_what_routing_needs(repo):
    repo.write({"a/b/skill-triggers.json": "{}", "src/a": "", ".gitignore": "built/", "x/y/SKILL.md": skill("sort")})
    repo.commit().write({"built/skill-triggers.json": "{}", "c/skill-triggers.json": "{}"})
    repo.write({"nested/skill-triggers.json": "{}", "nested/skillvow.toml": ""})
    snapshot = routing_snapshot(str(repo.path))
    assert find_tables(snapshot) == ["c/skill-triggers.json", "a/b/skill-triggers.json"]
    assert "src/a" not in snapshot.files
    assert [may_name_a_skill(str(repo.path), [name]) for name in ("y", "kit:sort", "clear")] == [True, True, False]


def test_an_entry_of_the_first_release_is_upgraded_and_exits_0_without_skillvow(repo):
    path = ".claude/settings.json"
    mine, old = {"command": "mine"}, {"command": "skillvow hook", "timeout": 5}
    wrapped = [{"hooks": [{"command": "uv run skillvow hook"}]}]
    hooks = {"PreToolUse": [{"matcher": OLD_MATCHER, "hooks": [mine, old]}], "Stop": wrapped}
    assert skillvow.init(repo.write({path: json.dumps({"hooks": hooks})}), hooks="claude").written == [path]
    hooks = json.loads(repo.read(path))["hooks"]
    kept, upgraded = hooks["PreToolUse"]
    assert kept == {"matcher": OLD_MATCHER, "hooks": [mine]} and hooks["Stop"] == wrapped
    assert {"skill", "PowerShell"} < set(upgraded["matcher"].split("|")) and upgraded["hooks"][0]["timeout"] == 5
    assert subprocess.run(upgraded["hooks"][0]["command"], shell=True, env={"PATH": os.devnull}).returncode == 0
    assert skillvow.init(repo, hooks="claude").kept == [path]


@pytest.mark.parametrize(
    ("sent", "written"),
    [
        ("@out/a.md", "out/a.md"),
        ("@/out/a.md", "out/a.md"),
        ("@types/a.ts", "@types/a.ts"),
        ("my%20notes/a.md", "my notes/a.md"),
        ("out/%2e%2e/src/a", "out/../src/a"),
        ("100% a%20b.md", "100% a%20b.md"),
        ("%ff.md", "%ff.md"),
        ("src/a\0", "src/a"),
    ],
)
def test_a_path_is_read_as_gemini_reads_it(tmp_path, sent, written):
    (tmp_path / "@types").mkdir()
    payload = tool("write_file", {"file_path": sent}, "BeforeTool", cwd=str(tmp_path))
    assert sender_of(payload).parse(payload).written_paths == [os.path.join(tmp_path, written)]
