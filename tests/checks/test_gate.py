"""A change that breaks a line without touching it, and changes that only look as if they did."""

import json

import pytest

import skillvow

from support import levels, skill

SORT = ".claude/skills/sort-mail"
MEMO = ".claude/skills/memo/SKILL.md"
CLERK = ".claude/agents/post-clerk.md"
CALL = {"CLAUDE.md": "Invoke the `sort-mail` skill."}


def settled(repo, files):
    repo.write({f"{SORT}/SKILL.md": skill("sort-mail"), MEMO: skill("memo")} | files)
    for _ in range(7):
        repo.commit()
    return repo


def moved(repo, old, new):
    (repo.path / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)
    return repo


def deleted(repo, path):
    repo.git("rm", "-r", path)
    return repo


def server(*words):
    return {".mcp.json": json.dumps({"mcpServers": {"post": {"command": words[0], "args": words[1:]}}})}


def hook(command):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
    return {".claude/settings.json": json.dumps({"hooks": hooks})}


def new_faults(repo):
    findings = skillvow.check(repo.commit(), since="HEAD^").findings
    return [(each.code, each.level) for each in findings if each.level != "note"]


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("docs", [("unknown-skill-invoked", "fail")]),
        ("examples", [("unknown-skill-invoked", "fail")]),
        (".claude/skills/_parked", [("unknown-skill-invoked", "fail")]),
        ("skills", [("unknown-skill-mentioned", "warn")]),
        (".agents/skills", [("unknown-skill-mentioned", "warn")]),
    ],
)
def test_a_called_skill_moves_out_of_its_hosts_sight(repo, folder, expected):
    assert new_faults(moved(settled(repo, CALL), SORT, f"{folder}/sort-mail")) == expected


def test_a_skill_that_nobody_calls_may_move(repo):
    assert new_faults(moved(settled(repo, {}), SORT, "docs/sort-mail")) == []


def test_a_skill_may_move_and_leave_a_link(repo):
    moved(settled(repo, CALL), SORT, "skills/sort-mail").link(SORT, "../../skills/sort-mail")
    assert new_faults(repo) == []


def test_a_skill_may_move_to_where_an_installer_takes_it_from(repo):
    moved(settled(repo, CALL), SORT, "tools/sort-mail").write({".gitignore": f"{SORT}/\n"})
    assert new_faults(repo) == []


def test_a_project_may_leave_a_host(repo):
    settled(repo, {"AGENTS.md": CALL["CLAUDE.md"]})
    assert new_faults(moved(repo, ".claude", ".agents")) == []


def test_the_link_to_all_skills_is_left_dangling(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo")}).link(".claude/skills", "../skills").commit()
    assert new_faults(moved(repo, "skills", "ai/skills")) == [("link-unresolved", "warn")]


def test_a_called_agent_moves_or_gets_another_name(repo):
    settled(repo, {CLERK: skill("post-clerk"), "CLAUDE.md": "Invoke the `post-clerk` agent."})
    assert new_faults(repo.edit(CLERK, "name: post-clerk", "name: sorter")) == [("unknown-agent", "warn")]
    repo.edit(CLERK, "name: sorter", "name: post-clerk").commit()
    assert new_faults(moved(repo, CLERK, "docs/agents/post-clerk.md")) == [("unknown-agent", "warn")]


def test_an_agent_that_is_named_by_its_path_loses_its_frontmatter(repo):
    settled(repo, {CLERK: skill("post-clerk"), MEMO: skill("memo", f"Launch the clerk in `{CLERK}`.")})
    assert new_faults(repo.write({CLERK: "Sort."})) == [("agent-invalid", "warn")]


def test_a_fault_on_an_old_line_is_new_if_the_change_made_it(repo):
    entry = {"name": "kit", "source": "./"}
    marketplace = json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": [entry]})
    settled(repo, {".claude-plugin/plugin.json": '{"name": "kit"}', ".claude-plugin/marketplace.json": marketplace})
    repo.edit(".claude-plugin/plugin.json", "kit", "post-kit")
    assert new_faults(repo) == [("manifest-mismatch", "warn")]
    assert "manifest-mismatch" in [
        each.code for each in skillvow.verify(repo, since="HEAD^").findings if each.level == "warn"
    ]
    assert new_faults(repo.write({"README.md": "Post."})) == []


def test_a_called_skill_is_closed_to_the_model(repo):
    settled(repo, CALL).write({f"{SORT}/SKILL.md": skill("sort-mail", extra="disable-model-invocation: true\n")})
    assert new_faults(repo) == [("skill-not-invocable", "warn")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Don't forget to run `python tools/check.py`.", [("file-missing", "fail")]),
        ("Never commit without running `tools/check.py`.", [("file-missing", "fail")]),
        ("Do not proceed until `tools/check.py` passes.", [("file-missing", "fail")]),
        ("Do not run `tools/check.py`.", []),
        ("## Changelog\n\n- Run `tools/check.py`.", []),
        ("In their project, read `tools/check.py`.", []),
        ("## Output format\n\nFollow [this](../../../tools/check.py).", [("link-unresolved", "warn")]),
    ],
)
def test_a_named_file_is_deleted(repo, body, expected):
    settled(repo, {MEMO: skill("memo", body), "tools/check.py": ""})
    assert new_faults(deleted(repo, "tools")) == expected


