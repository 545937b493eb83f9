"""What an author means to do is at most a note."""

import json

import pytest

import skillvow

from support import levels, skill


def test_a_skill_replaces_a_built_in_one_on_purpose(repo):
    assert levels(repo.write({".claude/skills/verify/SKILL.md": skill("verify")})) == []
    assert levels(repo.write({".claude/skills/code-review/SKILL.md": skill("code-review")})) == [("host-quirk", "warn")]
    assert levels(repo.write({"CLAUDE.md": "Run `/code-review` before a merge."})) == [("host-quirk", "note")]


@pytest.mark.parametrize(("value", "level"), [("true", "note"), ("false", "warn")])
def test_a_misspelt_flag_matters_unless_it_has_the_default(repo, value, level):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", extra=f"user_invocable: {value}\n")})
    assert levels(repo) == [("host-quirk", level)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [("# keeps $2 whole", []), ('echo "Usage: $0 FILE"', []), ("cat $2", [("host-quirk", "warn")])],
)
def test_a_dollar_in_a_scripts_remark_changes_nothing(repo, line, expected):
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"```sh\n{line}\n```\n")})) == expected


def test_a_program_has_its_own_rules_for_the_skills_in_its_sources(repo):
    assert levels(repo.write({"post/skills/stamp/SKILL.md": skill("post.stamp")})) == [("name-invalid", "fail")]
    assert levels(repo.write({"post/__init__.py": ""})) == [("name-invalid", "note")]


def test_a_program_has_its_own_rules_for_the_skills_in_its_hidden_folder(repo):
    repo.write({".post/roles/builder/SKILL.md": skill("Packer"), ".post/skills/seal/SKILL.md": skill("Wax")})
    assert levels(repo) == [("name-invalid", "fail"), ("name-invalid", "note")]


def test_a_skill_that_nobody_may_invoke_serves_those_that_read_it(repo):
    flags = "disable-model-invocation: true\nuser-invocable: false\n"
    repo.write({".claude/skills/rates/SKILL.md": skill("rates", extra=flags)})
    assert levels(repo) == [("skill-not-loaded", "fail")]
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "Read `../rates/SKILL.md`.")})
    assert levels(repo) == [("skill-not-loaded", "note")]


@pytest.mark.parametrize(
    ("mirror", "level"),
    [
        ("Read `notes/rates.md`.\nAsk twice.", "warn"),
        ("Read `../notes/rates.md`.\nAsk.", "note"),
        ("Read `notes/rates.md`.\nAsk with AskUserQuestion.", "note"),
    ],
)
def test_a_mirror_may_be_written_for_its_host(repo, mirror, level):
    repo.write({".agents/skills/memo/SKILL.md": skill("memo", "Read `notes/rates.md`.\nAsk.")})
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", mirror)})) == [("mirror-differs", level)]


def test_a_bundle_of_plugins_does_not_make_their_namesakes_one_skill(repo):
    bundle = {"name": "all", "skills": ["./mail/skills/sort", "./parcels/skills/sort"]}
    repo.write({".claude-plugin/plugin.json": json.dumps(bundle)})
    for name in ("mail", "parcels"):
        repo.write({f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name})})
        repo.write({f"{name}/skills/sort/SKILL.md": skill("sort", f"Sort the {name}.")})
    assert [each.id for each in skillvow.check(repo).skills] == ["mail:sort", "parcels:sort"]
    assert levels(repo) == []


def test_a_hooks_script_needs_the_execute_bit_only_if_it_is_run_directly(repo):
    hooks = [{"type": "command", "command": command} for command in ("sh $ROOT/a.sh", '"$ROOT/b.sh" now')]
    text = json.dumps({"name": "kit", "hooks": {"Stop": [{"hooks": hooks}]}}).replace("$ROOT", "${CLAUDE_PLUGIN_ROOT}")
    repo.write({".claude-plugin/plugin.json": text, "a.sh": "", "b.sh": ""}).commit()
    [found] = skillvow.check(repo).findings
    assert (found.code, found.subject) == ("script-not-executable", "b.sh")
    assert found.fix == "chmod +x ./b.sh && git add --chmod=+x ./b.sh"


def test_a_name_may_follow_a_convention_or_carry_its_author(repo):
    assert levels(repo.write({"skills/stamp-guide/SKILL.md": skill("stamp")})) == [("name-mismatch", "warn")]
    repo.write({"skills/weigh-guide/SKILL.md": skill("weigh")})
    repo.write({"skills/seal/SKILL.md": skill("acme-seal", extra="metadata:\n  author: acme\n")})
    assert levels(repo) == [("name-mismatch", "note")] * 3


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("commands/go.md", "Use the `pick-tone` skill.", []),
        ("commands/go.md", "Run `/kit:scan`.", []),
        ("CLAUDE.md", "Use `kit:pick-tone` first.", []),
        ("commands/go.md", "Use the `frontend-design` skill.", []),
        ("commands/go.md", "| Skill |\n|---|\n| `sort-mail` |\n| `sort-all` CLI |", []),
        ("commands/go.md", "Use the `kit-sort-mail` skill.", ["note"]),
        ("commands/go.md", "Run `/kit-sort-mail`.\nRun `/sort-mail`.", ["warn"]),
        ("skills/sort-mail/guides/pick-tone.md", "The event `kit:end` fires last.", ["note"]),
        ("commands/go.md", "Then comes `kit:end`.", ["warn"]),
        ("commands/go.md", "| Event |\n|---|\n| `kit:end` |\n\nUse `kit:end` to tidy up.", []),
    ],
)
def test_what_a_plugin_calls_its_own_parts(repo, path, text, expected):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/sort-mail/guides/pick-tone.md": ""})
    repo.write({"skills/sort-mail/SKILL.md": skill("sort-mail", "Read `guides/pick-tone.md`.")})
    repo.write({"commands/kit-scan.md": "---\nname: kit:scan\n---\nScan.", path: text})
    assert levels(repo) == [("unknown-skill-mentioned", level) for level in expected]


def test_a_project_may_choose_a_name_that_only_claude_code_loads(repo):
    assert levels(repo.write({".claude/skills/~sort/SKILL.md": skill("~sort")})) == [("name-invalid", "note")]
    assert levels(repo.write({".github/copilot-instructions.md": ""})) == [("name-invalid", "warn")]


@pytest.mark.parametrize(("more", "level"), [("", "note"), ("Or run `npx skills add acme/kit`.", "warn")])
def test_a_long_description_matters_where_other_hosts_are_offered_the_plugin(repo, more, level):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "README.md": f"A plugin for Claude Code. {more}"})
    repo.write({"skills/sort/SKILL.md": skill("sort", description="Sorts the mail. " * 70)})
    assert levels(repo) == [("host-quirk", level)]


def test_a_path_may_start_with_the_checkouts_name(repo):
    body = "Read `post/.claude/skills/sort/rates.md`."
    assert levels(repo.write({".claude/skills/sort/SKILL.md": skill("sort", body)})) == [("file-missing", "warn")]
    assert levels(repo.write({".claude/skills/sort/rates.md": ""})) == []


def test_an_agent_may_name_a_skill_that_git_would_ignore(repo):
    repo.write({".claude/agents/clerk.md": "---\nname: clerk\ndescription: Sorts.\nskills: [weigh]\n---\n"})
    assert levels(repo) == [("unknown-skill-invoked", "fail")]
    assert levels(repo.write({".gitignore": ".claude/skills/*\n"})) == []


def test_folders_called_skill_belong_to_the_folders_above(repo):
    repo.write({f"modes/{name}/skill/SKILL.md": skill(f"post-{name}", f"Do {name}.") for name in ("mail", "parcel")})
    assert [each.id for each in skillvow.check(repo).skills] == ["mail:skill", "parcel:skill"]
    assert levels(repo) == [("name-mismatch", "note")] * 2


