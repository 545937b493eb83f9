"""What a name or a path means may show only in its section, its list or the next line."""

import json

import pytest

import skillvow

from support import levels, skill

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}
SORT = "skills/sort/SKILL.md"
GUIDE = "skills/sort/rates.md"


@pytest.mark.parametrize(
    "files",
    [
        {**PLUGIN, "CLAUDE.md": "Use the style `kit:terse`.", "output-styles/terse.md": ""},
        {**PLUGIN, "CLAUDE.md": "Use `kit:weigh` first.", "skills/sort/scripts/kit-weigh.sh": ""},
        {**PLUGIN, "CLAUDE.md": "## More\n\n- Run `/kit:weigh`.\n- Ask.\n\nThese skills are optional.\n"},
        {"skills/checkin/SKILL.md": skill("checkin", "The chat has the native slash command `/checkins`.")},
        {SORT: skill("sort", "Creates:\n\n- `references/plan.md`\n")},
        {SORT: skill("sort", "See `references/plan.md`, which\nwas deleted in May.")},
        {
            SORT: skill("sort", "See `references/plan.md`."),
            "skills/seal/SKILL.md": skill("seal", 'Run `cp a "$PROJECT_PATH/references/plan.md"`.'),
        },
        {GUIDE: 'Link like so:\n\n- "See [zones](zones.md) for more"\n'},
        {GUIDE: "```markdown\nYou should see:\n```\nHello\n```\n\n[Zones](zones.md)\n```\n"},
        {**PLUGIN, GUIDE: "```sh\ncd ~/.claude/skills\nhead ~/.claude/skills/sort/rates.md\n```"},
        {SORT: skill("sort", 'Point upwards: "See the [root file](../../CHANGELOG.md) for more"')},
        {GUIDE: "![build](https://img.shields.io/a)\n\nSee [how](CONTRIBUTING.md).", "CONTRIBUTING.md": ""},
        {GUIDE: "## Easy CLA {.plain}\n\nSee [above](#easy-cla)."},
        {GUIDE: "See [Linux](tool-name-linux.md)."},
        {"skills/jobs-to-do/SKILL.md": skill("jobs-to-do"), "CLAUDE.md": "This skill finds the **job-to-do** in it."},
        {**PLUGIN, SORT: skill("sort", "Hand it `agents/clerk.md`."), "agents/clerk.md": "Sort it."},
        {
            SORT: skill(
                "sort", "Read `state/mail-run.json`.\n\nWrite it all (a, b, c, d, e, f) to `state/mail-run.json`."
            ),
            "skills/seal/SKILL.md": skill("seal", "Write `state/parcel-run.json`."),
        },
        {
            **PLUGIN,
            SORT: skill("sort", "Read `state/mail-run.json`."),
            "skills/seal/SKILL.md": skill("seal", "Write `state/parcel-run.json`."),
            "scripts/watch.py": "open('mail-run.json', 'w')",
        },
        {**PLUGIN, SORT: skill("sort", "Dots go. For example, `kit.git.add` becomes `/kit:git-add`.")},
        {**PLUGIN, SORT: skill("sort", "Use `kit:embed`.\n\n```go\n//kit:embed a.sql\n```")},
        {"skills/sort-mails/SKILL.md": skill("sort-mails", "Run `/sort-mail`.", "Triggers on '/sort-mail' too.")},
        {".claude/skills/memo/SKILL.md": skill("memo", '```sh\nRUN="$1"\n```')},
        {SORT: skill("sort", "Read `~/.claude/skills/sort/lessons.md`.")},
        {SORT: skill("sort", "- `references/a.md` OR `docs/a.md`")},
        {GUIDE: "```yaml\n# Sample\n```python\nrun()\n```\nSee [forms](references/forms.md).\n```\n"},
        {GUIDE: "````xml\n<a>\n```python\nrun()\n````\n\nSee [forms](references/forms.md).\n````\n"},
        {GUIDE: "Generate these:\n\n```\nout/\n└── zones.md\n```\n\nIts index has [zones](./zones.md)."},
        {GUIDE: "<postal_zones>\nTwo.\n</postal_zones>\n\nSee [zones](#postal_zones)."},
        {**PLUGIN, SORT: skill("sort", '"Then run `/kit:plan`" (future)')},
        {".claude/skills/memo/SKILL.md": skill("memo", "```sh\nrg -r X  # knows $1\n```")},
        {**PLUGIN, "commands/go.md": "Be `agents/clerk.md`.", "agents/clerk.md": "---\nname: clerk\n---\n"},
        {
            "skills/make-subagent/SKILL.md": skill("make-subagent", 'subagent_type: "mail-clerks"'),
            ".claude/agents/mail-clerk.md": skill("mail-clerk"),
        },
        {
            ".claude/skills/memo/SKILL.md": skill(
                "memo", "```!\ndate\n```\n\n```!\ndate\n```\n\n```sh\nls\n```\n\n```\na\n```"
            )
        },
        {SORT: skill("sort", "See [zones](references/zones.md) if it exists.")},
        {SORT: skill("sort", 'Run `cat "${CLAUDE_SKILL_DIR}/zones.md" || echo none`.')},
        {**PLUGIN, "CLAUDE.md": "| Command | State |\n|---|---|\n| `/kit:weigh` | **Legacy** |"},
        {SORT: skill("sort", "`npx skills add acme/kit --skill sort-all`"), "CLAUDE.md": "Use the `sort-all` skill."},
        {"CLAUDE.md": "Use the `sort-all` skill, one of two external skills."},
        {
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
            "kit/agents/clerk.md": skill("clerk", "Read `.claude/skills/vitest/SKILL.md`."),
        },
        {**PLUGIN, "skills/plugin-tips/SKILL.md": skill("plugin-tips", "`source ${CLAUDE_PLUGIN_ROOT}/lib/a.sh`")},
        {SORT: skill("sort", "Read `_kit/skills/sort/flow.md`."), ".gitignore": "/_kit/"},
        {
            ".claude/agents/README.md": "Read `.claude/agents/clerk.md` in the prompt.",
            ".claude/agents/clerk.md": "Sort.",
        },
        {
            **PLUGIN,
            "skills/plugin-tips/SKILL.md": skill("plugin-tips", "Read `more.md`."),
            "skills/plugin-tips/more.md": "Use `${CLAUDE_PLUGIN_ROOT}/server.js`.",
        },
        {GUIDE: "- [Zones](zones.md) - All the zones (coming soon)"},
        {SORT: skill("sort", "Run `sort --with skills/sort/assets/custom_rates.yaml`.")},
        {"examples/app/.claude/skills/sort/SKILL.md": skill("sort", "Sort it.")},
        {**PLUGIN, "CLAUDE.md": "Run `/kit:weigh`? That command is gone for good."},
        {**PLUGIN, SORT: skill("sort", "Run `node ${CLAUDE_PLUGIN_ROOT}/dist/cli.js`.")},
        {GUIDE: "```markdown\n## Tree\n\n```\na -> b\n```\n\n[Zones](zones.md)\n```\n"},
        {SORT: skill("sort", "Use `/sort references/letter.md` for one file.")},
        {**PLUGIN, "CLAUDE.md": "Run `/kit:weigh`, a subcommand (not a plugin skill)."},
        {SORT: skill("sort", "- `references/a.md`: it lives in the `/review` skill.")},
        {SORT: skill("sort", "```yaml\n- run: python scripts/ci.py\n```"), "skills/sort/scripts/a.py": ""},
        {".claude/skills/memo/SKILL.md": skill("memo", "```sh\nawk '{print $1,$11}' log\n```")},
        {SORT: skill("sort", "- Read the guides (`references/a.md`, `references/b.md`, etc.)")},
        {SORT: skill("sort", "Use the tool, which replaces `references/a.md`.")},
        {**PLUGIN, "CLAUDE.md": "# Kit\n\n## Future Enhancements\n\n- Run `/kit:weigh`."},
        {**PLUGIN, "CLAUDE.md": "Run `/kit:weigh` (if command exists)."},
        {"CLAUDE.md": "Read `skills/before going on./SKILL.md`."},
        {
            ".claude/skills/a/SKILL.md": skill(
                "a", "See `app/b/SKILL.md`.", "Sorts incoming letters by sender and weight."
            ),
            "app/b/SKILL.md": skill("b", description="Sorts incoming letters by sender and weight."),
        },
        {GUIDE: "It is `/Users/.../post/skills/sort/rates.md`."},
        {".claude/skills/memo/SKILL.md": skill("memo", '```sh\n# Take the user input\necho "$1"\n```')},
        {
            "mail/.claude-plugin/plugin.json": '{"name": "mail"}',
            "mail/skills/seal/SKILL.md": skill("seal", "See [the manual](../../../docs/wax.md)."),
            "docs/wax.md": "",
        },
        {
            ".claude/skills/memo/SKILL.md": skill("memo", "| A | B |\n| --- | --- |"),
            ".agents/skills/memo/SKILL.md": skill("memo", "| A     | B |\n| ----- | --- |"),
        },
    ],
)
def test_what_is_no_fault(repo, files):
    assert levels(repo.write({SORT: skill("sort", "Read `rates.md`."), **files})) == []


