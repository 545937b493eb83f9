"""A name or a path that leads nowhere is no fault where the page or the repository explains it."""

import json

import pytest

import skillvow

from support import levels, skill


@pytest.mark.parametrize(
    "line",
    [
        "Add the marker `# kit:version-check` to the hook.",
        "See the planned `kit:weigh-mail` skill.",
        "Offer a small `sort-mails` skill.",
        "Use neither `subagent_type=kit:a` nor `subagent_type=kit:clerk`: they do NOT EXIST.",
        "Note: `/kit:weigh-mail` was removed.",
        "Call `other:weigh-mail`.\n\nThen use the `weigh-mail` skill, and the `sort-mail` skill.",
        "If it is missing, offer to invoke `/sort-mail`.",
    ],
)
def test_a_name_that_the_page_explains(repo, line):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/memo/SKILL.md": skill("memo", line)})
    repo.write({"skills/sort-mail/SKILL.md": skill("sort-mail", extra="disable-model-invocation: true\n")})
    assert levels(repo) == []


def test_cases_that_work_on_their_authors_own_checkouts(repo):
    cases = [{"prompt": "Go.", "files": [f"/home/ada/{name}"]} for name in ("a", "b")]
    repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/evals/evals.json": json.dumps({"evals": cases})})
    assert levels(repo) == [("fixture-missing", "note")] * 2


@pytest.mark.parametrize(
    "files",
    [
        {"skills/a/SKILL.md": skill("a"), "dot_claude/skills/symlink_b": "../../.agents/skills/b\n"},
        {"skills/a/SKILL.md": skill("a", "| File |\n|---|\n| [One](./01-one.md) |\n| ... |\n")},
        {"skills/a/SKILL.md": skill("a", "- [One](./related1.md)")},
        {"skills/a/SKILL.md": skill("a", "Future additions may include:\n\n- `references/rates.md`")},
        {"skills/a/SKILL.md": skill("a", "## Source material\n\n- `references/rates.md`")},
        {
            "skills/a/SKILL.md": skill("a"),
            "skills/a-workspace/iteration-1/outputs/a/evals/evals.json": '{"skill_name": "a", "evals": [{"prompt": "Go.", "files": ["files/b.md"]}]}',
        },
        {"skills/a/SKILL.md": skill("a", "Read `references/stepN.md`.")},
        {"skills/a/SKILL.md": skill("a", "- `references/rates.md` (待创建)")},
        {"skills/a/SKILL.md": skill("a", "Files to create:\n\n- `references/rates.md`")},
        {"skills/a/SKILL.md": skill("a", "Read `references/rates.md`, or similar.")},
        {
            "skills/a/SKILL.md": skill("a", '```sh\nALL=(\n  "a/b.sh" # old (kept)\n  "./c.sh"\n)\n```'),
            "skills/a/c.sh": "",
        },
        {"skills/a/SKILL.md": skill("a", "Run `sh ${CLAUDE_SKILL_DIR}/b.sh`."), "skills/a/executable_b.sh": ""},
        {"skills/a/SKILL.md": skill("a", "```sh\ngit show main:b.ts > b.ts\n```\n\nSee [it](b.ts).")},
        {"skills/a/SKILL.md": skill("a", "## Check if already applied\n\nRead `references/b.md`.")},
        {"skills/a/SKILL.md": skill("a", "- ~~`references/rates.md`~~")},
        {
            "skills/a/SKILL.md": skill(
                "a", "| Guide | State |\n|---|---|\n| `references/rates.md` | **RETIRED** in May |"
            )
        },
        {"skills/a/SKILL.md": skill("a", "```sh\n# illustrative\nsh ${CLAUDE_SKILL_DIR}/run.sh\n```")},
        {"skills/a/SKILL.md": skill("a", "Run `sh ~/.claude/skills/a/upstream/run.sh`.")},
        {"skills/a/SKILL.md": skill("a", "Read `references/rates.md`."), "skills/a/references/rates.example.md": ""},
        {"skills/a/SKILL.md": skill("a", "Name them so. For example:\n\n- `references/rates.md`\n")},
        {".claude/skills/a/SKILL.md": skill("a", 'The file: `$0`\n\n```sh\ncd "$(dirname "$0")"\n```')},
        {
            ".claude/commands/a.md": "Read [it](../../skills/a/config.json).",
            "skills/a/SKILL.md": skill("a"),
            "config.json": "{}",
            ".gitignore": "skills/*/config.json\n",
        },
        {
            ".claude-plugin/plugin.json": '{"name": "kit"}',
            "skills/a/SKILL.md": skill("a", "Run `sh ~/.claude/skills/a/b.sh` or `sh ~/.agents/skills/a/b.sh`."),
            "skills/a/b.sh": "",
        },
        {
            ".claude-plugin/marketplace.json": json.dumps(
                {
                    "name": "m",
                    "owner": {"name": "A"},
                    "plugins": [{"name": "k", "source": "./", "skills": ["./skills/b"]}],
                }
            ),
            "skills/a/SKILL.md": skill("a", "Run `sh .claude/skills/b/c.sh`."),
            "skills/b/SKILL.md": skill("b"),
            "skills/b/c.sh": "",
        },
    ],
)
def test_a_path_that_is_a_sample_or_is_made_later(repo, files):
    assert levels(repo.write(files).commit()) == []


