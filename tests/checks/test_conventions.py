"""What would be a slip elsewhere may follow a convention of the team, or of another program."""

import json

import pytest

import skillvow

from support import levels, skill

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}


@pytest.mark.parametrize(
    ("folder", "level"), [(".agents/skills", "note"), ("skills", "note"), (".claude/skills", "warn")]
)
def test_a_key_as_kimi_code_spells_it(repo, folder, level):
    repo.write({f"{folder}/sort/SKILL.md": skill("sort", extra="whenToUse: For letters.\n")})
    assert levels(repo) == [("host-quirk", level)]


@pytest.mark.parametrize(("folder", "level"), [("templates/kit/.claude/skills", "note"), (".claude/skills", "fail")])
def test_a_scaffold_is_not_yaml_until_it_is_filled_in(repo, folder, level):
    repo.write({f"{folder}/desk/SKILL.md": skill("{{KIND}}-desk", description="Runs the desk.")})
    assert ("frontmatter-invalid", level) in levels(repo)


@pytest.mark.parametrize(("body", "level"), [("Pick from `skills/post/*`.", "note"), ("Pick one.", "fail")])
def test_a_command_searches_a_group_of_skills(repo, body, level):
    repo.write(PLUGIN | {"skills/post/sort/SKILL.md": skill("sort"), "commands/clerk.md": body})
    assert levels(repo) == [("skill-not-loaded", level)]


def test_folders_that_each_add_their_own_ending_to_the_name(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort")}).commit().git("mv", "skills/sort", "skills/sort-en-mira")
    assert levels(repo.commit()) == [("name-mismatch", "warn")]
    repo.write({"skills/seal-fr-odile/SKILL.md": skill("seal"), "skills/weigh-de-jonas/SKILL.md": skill("weigh")})
    assert levels(repo) == [("name-mismatch", "note")] * 3


@pytest.mark.parametrize(("key", "expected"), [("synonyms", []), ("next", [("unknown-agent", "warn")])])
def test_a_skills_synonym_was_once_a_command(repo, key, expected):
    repo.write(PLUGIN | {"skills/sort/SKILL.md": skill("sort", extra=f'{key}: ["/sort-mail"]\n')})
    repo.write({"commands/sort-mail.md": "Sort."}).commit().git("rm", "commands/sort-mail.md")
    assert levels(repo.commit()) == expected


def test_titles_in_another_script_are_one_style(repo):
    titles = {"sort": "手紙の仕分け", "seal": "封をする", "post": "UI/UXの指針"}
    repo.write({f".claude/skills/{folder}/SKILL.md": skill(title) for folder, title in titles.items()})
    for _ in range(6):
        repo.commit()
    assert {level for _, level in levels(repo)} == {"note"}


@pytest.mark.parametrize(("heading", "expected"), [("sort-mail", []), ("Steps", [("unknown-skill-mentioned", "warn")])])
def test_a_skill_has_sections_that_others_call_by_name(repo, heading, expected):
    repo.write(PLUGIN | {"skills/kit/SKILL.md": skill("kit", f"## {heading}\n\nSort.")})
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", "Invoke `kit:sort-mail` first.")})) == expected


@pytest.mark.parametrize(("status", "expected"), [("TODO", []), ("ready", [("unknown-skill-mentioned", "warn")])])
def test_a_row_marks_a_skill_as_still_to_do(repo, status, expected):
    table = f"| Skill | Status |\n|---|---|\n| `/kit:sort-mail` | {status} |\n"
    assert levels(repo.write(PLUGIN | {"skills/memo/SKILL.md": skill("memo", table)})) == expected


@pytest.mark.parametrize(("count", "level"), [(2, "warn"), (10, "note")])
def test_cases_sketch_a_project_though_one_names_a_real_file(repo, count, level):
    real = "evals/files/in.csv"
    names = (real, *(f"src/page{number}.ts" for number in range(count)))
    cases = [
        {"id": index, "prompt": "Sort.", "expected_output": "Sorted.", "files": [name]}
        for index, name in enumerate(names)
    ]
    repo.write({"skills/sort/SKILL.md": skill("sort"), f"skills/sort/{real}": "a"})
    repo.write({"skills/sort/evals/evals.json": json.dumps({"skill_name": "sort", "evals": cases})})
    assert levels(repo) == [("fixture-missing", level)] * count


@pytest.mark.parametrize(("folder", "level"), [("internal/skills", "note"), ("skills", "fail")])
def test_a_command_reads_a_plain_page_that_no_host_finds(repo, folder, level):
    repo.write(PLUGIN | {"skills/memo/SKILL.md": skill("memo"), f"{folder}/sort/SKILL.md": "# Sorting\n"})
    repo.write({"commands/clerk.md": f"Read `{folder}/sort/SKILL.md`."})
    assert levels(repo) == [("frontmatter-missing", level)]


@pytest.mark.parametrize(
    ("name", "expected"), [("tpl-plan", []), ("plan.tmpl", []), ("plan", [("link-broken", "fail")])]
)
def test_a_template_has_a_short_mark_in_its_name(repo, name, expected):
    repo.write({"skills/sort/SKILL.md": skill("sort", f"Read [it]({name}.md).")})
    assert levels(repo.write({f"skills/sort/{name}.md": "See [the first](phases/first.md)."})) == expected


def test_a_lesson_on_agents_names_a_file_that_was_once_here(repo):
    body = "A plugin must ship `hooks/hooks.json`."
    repo.write({".claude/skills/agent-authoring/SKILL.md": skill("agent-authoring", body), "hooks/hooks.json": "{}"})
    repo.commit().git("rm", "hooks/hooks.json")
    assert levels(repo.commit()) == []


def test_a_name_that_only_a_reader_of_the_folder_drops(repo):
    repo.write({f".claude/skills/_{name}/SKILL.md": skill(f"_{name}") for name in ("sort", "seal", "weigh")})
    assert levels(repo.write({".github/copilot-instructions.md": "Be brief."})) == [("name-invalid", "warn")] * 3
    for _ in range(6):
        repo.commit()
    assert levels(repo) == [("name-invalid", "note")] * 3


@pytest.mark.parametrize(("folder", "level"), [(".squad", "note"), (".windsurf", "fail")])
def test_squad_reads_plain_pages(repo, folder, level):
    assert levels(repo.write({f"{folder}/skills/sort/SKILL.md": "# Sorting\n"})) == [("frontmatter-missing", level)]


@pytest.mark.parametrize(
    ("read", "written", "more", "expected"),
    [
        ("config.mail.yaml", "config.tests.yaml", "", []),
        ("letter-rates.md", "parcel-rates.md", "> Edit `post/desk/letter-rates.md` to set them.", []),
        ("letter-rates.md", "parcel-rates.md", "", [("artifact-unwritten", "warn")]),
    ],
)
def test_a_file_that_the_user_keeps_needs_no_writer(repo, read, written, more, expected):
    repo.write({"skills/seal/SKILL.md": skill("seal", f"Read `post/desk/{read}`.\n\n{more}")})
    assert levels(repo.write({"skills/sort/SKILL.md": skill("sort", f"Write `post/desk/{written}`.")})) == expected


def test_a_deleted_file_that_the_skill_can_make_again(repo):
    body = "Read `post/rules.json` (or create it from the defaults)."
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", body), "post/rules.json": "{}"}).commit()
    repo.git("rm", "post/rules.json")
    assert levels(repo.commit()) == []


@pytest.mark.parametrize(("more", "level"), [({}, "note"), (PLUGIN, "fail")])
def test_a_handbook_has_an_index_of_plain_pages(repo, more, level):
    repo.write({"skills/SKILL.md": "See [sorting](sort/SKILL.md).", "skills/sort/SKILL.md": "# Sorting\n"})
    repo.write(more | {"skills/memo/SKILL.md": skill("memo")})
    found = [each for each in skillvow.check(repo).findings if each.path == "skills/sort/SKILL.md"]
    assert [(each.code, each.level) for each in found] == [("frontmatter-missing", level)]


@pytest.mark.parametrize(("mark", "expected"), [('"', []), ("", [("link-broken", "fail")])])
def test_a_quoted_sentence_wraps_before_its_link(repo, mark, expected):
    body = f"{mark}The rates are in\n[the table](rates.md).{mark}"
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body)})) == expected


