import json

import pytest

import skillvow

from support import Repo, skill


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    made = Repo(tmp_path / "home")
    monkeypatch.setenv("HOME", str(made.path))
    moved = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME", "SLASH_COMMAND_TOOL_CHAR_BUDGET")
    for name in moved:
        monkeypatch.delenv(name, raising=False)
    return made


def rows(path, host, user=False):
    return skillvow.list_skills(path, host=host, user=user).hosts[0].skills


def states(path, host, user=False):
    return [(row.id, row.source, row.loaded, row.listed) for row in rows(path, host, user)]


def install(home, enabled):
    """Claude Code's plugin `kit`, cached in two versions of which the older is installed."""
    cache = ".claude/plugins/cache/shop/kit"
    installs = {"kit@shop": [{"scope": "user", "installPath": f"{home.path}/{cache}/1"}]}
    files = {
        f"{cache}/1/skills/old/SKILL.md": skill("old"),
        f"{cache}/1/unshipped/other/SKILL.md": skill("other"),
        f"{cache}/2/skills/new/SKILL.md": skill("new"),
        ".claude/plugins/installed_plugins.json": json.dumps({"version": 2, "plugins": installs}),
        ".claude/settings.json": json.dumps({"enabledPlugins": {"kit@shop": enabled}}),
    }
    home.write(files)


def test_text_has_a_grid_then_reasons_and_costs(repo):
    cake = skill("cake", extra="argument-hint: [size]\n")
    repo.write({".claude/skills/cake/SKILL.md": cake, "skills/bare/SKILL.md": skill("bare")})
    lines = [" ".join(line.split()) for line in repo.run("list").stdout.splitlines()]
    assert lines[:2] == ["skill claude codex gemini copilot opencode", "cake listed - - no listed"]
    assert any(line.startswith("copilot: .claude/skills/cake/SKILL.md") and "argument-hint" in line for line in lines)
    assert "claude lists 1 skill in 17 characters; its budget is 30,000" in lines
    assert "skills/bare/SKILL.md" in lines[-2]


def test_who_shadows_whom_depends_on_the_host(repo, home):
    for place, description in ((repo, "Ours."), (home, "Mine.")):
        memo = skill("memo", description=description)
        place.write({".claude/skills/memo/SKILL.md": memo, ".agents/skills/memo/SKILL.md": memo})
    hosts = ("claude", "codex", "gemini", "opencode")
    winners = {host: [row.source for row in rows(repo, host, user=True) if row.listed] for host in hosts}
    assert winners == {"claude": ["user"], "codex": ["project", "user"], "gemini": ["project"], "opencode": ["project"]}
    assert rows(repo, "opencode", user=True)[-1].why.endswith("wins on others")


def test_home_is_read_only_when_asked(repo, home):
    home.write({".claude/skills/memo/SKILL.md": skill("memo"), ".claude/settings.json": "{"})
    result = skillvow.list_skills(repo)
    assert ([row for listing in result.hosts for row in listing.skills], result.unread) == ([], [])


def test_ignored_and_linked_skills_count_once(repo, tmp_path):
    Repo(tmp_path / "outside").write({"SKILL.md": skill("far")})
    repo.write({".gitignore": "mine\n", ".agents/skills/mine/SKILL.md": skill("mine")})
    repo.link(".agents/skills/far", tmp_path / "outside").link(".claude/skills", "../.agents/skills")
    for host in ("claude", "copilot"):
        assert states(repo, host) == [("far", "project", True, True), ("mine", "project", True, True)]


def test_a_subfolder_counts_when_the_agent_starts_there(repo):
    repo.write({"web/.claude/skills/page/SKILL.md": skill("page")})
    assert [rows(path, "claude")[0].loaded for path in (repo, repo.path / "web")] == [False, True]


