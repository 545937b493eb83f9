"""What the repository once had tells a lost skill or file from one that was never its own."""

import json

import pytest

import skillvow

from support import levels, skill

MEMO = ".claude/skills/memo/SKILL.md"


@pytest.fixture
def old(repo):
    repo.write({MEMO: skill("memo"), ".claude/skills/send-mail/SKILL.md": skill("send-mail")})
    repo.write({f"src/post/{name}.py": "" for name in ("stamp", "weigh", "sort", "seal")}).commit()
    for _ in range(20):
        repo.git("commit", "--quiet", "--allow-empty", "-m", "Work")
    return repo


@pytest.mark.parametrize(
    ("name", "level"), [("draw-charts", "note"), ("send-mial", "warn"), ("mail-send", "warn"), ("send-mails", "warn")]
)
def test_a_skill_that_was_never_here_needs_a_name_like_ours(old, name, level):
    old.write({"CLAUDE.md": f"Use the `{name}` skill."})
    assert levels(old) == [("unknown-skill-mentioned", level)]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_skill_that_was_here_is_missed(old, is_committed):
    old.write({"CLAUDE.md": "Use the `send-mail` skill."}).git("rm", "-r", ".claude/skills/send-mail")
    if is_committed:
        old.commit()
    assert levels(old) == [("unknown-skill-mentioned", "warn")]


def test_a_shallow_clone_cannot_say_what_was_never_here(old, tmp_path_factory):
    old.write({"CLAUDE.md": "Use the `draw-charts` skill."}).commit()
    clone = tmp_path_factory.mktemp("clone")
    old.git("clone", "--quiet", "--depth=20", f"file://{old.path}", str(clone))
    assert levels(clone) == [("unknown-skill-mentioned", "warn")]


def test_a_reviewer_is_warned_of_a_name_that_the_change_brings(old):
    old.write({"CLAUDE.md": "Use the `draw-charts` skill."})
    found = skillvow.verify(old, since="HEAD").findings
    assert [each.level for each in found if each.code == "unknown-skill-mentioned"] == ["warn"]
    old.commit().write({"CLAUDE.md": "First this.\nUse the `draw-charts` skill."})
    assert "unknown-skill-mentioned" not in [each.code for each in skillvow.verify(old, since="HEAD").findings]


def test_a_projects_skill_names_a_file_that_was_deleted(old):
    old.write({MEMO: skill("memo", "The rates are in `src/post/stamp.py`.\nRead `src/post/new.py`.")})
    assert levels(old) == []
    old.git("rm", "src/post/stamp.py")
    [found] = skillvow.check(old.commit()).findings
    assert (found.code, found.level, found.line) == ("file-missing", "warn", 5)
    assert found.message == "names src/post/stamp.py, which was deleted or moved"


def test_a_skill_for_other_projects_means_their_files(old):
    body = "The rates are in `src/post/stamp.py`."
    old.write({"skills/rates/SKILL.md": skill("rates", body), MEMO: skill("memo", body)})
    old.write({"skills-lock.json": '{"skills": {"memo": {"source": "acme/skills"}}}'})
    old.git("rm", "src/post/stamp.py")
    assert levels(old.commit()) == []


@pytest.mark.parametrize(
    ("others", "expected"), [(("weigh", "sort", "seal"), [("file-missing", "warn")]), (("weigh",), [])]
)
def test_without_history_a_missing_file_must_be_the_odd_one_out(repo, others, expected):
    repo.write({f"src/post/{name}.py": "" for name in others})
    body = "".join(f"- `src/post/{name}.py`\n" for name in ("stamp", *others))
    assert levels(repo.write({MEMO: skill("memo", body)})) == expected


def test_copies_that_one_commit_left_different_are_meant_to_differ(old):
    mirror = ".agents/skills/memo/SKILL.md"
    old.write({MEMO: skill("memo", "Run `bun a`."), mirror: skill("memo", "Run `bunx a`.")})
    assert levels(old.commit()) == [("mirror-differs", "note")]
    old.write({mirror: skill("memo", "Run `bunx a` twice.")})
    assert levels(old) == [("mirror-differs", "warn")]
    assert levels(old.commit()) == [("mirror-differs", "warn")]