def test_a_changelog_has_sections_of_its_own(repo):
    repo.write({**PLUGIN, SORT: skill("sort", "## Changelog\n\n### 2.0\n\nRun `/kit:weigh`.")})
    assert levels(repo) == [("unknown-skill-mentioned", "note")]
    repo.write({SORT: skill("sort", "## Changelog\n\n## Steps\n\nRun `/kit:weigh`.")})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]


@pytest.mark.parametrize(("count", "level"), [(9, "warn"), (10, "note")])
def test_a_skill_may_write_all_its_links_from_its_root(repo, count, level):
    repo.write({SORT: skill("sort"), "skills/sort/guides/zones.md": "See [zones](guides/zones.md).\n" * count})
    assert levels(repo) == [("link-unresolved", level)] * count


def test_a_file_at_the_root_does_not_make_an_imagined_project_real(repo):
    cases = [{"id": number, "prompt": "Go", "files": [f"src/{number}.py", "AGENTS.md"]} for number in (1, 2)]
    repo.write({SORT: skill("sort"), "skills/sort/evals/evals.json": json.dumps({"evals": cases}), "AGENTS.md": ""})
    assert levels(repo) == [("fixture-missing", "note")] * 2


def test_a_manifest_is_told_where_its_skill_is(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "skills": ["./sort"]}', SORT: skill("sort")})
    messages = [each.message for each in skillvow.check(repo).findings]
    assert messages == ["ships ./sort, which does not exist there; the skill is in skills/sort"]


