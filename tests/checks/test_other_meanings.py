"""A name, a path or a file that looks like a fault may mean something else."""

import pytest

import skillvow

from support import levels, skill


@pytest.mark.parametrize(
    ("name", "expected"), [("agent-mail-clerk", []), ("mail-clerk-2", [("unknown-agent", "warn")])]
)
def test_a_mention_of_an_agent_has_a_prefix(repo, name, expected):
    repo.write({".claude/agents/mail-clerk.md": skill("mail-clerk")})
    assert levels(repo.write({".claude/commands/post.md": f"Use @{name} agent to post it."})) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Use `kit:clerk` for it.", [("unknown-skill-mentioned", "warn")]),
        ("For `Task tool (kit:clerk)`, fill in the prompt.", []),
        ("Use `kit:clerk` for it.\n\n## 3. kit:clerk", []),
        ("Use `kit:clerk` for it. It is available as a marketplace plugin.", []),
    ],
)
def test_a_name_with_the_plugins_prefix_may_be_no_skill_of_it(repo, line, expected):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/memo/SKILL.md": skill("memo", line)})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("Load **seal**.", [("skill-not-invocable", "warn")]), ("**Light Load** (**seal** skill)", [])],
)
def test_a_title_that_ends_in_load_gives_no_order(repo, line, expected):
    repo.write({"skills/seal/SKILL.md": skill("seal", extra="disable-model-invocation: true\n")})
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", line.replace("**.", "** skill."))})) == expected


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("memo", "Run `scripts/stamp.py`.", [("file-missing", "warn")]),
        ("skillbuilder", "Run `scripts/stamp.py`.", []),
        ("memo", "Run `scripts/Sxxx.py`.", []),
        ("memo", "Read `scripts/AGENTS.md`.", []),
        ("memo", "Run `scripts/stamp.py` (gitignored).", []),
        ("memo", "See [seal](../seal/SKILL.md), which `npx skills add acme/skills` installs.", []),
        ("memo", "See [it](../step-YYY/STEP.md).", []),
    ],
)
def test_a_path_may_be_a_sample_or_come_from_elsewhere(repo, name, line, expected):
    repo.write({f"skills/{name}/SKILL.md": skill(name, line), f"skills/{name}/scripts/fold.py": ""})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("lead", "expected"), [("The front page is", [("file-missing", "warn")]), ('"the top" ->', [])]
)
def test_a_sample_request_may_mean_a_file_that_was_deleted(repo, lead, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", f"{lead} `site/top.html`"), "site/top.html": ""})
    repo.commit().git("rm", "-r", "site")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(("ending", "level"), [("Tide", "warn"), ("Tide Cloud", "note")])
def test_descriptions_may_differ_only_in_a_product(repo, ending, level):
    text = "Finds official manuals, release notes, dated snapshots and offline copies for questions about "
    repo.write({"skills/a/SKILL.md": skill("a", description=f"{text}Tide.")})
    assert levels(repo.write({"skills/b/SKILL.md": skill("b", description=f"{text}{ending}.")})) == [
        ("description-collision", level)
    ]


def test_a_backup_is_not_offered_for_a_dead_link(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo", "See [it](first-class-rates.md).")})
    [found] = skillvow.check(repo.write({"notes.backup/first-class-rates.md": ""})).findings
    assert "did you mean" not in found.message
    [found] = skillvow.check(repo.write({"notes/first-class-rates.md": ""})).findings
    assert found.message.endswith("did you mean ../../notes/first-class-rates.md?")


@pytest.mark.parametrize(("folder", "expected"), [("plans", [("artifact-unwritten", "warn")]), ("skills", [])])
def test_a_skills_folder_is_no_handoff(repo, folder, expected):
    repo.write({"skills/memo/SKILL.md": skill("memo", f"Read `.claude/{folder}/council/`.")})
    assert (
        levels(repo.write({"skills/seal/SKILL.md": skill("seal", "Write `.claude/council/index.json`.")})) == expected
    )


INSTALLER = {"tools/install": 'cp "$source/skill.md" "$target/SKILL.md"'}


@pytest.mark.parametrize(
    ("top", "files", "level"),
    [("post/skills", INSTALLER, "note"), ("post/skills", {}, "fail"), ("skills", INSTALLER, "fail")],
)
def test_sources_for_an_installer_may_have_another_case(repo, top, files, level):
    repo.write({f"{top}/sort/skill.md": skill("sort"), f"{top}/sort/a.md": "[Up](SKILL.md)"} | files)
    assert levels(repo) == [("skill-not-loaded", level)]


def test_a_repair_keeps_the_name_that_an_installer_counts_on(repo):
    repo.write({f"domains/post/skills/{name}/skill.md": skill(name) for name in ("sort", "seal")} | INSTALLER)
    repo.write({"domains/post/skills/weigh/skill.md": "---\nname: weigh\ndescription: Weighs: any letter\n---\nWeigh."})
    assert levels(repo).count(("frontmatter-invalid", "fail")) == 1
    skillvow.check(repo, fix=True)
    assert levels(repo) == [("skill-not-loaded", "note")] * 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Skill | Use |\n|---|---|\n| `kit:memos` | letters |", [("unknown-skill-mentioned", "warn")]),
        ("Set `DEBUG=kit:memos`, since `kit:memos` logs them.", []),
        ("Type `bin/console kit:clear` to empty it.", []),
    ],
)
def test_a_plugins_name_may_also_start_a_logs_or_a_tasks(repo, text, expected):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/memo/SKILL.md": skill("memo")})
    assert levels(repo.write({"AGENTS.md": text})) == expected


