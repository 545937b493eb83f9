"""What manifests ship, and the findings about them."""

import json

import manifest_samples as samples
import pytest

import skillvow
from skillvow.api.opening import open_project

from support import codes, skill

PLUGIN = "kit/.claude-plugin/plugin.json"
MARKETPLACE = samples.MARKETPLACES["claude"]


def marketplace(**entry):
    return json.dumps({"name": "local", "owner": {"name": "Ada"}, "plugins": [{"name": "kit"} | entry]})


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_each_broken_manifest_fails_once(repo, host):
    names = samples.named(host)
    result = skillvow.check(repo.write(samples.files(host, names)).commit())
    assert samples.refused(result, names) == sorted(name for name in names if name.startswith("broken"))
    assert codes(result, "fail") == {"manifest-invalid"}


@pytest.mark.parametrize("listed", ["./skills/gone", ["./skills/gone"], ["skills/gone"]])
def test_a_missing_skill_is_one_finding(repo, listed):
    result = skillvow.check(repo.write({PLUGIN: json.dumps({"name": "kit", "skills": listed})}).commit())
    assert [found.code for found in result.findings] == ["unknown-skill-invoked"]


@pytest.mark.parametrize(
    ("manifests", "shipped"),
    [
        ({MARKETPLACE: marketplace(source="./kit", skills=["./more/x"])}, {"a", "x"}),
        ({"kit/" + MARKETPLACE: marketplace(source="./", skills=["./more/x"])}, {"x"}),
        ({PLUGIN: '{"name": "kit", "skills": "./more"}'}, {"a", "x"}),
        ({"kit/.codex-plugin/plugin.json": '{"name": "kit", "skills": "./more"}'}, {"x"}),
        ({PLUGIN: '{"name": "kit", "skills": "./kit/more"}'}, {"a"}),
        ({"solo/.claude-plugin/plugin.json": '{"name": "solo"}'}, {"solo"}),
    ],
)
def test_what_a_manifest_ships(repo, manifests, shipped):
    folders = ("kit/skills/a", "kit/more/x", "solo")
    repo.write({f"{folder}/SKILL.md": skill(folder.rpartition("/")[2]) for folder in folders} | manifests).commit()
    assert {each.name for each in open_project(repo).catalog.skills if each.copies[0].shipped} == shipped


@pytest.mark.parametrize("odd", [None, 1, "", "\0", "/", [], [None, [1]], {}, {"source": [], "path": 1}])
def test_a_value_of_any_shape_gives_a_finding(repo, odd):
    keys = ("name", "version", "source", "skills", "commands", "hooks", "policy", "metadata", "owner", "interface")
    entry = dict.fromkeys(keys, odd)
    text = json.dumps(entry | {"plugins": [odd, entry, entry | {"source": "./kit"}]})
    files = dict.fromkeys((PLUGIN, *samples.MARKETPLACES.values()), text) | {
        ".codex-plugin/plugin.json": json.dumps(odd)
    }
    result = skillvow.check(repo.write(files).commit())
    assert {found.path for found in result.findings if found.code == "manifest-invalid"} >= set(
        samples.MARKETPLACES.values()
    )


def test_a_manifest_that_lists_a_loose_page_is_told_where_to_move_it(repo):
    files = {".claude-plugin/plugin.json": '{"name": "post", "skills": ["./skills/sort"]}', "skills/sort.md": "Sort."}
    messages = [found.message for found in skillvow.check(repo.write(files)).findings]
    assert any(message.endswith("move sort.md to sort/SKILL.md") for message in messages), messages


@pytest.mark.parametrize(
    ("matcher", "count"),
    [
        ("Bash(git push*)", 1),
        ("Bash(git push:*)|Bash(rm *)", 1),
        ("Write(*.py)", 1),
        ("Bash(*)", 1),
        ("Bash:git", 1),
        ("Bash.*git (commit|push)", 1),
        ('tool == "Bash" && tool_input.command matches "(npm|yarn) test"', 1),
        ("write|edit", 1),
        ("Write Edit", 1),
        ("*.html,*.css", 1),
        ("**/*.{ts,tsx}", 1),
        ("*", 0),
        ("Write, Edit", 0),
        ("Edit|apply_patch|bash", 0),
        ("Bash:git|Edit", 0),
        ('tool == "Edit" || tool == "Write"', 1),
        ("Bash(.*)", 0),
        ("Bash(Output)?", 0),
        ("Task(Create|Update)", 0),
        ("Bash", 0),
    ],
)
def test_a_matcher_takes_no_arguments(repo, matcher, count):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": "true"}]}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}})})
    assert [each.subject for each in skillvow.check(repo).findings] == ["/hooks/PreToolUse/0/matcher"] * count


@pytest.mark.parametrize(
    ("event", "matcher", "count"),
    [
        ("SessionStart", "init", 1),
        ("SessionStart", "init|startup", 0),
        ("SessionStart", ".*", 0),
        ("Stop", "Bash(git push*)", 0),
    ],
)
def test_each_event_has_matchers_of_its_own(repo, event, matcher, count):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": "true"}]}
    repo.write({".claude/settings.json": json.dumps({"hooks": {event: [group]}})})
    assert [each.subject for each in skillvow.check(repo).findings] == [f"/hooks/{event}/0/matcher"] * count


def test_a_plugin_with_nothing_but_skills_in_the_wrong_folder(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "guides/sort/SKILL.md": skill("sort")})
    [found] = skillvow.check(repo).findings
    assert (found.level, found.subject) == ("warn", "/skills")
    assert found.message.endswith('add `"skills": "./guides"`')
    assert skillvow.check(repo.write({"commands/seal.md": "Seal."})).findings == []


def test_the_advice_for_a_matcher_keeps_every_tool(repo):
    group = {"matcher": "Write(*.md)|Edit(*.md)", "hooks": [{"type": "command", "command": "true"}]}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [group], "_PostToolUse": [group]}})})
    [found] = skillvow.check(repo).findings
    assert "write 'Write|Edit'" in found.message
