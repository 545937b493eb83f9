"""Paths that give a file's place after an install, or that are one of several to try."""

import pytest

import skillvow

from support import levels, skill

MISSING = [("file-missing", "warn")]


@pytest.fixture
def post(repo):
    return repo.write({"skills/weigh/SKILL.md": skill("weigh"), "skills/weigh/scripts/read-scale.py": ""})


def with_sort(repo, body):
    return repo.write({"skills/sort/SKILL.md": skill("sort", body)})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Run `python ~/.claude/skills/weigh/scripts/read-scale.py`.", []),
        ("Run `python ~/.claude/skills/weigh/scripts/tare.py`.", MISSING),
        ("Run `python .agents/skills/weigh/read-scale.py`.", MISSING),
        ("Run `python ~/.claude/skills/weigh-mail/scripts/read-scale.py`.", MISSING),
        ("Run `python ~/.claude/skills/charts/scripts/draw-chart.py`.", []),
        ("Run `python $OTHER/.claude/skills/weigh/scripts/tare.py`.", []),
        ("Write `~/.claude/skills/weigh/log.md`.", []),
        ("Read `.claude/skills/weigh/learnings.md`.", []),
        ("Read `.claude/skills/weigh/references/units.md`.", MISSING),
        ("Run `node ~/.claude/skills/weigh/dist/cli.js`.", []),
        ("Run `python ~/.claude/skills/charts/scripts/read-scale.py`.", []),
        ("Run `python ~/.claude/skills/weigh/scripts/tare.py` if it exists.", []),
    ],
)
def test_another_skills_file(post, body, expected):
    assert levels(with_sort(post, body)) == expected


def test_an_installer_may_copy_a_shared_script_into_the_skill(post):
    with_sort(post, "Run `python ~/.claude/skills/weigh/scripts/tare.py`.")
    assert levels(post.write({"scripts/tare.py": ""})) == []


def test_a_change_that_removes_another_skills_script_fails(post):
    with_sort(post, "Run `python ~/.claude/skills/weigh/scripts/read-scale.py`.").commit()
    post.git("mv", "skills/weigh/scripts/read-scale.py", "skills/weigh/scripts/scale.py")
    [found] = skillvow.check(post, since="HEAD").findings
    assert found.level == "fail"
    assert found.message.endswith("this change moved to skills/weigh/scripts/scale.py")


@pytest.mark.parametrize(("lead", "expected"), [("The first match wins:", []), ("Run both:", MISSING)])
def test_one_of_several_places_to_try(post, lead, expected):
    places = "1. `../weigh/scripts/read-scale.py`\n2. `~/.claude/skills/weigh-mail/scripts/read-scale.py`"
    assert levels(with_sort(post, f"{lead}\n\n{places}")) == expected


@pytest.mark.parametrize(("own", "expected"), [("<skill-dir>/scripts/seal.sh", []), ("./scripts/seal.sh", MISSING)])
def test_the_users_script_beside_one_that_starts_at_the_skill(repo, own, expected):
    with_sort(repo, f"```sh\nsh {own}\nsh ./scripts/lint.sh\n```").write({"skills/sort/scripts/seal.sh": ""})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("See `examples/parcel/`.", MISSING),
        ("See `examples/letter/`.", []),
        ("Save it in `examples/parcel/`.", []),
        ("See `templates/parcel/`.", []),
        ("See `examples/parcel/` in the Post.js repository.", []),
    ],
)
def test_a_folder_of_the_skill(repo, body, expected):
    assert levels(with_sort(repo, body).write({"skills/sort/examples/letter/a.txt": ""})) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Location: `.claude/skills/learned/`", []),
        ("Rename `docs/RATES.md` to `docs/rates.md`.", []),
        ("The rules: `docs/rates.md`", MISSING),
        ("The rules: `docs/RATES.md`", []),
    ],
)
def test_a_path_in_a_projects_command(repo, text, expected):
    repo.write({".claude/skills/sort/SKILL.md": skill("sort"), "docs/RATES.md": "", ".claude/commands/post.md": text})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [("../instructions/post.md", []), ("./post.md", MISSING), ("../plans/{{date}}.md", []), ("notes.md", [])],
)
def test_a_file_that_copilot_attaches(repo, path, expected):
    agent = skill("clerk", f"Follow #file:{path} closely.")
    repo.write({".github/agents/clerk.agent.md": agent, ".github/instructions/post.md": ""})
    assert levels(with_sort(repo, "Sort.")) == expected