@pytest.mark.parametrize(("topic", "expected"), [("letters", [("file-missing", "warn")]), ("the sort-mail plugin", [])])
def test_a_projects_skill_may_be_about_one_that_it_publishes(repo, topic, expected):
    repo.write({"kit/skills/sort-mail/SKILL.md": skill("sort-mail"), "kit/skills/sort-mail/references/rates.md": ""})
    upkeep = skill("upkeep", "Read `references/rates.md`.", description=f"Use when working on {topic}.")
    assert levels(repo.write({".claude/skills/upkeep/SKILL.md": upkeep})) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("```sh\npython db/make.py  # quick\n```", [("file-missing", "warn")]),
        ("```sh\npython db/make.py  # ❌ Wrong place\n```", []),
        ("**Needs:**\n- `db/make.py`", [("file-missing", "warn")]),
        ("**Creates/Updates:**\n- `db/make.py`", []),
    ],
)
def test_a_deleted_file_may_be_a_warning_or_an_output(repo, body, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", body), "db/make.py": ""}).commit().git("rm", "-r", "db")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(
    ("heading", "expected"), [("Included scripts", [("file-missing", "warn")]), ("Helper scripts", [])]
)
def test_a_projects_skill_may_say_that_it_includes_a_script(repo, heading, expected):
    body = f"## {heading}\n\n- `scripts/stamp.py`: stamps a letter"
    assert levels(repo.write({".claude/skills/memo/SKILL.md": skill("memo", body)})) == expected


def test_a_hidden_page_is_not_read(repo):
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo"), "skills/memo/.summary.md": "[a](a.md)"})) == []


@pytest.mark.parametrize(("root", "fails"), [("plugins/kit/", False), ("", True)])
def test_a_plugin_may_keep_its_details_under_the_name_of_a_marketplace(repo, root, fails):
    repo.write(
        {
            f"{root}.claude-plugin/{name}.json": '{"name": "kit", "version": "1.0.0"}'
            for name in ("plugin", "marketplace")
        }
    )
    assert (("manifest-invalid", "fail") in levels(repo.write({f"{root}skills/memo/SKILL.md": skill("memo")}))) == fails
