"""A repository that is someone's `~/.claude`."""

import pytest

import skillvow

from support import levels, skill

HOME = {"CLAUDE.md": "Be brief.", "settings.json": '{"permissions": {}}', "skills/sort/SKILL.md": skill("sort")}


@pytest.mark.parametrize(("settings", "level"), [('{"permissions": {}}', "note"), ('{"theme": "dark"}', "fail")])
def test_a_link_to_a_skill_elsewhere_on_its_owners_machine(repo, settings, level):
    repo.write(HOME | {"settings.json": settings})
    for name in ("stamp", "weigh"):
        repo.link(f"skills/{name}", f"../../.agents/skills/{name}")
    assert levels(repo) == [("skill-not-loaded", level)] * 2
    assert len({each.cause for each in skillvow.check(repo).findings}) == 1


def test_its_agents_are_checked(repo):
    repo.write(HOME | {"agents/clerk.md": "Sort.", "agents/template.md": "Steps."})
    assert [each.path for each in skillvow.check(repo).findings] == ["agents/clerk.md"]


def test_a_skill_with_no_name_loads_there(repo):
    repo.write(HOME | {"skills/stamp/SKILL.md": "---\ndescription: Stamps.\n---\nStamp."})
    assert levels(repo) == [("name-invalid", "note")]


def test_a_link_to_commands_elsewhere_on_its_owners_machine(repo):
    repo.write(HOME | {"commands/sort.md": "Sort."}).link("commands/notes", "../../notes/commands")
    assert levels(repo) == []


def test_a_script_that_it_names_by_its_place_in_the_home_folder(repo):
    repo.write(HOME | {"commands/post.md": "Run `sh ~/.claude/scripts/stamp.sh`.", "scripts/seal.sh": ""})
    assert levels(repo) == [("file-missing", "warn")]
    for _ in range(20):
        repo.commit()
    assert levels(repo) == []
    assert levels(repo.write({"scripts/stamp.sh": ""}).commit()) == []
    repo.git("rm", "scripts/stamp.sh")
    assert [(each.code, each.level) for each in skillvow.check(repo, since="HEAD").findings] == [
        ("file-missing", "fail")
    ]


def test_an_installer_shows_that_a_collections_agents_are_for_claude(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort"), "agents/clerk.md": "Sort."})
    assert levels(repo) == []
    repo.write({"install.sh": 'for part in agents skills; do cp -r "$part" "$HOME/.claude"; done'})
    assert levels(repo) == [("agent-invalid", "warn")]
    repo.write({"install.sh": "cp -r skills ~/.claude; cp -r agents ~/.config/opencode"})
    assert levels(repo) == []


@pytest.mark.parametrize(("folder", "level"), [("/", "note"), (".claude/", "fail")])
def test_it_may_keep_its_settings_out_of_git(repo, folder, level):
    repo.write({".gitignore": f"settings.json\n{folder}statsig\n{folder}shell-snapshots/\n"})
    assert levels(repo.link("skills/stamp", "/srv/skills/stamp")) == [("skill-not-loaded", level)]


def test_the_plugins_that_claude_code_has_installed_there_are_not_its_own(repo):
    plugin = "plugins/cache/shop/kit/1.0.0"
    repo.write({f"{plugin}/.claude-plugin/plugin.json": '{"name": "kit"}', f"{plugin}/agents/clerk.md": "Sort."})
    assert levels(repo) == [("agent-invalid", "warn")]
    assert levels(repo.write(HOME)) == [("agent-invalid", "note")]


def test_a_marketplace_that_its_settings_give_by_path_is_its_own(repo):
    folder = "plugins/marketplaces/local"
    repo.write(HOME | {f"{folder}/.claude-plugin/plugin.json": '{"name": "kit"}', f"{folder}/agents/clerk.md": "Sort."})
    assert levels(repo) == [("agent-invalid", "note")]
    repo.write({"settings.json": f'{{"permissions": {{}}, "extraKnownMarketplaces": {{"path": "./{folder}"}}}}'})
    assert levels(repo) == [("agent-invalid", "warn")]


@pytest.mark.parametrize(("rule", "expected"), [("Bash(npm:*)", []), ("Bash(make:*)", [("host-quirk", "warn")])])
def test_its_settings_permit_a_command_that_runs_on_load(repo, rule, expected):
    repo.write(
        HOME
        | {"settings.json": f'{{"permissions": {{"allow": ["{rule}"]}}}}', "commands/post.md": "Tests: !`npm test`"}
    )
    assert levels(repo) == expected


def test_its_instructions_name_a_script_that_it_deleted(repo):
    repo.write(
        HOME | {"CLAUDE.md": "Use `python ~/.claude/scripts/seal.py`.", "scripts/seal.py": "", "scripts/b.py": ""}
    )
    assert levels(repo.commit()) == []
    repo.git("rm", "scripts/seal.py")
    assert levels(repo.commit()) == [("file-missing", "warn")]


@pytest.mark.parametrize(("place", "level"), [("~/.claude", "note"), ("~/.claude/skills", "fail")])
def test_its_readme_says_where_to_clone_it(repo, place, level):
    repo.write({"CLAUDE.md": "Be brief.", "README.md": f"git clone https://acme.test/dots.git {place}\n"})
    repo.write({"skills/sort/SKILL.md": skill("sort")}).link("skills/stamp", "../../.agents/skills/stamp")
    assert levels(repo) == [("skill-not-loaded", level)]
