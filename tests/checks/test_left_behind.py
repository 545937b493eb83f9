"""A line that stood while a skill, file or folder was there still means it, however the line is worded."""

import pytest

import skillvow

from support import levels, skill

MEMO = ".claude/skills/memo/SKILL.md"
SEND_MAIL = ".claude/skills/send-mail"


def after_deleting(repo, path, body):
    repo.write({MEMO: skill("memo", body), f"{SEND_MAIL}/SKILL.md": skill("send-mail")})
    repo.write({".claude/skills/memo/stamp.py": "", "src/post/rates.py": "", "data/post/rates.csv": ""}).commit()
    repo.git("rm", "-r", path)
    return repo.commit()


@pytest.mark.parametrize(
    "body",
    [
        "The rest is up to `send-mail`.",
        "Not for parcels (use send-mail).",
        "- **send-mail** posts it",
        "It goes through the send-mail skill.",
    ],
)
def test_a_deleted_skill_is_missed(repo, body):
    assert levels(after_deleting(repo, SEND_MAIL, body)) == [("unknown-skill-mentioned", "warn")]


@pytest.mark.parametrize("body", ["Import it from `send-mail`.", "We use send-mail scripts.", "Not `send-mail`."])
def test_a_deleted_skills_name_may_mean_something_else(repo, body):
    assert levels(after_deleting(repo, SEND_MAIL, body)) == []


def test_the_path_of_a_deleted_skill_is_one_fault(repo):
    assert levels(after_deleting(repo, SEND_MAIL, f"The rules: `{SEND_MAIL}/SKILL.md`")) == [("file-missing", "warn")]


def test_a_file_may_have_the_name_of_a_deleted_skill(repo):
    repo.write({"bin/send-mail.sh": ""})
    assert levels(after_deleting(repo, SEND_MAIL, "The rest is up to `send-mail`.")) == []


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (SEND_MAIL, "This took over from `send-mail`."),
        (".claude/skills/memo/stamp.py", "This took over from `stamp.py`."),
        ("src/post", "This took over from `src/post/`."),
    ],
)
def test_a_line_that_came_later_knows_of_the_loss(repo, path, body):
    after_deleting(repo, path, "Write it.").write({MEMO: skill("memo", body)})
    assert levels(repo.commit()) == []


def test_a_change_that_deletes_a_skill_fails_for_a_bare_name(repo):
    after_deleting(repo, SEND_MAIL, "For parcels, use send-mail instead.")
    found = skillvow.verify(repo, since="HEAD~").findings
    assert [(each.path, each.subject) for each in found if each.level == "fail"] == [(MEMO, "send-mail")]


@pytest.mark.parametrize("body", ["`stamp.py` で切手を貼る。", "```sh\npython stamp.py --all\n```"])
def test_a_skills_own_deleted_file_is_missed(repo, body):
    [found] = skillvow.check(after_deleting(repo, ".claude/skills/memo/stamp.py", body)).findings
    assert (found.level, found.message) == ("warn", "names stamp.py, which was deleted or moved")


def test_a_bare_name_finds_its_file_in_another_folder(repo):
    repo.write({".claude/skills/memo/scripts/stamp.py": ""})
    assert levels(after_deleting(repo, ".claude/skills/memo/stamp.py", "It all hangs on `stamp.py`.")) == []


def test_a_deleted_folder_of_code_is_missed(repo):
    [found] = skillvow.check(after_deleting(repo, "src/post", "The rates are in `src/post/`.")).findings
    assert (found.level, found.message) == ("warn", "names src/post/, which was deleted or moved")


def test_a_folder_of_data_may_be_empty_for_now(repo):
    assert levels(after_deleting(repo, "data/post", "The rates are in `data/post/`.")) == []


@pytest.mark.parametrize("body", ["- `src/post/rates.py` (now `src/fees.py`)", "Flag `src/post/rates.py` as obsolete."])
def test_a_line_may_know_that_a_file_is_gone(repo, body):
    assert levels(after_deleting(repo, "src/post", body)) == []


