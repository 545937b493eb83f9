"""What is harmless or chosen on an old line is a warning only while it is new."""

import pytest

import skillvow

from support import levels, skill

MEMO = ".claude/skills/memo/SKILL.md"
CLERK = ".claude/agents/clerk.md"
SCRIPT = ".claude/skills/memo/scripts/jot.sh"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}


def after(repo, commits):
    repo.commit()
    for _ in range(commits):
        repo.git("commit", "--quiet", "--allow-empty", "-m", "Work")
    return repo


def agent(description):
    return f"---\nname: clerk\ndescription: {description}\n---\nSort.\n"


def test_a_line_is_new_for_five_commits(repo):
    assert levels(after(repo.write({MEMO: skill("write-notes")}), 4)) == [("name-mismatch", "warn")]
    assert levels(after(repo, 0)) == [("name-mismatch", "note")]


@pytest.mark.parametrize(
    ("files", "code", "later"),
    [
        ({CLERK: agent("Sorts. Example: a letter")}, "agent-invalid", "note"),
        ({CLERK: agent("Sorts.\n\n<example>\nuser: a\n</example>")}, "agent-invalid", "warn"),
        ({".cursor/agents/clerk.md": agent("Sorts. Example: a letter")}, "agent-invalid", "warn"),
        ({CLERK: "Sort.", ".claude/agents/chief.md": skill("chief", "Follow clerk.md.")}, "agent-invalid", "note"),
        ({CLERK: "Sort."}, "agent-invalid", "warn"),
        ({MEMO: skill("memo", f"Run `/Users/mira/post/{SCRIPT}`."), SCRIPT: ""}, "file-not-shipped", "note"),
        ({MEMO: "\ufeff" + skill("memo")}, "host-quirk", "note"),
        ({"skills/memo/SKILL.md": "\ufeff" + skill("memo")}, "host-quirk", "warn"),
        ({MEMO: skill("memo", "```sh\n./scripts/jot.sh\n```\n"), SCRIPT: ""}, "script-not-executable", "note"),
        (
            {MEMO: skill("memo", "!`./scripts/jot.sh`", extra="allowed-tools: Bash\n"), SCRIPT: ""},
            "script-not-executable",
            "warn",
        ),
        ({MEMO: skill("memo"), ".agents/skills/memo/SKILL.md": skill("memo", "Wait.")}, "mirror-differs", "note"),
        (
            PLUGIN | {"README.md": "For Cowork.", "skills/a/SKILL.md": skill("a", description="Sorts <file>.")},
            "host-quirk",
            "note",
        ),
    ],
)
def test_the_level_once_it_is_old(repo, files, code, later):
    assert levels(after(repo.write(files), 0)) == [(code, "warn")]
    assert levels(after(repo, 5)) == [(code, later)]


@pytest.mark.parametrize(
    ("link", "level"),
    [
        ("../../../build/rules/post.bzl", "note"),
        ("../../docs/rates.md", "warn"),
        ("../../../docs/zones.md", "warn"),
    ],
)
def test_an_old_link_out_of_a_skill_needs_a_sign_that_it_means_this_repository(repo, link, level):
    repo.write({MEMO: skill("memo", f"See [it]({link})."), "docs/rates.md": "", "docs/zones.md": "Far"}).commit()
    repo.git("rm", "docs/zones.md")
    assert levels(after(repo, 20)) == [("link-unresolved", level)]


def test_an_old_link_from_the_skills_root_is_one_that_an_agent_follows(repo):
    repo.write({MEMO: skill("memo", "Read `guides/a.md`."), ".claude/skills/memo/guides/b.md": ""})
    repo.write({".claude/skills/memo/guides/a.md": "See [b](guides/b.md)."})
    assert levels(repo) == [("link-unresolved", "warn")]
    assert levels(after(repo, 5)) == [("link-unresolved", "note")]