@pytest.mark.parametrize(
    ("host", "path", "text", "loaded"),
    [
        ("claude", ".claude/settings.local.json", '{"skillOverrides": {"memo": "off"}}', False),
        ("claude", ".claude/settings.json", '{"skillOverrides": {"memo": "user-invocable-only"}}', True),
        ("codex", "~/.codex/config.toml", '[[skills.config]]\nname = "memo"\nenabled = false\n', False),
        ("gemini", ".gemini/settings.json", '{"skills": {"disabled": ["memo"]}} // for now', False),
        ("copilot", "~/.copilot/settings.json", '{"disabledSkills": ["memo"]}', False),
        ("opencode", "opencode.jsonc", '{"permission": {"skill": {"*": "allow", "me*": "deny",}}}', True),
    ],
)
def test_a_setting_hides_a_skill(repo, home, host, path, text, loaded):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), ".agents/skills/memo/SKILL.md": skill("memo")})
    (home if path.startswith("~") else repo).write({path.removeprefix("~/"): text})
    (row,) = rows(repo, host, user=True)
    assert (row.loaded, row.listed, row.characters) == (loaded, False, 0)
    assert row.why.endswith(path.removeprefix("~/"))


def test_descriptions_past_the_budget_are_not_listed(repo):
    repo.write({f".claude/skills/s{n:02}/SKILL.md": skill(f"s{n:02}", description="x" * 1000) for n in range(40)})
    first, *_, last = rows(repo, "claude")
    assert (first.listed, last.loaded, last.listed, last.characters) == (True, True, False, 3)
    repo.write({".claude/settings.json": '{"skillListingBudgetFraction": 0.02}'})
    assert all(row.listed for row in rows(repo, "claude"))


@pytest.mark.parametrize("enabled", [True, False])
def test_a_plugin_is_listed_in_its_installed_version(repo, home, enabled):
    install(home, enabled)
    assert states(repo, "claude", user=True) == [("kit:old", "plugin", enabled, enabled)]


def test_the_projects_plugin_counts_as_installed_until_the_home_folder_says_otherwise(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/memo/SKILL.md": skill("memo")})
    assert [(row.name, row.listed) for row in rows(repo, "claude")] == [("kit:memo", True)]
    assert [row.why for row in rows(repo, "claude", user=True)] == ["is in the plugin kit, which is not installed"]


@pytest.mark.parametrize("text", ["{", "[]", '{"plugins": 3}', '{"plugins": {"a@b": [7]}}', b"\xff\x00\xfe"])
def test_a_damaged_file_is_named_and_the_rest_is_listed(repo, home, text):
    home.write({".claude/plugins/installed_plugins.json": text, ".claude/skills/memo/SKILL.md": skill("memo")})
    home.link(".claude/skills/loop", ".").link(".claude/skills/gone", "nowhere")
    result = skillvow.list_skills(repo, host="claude", user=True)
    assert [file.path for file in result.unread] == [f"{home.path}/.claude/plugins/installed_plugins.json"]
    assert [(row.id, row.loaded) for row in result.hosts[0].skills] == [("gone", False), ("memo", True)]


def test_why_gives_the_rank_and_the_words_that_put_another_first(repo):
    descriptions = {"memo": "Writes memos.", "standup": "Writes the daily standup.", "tea": "Brews."}
    repo.write(
        {f".claude/skills/{name}/SKILL.md": skill(name, description=text) for name, text in descriptions.items()}
    )
    repo.write({".claude/settings.json": '{"skillOverrides": {"memo": "off"}}'})
    memo = skillvow.route("write my daily standup", why="memo", path=repo).ranking
    assert (memo.rank, memo.words, memo.first, memo.first_words) == (2, ["write"], "standup", ["standup", "daily"])
    assert list(memo.not_listed) == ["claude"]
    assert skillvow.route("write my daily standup", why="tea", path=repo).ranking.rank is None


def test_route_leaves_out_a_skill_that_its_only_host_drops(repo):
    repo.write({".codex/skills/memo/SKILL.md": "\ufeff" + skill("memo", description="Writes memos.")})
    result = skillvow.route("write a memo", why="memo", path=repo)
    assert (result.selected, result.ranking.not_ranked) == ([], "starts with a byte-order mark")


def test_a_damaged_manifest_stops_each_plugin_that_shares_it(repo, home):
    installs = {key: [{"installPath": f"{home.path}/kit"}] for key in ("one@shop", "two@shop")}
    files = {
        "kit/.claude-plugin/plugin.json": "{",
        "kit/skills/cake/SKILL.md": skill("cake"),
        ".claude/plugins/installed_plugins.json": json.dumps({"version": 2, "plugins": installs}),
        ".claude/settings.json": json.dumps({"enabledPlugins": dict.fromkeys(installs, True)}),
    }
    home.write(files)
    assert [(row.id, row.loaded) for row in rows(repo, "claude", user=True)] == [
        ("one:cake", False),
        ("two:cake", False),
    ]