def test_the_text_of_an_installed_skill_is_its_authors_to_mend(repo):
    repo.write({".agents/skills/sort/SKILL.md": skill("sort", "See [rates](references/rates.md).")})
    repo.write({".agents/skills/seal/SKILL.md": "Seal it."})
    lock = {"skills": {name: {"source": "acme/skills"} for name in ("sort", "seal")}}
    repo.write({"skills-lock.json": json.dumps(lock)})
    assert levels(repo) == [("frontmatter-missing", "fail"), ("link-broken", "note")]
    repo.write({"skillvow.toml": '[rules]\nlink-broken = "warn"\n'})
    assert levels(repo) == [("frontmatter-missing", "fail"), ("link-broken", "warn")]


@pytest.mark.parametrize(
    ("folder", "name", "level"),
    [
        ("kit/skills/sort", "kit-sort", "note"),
        ("kit/skills/sort", "kit", "note"),
        ("kit/skills/init", "begin", "note"),
        ("kit/skills/郵便", "mail", "note"),
        ("server/config/skills/sort", "weigh", "note"),
        ("packages/tool", "sort-mail", "note"),
        ("kit/skills/sort", "sort-mail", "warn"),
    ],
)
def test_why_a_name_differs_from_its_folder(repo, folder, name, level):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    assert levels(repo.write({f"{folder}/SKILL.md": skill(name)})) == [("name-mismatch", level)]


def test_groups_that_no_host_reads_each_have_their_own_names(repo):
    repo.write({f"skills/{group}/sort/SKILL.md": skill("sort", f"Sort {group}.") for group in ("mail", "parcels")})
    assert levels(repo) == []


def test_twins_in_two_plugins_are_installed_apart(repo):
    for plugin, name in (("mail", "a"), ("parcels", "b")):
        repo.write({f"{plugin}/.claude-plugin/plugin.json": json.dumps({"name": plugin})})
        repo.write(
            {
                f"{plugin}/skills/{name}/SKILL.md": skill(
                    name, description="Sorts incoming letters by sender and weight."
                )
            }
        )
    assert levels(repo) == [("description-collision", "note")]


def test_cases_may_describe_an_imagined_project(repo):
    cases = [{"id": number, "prompt": "Go", "files": [f"src/{number}.py"]} for number in (1, 2, 3)]
    repo.write({"skills/sort/SKILL.md": skill("sort"), "skills/sort/evals/evals.json": json.dumps({"evals": cases})})
    assert levels(repo) == [("fixture-missing", "note")] * 3
    assert levels(repo.write({"skills/sort/src/1.py": ""})) == [("fixture-missing", "warn")] * 2


PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}
CLERK = {"agents/clerk.md": "---\nname: clerk\ndescription: Sorts.\n---\n"}
HOME = "Run `sh ~/.claude/skills/sort/a.sh`."
SORT = "skills/sort/SKILL.md"
GUIDE = "skills/sort/rates.md"


@pytest.mark.parametrize(
    "files",
    [
        {**PLUGIN, SORT: skill("sort", f"First `cp -r sort ~/.claude/skills/`.\n\n{HOME}"), "skills/sort/a.sh": ""},
        {**PLUGIN, GUIDE: HOME, "skills/sort/a.sh": "", "README.md": "ln -s sort ~/.claude/skills/sort"},
        {**PLUGIN, **CLERK, SORT: skill("sort", '```\n# NOTE: subagent_type="clerk" has a bug\n```')},
        {**PLUGIN, "commands/readme.md": "Write it.", "CLAUDE.md": "Run `/kit:readme`."},
        {GUIDE: "---\nname: sort-rates\n---\nUse the `sort-rates` skill for letters."},
        {GUIDE: "---\ntitle: Rates\n---\nimport Aside from '@site/Aside'\n\nSee [zones](zones.md)."},
        {
            "mail/.claude-plugin/plugin.json": '{"name": "mail"}',
            "mail/skills/seal/SKILL.md": skill("seal", "Load [sort](../../../skills/sort/SKILL.md)."),
        },
        {**PLUGIN, **CLERK, SORT: skill("sort", '- Wrong: `Agent(subagent_type: "clerk")`')},
        {**PLUGIN, "CLAUDE.md": "- Bad: writing `kit:weigh` in the plan"},
        {
            "mail/.claude-plugin/plugin.json": '{"name": "mail"}',
            "mail/skills/seal/SKILL.md": skill("seal", extra="related:\n  - ../../../skills/sort/SKILL.md\n"),
        },
        {"skills/xstate/SKILL.md": skill("xstate"), GUIDE: "Svelte has `$state`."},
        {"skills/post-kit/SKILL.md": skill("post-kit"), GUIDE: "The tool has the `/postkit.*` commands."},
        {**PLUGIN, SORT: skill("sort", "The `/kit:weigh` command is deferred.\n\nRejected: a `/kit:seal` step.")},
        {
            SORT: skill("sort", "Run the project's checks:\n\n```sh\nnode scripts/check.js\n```"),
            "skills/sort/scripts/a.sh": "",
        },
        {SORT: skill("sort", "- `npm run new`: runs it; see `scripts/new.js`."), "skills/sort/scripts/a.sh": ""},
        {SORT: skill("sort", "First `git clone URL sort`.\n\nRead `~/.claude/skills/sort/AUTH.md`.")},
        {".claude-plugin/plugin.json": '{"name": "kit", "skills": "./built/"}', ".gitignore": "built/"},
        {
            "mail/.claude-plugin/plugin.json": '{"name": "mail"}',
            "mail/skills/seal/SKILL.md": skill("seal", "See [why](../../../docs/decisions/wax.md)."),
            "docs/decisions/wax.md": "",
        },
        {"CLAUDE.md": "Use the `sort-all` skill; without that skill, sort by hand."},
        {"skills/sort/post-upstream/README.md": "See [zones](zones.md)."},
        {GUIDE: "See [zones](zones.md).", "skills/seal/SKILL.md": skill("seal", "Fill in the `rates.md` template.")},
        {SORT: skill("sort", "Link by a path (for example `../docs/a.md`), as in [`a`](../docs/a.md).")},
        {SORT: skill("sort", 'It takes `--goal "Do as told (read skills/sort/GOAL.md)"`.')},
        {SORT: skill("sort", "```sh\n# If it is /home/mira/post/skills/sort/a.sh\n```"), "skills/sort/a.sh": ""},
        {
            SORT: skill("sort", "Read `post/mail-rates.md`. If it exists, keep to it."),
            "skills/seal/SKILL.md": skill("seal", "Write `post/parcel-rates.md`."),
        },
    ],
)
def test_what_is_no_fault(repo, files):
    assert levels(repo.write({SORT: skill("sort", "Read `rates.md`."), **files})) == []


def test_a_skill_that_no_user_starts_gets_no_arguments(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "```sh\ncat $2\n```\n", extra="user-invocable: false\n")})
    assert levels(repo) == [("host-quirk", "note")]


def test_a_plugin_for_an_unknown_host_may_register_commands_in_code(repo):
    repo.write({".post-plugin/plugin.json": '{"name": "kit"}', SORT: skill("sort", "Run `/kit:setup`.")})
    assert levels(repo) == [("unknown-skill-mentioned", "note")]