def test_the_hint_may_be_a_longer_name(repo):
    with_sort(repo, "Read `references/rates.md`, then skill://weigh.")
    repo.write({"skills/sort/references/air-rates.md": "", "skills/weigh-mail/SKILL.md": skill("weigh-mail")})
    hints = {each.message.partition("did you mean ")[2] for each in skillvow.check(repo).findings}
    assert hints == {"air-rates.md?", "'weigh-mail'?"}


def test_the_readme_may_install_a_skill_under_another_name(post):
    with_sort(post, "Run `python ~/.claude/skills/acme-weigh/scripts/read-scale.py`.")
    assert levels(post) == MISSING
    assert levels(post.write({"README.md": "cp -r skills/weigh ~/.claude/skills/acme-weigh"})) == []


def test_another_skills_file_in_the_wrong_case(post):
    [found] = skillvow.check(with_sort(post, "Read `.claude/skills/weigh/skill.md`.")).findings
    assert found.message.endswith("where letter case counts, as on Linux; did you mean skills/weigh/SKILL.md?")


def test_two_branches_are_no_choice_of_places(repo):
    with_sort(repo, "For air, read `references/air/rates.md`.\nOtherwise, read `references/sea/rates.md`.")
    assert levels(repo.write({"skills/sort/references/air/rates.md": ""})) == MISSING


def test_the_folder_of_a_deleted_skill(repo):
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name) for name in ("sort", "weigh")})
    repo.write({".claude/commands/post.md": "Rules: `.claude/skills/weigh/`"}).commit()
    repo.git("rm", "-r", ".claude/skills/weigh")
    assert levels(repo.commit()) == MISSING


@pytest.mark.parametrize(("lead", "level"), [("Commands start from the repo root.", "note"), ("", "warn")])
def test_the_scripts_of_the_project_that_a_skill_drives(repo, lead, level):
    with_sort(repo, f"{lead}\n\n```sh\npython scripts/tare.py\npython scripts/frank.py\n```")
    assert levels(repo.write({"skills/sort/scripts/seal.sh": ""})) == [("file-missing", level)] * 2


@pytest.mark.parametrize(("lead", "expected"), [("**weigh**", []), ("**Scales**", MISSING)])
def test_this_skill_may_be_the_one_that_the_line_is_about(post, lead, expected):
    assert levels(with_sort(post, f"- {lead}: see this skill's `scripts/read-scale.py`.")) == expected


@pytest.mark.parametrize(
    ("line", "level"), [("Run `bunx post seal`.", "note"), ("Run `sh seal.sh`.\nThen rest.", "warn")]
)
def test_a_copy_for_another_host_may_do_without_its_variable(repo, line, level):
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", "Sort.\nRun `sh ${CLAUDE_PLUGIN_ROOT}/seal.sh`.")})
    repo.write({".agents/skills/sort/SKILL.md": skill("sort", f"Sort.\n{line}")})
    assert ("mirror-differs", level) in levels(repo)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- ~~Run `${CLAUDE_SKILL_DIR}/scripts/old.py` first~~", []),
        ("```sh\n# Never do this\npython ${CLAUDE_SKILL_DIR}/scripts/old.py\n```", []),
        ("**Examples**: `${CLAUDE_SKILL_DIR}/references/examples.md`", MISSING),
    ],
)
def test_the_marks_before_a_path(repo, body, expected):
    assert levels(with_sort(repo, body)) == expected


def test_a_deep_skill_may_load_through_a_plugins_link(repo):
    repo.write({".claude/skills/office/sort/SKILL.md": skill("sort")})
    assert levels(repo) == [("skill-not-loaded", "fail")]
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "skills": ["./parts/office"]}'})
    repo.link("kit/parts/office", "../../.claude/skills/office")
    assert levels(repo) == [("skill-not-loaded", "note")]