@pytest.mark.parametrize(
    ("first", "level"),
    [("session-setup.sh", "note"), ("greet.sh && cp shared/* .claude/scripts", "note"), ("greet.sh", "warn")],
)
def test_a_hook_installs_the_scripts_of_the_others(repo, first, level):
    commands = {"SessionStart": f"sh .claude/scripts/{first}", "Stop": "sh .claude/scripts/tally.sh"}
    hooks = {event: [{"hooks": [{"type": "command", "command": each}]}] for event, each in commands.items()}
    repo.write({".claude/settings.json": json.dumps({"hooks": hooks}), f".claude/scripts/{first.split()[0]}": ""})
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), "shared/tally.sh": ""})
    assert levels(repo) == [("file-missing", level)]


def test_a_skill_is_kept_as_a_package(repo):
    repo.write({".claude/skills/sort-mails/SKILL.md": skill("sort-mails"), "CLAUDE.md": "Use the `sort-mail` skill."})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write({"packages/sort-mail.skill": b"PK"})) == []


def test_a_case_has_a_placeholder_for_its_fixture(repo):
    case = {"id": 1, "prompt": "Sort.", "files": ["evals/files/<input>"]}
    repo.write({"skills/sort/SKILL.md": skill("sort"), "skills/sort/evals/evals.json": json.dumps({"evals": [case]})})
    assert levels(repo) == [("fixture-missing", "note")]


@pytest.mark.parametrize(("count", "level"), [(2, "fail"), (3, "warn")])
def test_a_style_of_names_where_no_host_is_known(repo, count, level):
    names = ("sort_mail", "seal_mail", "weigh_mail")[:count]
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in names})
    assert levels(repo) == [("name-invalid", level)] * count


@pytest.mark.parametrize(("folder", "level"), [("_TEMPLATE", "note"), ("sort", "fail")])
def test_a_templates_description_gives_advice(repo, folder, level):
    repo.write({f"skills/{folder}/SKILL.md": skill("sort", description="Say what it does. Example: sorts mail")})
    assert levels(repo) == [("frontmatter-invalid", level)]


@pytest.mark.parametrize(("name", "level"), [("sort-mial", "warn"), ("clerk", "note")])
def test_a_typo_in_a_name_is_no_choice_even_where_no_host_looks(repo, name, level):
    repo.write({"library/post/office/sort-mail/SKILL.md": skill(name), "skills/stamp/SKILL.md": skill("stamp")})
    assert levels(repo) == [("name-mismatch", level)]