@pytest.mark.parametrize(("fallback", "expected"), [("exit 2", [("file-missing", "fail")]), ("true", [])])
def test_a_hooks_script_is_deleted(repo, fallback, expected):
    settled(repo, hook(f"sh tools/guard.sh || {fallback}") | {"tools/guard.sh": ""})
    assert new_faults(deleted(repo, "tools")) == expected


def test_a_deleted_skill_had_the_name_of_a_program(repo):
    settled(repo, {"CLAUDE.md": "Install `sort-mail` first. We use sort-mail for letters."})
    assert set(new_faults(deleted(repo, SORT))) == {("unknown-skill-mentioned", "warn")}


def test_a_skill_moves_into_a_plugin_with_its_old_path(repo):
    body = f"Run `python {SORT}/scripts/a.py`."
    settled(repo, {f"{SORT}/SKILL.md": skill("sort-mail", body), f"{SORT}/scripts/a.py": ""})
    moved(repo, SORT, "kit/skills/sort-mail").write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    assert new_faults(repo) == [("file-not-shipped", "warn")]


def test_a_lost_guide_is_not_taken_from_another_plugins_copy(repo):
    for name in ("kit", "box"):
        repo.write({f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name})})
        repo.write({f"{name}/skills/memo/SKILL.md": skill("memo", "Read [it](references/a.md).")})
    [found] = skillvow.check(repo.write({"kit/skills/memo/references/a.md": ""})).findings
    assert found.message == "links to references/a.md, which does not exist"


def test_a_servers_program_needs_the_execute_bit(repo):
    servers = {"mcpServers": {"post": {"command": "${CLAUDE_PLUGIN_ROOT}/server.sh"}}}
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', ".mcp.json": json.dumps(servers), "server.sh": ""})
    [found] = skillvow.check(repo.commit()).findings
    assert (found.code, found.subject) == ("script-not-executable", "server.sh")


@pytest.mark.parametrize(("host", "count"), [(".claude", 1), (".agents", 0)])
def test_only_the_hosts_own_version_of_a_caller_misses_the_skill(repo, host, count):
    versions = {f"{each}/skills/memo/SKILL.md": skill("memo") for each in (".claude", ".agents")}
    settled(repo, versions | {f"{host}/skills/memo/SKILL.md": skill("memo", CALL["CLAUDE.md"])})
    assert new_faults(moved(repo, SORT, ".agents/skills/sort-mail")) == [("unknown-skill-mentioned", "warn")] * count


def test_one_line_that_may_mean_a_program_does_not_excuse_the_others(repo):
    settled(repo, {"CLAUDE.md": "Start with `sort-mail`.\n\nThen use `sort-mail` again."})
    assert new_faults(deleted(repo, SORT)) == [("unknown-skill-invoked", "fail"), ("unknown-skill-mentioned", "warn")]


def test_another_hosts_rules_do_not_miss_the_skill(repo):
    settled(repo, {".cursor/rules/post.md": CALL["CLAUDE.md"]})
    assert new_faults(moved(repo, SORT, ".agents/skills/sort-mail")) == []