def test_a_deleted_file_may_be_cited_or_remembered(old):
    table = "| Kind | Example |\n|---|---|\n| code | `src/post/stamp.py` |"
    old.write({MEMO: skill("memo", "Cite it as `(src/post/stamp.py)`. Read `migration.md`.\n\n" + table)})
    old.write({".claude/skills/memo/migration.md": "The rates came out of `src/post/stamp.py`."})
    old.git("rm", "src/post/stamp.py")
    assert levels(old.commit()) == []


def test_the_only_command_that_a_file_runs_is_missed(old):
    old.write({"CLAUDE.md": "Run `/send-mail`."}).git("rm", "-r", ".claude/skills/send-mail")
    assert levels(old.commit()) == [("unknown-skill-mentioned", "warn")]


@pytest.mark.parametrize(
    ("page", "written", "file"),
    [
        (MEMO, "Read `src/post/rates.go`.", "src/post/rates.go"),
        (MEMO, 'Run `sh "$CLAUDE_PROJECT_DIR/tools/rates.sh"`.', "tools/rates.sh"),
        ("app/.claude/skills/rates/SKILL.md", "Read `lib/rates.tsx`.", "app/lib/rates.tsx"),
    ],
)
def test_the_ways_to_name_a_projects_file(old, page, written, file):
    old.write({page: skill(page.split("/")[-2], written), file: ""}).commit()
    assert levels(old) == []
    old.git("rm", file)
    assert levels(old.commit()) == [("file-missing", "warn")]


@pytest.mark.parametrize(
    ("line", "level"), [("The image's tag is `kit:latest`.", "note"), ("Delegate to `kit:latest`.", "warn")]
)
def test_a_bare_name_that_was_never_here_must_be_invoked(old, line, level):
    old.write({".claude-plugin/plugin.json": '{"name": "kit"}', "CLAUDE.md": line})
    assert levels(old) == [("unknown-skill-mentioned", level)]


@pytest.mark.parametrize(("title", "expected"), [("Example 1", []), ("Sources", [("file-missing", "warn")])])
def test_a_worked_example_may_name_a_deleted_file(old, title, expected):
    old.write({MEMO: skill("memo", f"## {title}\n\n### Result\n\n- `src/post/stamp.py`")})
    old.git("rm", "src/post/stamp.py")
    assert levels(old.commit()) == expected


def test_sample_settings_name_a_plugins_file_only_if_it_had_one(old):
    body = '```json\n{"command": "${CLAUDE_PLUGIN_ROOT}/bin/serve.sh"}\n```'
    old.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/mcp/SKILL.md": skill("mcp", body)})
    assert levels(old) == []
    old.write({"kit/bin/serve.sh": ""}).commit().git("rm", "kit/bin/serve.sh")
    assert levels(old.commit()) == [("file-missing", "warn")]


@pytest.mark.parametrize(
    ("name", "expected"), [("skill-tips", []), ("better-skills", []), ("post-tips", [("file-missing", "warn")])]
)
def test_a_skill_about_skills_names_guides_that_it_never_had(old, name, expected):
    old.write({f"skills/{name}/SKILL.md": skill(name, "Use forward slashes (`references/guide.md`).")})
    assert levels(old) == expected


def aged(repo):
    repo.commit()
    for _ in range(20):
        repo.git("commit", "--quiet", "--allow-empty", "-m", "Work")
    return repo


GUIDE = ".claude/skills/memo/rates.md"
LEADS_TO_THE_GUIDE = {MEMO: skill("memo", "Read `rates.md`.")}