def test_old_instructions_may_lead_to_a_skill_from_elsewhere(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo"), "AGENTS.md": "Read `skills/draw-charts/SKILL.md` first."})
    assert levels(repo) == [("unknown-skill-invoked", "fail")]
    assert levels(after(repo, 20)) == [("unknown-skill-invoked", "note")]


def test_a_lesson_on_skills_names_some_that_were_never_here(repo):
    lesson = skill("skill-authoring", "Use the `send-mails` skill.")
    repo.write({"skills/send-mail/SKILL.md": skill("send-mail"), "skills/skill-authoring/SKILL.md": lesson})
    assert "warn" not in dict(levels(after(repo, 20))).values()


def test_a_change_that_takes_the_execute_bit_is_warned_of(repo):
    repo.write({MEMO: skill("memo", "```sh\n./scripts/jot.sh\n```\n"), SCRIPT: ""})
    (repo.path / SCRIPT).chmod(0o755)
    after(repo, 5)
    (repo.path / SCRIPT).chmod(0o644)
    found = skillvow.check(repo.commit(), since="HEAD^").findings
    assert [(each.code, each.level) for each in found] == [("script-not-executable", "warn")]


def test_an_edit_of_one_old_copy_is_warned_of(repo):
    after(repo.write({MEMO: skill("memo"), ".agents/skills/memo/SKILL.md": skill("memo")}), 5)
    for path in (MEMO, ".agents/skills/memo/SKILL.md"):
        assert levels(repo.edit(path, "Do it.", "Wait.")) == [("mirror-differs", "warn")]
        repo.edit(path, "Wait.", "Do it.")


@pytest.mark.parametrize(("extra", "level"), [("", "note"), ("argument-hint: FILE\n", "warn")])
def test_an_old_dollar_matters_in_a_skill_that_takes_arguments(repo, extra, level):
    repo.write({MEMO: skill("memo", "```sh\nawk '{sum+=$1}'\n```", extra=extra)})
    assert levels(after(repo, 5)) == [("host-quirk", level)]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({MEMO: skill("memo", description="Jots: notes")}, "warn"),
        ({MEMO: skill("memo", description="Jots: notes"), ".github/copilot-instructions.md": ""}, "fail"),
        ({MEMO: skill("memo", description="'Jots")}, "fail"),
        ({"skills/memo/SKILL.md": skill("memo", description="Jots: notes")}, "fail"),
    ],
)
def test_old_frontmatter_fails_only_where_a_reader_may_refuse_it(repo, files, level):
    assert levels(repo.write(files)) == [("frontmatter-invalid", "fail")]
    assert levels(after(repo, 5)) == [("frontmatter-invalid", level)]


def test_a_short_history_shows_that_a_supporting_pages_link_is_old(repo):
    repo.write({MEMO: skill("memo"), ".claude/skills/memo/shared/rates.md": "See [zones](zones.md)."})
    assert levels(repo) == [("link-broken", "fail")]
    assert levels(after(repo, 5)) == [("link-broken", "note")]


def test_a_new_skill_may_follow_an_old_style_of_no_descriptions(repo):
    after(repo.write({f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\n---\nSort." for name in "abc"}), 5)
    repo.write({".claude/skills/d/SKILL.md": "---\nname: d\n---\nSort."})
    assert levels(repo) == [("description-invalid", "note")] * 4


@pytest.mark.parametrize(("package", "found"), [("2.3.0", [("manifest-mismatch", "warn")]), ("2.4.0", [])])
def test_a_plugin_lags_behind_its_package_only_if_they_used_to_agree(repo, package, found):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "version": "2.3.0"}', "skills/a/SKILL.md": skill("a")})
    after(repo.write({"package.json": f'{{"version": "{package}"}}'}), 5)
    assert levels(repo.write({"package.json": '{"version": "3.0.0"}'})) == found


@pytest.mark.parametrize("description", ["Sorts: letters", "Sorts. " * 160])
@pytest.mark.parametrize(
    ("install", "level"), [("cp -r skills/* ~/.claude/skills", "warn"), ("npx skills add", "fail")]
)
def test_an_old_skill_that_is_copied_for_claude_code_alone_loads_there(repo, description, install, level):
    repo.write({"skills/memo/SKILL.md": f"---\nname: memo\ndescription: {description}\n---\nJot."})
    after(repo.write({"README.md": f"Skills for Claude Code: `{install}`"}), 5)
    assert [each.level for each in skillvow.check(repo).findings] == [level]