def test_a_plugins_hooks_are_moved_out_of_sight(repo):
    hook = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/tally.sh"}
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/tally.sh": ""})
    repo.write({"kit/hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})}).commit()
    repo.git("mv", "kit/hooks/hooks.json", "kit/hooks/claude.json")
    [found] = skillvow.check(repo.commit(), since="HEAD^").findings
    assert (found.level, found.path, found.subject) == ("warn", "kit/hooks/claude.json", "kit/hooks/hooks.json")


def test_a_skill_leaves_its_plugin_and_a_caller_keeps_the_prefix(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/sort/SKILL.md": skill("sort")})
    repo.write({"kit/skills/pack/SKILL.md": skill("pack", "Invoke `kit:sort` first.")}).commit()
    repo.git("rm", "-r", "kit/skills/sort")
    [found] = skillvow.check(repo.write({".claude/skills/sort/SKILL.md": skill("sort")}), since="HEAD").findings
    assert found.message == "mentions skill 'kit:sort', which that plugin does not have; did you mean 'sort'?"


@pytest.mark.parametrize(("folder", "count"), [("agent", 1), ("Agents", 1), (".claude-plugin/agents", 1), ("attic", 0)])
def test_one_of_a_plugins_agents_is_moved(repo, folder, count):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"kit/agents/{name}.md": skill(name) for name in ("clerk", "porter")}).commit()
    repo.git("rm", "kit/agents/clerk.md")
    found = skillvow.check(repo.write({f"kit/{folder}/clerk.md": skill("clerk")}).commit(), since="HEAD^").findings
    assert [each.subject for each in found] == ["kit/agents"] * count


def test_a_list_of_hooks_in_the_manifest_is_checked_like_a_file(repo):
    groups = [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/tally.sh"}]}]
    repo.write(
        {".claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": [{"Stop": groups, "PostTooluse": []}]})}
    )
    repo.write({"tally.sh": ""}).commit().git("rm", "tally.sh")
    assert [each.subject for each in skillvow.check(repo, since="HEAD").findings] == ["tally.sh"]
    assert {each.subject for each in skillvow.check(repo).findings} == {"tally.sh", "/hooks/0/PostTooluse"}


@pytest.mark.parametrize("body", ["Run `python scripts/stamp.py`.", "Run [this](scripts/stamp.py)."])
def test_a_script_is_taken_out_of_git_and_ignored(repo, body):
    settled(repo, {MEMO: skill("memo", body), ".claude/skills/memo/scripts/stamp.py": ""})
    deleted(repo, ".claude/skills/memo/scripts").write({".gitignore": "scripts/\n"})
    assert new_faults(repo) == [("file-not-shipped", "warn")]


def test_a_linked_guide_is_only_on_its_authors_disk(repo):
    repo.write({MEMO: skill("memo", "Read [this](references/rates.md)."), ".gitignore": "references/\n"})
    assert levels(repo) == []
    assert levels(repo.write({".claude/skills/memo/references/rates.md": "Rates."})) == [("file-not-shipped", "warn")]


def test_the_change_breaks_a_link_in_a_skill_that_looks_installed(repo):
    published = skill("memo", "Read [this](references/rates.md).", extra="license: MIT\nversion: '1.0'\n")
    settled(
        repo,
        {
            MEMO: published,
            ".claude/skills/seal/SKILL.md": skill("seal"),
            ".claude/skills/memo/references/rates.md": "Rates.",
        },
    )
    assert new_faults(deleted(repo, ".claude/skills/memo/references")) == [("link-broken", "fail")]
    assert levels(repo) == [("link-broken", "note")]


@pytest.mark.parametrize(
    ("path", "line", "expected"),
    [
        (".claude/scripts/lint.sh", "Run `sh PATH` before a commit.", [("file-missing", "fail")]),
        (".claude/rules/style.md", "Follow `PATH`.", [("file-missing", "warn")]),
        (".claude/rules/style.md", "Follow `PATH` if it exists.", []),
        (".claude/state/today.md", "Read `PATH`.", []),
        ("tools/lint.sh", "Run `sh PATH` before a commit.", []),
    ],
)
def test_a_file_that_the_instructions_name_is_deleted(repo, path, line, expected):
    settled(repo, {"CLAUDE.md": line.replace("PATH", path), path: "text"})
    assert new_faults(deleted(repo, path)) == expected