def test_a_skill_that_lies_too_deep_does_not_fail_for_its_name_too(repo):
    repo.write({".claude/skills/mail/sort/SKILL.md": "---\ndescription: Sorts.\n---\n", "CLAUDE.md": ""})
    assert levels(repo) == [("skill-not-loaded", "fail"), ("name-invalid", "note")]


@pytest.mark.parametrize(("verb", "expected"), [("Reply-all", []), ("Reply", [("description-collision", "warn")])])
def test_a_description_spells_out_the_longer_name(repo, verb, expected):
    text = "Post: {} to a letter (handles stamps, threading and envelopes automatically)."
    repo.write({"skills/post-reply/SKILL.md": skill("post-reply", description=json.dumps(text.format("Reply")))})
    repo.write({"skills/post-reply-all/SKILL.md": skill("post-reply-all", description=json.dumps(text.format(verb)))})
    assert levels(repo) == expected


def test_a_group_that_another_skill_reads_in_the_users_home(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/lore/tides/SKILL.md": skill("tides")})
    assert levels(repo) == [("skill-not-loaded", "fail")]
    repo.write({"skills/plan/SKILL.md": skill("plan", "The guides are in `~/.claude/skills/lore/`.")})
    assert levels(repo) == [("skill-not-loaded", "note")]


@pytest.mark.parametrize(("more", "level"), [({}, "note"), ({"version": "2"}, "warn"), ({"agents": "./a.md"}, "warn")])
def test_a_stray_manifest_may_add_nothing_to_its_entry(repo, more, level):
    entry = {"name": "kit", "source": "./kit", "version": "1"}
    repo.write(
        {".claude-plugin/marketplace.json": json.dumps({"name": "m", "owner": {"name": "A"}, "plugins": [entry]})}
    )
    repo.write({"kit/plugin.json": json.dumps({"name": "kit", "version": "1"} | more)})
    assert levels(repo) == [("manifest-invalid", level)]


def test_a_symlink_keeps_a_skills_old_name(repo):
    repo.write({"tm-sort-mail/SKILL.md": skill("tm-sort-mail"), "CLAUDE.md": "Use the `sort-mail` skill."})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.link("sort-mail", "tm-sort-mail")) == []


def test_a_skill_in_two_plugins_has_no_one_prefix_for_its_agent(repo):
    for name, expected in (("kit", [("unknown-agent", "warn")]), ("box", [])):
        repo.write(
            {
                f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name}),
                f"{name}/agents/clerk.md": skill("clerk"),
            }
        )
        assert levels(repo.write({f"{name}/skills/a/SKILL.md": skill("a", "subagent_type: clerk")})) == expected


def test_a_workflow_reads_a_prompt_by_its_path(repo):
    repo.write({".claude/skills/a/SKILL.md": skill("a"), ".claude/agents/clerk.md": "# Clerk"})
    assert levels(repo) == [("agent-invalid", "warn")]
    assert levels(repo.write({".claude/workflows/sort.md": "Follow .claude/agents/clerk.md."})) == []


def test_plain_skills_that_a_command_reads_by_their_paths(repo):
    repo.write(
        {f"skills/{name}/SKILL.md": "# Do it" for name in "abc"} | {".claude-plugin/plugin.json": '{"name": "kit"}'}
    )
    repo.write({"commands/go.md": "Read `${CLAUDE_PLUGIN_ROOT}/skills/a/SKILL.md`."})
    assert [(found.skill, found.level) for found in skillvow.check(repo).findings] == [
        ("b", "fail"),
        ("c", "fail"),
        ("a", "note"),
    ]
