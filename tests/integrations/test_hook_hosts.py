import json
import subprocess
import sys
from pathlib import Path

import pytest

import skillvow
from skillvow.hosts.hooks.protocol import EventKind, HookReply, ReplyKind
from skillvow.hosts.hooks.table import HOOK_HOSTS, sender_of

CODEX = {"turn_id": "t"}


def payload(name, **fields):
    return {"hook_event_name": name, "session_id": "s", "cwd": "/repo", **fields}


def tool_call(tool, **arguments):
    return payload("PreToolUse", tool_name=tool, tool_input=arguments)


def parse(sent):
    return sender_of(sent).parse(sent)


def run_with_toy_host(repo, *arguments, stdin=""):
    command = [sys.executable, Path(__file__).with_name("toy_host.py"), *arguments]
    done = subprocess.run(command, cwd=repo.path, input=stdin, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_one_file_and_one_table_line_make_a_host_installable(repo):
    repo.write({".toy/hooks.json": '{"hooks": {"always": [{"run": "mine"}]}}'})
    assert "Restart Toy." in run_with_toy_host(repo, "init", "--hooks", "toy")
    assert json.loads(repo.read(".toy/hooks.json")) == {
        "version": 1,
        "hooks": {"always": [{"run": "mine"}, {"run": "skillvow hook ; exit 0"}]},
    }
    assert "kept .toy/hooks.json" in run_with_toy_host(repo, "init", "--hooks", "toy")


def test_one_file_and_one_table_line_make_a_host_guarded(studio):
    def send(**fields):
        event = json.dumps({"chat": "c", "folder": str(studio.path), **fields})
        return json.loads(run_with_toy_host(studio, "hook", stdin=event) or "{}")

    assert send(use="split-epic") == {}
    assert "src/a is outside" in send(save="src/a")["deny"]
    studio.write({"AGENTS.md": "Changed."})
    assert "AGENTS.md" in send()["block_stop"]


@pytest.mark.parametrize(
    ("sent", "kind", "skills"),
    [
        (payload("UserPromptSubmit", prompt="/sort with $stamp"), EventKind.PROMPT, ["sort"]),
        (payload("UserPromptSubmit", prompt="/sort with $stamp") | CODEX, EventKind.PROMPT, ["stamp"]),
        (payload("UserPromptExpansion", command_name="sort"), EventKind.SKILL_START, ["sort"]),
        (tool_call("Skill", skill="/sort"), EventKind.SKILL_START, ["sort"]),
        (tool_call("Bash", command="cat /a/SKILL.md"), EventKind.TOOL_CALL, []),
        (tool_call("Bash", command="cat /a/SKILL.md") | CODEX, EventKind.SKILL_START, ["/a/SKILL.md"]),
        (tool_call("Bash", command="sed -i d /a/SKILL.md") | CODEX, EventKind.TOOL_CALL, []),
        (payload("Stop"), EventKind.STOP, []),
        (payload("SessionEnd"), EventKind.SESSION_END, []),
    ],
)
def test_each_host_starts_skills_in_its_own_way(sent, kind, skills):
    event = parse(sent)
    assert (event.kind, event.skills) == (kind, skills)
    assert event.host == ("codex" if "turn_id" in sent else "claude")


def test_an_event_that_is_of_no_use_is_ignored():
    assert parse(payload("PostToolUse")) is None


def test_every_header_of_a_patch_is_a_write():
    patch = "*** Begin Patch\n\n  *** Add File: /a b \r\n+*** Add File: /text\n*** Delete File: /c\n*** End Patch"
    assert parse(tool_call("apply_patch", command=patch) | CODEX).written_paths == ["/a b", "/c"]


def test_a_denial_has_only_the_documented_keys_and_fits_the_limit():
    sent = tool_call("Write") | CODEX
    assert sender_of(sent).render(HookReply(ReplyKind.DENY, "x" * 20_000), sent) == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "x" * 9_000,
        }
    }


@pytest.mark.parametrize("host", HOOK_HOSTS, ids=lambda host: host.name)
def test_a_wrapped_command_counts_as_installed(repo, host):
    repo.write({host.settings_path: json.dumps(host.settings("uv run skillvow hook"))})
    assert skillvow.init(repo, hooks=host.name).kept == [host.settings_path]


def test_an_unknown_host_is_refused(repo):
    with pytest.raises(skillvow.SkillvowError, match="not 'nobody'"):
        skillvow.init(repo, hooks="nobody")


def test_gemini_settings_with_comments_are_kept_and_the_message_says_what_to_add(repo):
    path, text = ".gemini/settings.json", '{\n  // mine\n  "ui": {"theme": "a//b"}\n}\n'
    refused = repo.write({path: text}).run("init", "--hooks", "gemini")
    assert (refused.returncode, repo.read(path)) == (2, text)
    assert "has comments" in refused.stderr and "run `skillvow init --hooks gemini` again" in refused.stderr
    keys = refused.stderr.partition("by hand: ")[2].strip()[1:-1]
    done = repo.edit(path, "// mine", f"{keys}, // mine").run("init", "--hooks", "gemini")
    assert done.returncode == 0 and f"kept {path}" in done.stdout
