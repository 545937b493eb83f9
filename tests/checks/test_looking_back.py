"""A line that was written after a deletion may tell of it."""

import pytest

import skillvow

from support import codes, levels, skill

MEMO = ".claude/skills/memo/SKILL.md"
MENTIONED = [("unknown-skill-mentioned", "warn")]


def after_the_loss(repo, body):
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name) for name in ("send-mail", "stamp", "post")})
    repo.write({MEMO: skill("memo"), "src/post/rates.py": "", "src/post/zones.py": ""}).commit()
    repo.git("rm", "-r", ".claude/skills/send-mail", ".claude/skills/stamp", "src/post/rates.py")
    return repo.commit().write({MEMO: skill("memo", body)}).commit()


@pytest.mark.parametrize(
    "body",
    [
        "The `send-mail` skill (with its helpers) and the old hook were all removed in May.",
        "The `send-mail` / `weigh-mail` skills no longer exist.",
        "The old\n`weigh-mail` / `send-mail` skill folders went.",
        "Use /post.\n\n- `/stamp` -> `/post first-class`",
        'A worker may still send `"Read .claude/skills/send-mail/SKILL.md"`, kept for backward compatibility.',
        "# Memo\n\nReplaces three small skills (`weigh-mail`,\nthe `send-mail` skill and one more).",
        "Use /post.\n\n**Triggers**: `/send-mail`, mail it",
        "Use /post.\n\n`/fold` → `/memo`; `/send-mail` / `/weigh-mail` → `/post`.",
        "| Old | Now |\n|---|---|\n| `/post` | stays |\n| `/send-mail` | Merged into post |",
        "The diff has the deletion of `src/post/rates.py`.",
        "The rates were merged into the zones, so `src/post/rates.py` went.",
    ],
)
def test_it_counts_on_nothing(repo, body):
    assert [each for each in levels(after_the_loss(repo, body)) if each[1] != "note"] == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Once the drafts were removed, use the `send-mail` skill.", MENTIONED),
        ("If files were deleted, delegate to the `send-mail` skill.", MENTIONED),
        ("The Makefile was removed.\nPosting is up to the `send-mail` skill.", MENTIONED),
        ("The drafts were merged, so hand off to the `send-mail` skill.", MENTIONED),
        ("The `send-mail` skill lists deleted letters.", MENTIONED),
        ("The tiers were renamed. See `src/post/rates.py`.", [("file-missing", "warn")]),
        ("Once they were merged, read `.claude/skills/send-mail/SKILL.md`.", [("unknown-skill-invoked", "fail")]),
    ],
)
def test_an_order_still_counts_on_it(repo, body, expected):
    assert levels(after_the_loss(repo, body)) == expected


def test_an_older_line_cannot_tell_of_the_loss(repo):
    repo.write({MEMO: skill("memo", "Letters that were merged go to the `send-mail` skill.")})
    repo.write({".claude/skills/send-mail/SKILL.md": skill("send-mail")}).commit()
    repo.git("rm", "-r", ".claude/skills/send-mail")
    assert levels(repo.commit()) == MENTIONED


def test_a_deleted_command_is_no_trigger_of_a_skill(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "commands/post.md": "Post."})
    repo.write({"skills/memo/SKILL.md": skill("memo")}).commit().git("rm", "commands/post.md")
    assert levels(repo.commit().write({"skills/memo/SKILL.md": skill("memo", "**Trigger:** `/kit:post`")})) == MENTIONED


def test_a_line_that_only_moved_cannot_tell_of_the_loss(repo):
    repo.write({"CLAUDE.md": "Letters were merged by the `send-mail` skill.", MEMO: skill("memo")})
    repo.write({".claude/skills/send-mail/SKILL.md": skill("send-mail")}).commit()
    repo.git("rm", "-r", ".claude/skills/send-mail")
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    assert codes(skillvow.check(repo.commit(), since="HEAD~1"), "fail") == {"unknown-skill-invoked"}


@pytest.mark.parametrize(("loser", "was_there"), [("post", True), ("kit", False)])
def test_any_more_is_said_only_of_the_plugin_that_had_it(repo, loser, was_there):
    repo.write({f"{name}/.claude-plugin/plugin.json": f'{{"name": "{name}"}}' for name in ("post", "kit")})
    repo.write(
        {"post/skills/memo/SKILL.md": skill("memo", "Run `/post:weigh`."), f"{loser}/commands/weigh.md": "Weigh."}
    )
    repo.commit().git("rm", f"{loser}/commands/weigh.md")
    [found] = skillvow.check(repo.commit()).findings
    assert found.message.endswith("any more") == was_there


def test_a_message_says_why_a_new_line_fails_where_an_old_one_warns(repo):
    repo.write({MEMO: skill("memo")})
    for _ in range(7):
        repo.commit()
    [found] = skillvow.check(repo.write({MEMO: skill("memo", description="Sorts: mail")})).findings
    assert (found.level, found.message.endswith("but a new line fails")) == ("fail", True)
