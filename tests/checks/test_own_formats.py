"""Files that a repository's own tools read, and names that only its owner's machine has."""

import json

import pytest

from support import levels, skill

HOME = {"CLAUDE.md": "Be brief.", "README.md": "git clone https://acme.test/dots.git ~/.claude\n"}


def aged(repo):
    for _ in range(7):
        repo.commit()
    return repo


@pytest.mark.parametrize(("key", "level"), [("shouldTrigger", "note"), ("should_triger", "warn")])
def test_old_cases_in_camel_case_are_another_programs(repo, key, level):
    cases = json.dumps({"evals": [{"id": 1, "prompt": "Post it.", key: True}]})
    repo.write({"skills/memo/SKILL.md": skill("memo"), "skills/memo/evals/evals.json": cases})
    assert levels(repo) == [("case-invalid", "warn")]
    assert levels(aged(repo)) == [("case-invalid", level)]


@pytest.mark.parametrize(("files", "level"), [({}, "note"), ({".vally.yaml": "environments: {}"}, "warn")])
def test_old_cases_may_run_in_another_repository(repo, files, level):
    cases = "name: memo\nenvironment: post\nstimuli:\n  - name: a\n    prompt: Post it.\n"
    repo.write({"skills/memo/SKILL.md": skill("memo"), "skills/memo/evals/eval.yaml": cases} | files)
    assert levels(aged(repo)) == [("case-invalid", level)]


@pytest.mark.parametrize(
    ("keys", "count", "level"),
    [("id: 1\ntier: 2\nrole: post", 5, "note"), ("id: 1\ntier: 2\nrole: post", 4, "warn"), ("model: opus", 5, "warn")],
)
def test_agents_in_their_authors_own_schema(repo, keys, count, level):
    repo.write({f".claude/agents/a{each}.md": f"---\nname: a{each}\n{keys}\n---\nSort." for each in range(count)})
    assert levels(repo) == [("agent-invalid", level)] * count


def test_a_line_may_give_a_plain_skills_name_and_its_path(repo):
    repo.write({f"kit/skills/{name}/SKILL.md": "Sort." for name in ("sort-mail", "seal", "weigh")})
    agent = skill("clerk", "Read the `sort-mail` skill: `skills/sort-mail/SKILL.md`")
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/agents/clerk.md": agent})
    assert [level for code, level in levels(repo) if code == "frontmatter-missing"] == ["fail", "fail", "note"]


@pytest.mark.parametrize(("body", "loud"), [("Sort.", set()), ("Stamp.", {"fail", "warn"})])
def test_an_old_exact_copy_is_an_alias(repo, body, loud):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Sort."), "skills/order/SKILL.md": skill("sort", body)})
    assert ("duplicate-name", "fail") in levels(repo)
    assert {level for _, level in levels(aged(repo))} - {"note"} == loud


@pytest.mark.parametrize(("ending", "expected"), [("now", [("skill-not-invocable", "warn")]), ("separately", [])])
def test_a_call_may_be_left_to_the_user(repo, ending, expected):
    repo.write({"skills/seal/SKILL.md": skill("seal", extra="disable-model-invocation: true\n")})
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", f"Call `/seal` {ending}.")})) == expected


@pytest.mark.parametrize(("ignored", "warns"), [("/commands/", False), ("/todos/", True)])
def test_a_personal_setup_may_keep_its_commands_out_of_git(repo, ignored, warns):
    repo.write(HOME | {".gitignore": ignored, "skills/seal/SKILL.md": skill("seal")})
    repo.write({"skills/memo/SKILL.md": skill("memo", "Run `/seal`, and then run `/seal-check`.")})
    assert (("unknown-skill-mentioned", "warn") in levels(repo)) == warns


@pytest.mark.parametrize(("files", "level"), [({}, "note"), ({"settings.json": "{}"}, "warn")])
def test_a_personal_setup_may_keep_its_permissions_out_of_git(repo, files, level):
    assert levels(repo.write(HOME | files | {"commands/post.md": "!`npm test`"})) == [("host-quirk", level)]


def test_a_personal_setup_has_the_limit_of_claude_code(repo):
    repo.write(HOME | {"skills/memo/SKILL.md": skill("memo", description="Sorts mail. " * 100)})
    assert levels(repo) == [("description-invalid", "note")]
