"""A marketplace and the plugins that lie beside it."""

import json

import pytest

import skillvow

from support import levels, skill

SHOP = ".claude-plugin/marketplace.json"


def shop(*names, **keys):
    entries = [{"name": name, "source": f"./plugins/{name}", **keys} for name in names]
    return json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": entries})


def plugins(*names):
    return {f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name}) for name in names}


def test_a_plugin_that_is_left_out_warns_until_it_is_old(repo):
    repo.write({SHOP: shop("sort", "seal"), **plugins("sort", "seal", "weigh")})
    [found] = skillvow.check(repo).findings
    assert (found.code, found.level, found.path) == ("manifest-mismatch", "warn", SHOP)
    assert "plugins/weigh" in found.message
    for _ in range(20):
        repo.commit()
    assert levels(repo) == [("manifest-mismatch", "note")]


def test_a_marketplace_may_be_a_selection(repo):
    assert levels(repo.write({SHOP: shop("sort", "seal"), **plugins("sort", "seal", "weigh", "stamp")})) == []


def test_a_manifest_that_only_records_a_plugin_is_not_judged(repo):
    record = {"records/sort/.claude-plugin/plugin.json": '{"name": "sort", "author": "Acme"}'}
    assert levels(repo.write({SHOP: shop("sort"), **plugins("sort"), **record})) == []
    assert levels(repo.write({"records/sort/commands/a.md": "Sort."})) == [("manifest-invalid", "fail")]


def test_copilots_marketplace_is_compared_with_a_manifest_at_the_plugins_root(repo):
    repo.write({".github/plugin/marketplace.json": shop("sort", version="0.4.0")})
    repo.write({"plugins/sort/plugin.json": '{"name": "sort", "version": "0.5.0"}'})
    assert levels(repo.write({"plugins/sort/skills/a/SKILL.md": skill("a")})) == [("manifest-mismatch", "warn")]


@pytest.mark.parametrize("path", [".claude/hooks.json", ".claude/hooks/hooks.json"])
def test_only_a_plugin_has_a_file_of_hooks(repo, path):
    hooks = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}})
    assert levels(repo.write({path: hooks, ".claude/settings.json": '{"hooks": {}}'})) == [("manifest-invalid", "warn")]
    assert levels(repo.write({".claude/settings.json": hooks})) == []


@pytest.mark.parametrize(
    ("source", "keys", "advice"),
    [(".", {}, "./"), ("sort", {"metadata": {"pluginRoot": "./plugins"}}, "./plugins/sort")],
)
def test_a_source_that_older_versions_refuse(repo, source, keys, advice):
    repo.write({SHOP: json.dumps(json.loads(shop("sort", source=source)) | keys), **plugins("sort")})
    [found] = skillvow.check(repo).findings
    assert (found.code, found.level) == ("manifest-invalid", "warn")
    assert found.message.endswith(f"write '{advice}'")


@pytest.mark.parametrize(
    ("version", "expected"), [("0.4.0", [("manifest-mismatch", "warn")]), ("0.3.0.1", []), ("2026.08.0", [])]
)
def test_a_plugin_has_one_version_for_all_hosts(repo, version, expected):
    repo.write({".codex-plugin/plugin.json": '{"name": "kit", "version": "0.3.0"}'})
    assert (
        levels(repo.write({".claude-plugin/plugin.json": json.dumps({"name": "kit", "version": version})})) == expected
    )


@pytest.mark.parametrize("command", ["sh ./hooks/seal.sh", "./seal.sh"])
def test_a_plugins_hook_starts_in_the_users_project(repo, command):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    assert levels(repo.write({**plugins("sort"), "plugins/sort/hooks/hooks.json": json.dumps(hooks)})) == []
    [found] = skillvow.check(repo.write({"plugins/sort/hooks/seal.sh": ""})).findings
    assert found.code == "file-not-shipped"
    assert found.message.endswith("write ${CLAUDE_PLUGIN_ROOT}/hooks/seal.sh")


def test_a_manifest_may_keep_its_commands_elsewhere(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo", "Run `/kit:set-up`."), "src/commands/seal.md": "Seal."})
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "commands": "./src/commands/"}'})
    assert len(levels(repo)) == 1
    assert levels(repo.write({"src/commands/set-up.md": "Ask."})) == []