def test_a_link_after_a_sample_is_followed(repo):
    assert levels(repo.write({SORT: skill("sort", "````md\n```sh\nls\n```\n````\n\nSee [zones](zones.md).")})) == [
        ("link-broken", "fail")
    ]


def test_the_instructions_may_lead_to_a_skill_that_lies_too_deep(repo):
    path = ".claude/skills/post/sort/SKILL.md"
    hub = ".claude/skills/hub/SKILL.md"
    assert levels(repo.write({path: skill("sort")})) == [("skill-not-loaded", "fail")]
    assert levels(repo.write({"spec/config.yaml": "read: post/sort"})) == [("skill-not-loaded", "note")]
    repo.write({"spec/config.yaml": "", hub: skill("hub", "See `post/sort/`.")})
    assert levels(repo) == [("skill-not-loaded", "note")]
    assert levels(repo.write({hub: skill("hub"), "AGENTS.md": f"For mail, read `{path}`."})) == [
        ("skill-not-loaded", "note")
    ]


@pytest.mark.parametrize(
    ("folder", "level"),
    [
        ("plugin-template/skills/a", "note"),
        ("kit/test-output/a", "note"),
        ("examples/a", "note"),
        ("examples", "fail"),
        ("skills/examples/a", "fail"),
    ],
)
def test_a_sample_beside_the_real_skills(repo, folder, level):
    assert levels(repo.write({f"{folder}/SKILL.md": "# A"})) == [("frontmatter-missing", "fail")]
    assert levels(repo.write({SORT: skill("sort")})) == [("frontmatter-missing", level)]