def test_a_plugins_part_lies_beside_its_manifest(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "commands": "./commands"}'})
    [found] = skillvow.check(repo.write({".claude-plugin/commands/sort.md": "Sort."})).findings
    assert "did you mean ./.claude-plugin/commands?" in found.message


@pytest.mark.parametrize(
    ("page", "heading", "is_reported"),
    [("plan.md", "Steps", True), ("2026-06-04-plan.md", "Steps", False), ("plan.md", "Steps (archived)", False)],
)
def test_a_dated_or_archived_record_names_files_as_they_were(repo, page, heading, is_reported):
    with_sort(repo, f"See `{page}`.").write({"skills/sort/scripts/old.py": ""})
    repo.write({f"skills/sort/{page}": f"# Plan\n\n## {heading}\n\nEdit `scripts/old.py`."}).commit()
    repo.git("rm", "skills/sort/scripts/old.py")
    assert levels(repo.commit()) == MISSING * is_reported


def test_a_folder_that_is_a_link_into_a_submodule(repo):
    with_sort(repo, "Read `references/rates.md` and [zones](references/zones.md).")
    repo.write({".gitmodules": '[submodule "post"]\n\tpath = external/post\n\turl = ../post\n'})
    repo.link("skills/sort/references", "../../external/post/docs")
    repo.git("add", "--all")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},external/post")
    (repo.path / "external/post").mkdir(parents=True)
    assert levels(repo) == []


def test_data_that_a_skill_seeks_in_its_own_folder_and_its_plugin_has(repo):
    with_sort(repo, "Read `${CLAUDE_SKILL_DIR}/zones/index.json`.").write(
        {".claude-plugin/plugin.json": '{"name": "kit"}'}
    )
    assert levels(repo) == []
    [found] = skillvow.check(repo.write({"zones/index.json": "{}"})).findings
    assert found.message.endswith("did you mean ${CLAUDE_PLUGIN_ROOT}/zones/index.json?")


@pytest.mark.parametrize(("article", "expected"), [("a", []), ("the", MISSING)])
def test_any_file_with_the_name_of_a_deleted_one(repo, article, expected):
    with_sort(repo, f"The parcel holds {article} `label.html` file.").write({"skills/sort/label.html": ""}).commit()
    repo.git("rm", "skills/sort/label.html")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(("script", "expected"), [("read-scale", [("file-not-shipped", "warn")]), ("other", [])])
def test_a_skills_script_where_its_author_has_it_installed(repo, script, expected):
    repo.write({"lib/en/weigh/SKILL.md": skill("weigh"), "lib/en/weigh/read-scale.py": ""})
    assert levels(with_sort(repo, f"Run `python /home/mira/.codex/skills/weigh/{script}.py`.")) == expected


@pytest.mark.parametrize(("other", "expected"), [("See `../_shared/zones.md`.", MISSING), ("", [])])
def test_a_guide_in_a_folder_that_the_skills_share(repo, other, expected):
    repo.write(
        {"skills/_shared/zones.md": "", "skills/sort/SKILL.md": skill("sort", f"{other}\n\nSee `../_shared/rates.md`.")}
    )
    assert levels(repo) == expected


def test_a_page_that_became_a_skills_folder(post):
    [found] = skillvow.check(post.write({".claude/commands/post.md": "Follow skills/weigh.md."})).findings
    assert found.message.endswith("did you mean skills/weigh/SKILL.md?")


@pytest.mark.parametrize("guide", ["profile.md", "rates.local.md"])
def test_a_shared_guide_may_be_made_by_a_run_or_a_user(repo, guide):
    repo.write(
        {"skills/_shared/zones.md": "", "skills/ask/SKILL.md": skill("ask", "Write it to `../_shared/profile.md`.")}
    )
    assert levels(with_sort(repo, f"See `../_shared/zones.md`.\n\nRead `../_shared/{guide}`.")) == []