def test_a_command_in_a_folder_that_the_manifest_names_is_checked(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "commands": "./cmds"}'})
    assert levels(repo.write({"cmds/go.md": "See [rates](../rates.md)."})) == [("link-unresolved", "warn")]


def test_a_manifest_may_name_its_commands(repo):
    manifest = {"name": "kit", "commands": {"ship": {"source": "./cmds/go.md"}}}
    repo.write({".claude-plugin/plugin.json": json.dumps(manifest), "cmds/go.md": "Go."})
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", "Run `/kit:ship`.")})) == []


def test_a_skill_that_moved_to_another_plugin_has_another_name(repo):
    repo.write({**plugins("post", "desk"), "plugins/post/commands/go.md": "Run `/post:sort-mail`."})
    [found] = skillvow.check(repo.write({"plugins/desk/skills/sort-mail/SKILL.md": skill("sort-mail")})).findings
    assert (found.level, found.message) == (
        "warn",
        "mentions skill 'post:sort-mail', which that plugin does not have; did you mean 'desk:sort-mail'?",
    )
    assert levels(repo.write({"plugins/post/commands/sort-mail.md": "Sort."})) == []


def test_a_marketplace_that_is_a_dead_symlink_is_a_finding(repo):
    assert levels(repo.write(plugins("sort")).link(SHOP, "gone.json")) == [("file-unreadable", "fail")]


def test_a_folder_for_copying_needs_no_entry(repo):
    repo.write({"plugins/_blank/.claude-plugin/plugin.json": '{"name": "blank"}'})
    assert levels(repo.write({SHOP: shop("sort", "seal"), **plugins("sort", "seal")})) == []


@pytest.mark.parametrize(
    ("path", "data", "target"),
    [
        (".cursor-plugin/marketplace.json", {"plugins": [{"name": "kit", "source": "./kit"}]}, "kit/a.md"),
        (".github/plugin/marketplace.json", {"plugins": [{"name": "kit", "source": "kit"}]}, "kit/a.md"),
        (".cursor-plugin/plugin.json", {"rules": "./rules/"}, "rules/a.mdc"),
        ("gemini-extension.json", {"version": "1.0.0", "contextFileName": "POST.md"}, "POST.md"),
    ],
)
def test_a_path_in_another_hosts_manifest_leads_nowhere(repo, path, data, target):
    repo.write({path: json.dumps({"name": "kit", "owner": {"name": "Acme"}} | data)})
    assert levels(repo) == [("manifest-invalid", "warn")]
    assert levels(repo.write({target: ""})) == []


@pytest.mark.parametrize(
    ("owner", "is_refused"), [({"name": "Anthropic"}, False), ({"name": "A", "url": "anthropic"}, True)]
)
def test_only_the_owners_name_or_address_frees_a_reserved_name(repo, owner, is_refused):
    repo.write({".claude-plugin/marketplace.json": json.dumps({"name": "agent-skills", "owner": owner, "plugins": []})})
    assert levels(repo) == ([("manifest-invalid", "fail")] if is_refused else [])


def test_a_plugin_with_a_reserved_name_still_installs(repo):
    assert levels(repo.write({".claude-plugin/plugin.json": '{"name": "claude-mail"}'})) == [
        ("manifest-invalid", "note")
    ]


def test_a_marketplace_that_lists_most_of_its_plugins_is_no_selection(repo):
    repo.write({SHOP: shop("a", "b", "c"), **plugins("a", "b", "c", "d", "e")})
    assert [each.subject for each in skillvow.check(repo).findings] == ["plugins/d", "plugins/e"]


@pytest.mark.parametrize(
    ("unlisted", "expected"), [(["weigh"], ["plugins/weigh"]), (["weigh", "stamp"], []), (["template"], [])]
)
def test_a_marketplace_whose_entries_are_single_skills(repo, unlisted, expected):
    listed = ("sort", "seal", "frank")
    repo.write({SHOP: shop(*listed), **{f"plugins/{name}/SKILL.md": skill(name) for name in (*listed, *unlisted)}})
    assert [each.subject for each in skillvow.check(repo).findings if each.code == "manifest-mismatch"] == expected


