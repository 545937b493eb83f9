"""What looks like a plugin's broken path or call, until another line or file explains it."""

import json

import pytest

from support import levels, skill

PLUGIN = {"kit/.claude-plugin/plugin.json": '{"name": "post-kit"}', "kit/scripts/tally.py": ""}
SORT = "kit/skills/sort/SKILL.md"
RUN = "\n\n```bash\npython scripts/tally.py\n```"
NOT_SHIPPED = [("file-not-shipped", "warn")]


@pytest.mark.parametrize(
    ("lead", "found"),
    [
        ("Count them:", NOT_SHIPPED),
        ("For maintainers, before a release:", []),
        ("Run the user's project's own script:", []),
        ("Resolve `scripts/` two levels above this file.", []),
        ("在插件根目录下运行：", []),
    ],
)
def test_the_page_says_where_a_script_runs(repo, lead, found):
    assert levels(repo.write(PLUGIN | {SORT: skill("sort", lead + RUN)})) == found


@pytest.mark.parametrize("body", [RUN, "Run `python ~/.claude/scripts/tally.py`."])
def test_a_command_of_the_plugin_copies_the_script(repo, body):
    assert levels(repo.write(PLUGIN | {SORT: skill("sort", body)})) == NOT_SHIPPED
    assert levels(repo.write({"kit/commands/setup.md": 'Run `cp -r "${CLAUDE_PLUGIN_ROOT}/scripts" "$TARGET"`.'})) == []


@pytest.mark.parametrize("lead", ["手动方式：", "After `scripts/install.sh`:"])
def test_the_page_explains_a_manual_install(repo, lead):
    body = "Run `sh ~/.claude/skills/sort/a.sh`."
    assert levels(repo.write(PLUGIN | {SORT: skill("sort", body), "kit/skills/sort/a.sh": ""})) == NOT_SHIPPED
    assert levels(repo.write({SORT: skill("sort", f"{lead} {body}")})) == []


@pytest.mark.parametrize(
    "files",
    [
        {".claude/settings.json": '{"enabledPlugins": {"post@acme": true}}'},
        {"kit/.claude-plugin/plugin.json": '{"name": "post-kit", "dependencies": ["post@acme"]}'},
        {SORT: skill("sort", "If it is installed, call `Skill(post:stamp)`.")},
    ],
)
def test_a_similar_prefix_is_another_plugins(repo, files):
    repo.write(PLUGIN | {SORT: skill("sort", "Call `Skill(post:stamp)`."), "kit/skills/stamp/SKILL.md": skill("stamp")})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write(files)) == []


@pytest.mark.parametrize(
    "body",
    [
        "Paths are relative to `../post/`.\n\n## Steps\n\nRead `references/postal-codes.md`.",
        "Load the `post` skill first.\n\n## Steps\n\nRead `references/postal-codes.md`.",
        "## From post\n\n### Codes\n\nRead `references/postal-codes.md`.",
        "Read `references/postal-codes.md` in the parent skill.",
        "`atlas` スキルの `references/maps.md` を参照。",
        "**Effect**: `references/rates.md` deleted; see the log.",
    ],
)
def test_a_guide_is_said_to_be_another_skills_or_gone(repo, body):
    repo.write({"skills/post/SKILL.md": skill("post"), "skills/post/references/postal-codes.md": ""})
    repo.write({"skills/sort/SKILL.md": skill("sort", body), "skills/sort/references/own.md": ""})
    assert [each for each in levels(repo) if each[1] != "note"] == []


def test_a_folder_has_the_name_of_an_agent(repo):
    repo.write(
        {".claude/agents/docs.md": skill("docs"), ".claude/skills/a/SKILL.md": skill("a", "Use `/docs` for it.")}
    )
    assert levels(repo) == []


def test_a_list_gives_the_source_of_its_skills(repo):
    body = "Use the `post-design` skill.\n\n- `post-design`, `maps`: `github.com/acme/skills`"
    repo.write({f"skills/post-{name}/SKILL.md": skill(f"post-{name}") for name in ("stamp", "weigh")})
    assert levels(repo.write({"skills/post-sort/SKILL.md": skill("post-sort", body)})) == []


def test_a_quoted_message_tells_the_user_to_invoke_a_skill(repo):
    repo.write({"skills/send/SKILL.md": skill("send", extra="disable-model-invocation: true\n")})
    repo.write({"skills/sort/SKILL.md": skill("sort", "1. Print this:\n\n   > Done. Next: invoke /send for the rest")})
    assert levels(repo) == []


def test_a_comment_says_that_the_description_is_left_out(repo):
    repo.write({".claude/skills/a/SKILL.md": "---\nname: a\n# Internal, so no description\n---\nSort."})
    assert levels(repo) == [("description-invalid", "note")]


def test_an_entry_only_bundles_other_plugins(repo):
    entries = [
        {"name": "post-kit", "source": "./kit"},
        {"name": "all", "source": "./all", "dependencies": ["post-kit"]},
    ]
    marketplace = json.dumps({"name": "shop", "owner": {"name": "Acme"}, "plugins": entries})
    repo.write(PLUGIN | {SORT: skill("sort"), ".claude-plugin/marketplace.json": marketplace, "all/README.md": "All."})
    assert levels(repo) == []


def test_a_router_lists_the_folder_of_a_renamed_skill(repo):
    repo.write(PLUGIN | {SORT: skill("sort"), "kit/skills/stamp/stamp.md": skill("stamp")})
    assert levels(repo) == [("skill-not-loaded", "warn")]
    assert levels(repo.write({SORT: skill("sort", "| Stamps | `stamp/` |")})) == [("skill-not-loaded", "note")]


def test_a_page_gives_the_path_for_each_kind_of_install(repo):
    body = "```sh\ncp .agents/skills/sort/form.md .\n# or\ncp .claude/skills/sort/form.md .\n```"
    assert levels(repo.write(PLUGIN | {SORT: skill("sort", body), "kit/skills/sort/form.md": ""})) == []


def test_a_command_tests_the_variable_that_holds_a_path(repo):
    body = '```sh\nS="${CLAUDE_SKILL_DIR}/extra.sh"; [ -x "$S" ] && sh "$S"\n```'
    assert levels(repo.write(PLUGIN | {SORT: skill("sort", body)})) == []


def test_a_template_names_an_agent_that_its_copy_will_have(repo):
    repo.write({".claude/agents/mail-clerk.md": skill("mail-clerk"), ".claude/skills/a/SKILL.md": skill("a")})
    assert levels(repo.write({".claude/skills/a/tmpl-skill.md": '`subagent_type`: `"go-mail-clerk"`'})) == []


def test_a_whole_repository_is_copied_among_the_skills(repo):
    repo.write({"skills/maps/SKILL.md": skill("maps", "[Bays](#bays)"), "skills/sort/SKILL.md": skill("sort")})
    assert levels(repo) == [("anchor-missing", "warn")]
    repo.write({f"skills/maps/{name}": "Maps." for name in ("LICENSE", "README.md", ".github/FUNDING.yml")})
    assert levels(repo) == [("anchor-missing", "note")]