@pytest.mark.parametrize(
    ("files", "code", "fresh", "later"),
    [
        ({MEMO: skill("write-notes")}, "name-mismatch", "warn", "note"),
        (
            {".claude-plugin/plugin.json": '{"name": "kit"}', "skills/a/SKILL.md": "---\ndescription: Jots.\n---\n"},
            "name-invalid",
            "warn",
            "note",
        ),
        ({".claude-plugin/plugin.json": '{"name": "kit", "credits": ["Acme"]}'}, "manifest-invalid", "warn", "note"),
        (
            {
                f"skills/{name}/SKILL.md": skill(
                    name, description=f"Sorts incoming letters by sender, weight, zone and stamp {end}."
                )
                for name, end in (("a", "colour"), ("b", "colour daily"))
            },
            "description-collision",
            "warn",
            "note",
        ),
        ({".claude-plugin/plugin.json": '{"name": "ex_doc"}'}, "manifest-invalid", "warn", "note"),
        ({".claude/commands/jot.md": "---\nargument-hint: [file] [mode]\n---\n"}, "agent-invalid", "warn", "note"),
        (
            {".claude/commands/jot.md": "---\nargument-hint: [a] [b]\nmodel: 'a\n---\n"},
            "agent-invalid",
            "warn",
            "warn",
        ),
        (
            {
                ".claude-plugin/plugin.json": '{"name": "kit"}',
                ".claude-plugin/marketplace.json": (
                    '{"name": "shop", "owner": {"name": "Acme"}, "plugins": [{"name": "post-kit", "source": "./"}]}'
                ),
            },
            "manifest-mismatch",
            "warn",
            "note",
        ),
        ({MEMO: skill("memo", "See [it](src/post/seal.py).")}, "link-unresolved", "warn", "note"),
        ({MEMO: skill("post:memo")}, "name-invalid", "warn", "note"),
        ({MEMO: skill("memo", extra="argument-hint: [file]\n")}, "host-quirk", "warn", "note"),
        ({**LEADS_TO_THE_GUIDE, GUIDE: "# Rates\n\n# Sample\n\n[zones](zones.md)"}, "link-broken", "fail", "note"),
        ({"skills/jot/SKILL.md": skill("Jot Notes")}, "name-invalid", "fail", "warn"),
        ({"skills/Jot/SKILL.md": skill("Jot")}, "name-invalid", "fail", "note"),
        ({"skills/memo/SKILL.md": skill("memo", "Do it twice.")}, "mirror-differs", "warn", "note"),
        ({"public/guides/jot/SKILL.md": skill("Jot Notes")}, "name-invalid", "fail", "note"),
        ({MEMO: skill("memo", "See [charts](../charts/SKILL.md).")}, "unknown-skill-invoked", "fail", "note"),
        ({MEMO: skill("memo", "See [mail](../send-mails/SKILL.md).")}, "unknown-skill-invoked", "fail", "fail"),
        (
            {
                "skills/skill-writer/SKILL.md": skill("skill-writer", "Read `a.md`."),
                "skills/skill-writer/a.md": "[b](b.md)",
            },
            "link-broken",
            "fail",
            "note",
        ),
        ({MEMO: skill("meom")}, "name-mismatch", "warn", "warn"),
        ({".claude/skills/code-review/SKILL.md": skill("code-review")}, "host-quirk", "warn", "note"),
        ({**LEADS_TO_THE_GUIDE, GUIDE: "See [zones](zones.md)."}, "link-broken", "fail", "warn"),
        ({GUIDE: "See [zones](zones.md)."}, "link-broken", "fail", "note"),
        ({GUIDE: "See [zones](../../zones.md)."}, "link-unresolved", "warn", "note"),
        ({MEMO: skill("memo", "See [zones](zones.md).")}, "link-broken", "fail", "fail"),
        ({MEMO: skill("memo", "## Example\n\nThen use `references/a.md`.")}, "file-missing", "warn", "note"),
        ({MEMO: skill("memo", "## Steps\n\nThen use `references/a.md`.")}, "file-missing", "warn", "warn"),
    ],
)
def test_a_line_that_has_stood_is_no_fresh_slip(old, files, code, fresh, later):
    assert levels(old.write(files).commit()) == [(code, fresh)]
    assert levels(aged(old.write({"README.md": ""}))) == [(code, later)]


def test_an_old_link_to_a_deleted_file_still_fails(old):
    old.write({GUIDE: "See [zones](zones.md).", ".claude/skills/memo/zones.md": ""}).commit()
    old.git("rm", ".claude/skills/memo/zones.md")
    assert levels(aged(old)) == [("link-broken", "fail")]