def in_a_plugin(repo, body):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/memo/SKILL.md": skill("memo", body)})
    repo.write({"kit/agents/mail-clerk.md": skill("mail-clerk"), "kit/commands/post-all.md": "Post."})
    return repo.write({"kit/shared/rates.md": ""}).commit()


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("kit/agents", "| Filing | `mail-clerk` |", "unknown-agent"),
        ("kit/agents", "Escalate to @mail-clerk.", "unknown-agent"),
        ("kit/agents", "判定は mail-clerk agent が行う。", "unknown-agent"),
        ("kit/commands", "Afterwards comes /post-all.", "unknown-agent"),
        ("kit/shared", "詳細: `shared/rates.md`", "file-missing"),
    ],
)
def test_a_deleted_part_of_a_plugin_is_missed(repo, path, body, code):
    in_a_plugin(repo, body).git("rm", "-r", path)
    assert levels(repo.commit()) == [(code, "warn")]


@pytest.mark.parametrize("subject", ["Move the clerk to the shared plugin", "Defer to upstream"])
def test_an_agent_may_now_come_from_elsewhere(repo, subject):
    in_a_plugin(repo, "| Filing | `mail-clerk` |").git("rm", "-r", "kit/agents")
    repo.git("commit", "-m", subject)
    assert levels(repo) == []


def test_an_agent_may_have_become_a_skill(repo):
    in_a_plugin(repo, "| Filing | `mail-clerk` |").git("rm", "-r", "kit/agents")
    assert levels(repo.write({"kit/skills/mail-clerk/SKILL.md": skill("mail-clerk")}).commit()) == []


def test_a_file_that_users_now_make_from_a_template_is_not_missed(repo):
    repo.write({"src/rates.example.py": ""})
    assert levels(after_deleting(repo, "src/post", "The rates are in `src/post/rates.py`.")) == []


def test_a_name_that_only_shows_a_spelling_is_not_missed(repo):
    assert levels(after_deleting(repo, SEND_MAIL, "Prefer kebab-case for folders (`send-mail`).")) == []


def test_a_page_that_became_a_skill_is_pointed_to(repo):
    repo.write({MEMO: skill("memo", "Read `.claude/skills/seal.md`."), ".claude/skills/seal.md": "Seal."}).commit()
    repo.git("rm", ".claude/skills/seal.md")
    [found] = skillvow.check(repo.write({".claude/skills/seal/SKILL.md": skill("seal")}).commit()).findings
    assert found.message.endswith("did you mean .claude/skills/seal/SKILL.md?")


@pytest.mark.parametrize(("verb", "expected"), [("Reset", []), ("Print", [("file-missing", "warn")])])
def test_a_log_that_the_skill_resets_need_not_be_there(repo, verb, expected):
    repo.write({"skills/sort/SKILL.md": skill("sort", f"{verb} `tally.txt`."), "skills/sort/tally.txt": "0"}).commit()
    repo.git("rm", "skills/sort/tally.txt")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(("title", "expected"), [("Examples", []), ("Steps", [("file-missing", "warn")])])
def test_an_example_lists_source_files_in_a_shells_block(repo, title, expected):
    repo.write(
        {MEMO: skill("memo", f"## {title}\n\n```bash\nsrc/post/zones.ts\n```\n"), "src/post/zones.ts": ""}
    ).commit()
    repo.git("rm", "src/post/zones.ts")
    assert levels(repo.commit()) == expected


def test_a_fixture_may_name_a_lost_skill(repo):
    repo.write({MEMO: skill("memo", "Run `/send-mail`."), f"{SEND_MAIL}/SKILL.md": skill("send-mail")})
    repo.write({".claude/skills/memo/fixtures/letter.md": "Written by /send-mail."}).commit().git("rm", "-r", SEND_MAIL)
    assert [each.path for each in skillvow.check(repo.commit()).findings] == [MEMO]


def test_a_line_gives_a_lost_skills_new_name(repo):
    repo.write({MEMO: skill("memo"), f"{SEND_MAIL}/SKILL.md": skill("send-mail")}).commit().git("rm", "-r", SEND_MAIL)
    assert levels(repo.write({"CLAUDE.md": "The `send-mail` skill is now `memo`."}).commit()) == []
