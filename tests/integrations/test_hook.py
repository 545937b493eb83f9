import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import skillvow

STORIES = "epics/holds/stories.md"


@pytest.fixture
def send(studio):
    def event(name, session="s", **more):
        done = studio.run(
            "hook", stdin=json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(studio.path), **more})
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    event.tool = lambda tool, session="s", **given: event("PreToolUse", session, tool_name=tool, tool_input=given)
    event.start = lambda skill="split-epic", session="s": event.tool("Skill", session, skill=skill)
    event.decision = lambda path, session="s": (
        event.tool("Write", session, file_path=path).get("hookSpecificOutput", {}).get("permissionDecision")
    )
    return event


def good(studio):
    return studio.write({STORIES: studio.read(".claude/skills/split-epic/evals/stories.md")})


def test_a_write_is_denied_unless_some_active_skill_allows_it(studio, send):
    studio.link("epics/holds/stories.md", "../../AGENTS.md")
    assert send.start() == {}
    assert [send.decision(path) for path in ("epics/a/stories.md", "src/a", STORIES, "../elsewhere")] == [
        None,
        "deny",
        "deny",
        None,
    ]
    assert send.decision("src/a", "other") is None
    send.start("build-story")
    assert send.decision("src/a") is None


def test_codex_starts_a_skill_by_reading_it_and_a_move_is_a_write(studio, send):
    read = {"tool_name": "Bash", "tool_input": {"command": "sed -n 1,99p '.claude/skills/build-story/SKILL.md'"}}
    patch = "*** Begin Patch\n*** Update File: src/a\n*** Move to: briefs/a\n*** End Patch"
    send("PreToolUse", **read)
    assert send.tool("apply_patch", command=patch) == {}
    send("PreToolUse", turn_id="t", **read)
    assert (
        "briefs/a is outside"
        in send.tool("apply_patch", command=patch)["hookSpecificOutput"]["permissionDecisionReason"]
    )


def test_advice_and_missing_inputs_are_context(studio, send):
    studio.edit("briefs/holds.md", "## Goal", "")
    text = send("UserPromptSubmit", prompt="/write-epic for the approved brief")["hookSpecificOutput"][
        "additionalContext"
    ]
    assert "lacks `## Goal`" in text and "BRIEF_NEEDS_AN_EPIC" in text
    assert send("UserPromptSubmit", prompt="Thanks") == {}
    assert send.decision("src/a") is None


def test_stop_blocks_twice_spares_earlier_edits_and_is_observed(studio, send):
    studio.write({"AGENTS.md": "Mine."})
    send.start()
    good(studio).edit(STORIES, "HOLDS-3:", "HOLDS-2:").write({"briefs/holds.md": "By shell."}).commit()
    first, second, third = (send("Stop") for _ in range(3))
    assert first == second and first["decision"] == "block"
    assert "share an id" in first["reason"] and "briefs/holds.md" in first["reason"] and "AGENTS" not in first["reason"]
    assert list(third) == ["systemMessage"]
    for number in range(4):
        send.start()
        good(studio).edit(STORIES, "7 days", f"{number} days")
        assert send("Stop") == {}
    assert [window.boundary for window in skillvow.drift(path=studio).skills[0].windows] == [0]
    assert studio.git("status", "--porcelain", ".skillvow/runs") == ""


def test_an_undone_write_no_longer_counts(studio, send):
    send.start()
    good(studio).write({"AGENTS.md": "Changed."})
    assert send("Stop")["decision"] == "block"
    studio.git("checkout", "AGENTS.md")
    assert send("Stop") == {}


def test_after_a_question_the_next_turn_is_only_warned(send):
    send.start()
    assert send("Stop", last_assistant_message="Which epic?") == send("UserPromptSubmit", prompt="Holds") == {}
    assert send.decision("src/a") is None and "src/a" in send.tool("Write", file_path="src/a")["systemMessage"]
    send("Stop")
    send("UserPromptSubmit", prompt="Thanks")
    assert "skillvow warns" not in json.dumps(send.tool("Write", file_path="src/a"))
    assert send.tool("Write", file_path="src/a") == {}


@pytest.mark.parametrize(("guard", "keys"), [("warn", {"hookSpecificOutput", "systemMessage"}), ("off", set())])
def test_the_guard_setting(studio, send, guard, keys):
    studio.write({"skillvow.toml": f"[hooks]\nguard = '{guard}'"})
    send.start()
    assert (set(send.tool("Write", file_path="src/a")), send.decision("src/a")) == (keys, None)


@pytest.mark.parametrize(
    "stdin",
    [
        "",
        "[]",
        "[" * 100_000,
        '{"hook_event_name": "New", "session_id": "", "cwd": ""}',
        '{"hook_event_name": "Stop", "session_id": "", "cwd": "\\u0000"}',
    ],
    ids=range(5),
)
def test_its_own_trouble_is_one_line_and_exit_0(studio, stdin):
    done = studio.run("hook", stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1)


