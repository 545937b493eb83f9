"""Where the real Claude Code misreads frontmatter, or a hook's path."""

import json
import subprocess

import pytest

import skillvow

from support import codes, skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)


def prompt(repo, *arguments):
    subprocess.run(["claude", "-p", *arguments], cwd=repo, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)


def hooks(event, command):
    return {event: [{"hooks": [{"type": "command", "command": command}]}]}


@pytest.mark.parametrize("path", [".claude/skills/clerk/SKILL.md", ".claude/agents/clerk.md"])
@pytest.mark.parametrize(("comment", "is_read"), [("# Routing", True), ("# --- Routing ---", False)])
def test_frontmatter_ends_at_any_three_hyphens(repo, model, path, comment, is_read):
    repo.write({path: f"---\nname: clerk\n{comment}\ndescription: CLERK_MARK\n---\nSort."})
    model.script = [("say", "Done.")]
    prompt(repo, "Go.")
    assert ("CLERK_MARK" in model.requests[0]) == is_read == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize("quote", ['"', ""])
def test_a_plugins_folder_has_a_space(repo, model, quote):
    events = hooks("Stop", f"sh {quote}${{CLAUDE_PLUGIN_ROOT}}/a.sh{quote}")
    repo.write({"my kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": events})})
    repo.write({"my kit/a.sh": "touch ran\n"})
    model.script = [("say", "Done.")]
    prompt(repo, "Go.", "--plugin-dir", "my kit")
    assert (repo.path / "ran").exists() == bool(quote) == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(
    ("start", "runs"), [("${CLAUDE_PLUGIN_ROOT}/skills/memo", True), ("${CLAUDE_SKILL_DIR}", False), (".", False)]
)
def test_the_way_from_a_skills_hook_to_its_script(repo, model, start, runs):
    events = hooks("PreToolUse", f'sh "{start}/scripts/a.sh"')
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/memo/scripts/a.sh": "touch ran\n"})
    repo.write({"kit/skills/memo/SKILL.md": skill("memo", extra=f"hooks: {json.dumps(events)}\n")})
    model.script = [("shell", "ls"), ("say", "Done.")]
    prompt(repo, "/kit:memo", "--plugin-dir", "kit")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))


def test_a_matcher_that_is_written_as_a_condition_fits_every_tool(repo, model):
    events = hooks("PreToolUse", "touch ran")
    events["PreToolUse"][0]["matcher"] = 'tool == "Edit" || tool == "Write"'
    repo.write({".claude/settings.json": json.dumps({"hooks": events}), ".claude/skills/a/SKILL.md": skill("a")})
    model.script = [("shell", "ls"), ("say", "Done.")]
    prompt(repo, "Go.")
    assert (repo.path / "ran").exists()
    assert codes(skillvow.check(repo)) == {"manifest-invalid"}


@pytest.mark.parametrize(
    "path", [".claude/skills/clerk/SKILL.md", ".claude/agents/clerk.md", "kit/agents/clerk.md", "kit/commands/clerk.md"]
)
@pytest.mark.parametrize(
    ("value", "is_read"),
    [('"One\n two"', True), ('"One\ntwo"', False), ("[\n  a\n]", True), ("[a,\nb]", False), ("\n  a: 'b\n  c'", False)],
)
def test_a_value_in_quotes_or_brackets_needs_its_indent(repo, model, path, value, is_read):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({path: skill("clerk", description="CLERK_MARK", extra=f"notes: {value}\n")})
    model.script = [("say", "Done.")]
    prompt(repo, "Go.", "--plugin-dir", "kit")
    assert ("CLERK_MARK" in model.requests[0]) == is_read == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("folder", "loads"), [(".claude", False), ("kit", True)])
def test_only_a_plugins_agent_may_have_a_colon_in_its_name(repo, model, folder, loads):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"{folder}/agents/clerk.md": skill("post:clerk", description="CLERK_MARK")})
    model.script = [("say", "Done.")]
    prompt(repo, "Go.", "--plugin-dir", "kit")
    assert ("CLERK_MARK" in model.requests[0]) == loads == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("key", "runs"), [("allowed-tools", True), ("tools", False)])
def test_a_commands_tools_permit_nothing(repo, model, key, runs):
    repo.write({".claude/commands/post.md": f"---\n{key}: Bash(touch:*)\n---\nPost."})
    model.script = [("shell", "touch ran"), ("say", "Done.")]
    prompt(repo, "/post", "--permission-mode", "dontAsk")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("matcher", "runs"), [("Write", True), ("*.md,*.txt", False), ("**/*.md", False)])
def test_a_matcher_sees_no_files(repo, model, matcher, runs):
    events = hooks("PreToolUse", "touch ran")
    events["PreToolUse"][0]["matcher"] = matcher
    repo.write({".claude/settings.json": json.dumps({"hooks": events}), ".claude/skills/a/SKILL.md": skill("a")})
    model.script = [("tool", "Write", {"file_path": str(repo.path / "a.md"), "content": "A"}), ("say", "Done.")]
    prompt(repo, "Go.")
    assert (repo.path / "ran").exists() == runs == (not codes(skillvow.check(repo)))