@pytest.mark.parametrize(
    ("folder", "level"),
    [
        (".claude/archive/skills/sort", "note"),
        (".agents/skills/_archived/sort", "note"),
        ("archive/plugins/old/skills/sort", "note"),
        ("archive/plugins/kit/skills/sort", "fail"),
        ("skills/archive", "fail"),
        ("api/src/post/roles/sort", "note"),
        ("src/skills/sort", "fail"),
    ],
)
def test_an_archive_is_not_in_use_unless_a_marketplace_offers_it(repo, folder, level):
    listing = {"name": "m", "owner": {"name": "Post"}, "plugins": [{"name": "kit", "source": "./archive/plugins/kit"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(listing), "archive/plugins/kit/README.md": ""})
    assert ("name-invalid", level) in levels(repo.write({f"{folder}/SKILL.md": skill("Sort Mail")}))


def test_numbered_folders_are_a_convention(repo):
    repo.write({"skills/01-sort/SKILL.md": skill("sort"), "skills/02-seal/SKILL.md": skill("seal")})
    assert levels(repo) == [("name-mismatch", "note")] * 2


def test_pages_about_topics_do_not_show_that_a_name_was_a_skill(repo):
    repo.write({f"docs/skills/{topic}.md": "" for topic in ("air-mail", "parcels", "customs", "rates")})
    assert levels(repo.write({SORT: skill("sort", "The kinds are `air-mail` and `parcels`.")})) == []


@pytest.mark.parametrize(
    ("pattern", "more", "level"),
    [
        ("post:{}", {}, "note"),
        ("Post {}", {}, "note"),
        ("Post-{}", {}, "warn"),
        ("~{}", {".github/copilot-instructions.md": ""}, "warn"),
        ("~{}", {"skillvow.toml": 'hosts = ["copilot"]'}, "fail"),
    ],
)
def test_a_house_style_of_names_fails_only_where_a_host_drops_them(repo, pattern, more, level):
    repo.write({f".agents/skills/{name}/SKILL.md": skill(pattern.format(name)) for name in ("sort", "seal", "weigh")})
    assert levels(repo.write(more)) == [("name-invalid", level)] * 3


@pytest.mark.parametrize(("name", "level"), [("sort-mail", "note"), ("weigh", "warn")])
def test_a_projects_folder_may_shorten_a_name(repo, name, level):
    assert levels(repo.write({".claude/skills/sort/SKILL.md": skill(name)})) == [("name-mismatch", level)]


def test_a_generated_page_is_linked_by_its_symbol(repo):
    repo.write({SORT: skill("sort", "Read `rates.md`."), "skills/sort/post.send.md": "# post.send"})
    assert levels(repo.write({GUIDE: "See [send](post.send.md#post.send)."})) == [("anchor-missing", "note")]


def test_an_install_path_is_not_one_into_the_skill_at_the_top(repo):
    repo.write({SORT: skill("sort", "Run `sh .pi/skills/seal/run.sh`."), "skills/SKILL.md": skill("skills")})
    assert levels(repo.write({"skills/seal/SKILL.md": skill("seal"), "skills/seal/run.sh": ""})) == []


def test_a_skill_may_be_in_a_submodule_that_is_not_checked_out(repo):
    repo.write({".claude/agents/clerk.md": "---\nname: clerk\ndescription: Sorts.\nskills: [weigh]\n---\n"})
    (repo.path / ".claude/skills").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},.claude/skills")
    assert levels(repo) == []


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"SKILL.md": "# Index", SORT: skill("sort")}, "frontmatter-missing"),
        (
            {
                "skills/in/sort/SKILL.md": skill("sort", "See [seal](../seal/SKILL.md)."),
                "skills/out/seal/SKILL.md": skill("seal"),
            },
            "link-unresolved",
        ),
        (
            {
                "system/.codex-system-skills.marker": "",
                "system/sort/SKILL.md": skill("sort", "See [a](references/a.md)."),
            },
            "link-broken",
        ),
        (
            {f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name, "maturity": {}}) for name in "abc"},
            "manifest-invalid",
        ),
    ],
)
def test_what_is_only_a_note(repo, files, code):
    assert set(levels(repo.write(files))) == {(code, "note")}


@pytest.mark.parametrize(("count", "level"), [(9, "warn"), (10, "note")])
def test_a_project_may_write_its_links_from_its_root(repo, count, level):
    repo.write({f".claude/skills/a{n}/SKILL.md": skill(f"a{n}", "See [rates](docs/rates.md).") for n in range(count)})
    assert levels(repo.write({"docs/rates.md": ""})) == [("link-unresolved", level)] * count


@pytest.mark.parametrize(("folder", "count", "level"), [("", 5, "note"), ("", 4, "fail"), ("skills/", 5, "fail")])
def test_a_collection_may_do_without_frontmatter(repo, folder, count, level):
    repo.write({f"{folder}a{n}/SKILL.md": f"# Prompt {n}\n" for n in range(count)})
    assert levels(repo) == [("frontmatter-missing", level)] * count


@pytest.mark.parametrize(
    "folder", ["demos/.agents/skills", "notes/trial-artifacts/skills", "kit/upstream", "scenarios/a/.agents/skills"]
)
def test_demos_and_kept_output_are_samples(repo, folder):
    repo.write({"skills/memo/SKILL.md": skill("memo"), f"{folder}/sort/SKILL.md": skill("sort", "[a](assets/a.md)")})
    assert levels(repo) == [("link-broken", "note")]


def test_a_plugins_agent_may_have_a_twin_for_codex(repo):
    repo.write(
        {f".{host}-plugin/plugin.json": '{"name": "kit", "skills": "./skills/"}' for host in ("claude", "codex")}
    )
    assert ("skill-not-loaded", "fail") in levels(repo.write({"skills/from-agents/clerk/SKILL.md": skill("clerk")}))
    assert levels(repo.write({"agents/clerk.md": skill("clerk")})) == [("skill-not-loaded", "note")]


def test_a_mirror_may_be_in_another_language(repo):
    repo.write({".agents/skills/memo/SKILL.md": skill("memo", "Sort the mail.")})
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", "分拣邮件")})) == [
        ("mirror-differs", "note")
    ]


def test_an_installed_copy_does_not_collide_with_its_source(repo):
    text = skill("sort", description="Sorts incoming letters by sender, weight, zone and stamp colour.")
    repo.write({".post/skills/sort/SKILL.md": text, ".claude/skills/post-sort/SKILL.md": text})
    assert "description-collision" not in dict(levels(repo))


@pytest.mark.parametrize(
    "body",
    [
        "Read `reference/.state/index.md`.",
        '- **PASS:** "[Testing](testing.md)"',
        "```sh\nship run --live -- node scripts/migrate.js\n```",
        "![Hero image alt text](hero.jpg)",
        "Use the local server (`/send-mail`) to start.",
        "Run `/send-mail` for future parcels.",
        "The probes use `/send-mail`.",
        "Go to the user's folder. Run `setup.py` in this directory.",
        "Move it to [old](../../../old/). Ensure [index](../../../old/index.md) exists (create it if missing).",
        "This skill adds `send-mail` labels.",
        "Use the installed/shared `$send-mail` skill.",
        "See `references/zones.md`, a file deleted in May.",
    ],
)
def test_a_line_means_something_else(repo, body):
    repo.write({".claude/skills/send-mails/SKILL.md": skill("send-mails", body)})
    assert levels(repo.write({".claude/skills/send-mails/scripts/a.js": ""})) == []


@pytest.mark.parametrize(
    ("verb", "expected"), [("Update", [("artifact-unwritten", "warn")] * 2), ("Create or update", [])]
)
def test_to_create_or_update_is_to_write(repo, verb, expected):
    bodies = {"a": "Read `post/rate-list.md`.", "b": "Write `post/rate-table.md`.", "c": f"{verb} `post/rate-list.md`."}
    assert (
        levels(repo.write({f"skills/{name}/SKILL.md": skill(name, body) for name, body in bodies.items()})) == expected
    )