def test_twenty_hooks_at_once_corrupt_nothing(send):
    with ThreadPoolExecutor(20) as pool:
        list(
            pool.map(
                lambda n: send.decision("src/a") if n % 3 == 2 else send.start(("split-epic", "build-story")[n % 3]),
                range(20),
            )
        )
    assert [send.decision(path) for path in ("src/a", STORIES, "AGENTS.md")] == [None, None, "deny"]


def test_a_write_decision_imports_nothing_heavy(studio, send):
    send.start()
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "cwd": str(studio.path),
        "tool_name": "Edit",
        "tool_input": {"file_path": "src/a"},
    }
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "skillvow", "hook"],
        input=json.dumps(event),
        capture_output=True,
        text=True,
        # These make the child import coverage, which imports heavy modules itself.
        env={name: value for name, value in os.environ.items() if not name.startswith("COVERAGE_")},
    )
    assert "deny" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"click", "dataclasses", "msgspec", "subprocess", "typing", "yaml"}


def test_the_session_files_of_the_first_release_are_read(studio, send):
    folder = ".skillvow/runs/sessions/1b0ecf0b-s"
    active = {"skill": "split-epic", "patterns": [[], ["epics/**"], []], "denies": True, "blocks": 1, "waiting": False}
    tree = {"commit": studio.git("rev-parse", "HEAD").strip(), "files": {}}
    studio.write(
        {
            f"{folder}/065202f5-split-epic.hold": json.dumps(active),
            f"{folder}/065202f5-split-epic.tree": json.dumps(tree),
        }
    )
    assert send.decision("src/a") == "deny"
    studio.write({"AGENTS.md": "Changed."})
    assert send("Stop")["decision"] == "block"
    assert json.loads(studio.read(f"{folder}/065202f5-split-epic.hold")) == active | {"blocks": 2}


def test_installing_keeps_the_settings_or_leaves_them_alone(repo):
    path = ".claude/settings.json"
    assert skillvow.init(repo.write({path: '{\n\t"note": "é"\n}'}), hooks="claude").written == [path]
    assert repo.read(path).startswith('{\n\t"note": "é",\n\t"hooks"')
    assert skillvow.init(repo, hooks="claude").written == []
    done = repo.write({path: "{\n// mine\n}"}).run("init", "--hooks", "claude")
    assert (done.returncode, done.stderr[:24], repo.read(path)) == (2, f"{path}:2:", "{\n// mine\n}")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ('boundary = "off"', "allow"),
        ('boundary = "warn"', "warn"),
        ('boundary = {"src/**" = "off"}', "allow"),
        ('"split-epic" = {boundary = "warn"}', "warn"),
        ('"docs/**" = {boundary = "off"}', "deny"),
    ],
)
def test_a_write_follows_the_level_of_boundary_and_hard_rules_still_block(studio, send, rules, expected):
    studio.write({"skillvow.toml": f"[rules]\n{rules}\n"})
    send.start()
    reply = send.tool("Write", file_path="src/a")
    assert (reply == {}) == (expected == "allow")
    assert ("skillvow warns" in str(reply)) == (expected == "warn")
    assert (send.decision("src/a") == "deny") == (expected == "deny")
    good(studio).edit(STORIES, "HOLDS-3:", "HOLDS-2:")
    assert send("Stop")["decision"] == "block"


def test_the_write_advice_comes_once_in_a_turn(studio, send):
    rows = {"careful": {"triggers": [{"reasonCode": "WRITING", "flagsAll": ["writeAttempt"]}]}}
    table = {"schemaVersion": 1, "policyVersion": "2.1", "ruleClass": "B", "flagsCatalog": {"writeAttempt": ""}}
    studio.write({"skill-triggers.json": json.dumps({**table, "skills": rows})})
    for _ in range(2):
        assert send("UserPromptSubmit", prompt="Thanks") == {}
        assert send.tool("Bash", command="ls") == send.tool("Write", file_path="../elsewhere") == {}
        reply = send.tool("Write", file_path="src/a")["hookSpecificOutput"]
        assert "careful (WRITING)" in reply["additionalContext"] and "permissionDecision" not in reply
        assert send.tool("Edit", file_path="src/a") == {}
    assert send("Stop") == {}
    assert not list((studio.path / ".skillvow/runs/sessions").iterdir())
    assert "policyVersion: 2.1, ruleClass: B" in studio.run("route", "--write").stdout
    routed = json.loads(studio.run("route", "--write", "--format", "json").stdout)
    assert (routed["policyVersion"], routed["ruleClass"]) == ("2.1", "B")