def test_a_name_that_a_rename_left_behind_still_warns(old):
    old.git("mv", ".claude/skills/memo", ".claude/skills/jot")
    assert levels(aged(old)) == [("name-mismatch", "warn")]


def test_a_reviewer_is_not_shown_an_old_line_of_a_changed_file(old):
    aged(old.write({MEMO: skill("write-notes")})).write({MEMO: skill("write-notes", "Do it well.")})
    found = skillvow.verify(old, since="HEAD").findings
    assert [each for each in found if each.code == "name-mismatch" and each.level != "note"] == []


@pytest.mark.parametrize(("subject", "level"), [("Move mail to the office plugin", "note"), ("Drop mail", "warn")])
def test_a_skill_may_have_been_handed_to_another_repository(old, subject, level):
    old.write({"CLAUDE.md": "Use the `send-mail` skill."}).commit().git("rm", "-r", ".claude/skills/send-mail")
    old.git("commit", "--quiet", "-m", subject)
    assert levels(old) == [("unknown-skill-mentioned", level)]


def test_a_name_with_our_first_word_that_was_never_here_may_be_published_apart(old):
    old.write({f".claude/skills/post-{name}/SKILL.md": skill(f"post-{name}") for name in ("sort", "seal", "weigh")})
    assert levels(old.write({"CLAUDE.md": "Use the `post-customs` skill."})) == [("unknown-skill-mentioned", "note")]


def test_the_path_of_a_lost_skill_is_one_fault(old):
    old.write({MEMO: skill("memo", "Read `../send-mail/SKILL.md`.")}).git("rm", "-r", ".claude/skills/send-mail")
    assert levels(old.commit()) == [("unknown-skill-invoked", "fail")]


def test_an_agent_may_speak_of_another_repositorys_skills(old):
    old.write({".claude/agents/clerk.md": skill("clerk", "Open `source/skills/polish/SKILL.md`.")})
    assert levels(old) == []
    assert levels(old.write({"source/skills/wax/SKILL.md": skill("wax")})) == [("unknown-skill-invoked", "fail")]


def test_folders_that_were_all_renamed_keep_their_names_on_purpose(old):
    old.write({".claude/skills/seal/SKILL.md": skill("seal")}).commit()
    for name, folder in (("memo", "jot"), ("seal", "wax"), ("send-mail", "post")):
        old.git("mv", f".claude/skills/{name}", f".claude/skills/{folder}")
    assert levels(aged(old)) == [("name-mismatch", "note")] * 3


def test_a_deleted_file_that_a_skill_writes_will_be_back(old):
    old.write({MEMO: skill("memo", "Read `specs/index.md`."), "specs/index.md": ""}).commit().git(
        "rm", "specs/index.md"
    )
    assert levels(old.commit()) == [("file-missing", "warn")]
    assert levels(old.write({"skills/plan/SKILL.md": skill("plan", "Write `specs/index.md`.")})) == []


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_a_plugin_may_have_long_been_installed_by_hand_too(old, home):
    old.write({".claude-plugin/plugin.json": '{"name": "kit"}', "README.md": f"It goes to `{home}/.claude/skills`."})
    old.write({"skills/jot/SKILL.md": skill("jot", "Run `sh ~/.claude/skills/jot/a.sh`."), "skills/jot/a.sh": ""})
    assert levels(old) == [("file-not-shipped", "warn")]
    assert levels(aged(old)) == []


def new_faults(repo):
    found = skillvow.check(repo, since="HEAD").findings
    return [(each.code, each.level) for each in found if each.level != "note"]


def test_an_old_link_keeps_its_age_when_its_line_changes_or_its_page_moves(old):
    aged(old.write({**LEADS_TO_THE_GUIDE, GUIDE: "Weigh it. See [zones](zones.md).\n" + "More.\n" * 20}))
    assert new_faults(old.write({GUIDE: "Weigh it well. See [zones](zones.md).\n" + "More.\n" * 20})) == []
    old.git("mv", ".claude/skills", "skills")
    assert ("link-broken", "fail") not in new_faults(old)
    assert levels(old.commit()) == [("link-broken", "warn")]