def test_the_instructions_may_tell_of_a_deleted_file(repo):
    deleted(settled(repo, {".claude/rules/style.md": "Style."}), ".claude/rules").commit()
    assert levels(repo.write({"CLAUDE.md": "This section takes over from `.claude/rules/style.md`."})) == []


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        (".claude/settings.json", {"statusLine": {"type": "command", "command": "sh tools/post.sh"}}),
        (".mcp.json", {"mcpServers": {"post": {"command": "sh", "args": ["./tools/post.sh"]}}}),
    ],
)
def test_a_script_that_the_host_runs_is_deleted(repo, path, settings):
    settled(repo, {path: json.dumps(settings), "tools/post.sh": "true"})
    assert levels(repo) == []
    assert new_faults(deleted(repo, "tools")) == [("file-missing", "fail")]
    assert levels(repo) == [("file-missing", "warn")]


@pytest.mark.parametrize("is_older", [False, True])
def test_an_arrow_tells_of_a_rename_unless_it_is_older(repo, is_older):
    arrow = {"CLAUDE.md": "Run `/memo` daily.\n\n- `/sort-mail` -> `/memo`\n"}
    deleted(settled(repo, arrow if is_older else {}), SORT).write(arrow).commit()
    assert levels(repo) == ([("unknown-skill-mentioned", "warn")] if is_older else [])


def test_a_servers_script_moves_and_its_folder_is_given(repo):
    moved(settled(repo, server("uv", "run", "post.py") | {"post.py": "1"}), "post.py", "api/post.py")
    assert new_faults(repo.write(server("uv", "--directory", "api", "run", "post.py"))) == []
    assert new_faults(deleted(repo, "api")) == [("file-missing", "fail")]


def test_a_servers_script_is_that_of_a_container(repo):
    settled(repo, server("docker", "run", "post", "python", "post.py") | {"post.py": "1"})
    assert new_faults(deleted(repo, "post.py")) == []


@pytest.mark.parametrize("settings", [server("sh", "tools/post.sh"), hook("sh tools/post.sh")])
def test_a_script_that_the_host_runs_is_ignored(repo, settings):
    deleted(settled(repo, settings | {"tools/post.sh": "true"}), "tools").write({".gitignore": "tools/\n"})
    assert new_faults(repo) == [("file-not-shipped", "warn")]


@pytest.mark.parametrize(
    "interpreter",
    [".venv/bin/python", "/usr/bin/python3", "/usr/bin/env python3", "powershell -ExecutionPolicy Bypass -File"],
)
def test_a_hooks_interpreter_is_spelt_out(repo, interpreter):
    settled(repo, hook(f"{interpreter} tools/post.py") | {"tools/post.py": "1"})
    assert levels(repo) == []
    assert new_faults(deleted(repo, "tools")) == [("file-missing", "fail")]


def test_a_hook_runs_an_installed_program(repo):
    assert levels(settled(repo, hook("node_modules/.bin/prettier --check ."))) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- Renamed `/sort-mail` -> `/memo`: same arguments", []),
        ("- Run `/memo` -> `/sort-mail` -> `/memo`", [("unknown-skill-mentioned", "warn")]),
    ],
)
def test_a_later_line_has_arrows(repo, line, expected):
    deleted(settled(repo, {}), SORT).write({"CLAUDE.md": f"Run `/memo` daily.\n\n{line}\n"}).commit()
    assert levels(repo) == expected


def test_one_of_two_agents_that_share_a_name_moves(repo):
    other = ".claude/agents/sorter.md"
    settled(repo, {CLERK: skill("post-clerk", "Stamp it."), other: skill("post-clerk", "Weigh each parcel.")})
    assert new_faults(moved(repo, other, ".claude/agents/a/sorter.md")) == []


def test_the_new_one_of_two_agents_that_share_a_name_is_reported(repo):
    settled(repo, {CLERK: skill("post-clerk")}).write({".claude/agents/a.md": skill("post-clerk", "Weigh it.")})
    assert [each.path for each in skillvow.check(repo.commit(), since="HEAD^").findings] == [".claude/agents/a.md"]