@pytest.mark.parametrize(("is_strict", "expected"), [(True, [SHOP]), (False, [])])
def test_an_entry_is_compared_with_a_manifest_at_its_plugins_root(repo, is_strict, expected):
    repo.write({SHOP: shop("sort", version="0.4.0", strict=is_strict), "plugins/sort/skills/a/SKILL.md": skill("a")})
    repo.write({"plugins/sort/plugin.json": '{"name": "sort", "version": "0.5.0"}'})
    assert [each.path for each in skillvow.check(repo).findings if each.code == "manifest-mismatch"] == expected


@pytest.mark.parametrize(("other", "expected"), [("0.5.0", [".claude-plugin/plugin.json"]), ("1.0.0", [])])
def test_claudes_manifest_may_be_the_one_that_is_behind(repo, other, expected):
    repo.write({".claude-plugin/plugin.json": '{"name": "sort", "version": "0.4.0"}', "skills/a/SKILL.md": skill("a")})
    repo.write({".codex-plugin/plugin.json": json.dumps({"name": "sort", "version": other})})
    assert [each.path for each in skillvow.check(repo).findings] == expected


def test_a_manifest_that_claude_does_not_read_hides_no_agent_from_the_checks(repo):
    repo.write({SHOP: shop("sort"), "plugins/sort/plugin.json": '{"name": "sort", "agents": ["./agents/clerk.md"]}'})
    repo.write({"plugins/sort/skills/a/SKILL.md": skill("a"), "plugins/sort/agents/clerk.md": "Sort."})
    assert ("agent-invalid", "warn") in levels(repo)


def test_a_marketplace_outside_its_folder_needs_no_owner_to_be_known(repo):
    repo.write({"README.md": "Plugins for Claude Code.", "marketplace.json": '{"name": "shop", "plugins": []}'})
    assert levels(repo.write({"skills/a/SKILL.md": skill("a")})) == [("manifest-invalid", "warn")]


def test_a_version_that_a_build_fills_in_is_not_behind(repo):
    repo.write(
        {".claude-plugin/plugin.json": '{"name": "sort", "version": "0.0.0-dev"}', "skills/a/SKILL.md": skill("a")}
    )
    assert levels(repo.write({"gemini-extension.json": '{"name": "sort", "version": "1.0.1"}'})) == []


GROUP = {"hooks": [{"type": "command", "command": "echo hi"}]}
ENTRY = {"name": "sort", "source": "./", "hooks": {"Stop": [GROUP]}}


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("hooks/hooks.json", {"hooks": {"Stop": GROUP}}),
        ("hooks/hooks.json", {"hooks": {"Stop": [{"hooks": GROUP["hooks"][0]}]}}),
        (".claude-plugin/plugin.json", {"name": "sort", "hooks": {"Stop": GROUP}}),
        (SHOP, {"name": "shop", "owner": {"name": "Acme"}, "plugins": ENTRY}),
    ],
)
def test_a_list_that_lacks_its_brackets(repo, path, data):
    repo.write({".claude-plugin/plugin.json": '{"name": "sort"}'}).write({path: json.dumps(data)})
    assert {(each.code, each.path) for each in skillvow.check(repo).findings} == {("manifest-invalid", path)}


@pytest.mark.parametrize(("held_back", "level"), [(2, "warn"), (3, "note")])
def test_a_list_that_has_long_left_out_several_is_a_selection(repo, held_back, level):
    listed = [f"sort-{letter}" for letter in "abcdefghijkl"]
    entry = {"name": "kit", "source": "./", "skills": [f"./{name}" for name in listed]}
    repo.write({SHOP: json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": [entry]})})
    repo.write({f"{name}/SKILL.md": skill(name) for name in (*listed, *("seal", "weigh", "stamp")[:held_back])})
    for _ in range(7):
        repo.commit()
    findings = skillvow.check(repo.write({"frank/SKILL.md": skill("frank")})).findings
    assert [each.level for each in findings if each.subject == "frank"] == [level]