@pytest.mark.parametrize("text", ["See [zones][z].\n\n[z]: {}\n", "See [the\nzones]({}).\n"])
def test_a_link_that_a_change_breaks_on_another_line_fails(old, text):
    aged(old.write({**LEADS_TO_THE_GUIDE, GUIDE: text.format("zones.md"), ".claude/skills/memo/zones.md": ""}))
    assert new_faults(old.write({GUIDE: text.format("areas.md")})) == [("link-broken", "fail")]


def test_an_old_link_to_a_deleted_folder_fails_even_after_a_rename(old):
    aged(old.write({**LEADS_TO_THE_GUIDE, GUIDE: "See [zones](a/zones/).", ".claude/skills/memo/a/zones/b.md": ""}))
    old.git("rm", "-r", ".claude/skills/memo/a")
    assert new_faults(old) == [("link-broken", "fail")]
    old.commit().git("mv", ".claude/skills", "skills")
    assert levels(aged(old)) == [("link-broken", "fail")]


def test_a_name_that_a_change_takes_away_warns(old):
    aged(old.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/jot/SKILL.md": skill("jot")}))
    old.write({"skills/jot/SKILL.md": skill("jot").replace("name: jot\n", "")})
    assert new_faults(old) == [("name-invalid", "warn")]


def test_a_line_that_was_cut_short_is_new(old):
    aged(old.write({MEMO: skill("write-notes-daily")})).write({MEMO: skill("write-notes")})
    assert levels(old) == [("name-mismatch", "warn")]


def test_a_line_of_a_utf_16_page_grows_old_too(old):
    aged(old.write({**LEADS_TO_THE_GUIDE, GUIDE: "See [zones](zones.md).".encode("utf-16")}))
    assert levels(old) == [("link-broken", "warn")]


def test_a_renamed_skill_keeps_its_old_faults(repo):
    body = "See [zones](zones.md).\n" + "".join(f"Step {number}.\n" for number in range(20))
    repo.write({MEMO: skill("memo", body)}).commit().git("mv", ".claude/skills/memo", ".claude/skills/jot")
    assert new_faults(repo.write({".claude/skills/jot/SKILL.md": skill("jot", body)})) == []
    repo.write({".claude/skills/jot/SKILL.md": skill("jot", body + "See [rates](rates.md).")})
    assert new_faults(repo) == [("link-broken", "fail")]


def test_a_line_with_a_hosts_variables_can_drift_too(repo):
    line = "Run `sh ${{CLAUDE_SKILL_DIR}}/a.sh $CLAUDE_PROJECT_DIR {}`."
    for folder, option in ((".claude", "--all"), (".agents", "--new")):
        repo.write({f"{folder}/skills/memo/SKILL.md": skill("memo", line.format(option))})
        repo.write({f"{folder}/skills/memo/a.sh": ""})
    assert levels(repo) == [("mirror-differs", "warn")]


@pytest.mark.parametrize(("page", "written"), [(MEMO, "mail-clerk"), (MEMO, "`@clerk`"), ("CLAUDE.md", "`clerk`")])
def test_a_sentence_calls_an_agent_that_was_deleted(old, page, written):
    name = written.strip("`@")
    old.write({page: skill("memo", f"Spawn the {written} agent. Use the night-porter agent.")})
    assert levels(old.write({f".claude/agents/{name}.md": skill(name)}).commit()) == []
    old.git("rm", f".claude/agents/{name}.md")
    assert new_faults(old) == [("unknown-agent", "warn")]


def test_the_message_says_that_a_skill_was_once_here(old):
    old.write({"CLAUDE.md": "Use the `send-mail` skill."}).git("rm", "-r", ".claude/skills/send-mail")
    [found] = skillvow.check(old).findings
    assert found.message == "mentions skill 'send-mail', which does not exist any more"


def test_the_message_follows_a_file_that_moved_and_names_no_mere_namesake(old):
    old.write({MEMO: skill("memo", "Read `src/post/stamp.py` and `src/post/seal.py`."), "src/wax/seal.py": ""}).commit()
    old.git("rm", "src/post/seal.py")
    for before, after in (("src/post", "src/desk"), ("src/desk", "lib")):
        old.write({f"{after}/stamp.py": after}).git("rm", f"{before}/stamp.py")
        old.commit()
    assert [each.message for each in skillvow.check(old).findings] == [
        "names src/post/seal.py, which was deleted or moved",
        "names src/post/stamp.py, which was deleted or moved; did you mean lib/stamp.py?",
    ]


def test_a_manifests_key_stays_old_when_its_line_is_wrapped(old):
    aged(old.write({".claude-plugin/plugin.json": '{"name": "kit", "credits": ["Acme"]}'}))
    old.write({".claude-plugin/plugin.json": '{"name": "kit",\n"credits": [\n"Acme"]}'})
    assert levels(old) == [("manifest-invalid", "note")]


@pytest.mark.parametrize(("before", "level"), [(("1.0.0", "1.4.0"), "note"), (("1.4.0", "1.4.0"), "warn")])
def test_a_marketplace_may_count_its_versions_apart(repo, before, level):
    def write(listed, own):
        entry = {"name": "kit", "source": "./kit", "version": listed}
        marketplace = {"name": "post", "owner": {"name": "Post"}, "plugins": [entry]}
        repo.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
        return repo.write({"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "version": own})})

    for _ in range(20):
        write(*before).commit()
    assert levels(write("1.5.0", "2.0.0")) == [("manifest-mismatch", level)]


def test_a_merge_may_write_both_mirrors(old):
    def write(text):
        old.write({MEMO: skill("memo", f"One.\nTwo.\n{text} it now.")})
        old.write({".agents/skills/memo/SKILL.md": skill("memo", f"One.\nTwo.\n{text} it later.")})

    write("Draft")
    old.commit().git("checkout", "-b", "side")
    old.write({"side.md": ""}).commit().git("checkout", "-")
    old.git("merge", "--no-ff", "--no-commit", "side")
    write("Send")
    assert levels(old.commit()) == [("mirror-differs", "note")]


def test_a_new_skill_may_follow_an_old_style_of_names(repo):
    for name in ("Sort Mail", "Weigh Mail", "Send Mail"):
        repo.write({f"skills/{name.lower().replace(' ', '-')}/SKILL.md": skill(name)})
    assert set(levels(repo)) == {("name-invalid", "warn")}
    for _ in range(20):
        repo.commit()
    repo.write({"skills/seal/SKILL.md": skill("Seal Mail"), "skills/stamp/SKILL.md": skill("postage")})
    assert set(levels(repo)) == {("name-invalid", "note"), ("name-mismatch", "note")}


def test_a_link_is_told_where_its_file_went(old):
    old.write({MEMO: skill("memo", "[Rates](rates.md)"), ".claude/skills/memo/rates.md": ""}).commit()
    old.git("mv", ".claude/skills/memo/rates.md", ".claude/skills/send-mail/rates.md")
    [found] = skillvow.check(old.commit()).findings
    assert found.message.endswith("did you mean ../send-mail/rates.md?")


def test_a_new_hint_in_an_old_style_is_a_note(old):
    command = "---\nargument-hint: [file] [mode]\n---\nDo it.\n"
    assert levels(old.write({".claude/commands/a.md": command})) == [("agent-invalid", "warn")]
    for _ in range(20):
        old.commit()
    assert levels(old.write({".claude/commands/b.md": command})) == [("agent-invalid", "note")] * 2


def test_titles_for_names_are_a_choice_in_a_repository_with_a_history(old):
    old.write(
        {f".claude/skills/{name}-post/SKILL.md": skill(f"{name.title()} Post") for name in ("cut", "seal", "weigh")}
    )
    assert set(levels(old)) == {("name-invalid", "note")}


def test_a_skill_that_git_now_ignores_is_installed_and_not_lost(old):
    old.write({"skills/post/SKILL.md": skill("post", "Use the `send-mail` skill.")}).commit()
    old.git("rm", "-r", ".claude/skills/send-mail")
    assert levels(old.commit()) == [("unknown-skill-mentioned", "warn")]
    assert levels(old.write({".gitignore": ".claude/skills/send*"})) == [("unknown-skill-mentioned", "note")]