@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        ("+x .claude/hooks/*.sh", []),
        ("755 .claude/hooks/seal.sh", []),
        ("-R +x .claude/hooks/", []),
        ("+x \\\n  seal.sh", []),
        ("+x bin/*.sh", [("script-not-executable", "warn")]),
    ],
)
def test_a_readme_may_have_the_user_set_the_execute_bit(repo, operand, expected):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ".claude/hooks/seal.sh"}]}]}}
    repo.write({".claude/settings.json": json.dumps(hooks), ".claude/hooks/seal.sh": ""})
    assert levels(repo.write({"README.md": f"Run `chmod {operand}` once."}).commit()) == expected


def test_a_page_that_adds_the_server_uses_its_plain_name(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.mcp.json": '{"post": {"command": "post"}}'})
    assert levels(repo.write({"kit/commands/init.md": "Allow `mcp__post__*`."})) == [("unknown-agent", "warn")]
    assert levels(repo.write({"kit/commands/init.md": "Run `claude mcp add post`. Allow `mcp__post__*`."})) == []


@pytest.mark.parametrize(("listed", "expected"), [("2026.08.0", []), ("0.2.0", [("manifest-mismatch", "warn")])])
def test_a_marketplace_may_count_its_releases_by_date(repo, listed, expected):
    shop = {
        "name": "shop",
        "owner": {"name": "Acme"},
        "plugins": [{"name": "kit", "source": "./kit", "version": listed}],
    }
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "version": "0.1.0"}'})
    assert levels(repo.write({".claude-plugin/marketplace.json": json.dumps(shop)})) == expected


def test_claude_code_starts_skills_that_all_do_without_a_description(repo):
    repo.write({f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\n---\nDo it." for name in ("a", "b", "c")})
    assert levels(repo) == [("description-invalid", "warn")] * 3
    assert levels(repo.write({".claude/skills/d/SKILL.md": skill("d")})) == [("description-invalid", "fail")] * 3


def test_a_command_may_deny_a_series_of_commands(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}'})
    assert levels(repo.write({"commands/init.md": "There is no `/kit:a1`,\n`/kit:b1`, or `/kit:c1`."})) == []


def test_a_file_of_a_family_is_no_near_twin(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Read `post/rate-profile.md`.")})
    repo.write({"skills/b/SKILL.md": skill("b", "Write `post/zone-profile.md`.")})
    assert levels(repo) == [("artifact-unwritten", "warn")]
    repo.write({"skills/c/SKILL.md": skill("c", "Mind `post/van-profile.md` and `post/bag-profile.md`.")})
    assert levels(repo) == []


def test_hints_in_brackets_may_be_a_house_style_until_they_are_published(repo):
    repo.write({f"skills/a{n}/SKILL.md": skill(f"a{n}", extra="argument-hint: [file]\n") for n in range(5)})
    assert levels(repo) == [("host-quirk", "note")] * 5
    assert levels(repo.write({".claude-plugin/plugin.json": '{"name": "kit"}'})) == [("host-quirk", "warn")] * 5


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["sort", "seal", False], ("case-format-unknown", "note")),
        ([["sort"], []], ("case-format-unknown", "note")),
        ([True, "ture"], ("case-invalid", "warn")),
    ],
)
def test_a_teams_own_queries_may_name_the_skill_that_should_trigger(repo, labels, expected):
    queries = json.dumps([{"query": "Sort the mail", "should_trigger": label} for label in labels])
    repo.write({"skills/sort/SKILL.md": skill("sort"), "skills/sort/evals/trigger-evals.json": queries})
    assert levels(repo) == [expected]


def test_a_byte_order_mark_is_harmless_if_codex_has_its_own_copy(repo):
    repo.write(
        {".claude/skills/memo/SKILL.md": "\ufeff" + skill("memo"), ".agents/skills/memo/SKILL.md": skill("memo")}
    )
    assert levels(repo) == [("host-quirk", "note")]


@pytest.mark.parametrize(("folder", "level"), [("skills", "warn"), ("resources/skills", "note")])
def test_a_program_may_spell_a_key_its_own_way(repo, folder, level):
    repo.write({f"{folder}/memo/SKILL.md": skill("memo", extra="allowedTools: [Read]\n")})
    assert levels(repo) == [("host-quirk", level)]


@pytest.mark.parametrize("config", ["opencode.json", "opencode.jsonc"])
def test_opencode_may_include_a_plain_prompt(repo, config):
    assert levels(repo.write({".claude/agents/farm.md": "You farm."})) == [("agent-invalid", "warn")]
    assert levels(repo.write({config: '{"prompt": "{file:./.claude/agents/farm.md}"}'})) == []


def test_a_predecessor_is_not_missed_where_a_call_is(repo):
    repo.write(
        {".claude/skills/send-mails/SKILL.md": skill("send-mails", "It replaces /send-mail.\n\nRun `/send-mail`.")}
    )
    assert [each.line for each in skillvow.check(repo).findings] == [7]


def test_a_skill_may_give_itself_an_alias_and_its_guide_a_name(repo):
    body = "Run `/send-mail`. Use the `post-rate` skill."
    repo.write(
        {"skills/send-mails/SKILL.md": skill("send-mails", body), "skills/post-rates/SKILL.md": skill("post-rates")}
    )
    assert levels(repo) == [("unknown-skill-mentioned", "warn")] * 2
    repo.write({"skills/send-mails/SKILL.md": skill("send-mails", body, extra="aliases: [/send-mail]\n")})
    assert levels(repo.write({"skills/post-rates/references/one.md": skill("post-rate")})) == []


def test_a_line_may_forbid_the_skill_tool(repo):
    repo.write({".claude/skills/ship/SKILL.md": skill("ship", extra="disable-model-invocation: true\n")})
    body = "The `ship` skill is user-only. Do not call it with the Skill tool."
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", body)})) == []


def test_a_name_with_colons_may_have_a_folder_with_hyphens(repo):
    repo.write({".claude/skills/list-hooks/SKILL.md": skill("list:hooks")})
    assert levels(repo) == [("name-invalid", "note")]


def test_a_plugins_prefix_may_lead_the_name_of_its_settings(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/a/SKILL.md": skill("a")})
    assert levels(repo.write({"kit/commands/go.md": "Run `kit:basic`."})) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write({"kit/flows/basic.json": "{}"})) == []


@pytest.mark.parametrize(("count", "level"), [(1, "warn"), (3, "note")])
def test_a_chapter_links_to_the_anchors_of_the_next(repo, count, level):
    repo.write({"skills/a/SKILL.md": skill("a", "Read [it](one.md)."), "skills/a/two.md": "# r0\n# r1\n# r2"})
    repo.write({"skills/a/one.md": " ".join(f"[rule](#r{n})" for n in range(count))})
    found = skillvow.check(repo).findings
    assert [(each.level, each.message.rpartition("; ")[2]) for each in found] == [(level, "two.md has it")] * count


def test_a_sentence_about_load_commands_is_one_fault(repo):
    repo.write({".claude/skills/a/SKILL.md": skill("a", "A ` ```! ` block takes `bash` (default) or more.\n\n```")})
    assert [each.subject for each in skillvow.check(repo).findings] == ["shell"]


@pytest.mark.parametrize(("line", "count"), [("Invoke `kit:micro` for lessons.", 0), ("Run `/kit:micro`.", 1)])
def test_a_skills_title_may_label_it_but_cannot_be_typed(repo, line, count):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/commands/go.md": line})
    repo.write({"kit/skills/kit-micro/SKILL.md": skill("kit-micro", "# kit:micro")})
    assert len(levels(repo)) == count


def test_a_sample_commit_message_names_no_skill(repo):
    repo.write({"skills/a/SKILL.md": skill("a"), "CLAUDE.md": "Be brief. Examples:\n- use the send-mail skill"})
    assert levels(repo) == []