def test_a_marketplace_may_offer_a_sample(repo):
    listing = {"name": "m", "owner": {"name": "Post"}, "plugins": [{"name": "kit", "source": "./examples/kit"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(listing), SORT: skill("sort")})
    assert levels(repo.write({"examples/kit/skills/a/SKILL.md": "# A"})) == [("frontmatter-missing", "fail")]


def test_an_archived_skill_takes_no_name_and_no_query(repo):
    text = skill("sort", description="Sorts incoming letters by sender and weight.")
    repo.write({".agents/skills/sort/SKILL.md": text, ".agents/skills/archive/old/SKILL.md": text})
    assert {level for _, level in levels(repo)} <= {"note"}


@pytest.mark.parametrize("folder", ["src/post/roles/a", "kit/snippets/a"])
def test_a_program_may_read_frontmatter_by_its_own_rules(repo, folder):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/sort/SKILL.md": skill("sort")})
    repo.write({f"{folder}/SKILL.md": skill("a", description="Sorts: the mail")})
    assert levels(repo) == [("frontmatter-invalid", "note")]


def test_a_block_that_looks_for_its_own_folder_is_told_of_the_variable(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", '```sh\ncd "$(dirname "$0")"\n```')})
    [found] = skillvow.check(repo).findings
    assert "write `${CLAUDE_SKILL_DIR}`" in found.message


def test_a_plugin_may_give_its_commands_to_codex_as_skills(repo):
    repo.write({**PLUGIN, "commands/sort.md": "Sort.", "skills/from-commands/sort/SKILL.md": skill("sort")})
    assert levels(repo) == [("skill-not-loaded", "fail")]
    repo.write({".codex-plugin/plugin.json": '{"name": "kit", "skills": "./skills/"}'})
    assert levels(repo) == [("skill-not-loaded", "note")]


def test_a_plugin_may_leave_all_its_names_to_the_folders(repo):
    repo.write({**PLUGIN, SORT: "---\ndescription: Sorts.\n---\n"})
    assert levels(repo) == [("name-invalid", "warn")]
    repo.write({f"skills/{name}/SKILL.md": f"---\ndescription: Does {name}.\n---\n" for name in ("seal", "weigh")})
    assert levels(repo) == [("name-invalid", "note")] * 3


def test_a_dollar_in_single_quotes_is_no_parameter_of_the_shell(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "```sh\ngrep '$6$' shadow\n```")})
    [found] = skillvow.check(repo).findings
    assert "Write `\\$6`" in found.message


def test_an_agent_that_is_called_needs_a_description_though_its_path_is_named(repo):
    repo.write(
        {".claude/agents/clerk.md": "Sort.", SORT: skill("sort", "`subagent_type: clerk` is `agents/clerk.md`.")}
    )
    assert levels(repo) == [("agent-invalid", "warn")]


def test_a_server_that_users_add_by_hand_has_plain_tool_names(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.mcp.json": '{"post": {"command": "a"}}'})
    repo.write({"kit/agents/clerk.md": skill("clerk", extra="tools: mcp__post__send\n")})
    assert levels(repo) == [("unknown-agent", "warn")]
    assert levels(repo.write({"kit/README.md": "`claude mcp add --transport sse post $URL`"})) == []


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({".claude/skills/kit/a/SKILL.md": skill("a", description="Consumer-side template.")}, "skill-not-loaded"),
        ({"skills/sort_mail/SKILL.md": skill("sort-mail")}, "name-mismatch"),
    ],
)
def test_what_is_only_a_note(repo, files, code):
    assert levels(repo.write(files)) == [(code, "note")]


def test_a_skills_name_shows_its_topic_as_well_as_its_folder(repo):
    repo.write({**PLUGIN, "skills/tips/SKILL.md": skill("plugin-tips", "`source ${CLAUDE_PLUGIN_ROOT}/lib/a.sh`")})
    assert levels(repo) == [("name-mismatch", "warn")]


def test_a_sample_of_frontmatter_is_not_the_skills_own(repo):
    repo.write({SORT: "# Sort\n\n```yaml\n---\nname: a\ndescription: b\n---\n```\n"})
    assert [each.message for each in skillvow.check(repo).findings] == ["has no frontmatter"]


def test_a_guides_link_to_the_readme_beside_it_does_not_mean_the_repositorys(repo):
    repo.write({SORT: skill("sort"), "skills/sort/zones/a.md": "[Back](./README.md)", "README.md": ""})
    assert [each.message for each in skillvow.check(repo).findings] == ["links to ./README.md, which does not exist"]


def test_a_folder_of_skills_at_the_top_is_for_installers_too(repo):
    repo.write({".post-skills/a/SKILL.md": skill("a", description="Sorts: the mail")})
    assert levels(repo) == [("frontmatter-invalid", "fail")]
