"""A change that deletes a skill which other pages name."""

import pytest

import skillvow

from support import skill


def test_a_sentence_that_still_has_its_one_word_name_fails(repo):
    body = "First use the brew skill.\n\nIt takes real brew skill, which is a useful skill."
    repo.write({"skills/brew/SKILL.md": skill("brew"), "skills/serve/SKILL.md": skill("serve", body)})
    repo.write({"skills/pour/SKILL.md": skill("pour", "Use the brew skill.")}).commit()
    repo.git("rm", "-r", "skills/brew", "skills/pour")
    found = [each for each in skillvow.verify(repo, since="HEAD").findings if each.code == "unknown-skill-invoked"]
    assert [(each.path, each.subject) for each in found] == [("skills/serve/SKILL.md", "brew")]


@pytest.mark.parametrize(
    "line",
    [
        "The `send-mail` skill was removed in v2.",
        "The former `send-mail` skill did this.",
        "It took over from the former\n`weigh-mail` and `send-mail` skills.",
        "| Command | Maps from |\n|---|---|\n| `/a` | `/send-mail` |",
        "It replaces the standalone `send-mail` skill.",
        "- [acme/skills](https://example.org/acme/skills) - `send-mail` skill for letters",
        "Content absorbed from the `send-mail` skill.",
        "The `send-mail` skill no longer exists.",
        "Do not use the `send-mail` skill.",
        "Use the `send-mail` skill from `acme/skills`.",
        "- `send-mail` → use `a` instead",
        "Add the `send-mail` label to each pull request.",
    ],
)
def test_a_line_that_does_without_it_passes(repo, line):
    repo.write({"skills/send-mail/SKILL.md": skill("send-mail"), "skills/a/SKILL.md": skill("a")}).commit()
    repo.write({"CLAUDE.md": line}).git("rm", "-r", "skills/send-mail")
    assert skillvow.verify(repo, since="HEAD").findings == []


@pytest.mark.parametrize("since", [None, "HEAD^"])
def test_a_renamed_skill_is_named_by_its_new_name(repo, since):
    body = "".join(f"Step {number}: weigh the letter.\n" for number in range(20))
    repo.write({"skills/weigh-mail/SKILL.md": skill("weigh-mail", body), "CLAUDE.md": "Use the `weigh-mail` skill."})
    repo.commit().git("mv", "skills/weigh-mail", "skills/scales")
    repo.write({"skills/scales/SKILL.md": skill("scales", body)}).commit()
    [found] = skillvow.check(repo, since=since).findings
    assert found.message.endswith("skill 'weigh-mail', which does not exist; did you mean 'scales'?")


@pytest.mark.parametrize(
    ("line", "failures"),
    [
        ("`kit:sort` is now `kit:order`.", 0),
        ("| v1 | v2 |\n|---|---|\n| `/kit:sort` | `/kit:order` |", 0),
        ("Before 2.0 this was called `/kit:sort`.", 0),
        ("`/kit:sort` has been merged into another.", 0),
        ("Run `/kit:sort`, and then `/kit:order`.", 1),
    ],
)
def test_a_change_tells_of_its_rename(repo, line, failures):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/sort/SKILL.md": skill("sort")}).commit()
    repo.git("mv", "skills/sort", "skills/order")
    repo.write({"skills/order/SKILL.md": skill("order"), "skills/stamp/SKILL.md": skill("stamp", line)})
    assert skillvow.check(repo, since="HEAD").summary.failures == failures


def test_a_script_of_its_name_does_not_answer_a_call(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/sort/SKILL.md": skill("sort")})
    repo.write({"skills/stamp/SKILL.md": skill("stamp", "Invoke `kit:sort` first."), "scripts/sort.py": ""}).commit()
    repo.git("rm", "-r", "skills/sort")
    assert [each.code for each in skillvow.check(repo, since="HEAD").findings] == ["unknown-skill-invoked"]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("`rush-post` is the same, and faster.", 1),
        ("Look for the `rush-post` token.\n\n`rush-post` is the same, and faster.", 0),
        ("Read on demand. Was the `rush-post` skill until May.", 0),
    ],
)
def test_the_name_of_a_lost_skill_lives_on(repo, body, count):
    repo.write({"skills/sort/SKILL.md": skill("sort", body), "skills/rush-post/SKILL.md": skill("rush-post")}).commit()
    repo.git("rm", "-r", "skills/rush-post")
    assert len(skillvow.check(repo.commit()).findings) == count


@pytest.mark.parametrize(("title", "expected"), [("Skill", ["brew"]), ("Step", []), ("Old skill", [])])
@pytest.mark.parametrize(("since", "code"), [(None, "unknown-skill-mentioned"), ("HEAD^", "unknown-skill-invoked")])
def test_a_column_of_skills_still_has_its_one_word_name(repo, title, expected, since, code):
    table = f"| {title} | When |\n|---|---|\n| `pour-tea` | last |\n| `brew` | first |\n"
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("brew", "pour-tea")} | {"CLAUDE.md": table})
    repo.commit().git("rm", "-r", "skills/brew")
    findings = skillvow.check(repo.commit(), since=since).findings
    assert [(each.code, each.subject) for each in findings] == [(code, name) for name in expected]


def test_a_name_that_gained_a_first_word_is_suggested(repo):
    repo.write({"skills/bulk-send-mail/SKILL.md": skill("bulk-send-mail"), "CLAUDE.md": "Use skill://send-mail."})
    [found] = skillvow.check(repo).findings
    assert found.message.endswith("did you mean 'bulk-send-mail'?")


@pytest.mark.parametrize(
    "rows",
    ["| `pour-tea` | last |\n| `brew` | first (from the `cafe` plugin) |", "| `brew` | 3 years |\n| `bake` | 1 year |"],
)
def test_a_row_may_give_its_source_or_stand_among_no_skills(repo, rows):
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("brew", "pour-tea")}).commit()
    repo.write({"CLAUDE.md": f"| Skill | When |\n|---|---|\n{rows}\n"}).git("rm", "-r", "skills/brew")
    assert skillvow.check(repo, since="HEAD").findings == []


def test_a_list_still_has_the_path_of_a_skill_of_one_word(repo):
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name) for name in ("brew", "serve")})
    repo.write({"CLAUDE.md": "- `.claude/skills/brew/SKILL.md`\n"}).commit().git("rm", "-r", ".claude/skills/brew")
    assert [each.subject for each in skillvow.check(repo.commit()).findings] == ["brew"]


@pytest.mark.parametrize("line", ["- legacy alias: `/send-mail`", "Treat `/send-mail` as a legacy alias."])
def test_an_old_line_may_keep_it_as_an_alias(repo, line):
    repo.write({"skills/send-mail/SKILL.md": skill("send-mail"), "skills/a/SKILL.md": skill("a"), "CLAUDE.md": line})
    repo.commit().git("rm", "-r", "skills/send-mail")
    assert skillvow.check(repo.commit()).findings == []