def test_a_plugin_may_ship_the_template_for_its_skills(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/a/SKILL.md": skill("a")})
    repo.write({"skills/SKILL_TEMPLATE/SKILL.md": skill("<its-name>", "[Topic](references/rates.md)")})
    assert levels(repo) == [("name-invalid", "note")]


def test_an_entry_that_is_not_strict_needs_no_manifest(repo):
    entry = {"name": "kit", "source": "./kit", "strict": False}
    repo.write(
        {".claude-plugin/marketplace.json": json.dumps({"name": "post", "owner": {"name": "P"}, "plugins": [entry]})}
    )
    assert levels(repo.write({"kit/plugin.json": '{"name": "kit"}', "kit/skills/a/SKILL.md": skill("a")})) == []


@pytest.mark.parametrize(("hint", "level"), [("<file>", "note"), ("<file> <mode>", "warn")])
def test_a_placeholder_may_be_beyond_the_arguments_that_a_skill_takes(repo, hint, level):
    body = "```sh\nawk '{sum+=$2}' a.txt\n```"
    repo.write({".claude/skills/a/SKILL.md": skill("a", body, extra=f"argument-hint: {hint}\n")})
    assert levels(repo) == [("host-quirk", level)]


@pytest.mark.parametrize(("readme", "level"), [("For Claude Code.", "note"), ("Run `npx skills add post`.", "warn")])
def test_a_plugin_for_claude_code_alone_may_write_its_hints_as_lists(repo, readme, level):
    repo.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", extra="argument-hint: [file]\n") for n in range(5)})
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "README.md": readme})
    assert [each for code, each in levels(repo) if code == "host-quirk"] == [level] * 5


@pytest.mark.parametrize(("group", "level"), [("_frozen", "note"), ("references/web", "note"), ("mail", "fail")])
def test_a_group_may_be_set_aside_by_its_name(repo, group, level):
    repo.write({f".claude/skills/{group}/sort/SKILL.md": skill("sort"), ".claude/skills/memo/SKILL.md": skill("memo")})
    assert levels(repo) == [("skill-not-loaded", level)]


def test_a_name_may_hold_a_version_as_its_folder_does(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/php-8.2/SKILL.md": skill("php-8.2")})
    assert levels(repo) == [("name-invalid", "note")]


def test_skills_for_another_program_may_all_go_by_their_folders(repo):
    repo.write(
        {f"pi/skills/{name}/SKILL.md": f"---\ndescription: Does {name}.\n---\n" for name in ("sort", "seal", "weigh")}
    )
    assert set(levels(repo)) == {("name-invalid", "note")}


def test_skills_with_no_description_may_have_a_hint_in_brackets(repo):
    for name, hint in (("sort", "a"), ("seal", "b"), ("weigh", "[a] [b]")):
        repo.write({f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\nargument-hint: {hint}\n---\n"})
    assert ("description-invalid", "warn") in levels(repo)


def test_json_in_the_frontmatter_may_escape_an_emoji(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo", extra='metadata: {"emoji": "\\ud83d\\udce8"}\n')})
    assert levels(repo) == [("frontmatter-invalid", "note")]


@pytest.mark.parametrize(
    "body",
    [
        "```sh\n# The output\n./post.py:28 def sort\n```",
        "```sh\n# Write this first\nsrc/letter.ts\n```",
        "- [Zones](./zones.md) (created by `init`)",
        "Read `references/brand.md`.\n\nIf `references/brand.md` doesn't exist, use the defaults.",
        "Then /memo의 결과, or run `/memo를`.",
        "Run `/memo`, or type `/connect-name`.",
    ],
)
def test_text_that_only_looks_like_a_fault(repo, body):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", body), "post.py": "", "src/letter.ts": ""})
    assert levels(repo.write({"CLAUDE.md": "Run `/memo`."}).commit()) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## History\n\n- Read `src/post.py`.", []),
        ("## 18 Janvier 2026: zones\n\n- Read `src/post.py`.", []),
        ("### `src/post.py`\n```python\nsort()\n```", []),
        ("## Steps\n\n- Read `src/post.py`.", [("file-missing", "warn")]),
    ],
)
def test_a_deleted_file_may_be_history_or_be_written_anew(repo, body, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", body), "src/post.py": ""}).commit()
    repo.git("rm", "src/post.py")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(
    ("page", "level"), [("docs/survey.md", "note"), ("audit-history.md", "note"), ("a.md", "warn")]
)
def test_a_record_names_the_files_of_others(repo, page, level):
    repo.write({"skills/memo/SKILL.md": skill("memo", f"Read `{page}`."), "skills/memo/references/b.md": ""})
    assert levels(repo.write({f"skills/memo/{page}": "Read references/zones.md."})) == [("file-missing", level)]


def test_a_page_may_name_its_source_in_a_comment(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo", "Read `all.md`."), "skills/memo/rules/zones.md": ""})
    assert levels(repo.write({"skills/memo/all.md": "See [zones](./zones.md)."})) == [("link-broken", "fail")]
    repo.edit("skills/memo/all.md", "See", "<!-- Source: acme/skills - all.md -->\nSee")
    assert levels(repo) == [("link-broken", "note")]


def test_an_installer_puts_skills_of_any_group_side_by_side(repo):
    repo.write({"en-skills/work/mail/sort/SKILL.md": skill("sort", "See [law](../law/SKILL.md).")})
    assert {level for _, level in levels(repo.write({"en-skills/rules/law/SKILL.md": skill("law")}))} == {"note"}


def test_a_fork_counts_its_own_versions_in_a_fourth_number(repo):
    entry = {"name": "kit", "source": "./", "version": "1.2.0"}
    repo.write(
        {".claude-plugin/marketplace.json": json.dumps({"name": "a", "owner": {"name": "A"}, "plugins": [entry]})}
    )
    assert levels(repo.write({".claude-plugin/plugin.json": '{"name": "kit", "version": "1.2.0.1"}'})) == []


def test_two_paths_on_one_line_are_two_files(repo):
    repo.write({"skills/plan/SKILL.md": skill("plan", "Write `post/notes/route-plan.md`.")})
    repo.write({"skills/load/SKILL.md": skill("load", "Read `post/notes/cargo-plan.md`.")})
    assert levels(repo) == [("artifact-unwritten", "warn")]
    repo.write(
        {"skills/ship/SKILL.md": skill("ship", "Read `post/notes/cargo-plan.md` and `post/notes/route-plan.md`.")}
    )
    assert levels(repo) == []


def test_a_manifest_may_come_along_with_a_copied_skill(repo):
    marketplace = {"name": "a", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./plugins/kit"}]}
    repo.write({".github/skills/memo/.claude-plugin/marketplace.json": json.dumps(marketplace)})
    assert levels(repo.write({".github/skills/memo/SKILL.md": skill("memo")})) == [("manifest-invalid", "note")]


def test_a_frozen_skill_keeps_its_old_links(repo):
    repo.write(
        {"skills/_frozen/sort/SKILL.md": skill("sort", "See [it](a.md)."), "skills/memo/SKILL.md": skill("memo")}
    )
    assert levels(repo) == [("link-broken", "note")]


def test_copilot_reads_a_byte_order_mark(repo):
    assert levels(repo.write({".github/skills/memo/SKILL.md": "\ufeff" + skill("memo")})) == [("host-quirk", "note")]


def test_a_folder_may_have_a_prefix_of_its_own_where_many_do(repo):
    folders = {"sort": "dev-sort", "seal": "dev-seal", "weigh": "plan-4-weigh"}
    repo.write({f"skills/{folder}/SKILL.md": skill(name) for name, folder in folders.items()})
    assert set(levels(repo)) == {("name-mismatch", "note")}


def test_a_list_of_files_to_write_names_none_to_read(repo):
    body = "Write targets (at least one):\n- `references/zones.md` holds the zones"
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/references/a.md": ""})) == []


def test_a_translation_has_its_own_names_and_neighbours(repo):
    for top, word in (("en-skills", "Hello"), ("es-skills", "Hola")):
        repo.write({f"{top}/work/SKILL.md": skill("work", f"{word}, see [law](../law/SKILL.md).")})
        repo.write({f"{top}/work/law/SKILL.md": skill("law", word)})
    assert "fail" not in dict(levels(repo)).values()
    assert {level for code, level in levels(repo) if code == "link-unresolved"} == {"note"}


@pytest.mark.parametrize(("name", "level"), [("setup-post", "note"), ("weigh-post", "warn")])
def test_a_project_deletes_a_skill_that_has_set_it_up(repo, name, level):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"You have the zones. Run `/{name}` if not.")})
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name)}).commit().git("rm", "-r", f".claude/skills/{name}")
    assert levels(repo.commit()) == [("unknown-skill-mentioned", level)]


@pytest.mark.parametrize(("cell", "expected"), [("plan-template.md", []), ("Plans", [("unknown-agent", "warn")])])
def test_a_skill_makes_a_command_from_a_template(repo, cell, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"| 1 | /post-plan | {cell} |")})
    repo.write({".claude/commands/post-plan.md": "Plan."}).commit().git("rm", ".claude/commands/post-plan.md")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(
    ("body", "level"),
    [
        ("The commands move to the app's\nown plugin.", "note"),
        ("Move the guides to the plugin.", "warn"),
        ("11 skills moved from here to plugins/post", "note"),
        ("Tidied.", "warn"),
    ],
)
def test_the_body_of_a_commit_may_say_where_a_skill_went(repo, body, level):
    repo.write({"CLAUDE.md": "Use the `draw-charts` skill.", "skills/draw-charts/SKILL.md": skill("draw-charts")})
    repo.write({"skills/memo/SKILL.md": skill("memo")})
    for _ in range(20):
        repo.commit()
    repo.git("rm", "-r", "skills/draw-charts")
    repo.git("commit", "-m", "Tidy up", "-m", body)
    assert levels(repo) == [("unknown-skill-mentioned", level)]


def test_a_name_may_differ_from_its_folder_where_many_do(repo):
    names = {"sort": "letters", "seal": "wax", "weigh": "wiegh"}
    repo.write({f"skills/{folder}/SKILL.md": skill(name) for folder, name in names.items()})
    assert [each.skill for each in skillvow.check(repo).findings if each.level == "warn"] == ["weigh"]


@pytest.mark.parametrize(
    ("folder", "level"), [("notes/misc", "note"), ("experimental", "note"), ("sdk/skills", "fail")]
)
def test_a_page_far_from_the_skills_needs_no_frontmatter(repo, folder, level):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), f"{folder}/sort/SKILL.md": "# Sorting\n"})
    assert levels(repo) == [("frontmatter-missing", level)]


def test_an_agent_may_list_a_skill_that_is_now_installed_and_ignored(repo):
    repo.write({".claude/agents/clerk.md": skill("clerk", extra="skills: [draw-charts]\n")})
    repo.write({".claude/skills/draw-charts/SKILL.md": skill("draw-charts")}).commit()
    repo.git("rm", "-r", ".claude/skills/draw-charts")
    assert levels(repo) == [("unknown-skill-invoked", "fail")]
    repo.write({".gitignore": ".claude/skills/*\n"}).commit()
    assert levels(repo) == [("unknown-skill-mentioned", "note")]
    assert skillvow.check(repo, since="HEAD^").summary.failures == 0


@pytest.mark.parametrize(("lead", "expected"), [("If available, use", []), ("Use", [("unknown-agent", "warn")])])
def test_a_deleted_agent_may_be_optional(repo, lead, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"{lead} the `post-clerk` agent.")})
    repo.write({".claude/agents/post-clerk.md": skill("post-clerk")}).commit().git("rm", ".claude/agents/post-clerk.md")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        ([{"name": "memo", "triggers": ["jot"]}], []),
        ({"memo": {"triggers": [{"reasonCode": "JOT"}]}}, [("trigger-invalid", "fail")]),
    ],
)
def test_another_program_has_a_file_of_the_trigger_tables_name(repo, skills, expected):
    repo.write({"skills/memo/SKILL.md": skill("memo"), "skill-triggers.json": json.dumps({"skills": skills})})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("banner", "level"),
    [("**Status: Archived**", "note"), ("**By Acme**", "fail"), ("# Deprecated API finder", "fail")],
)
def test_a_banner_may_retire_a_skill(repo, banner, level):
    repo.write({".claude/skills/memo/SKILL.md": f"{banner}\n\n{skill('memo')}"})
    assert levels(repo) == [("frontmatter-missing", level)]


def test_the_references_of_a_skill_that_was_just_named(repo):
    body = "Use `$draw-charts` and its references:\n`references/axes.md`, `references/colours.md`."
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/references/a.md": ""})) == []


@pytest.mark.parametrize(("mark", "expected"), [("> ", []), ("", [("link-broken", "fail")])])
def test_an_example_quotes_an_answer_with_links(repo, mark, expected):
    body = f"### Example 1: A review\n\n{mark}- [post.js:42](hooks/post.js#L42) lacks a test"
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body)})) == expected


def test_a_published_skill_may_be_someone_elses(repo):
    extra = "license: MIT\nmetadata: {author: Zenobia}\n"
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("sort", "seal")})
    repo.write({"skills/memo/SKILL.md": skill("memo", "See [it](a.md).", extra=extra)})
    assert levels(repo.commit()) == [("link-broken", "note")]
    assert levels(repo.write({"LICENSE": "Copyright Zenobia"})) == [("link-broken", "fail")]


def test_a_page_among_the_agents_routes_to_plain_skills(repo):
    names = ("sort", "stamp", "weigh")
    repo.write({f"skills/{name}/SKILL.md": f"# {name}\n" for name in names})
    table = "".join(f"| /{name} | skills/{name}/SKILL.md |\n" for name in names)
    assert levels(repo.write({"README.md": table})) == [("frontmatter-missing", "fail")] * 3
    assert levels(repo.write({"agents/routes.md": table})) == [("frontmatter-missing", "note")] * 3


def test_an_agent_may_be_the_users_own(repo):
    calls = 'Call `Agent(subagent_type="post-clerk")`, then `Agent(subagent_type="tax-adviser")`.'
    repo.write(
        {".claude/agents/post-clerk.md": skill("post-clerk"), ".claude/skills/memo/SKILL.md": skill("memo", calls)}
    )
    assert levels(repo) == [("unknown-agent", "warn")]
    assert levels(repo.write({"README.md": "It uses your `~/.claude/agents/tax-adviser.md`."})) == []


def test_a_command_may_be_that_of_a_required_product(repo):
    body = "Run `/sort-mail`, then run Acme `/plan-week`."
    repo.write(
        {".claude/skills/sort-mail/SKILL.md": skill("sort-mail"), ".claude/skills/memo/SKILL.md": skill("memo", body)}
    )
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write({"README.md": "Requires the [Acme Framework](https://example.com/acme)."})) == []


def test_a_package_may_have_nearly_a_skills_name(repo):
    body = "This adds `post-crawls` and the skills.\n"
    repo.write({"skills/post-crawl/SKILL.md": skill("post-crawl"), "skills/memo/SKILL.md": skill("memo", body)})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", f"{body}\n    npx -y post-crawls@1.2\n")})) == []


@pytest.mark.parametrize(
    ("words", "expected"), [(" first", [("unknown-skill-mentioned", "warn")]), ("/`rush` token", [])]
)
def test_a_lost_skills_name_lives_on_as_a_token(repo, words, expected):
    repo.write({".claude/skills/rush-mail/SKILL.md": skill("rush-mail")})
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"Look for the `rush-mail`{words}.")}).commit()
    repo.git("rm", "-r", ".claude/skills/rush-mail")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(("heading", "expected"), [("Steps", [("artifact-unwritten", "warn")]), ("Examples", [])])
def test_a_worked_example_may_read_any_file(repo, heading, expected):
    repo.write({"skills/plan/SKILL.md": skill("plan", "Write the plan to `post/plans/ROUTE_PLAN.md`.")})
    repo.write({"skills/drive/SKILL.md": skill("drive", f"## {heading}\n\nRead `post/plans/ROUTE_SPEC.md`.")})
    assert levels(repo) == expected


@pytest.mark.parametrize("words", ["예:", "例:", "例如", "z. B.", "por ejemplo", "например,"])
def test_an_example_in_another_language(repo, words):
    body = "See ({} `references/rates.md`).\n\nRun ({} the `sort-mails` skill)."
    repo.write({"skills/sort-mail/SKILL.md": skill("sort-mail"), "skills/memo/references/towns.md": "Towns."})
    assert len(levels(repo.write({"skills/memo/SKILL.md": skill("memo", body.format("", ""))}))) == 2
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body.format(words, words))})) == []


def test_a_persons_own_skills_may_name_their_home(repo):
    body = "Run `python /Users/mira/.agents/skills/memo/scripts/stamp.py`."
    repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/scripts/stamp.py": ""})
    for _ in range(7):
        repo.commit()
    assert levels(repo) == [("file-not-shipped", "note")]
    assert levels(repo.write({"README.md": "Install these."})) == [("file-not-shipped", "warn")]


def test_the_readme_may_have_users_permit_a_command(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "!`bun tools/log.ts`", extra="allowed-tools: '*'\n")})
    [found] = skillvow.check(repo).findings
    assert (found.level, found.message.endswith("A lone `*` permits no command")) == ("warn", True)
    assert levels(repo.write({"README.md": 'Add `"Bash(bun tools/log.ts*)"`.'})) == [("host-quirk", "note")]


def test_a_byte_order_mark_only_warns_where_no_sign_points_to_codex(repo):
    repo.write({".agents/skills/memo/SKILL.md": "\ufeff" + skill("memo")})
    assert levels(repo) == [("skill-not-loaded", "fail")]
    assert levels(repo.write({"opencode.json": "{}"})) == [("skill-not-loaded", "warn")]
    assert levels(repo.write({"README.md": "It works in Codex."})) == [("skill-not-loaded", "fail")]
    assert levels(repo.write({"README.md": "", ".codex/config.toml": ""})) == [("skill-not-loaded", "fail")]


@pytest.mark.parametrize(("others", "expected"), [("", [("file-missing", "warn")]), ("abc", [])])
def test_a_later_page_means_another_checkout_with_a_deleted_path(repo, others, expected):
    for _ in range(20):
        repo.write({"apps/site/layout.tsx": ""}).commit()
    repo.git("rm", "-r", "apps")
    rows = "".join(f"- `apps/site/{name}.tsx`\n" for name in ("layout", *others))
    assert levels(repo.commit().write({".claude/skills/memo/SKILL.md": skill("memo", rows)})) == expected


@pytest.mark.parametrize(("words", "expected"), [("holds guides", [("link-broken", "fail")]), ("is a skeleton", [])])
def test_a_skeleton_links_to_what_its_user_will_write(repo, words, expected):
    repo.write({"skills/memo/SKILL.md": skill("memo", f"`starter/` {words}. Read `starter/index.md`.")})
    assert levels(repo.write({"skills/memo/starter/index.md": "See [the plan](plan.md)."})) == expected


@pytest.mark.parametrize(("path", "level"), [("post/state.json", "warn"), (".git/post/state.json", "note")])
def test_no_fixture_can_lie_in_gits_folder(repo, path, level):
    cases = {"evals": [{"id": 1, "prompt": "Sort.", "expected_output": "Sorted.", "files": [path]}]}
    repo.write({"skills/memo/SKILL.md": skill("memo"), "skills/memo/evals/evals.json": json.dumps(cases)})
    assert levels(repo) == [("fixture-missing", level)]


@pytest.mark.parametrize(("remark", "expected"), [("", [("file-missing", "warn")]), (" (= future)", [])])
def test_a_guide_is_marked_as_to_come(repo, remark, expected):
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", f"- `references/rates.md`{remark}")})) == expected


def test_an_agent_preloads_a_skill_of_a_plugin_that_the_readme_names(repo):
    agent = skill("clerk", "Follow the office `plan-week` skill.", extra="skills: [plan-week]\n")
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), ".claude/agents/clerk.md": agent})
    assert ("unknown-skill-invoked", "fail") in levels(repo)
    assert levels(repo.write({"README.md": "Install `office@acme-plugins` first."})) == []


@pytest.mark.parametrize(("lead", "expected"), [("Use the", [("unknown-skill-mentioned", "warn")]), ("Type: New", [])])
def test_a_new_skill_is_proposed(repo, lead, expected):
    assert (
        levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"{lead} skill `weigh-parcel`")})) == expected
    )


def test_a_submodule_among_the_skills_may_itself_be_one(repo):
    repo.write({"sort/SKILL.md": skill("sort", "Then use the `weigh` skill."), "seal/SKILL.md": skill("seal")})
    repo.write({"CLAUDE.md": "Use the `weigh` skill."})
    assert levels(repo) != []
    (repo.path / "weigh").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},weigh")
    assert levels(repo) == []


def test_a_skill_does_not_collide_with_its_copy_among_the_results(repo):
    description = "Sorts incoming letters and parcels by street and postcode for each delivery round."
    repo.write({"sort/SKILL.md": skill("sort", description=description)})
    repo.write({"benchmark/results/run-1/SKILL.md": skill("run-1", description=description)})
    assert levels(repo) == []


@pytest.mark.parametrize(("names", "level"), [(("sort-1-2", "sort-2-0"), "note"), (("sort", "sort-2"), "warn")])
def test_each_version_of_a_program_may_have_a_skill(repo, names, level):
    description = "Orders incoming letters and parcels by street and postcode for each delivery round."
    repo.write({f"skills/{name}/SKILL.md": skill(name, description=description) for name in names})
    assert levels(repo) == [("description-collision", level)]


@pytest.mark.parametrize(
    ("others", "expected"), [("", [("agent-invalid", "warn")]), ("  pre_task: a\n  post_task: b\n", [])]
)
def test_hooks_may_be_for_another_program(repo, others, expected):
    repo.write({".claude/agents/clerk.md": skill("clerk", extra=f"hooks:\n{others}  notification: echo sent\n")})
    assert levels(repo) == expected


@pytest.mark.parametrize(("group", "expected"), [("", [("skill-not-invocable", "warn")]), ("_internal/", [])])
def test_a_skill_that_is_read_by_its_path_needs_no_invoking(repo, group, expected):
    repo.write({f"home/skills/{group}seal/SKILL.md": skill("seal", extra="disable-model-invocation: true\n")})
    repo.write({"home/skills/memo/SKILL.md": skill("memo", "Then invoke the `seal` skill.")})
    assert levels(repo.write({"CLAUDE.md": f"For seal, read `~/.claude/skills/{group}seal/SKILL.md`."})) == expected


@pytest.mark.parametrize(
    ("lead", "expected"), [("Fill in these:", [("file-missing", "warn")]), ("Look for a form in these places:", [])]
)
def test_one_of_a_list_of_places_is_enough(repo, lead, expected):
    body = f"- {lead}\n  - `forms/ORDER.md`\n  - `forms/order.md`\n"
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", body), "forms/ORDER.md": ""})) == expected


def test_an_import_may_be_made_from_a_template(repo):
    repo.write({"CLAUDE.md": "@./tone.md\n", "tone.md": "Be brief.", "skills/memo/SKILL.md": skill("memo")}).commit()
    repo.git("rm", "tone.md")
    assert levels(repo.commit()) == [("file-missing", "warn")]
    assert levels(repo.write({"tone.md.tmpl": "Be {{tone}}."})) == []


def test_a_list_of_places_does_not_excuse_a_skills_own_guide(repo):
    body = "Look in these places:\n\n- `references/rates.md`\n- `references/zones.md`\n"
    repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/references/rates.md": ""})
    assert levels(repo) == [("file-missing", "warn")]


def test_other_keys_do_not_excuse_a_misspelt_event_in_claudes_shape(repo):
    groups = '[{"hooks": [{"type": "command", "command": "true"}]}]'
    hooks = "".join(f"  {event}: {groups}\n" for event in ("PreToolUs", "OnError", "OnComplete"))
    assert levels(repo.write({".claude/agents/clerk.md": skill("clerk", extra=f"hooks:\n{hooks}")})) == [
        ("agent-invalid", "warn")
    ]


def test_the_path_of_an_old_copy_does_not_excuse_the_skill_that_loads(repo):
    repo.write({".claude/skills/seal/SKILL.md": skill("seal", extra="disable-model-invocation: true\n")})
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "Then invoke the `seal` skill.")})
    repo.write({"CLAUDE.md": "Do not use `~/.claude/skills/_archive/seal/SKILL.md`."})
    assert levels(repo) == [("skill-not-invocable", "warn")]


@pytest.mark.parametrize(("status", "level"), [("Stable.", "warn"), ("**A stub, not yet implemented.**", "note")])
def test_a_stub_names_the_script_that_it_will_have(repo, status, level):
    body = f"## Status\n\n{status}\n\n## Steps\n\nRun `python ${{CLAUDE_SKILL_DIR}}/send.py`."
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body)})) == [("file-missing", level)]


@pytest.mark.parametrize(
    ("order", "expected"), [("Start", [("agent-invalid", "warn")]), ("Read `agents/[name].md` for", [])]
)
def test_a_command_may_read_its_prompts_by_a_pattern(repo, order, expected):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/agents/mail-clerk.md": "Sort."})
    assert levels(repo.write({"kit/commands/post.md": f"{order} the mail-clerk."})) == expected


@pytest.mark.parametrize(("folder", "expected"), [("Agents:", [("unknown-agent", "warn")]), ("~/.claude/agents/", [])])
def test_a_page_may_list_its_users_own_agents(repo, folder, expected):
    calls = "subagent_type: mail-clerk\n\nsubagent_type: parcel-porter"
    repo.write({".claude/agents/mail-clerk.md": skill("mail-clerk"), ".claude/commands/post.md": calls})
    assert (
        levels(repo.write({".claude/commands/help.md": f"```\n{folder}\n  - parcel-porter: carries\n```"})) == expected
    )


@pytest.mark.parametrize(("remark", "collides"), [("", True), (" (use {other})", False)])
def test_descriptions_may_point_to_each_other_by_one_word(repo, remark, collides):
    for name, other in (("tern", "gull"), ("gull", "tern")):
        description = "Builds fast parsers for structured text, grammars, protocols and expressions" + remark
        repo.write(
            {
                f"skills/{name}/SKILL.md": skill(
                    name, description=description.format(other=other) + ", unlike tern or gull."
                )
            }
        )
    assert bool(levels(repo)) == collides


def test_a_stub_in_one_section_excuses_no_other(repo):
    body = (
        "# Memo\n\n## Send\n\nRun `python ${CLAUDE_SKILL_DIR}/send.py`.\n\n## Track\n\n**Status:** not yet implemented"
    )
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body)})) == [("file-missing", "warn")]


@pytest.mark.parametrize(
    ("lead", "expected"), [("Use them.", [("file-missing", "warn")]), ("If not present\nhere, download them:", [])]
)
def test_a_skill_may_list_scripts_to_fetch(repo, lead, expected):
    body = f"Run `python scripts/send.py`.\n\n{lead}\n\n- `scripts/send.py`\n"
    assert (
        levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/scripts/seal.py": ""})) == expected
    )


@pytest.mark.parametrize("folder", ["kit/skills", "post"])
def test_a_title_of_one_word_stands_among_longer_ones(repo, folder):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    for name in ("Sort Mail", "Weigh Mail", "Send Mail", "Stamp"):
        repo.write({f"{folder}/{name.split()[0].lower()}/SKILL.md": skill(name)})
    assert {level for code, level in levels(repo) if code == "name-invalid"} == {"note"}


def test_a_plugin_may_look_for_the_marketplace_of_another(repo):
    marketplace = {"name": "post", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    body = "In the target, check `../.claude-plugin/marketplace.json`."
    assert levels(repo.write({"kit/skills/audit/SKILL.md": skill("audit", body)})) == []


@pytest.mark.parametrize(("source", "fails"), [("./.claude-plugin", False), ("./", True)])
def test_a_marketplace_may_take_the_manifests_folder_for_the_plugin(repo, source, fails):
    marketplace = {"name": "post", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": source}]}
    repo.write(
        {
            ".claude-plugin/marketplace.json": json.dumps(marketplace),
            ".claude-plugin/skills/sort/SKILL.md": skill("sort"),
        }
    )
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "skills": ["./skills/sort"]}'})
    assert bool(levels(repo)) == fails


def test_an_installer_gives_a_plugins_agents_their_bare_names(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/agents/clerk.md": skill("clerk")})
    assert levels(repo.write({"kit/commands/post.md": "Use subagent_type: clerk"})) == [("unknown-agent", "warn")]
    assert levels(repo.write({"kit/install.sh": 'cp agents/*.md "${CLAUDE_HOME}/agents/"'})) == [
        ("unknown-agent", "note")
    ]


@pytest.mark.parametrize(("work", "expected"), [("the mail", [("file-not-shipped", "warn")]), ("`plugins/`", [])])
def test_a_command_may_work_on_the_repositorys_own_plugins(repo, work, expected):
    repo.write({"plugins/kit/.claude-plugin/plugin.json": '{"name": "kit"}', "plugins/kit/scripts/lint.py": ""})
    command = f"Lint {work}.\n\n```sh\npython plugins/kit/scripts/lint.py\n```"
    assert levels(repo.write({"plugins/kit/commands/lint.md": command})) == expected


@pytest.mark.parametrize(
    ("page", "line", "expected"),
    [
        ("steps.md", "Call Skill('seal').", [("skill-not-invocable", "warn")]),
        ("archive/steps.md", "Call Skill('seal').", [("skill-not-invocable", "note")]),
        ("steps.md", "## Skill('seal') actually invoked", []),
    ],
)
def test_an_archived_page_or_a_checklist_gives_no_order(repo, page, line, expected):
    repo.write({"skills/seal/SKILL.md": skill("seal", extra="disable-model-invocation: true\n")})
    assert (
        levels(repo.write({"skills/memo/SKILL.md": skill("memo", f"See `{page}`."), f"skills/memo/{page}": line}))
        == expected
    )


def test_a_deleted_folder_may_mean_that_of_any_subproject(repo):
    repo.write({".claude/commands/audit.md": "Read `src/routes/`.", "src/routes/a.py": ""}).commit().git(
        "rm", "-r", "src"
    )
    assert levels(repo.commit()) == [("file-missing", "warn")]
    assert levels(repo.write({f"shops/{name}/src/routes/a.py": "" for name in ("east", "west")})) == []


def test_a_fixture_may_be_named_from_the_plugins_root(repo):
    cases = {
        "skill_name": "memo",
        "evals": [{"id": 1, "prompt": "Go.", "files": ["skills/memo/evals/files/a.txt"], "assertions": ["Done."]}],
    }
    repo.write({"kit/skills/memo/SKILL.md": skill("memo"), "kit/skills/memo/evals/evals.json": json.dumps(cases)})
    assert levels(repo) == [("fixture-missing", "warn")]
    assert levels(repo.write({"kit/skills/memo/evals/files/a.txt": ""})) == []
