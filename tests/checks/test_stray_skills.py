"""A file that is written as a skill is of no use under a name that no host looks for."""

import pytest

import skillvow

from support import levels, skill


@pytest.mark.parametrize("name", ["sort.md", "sort.skill.md", "sort/SKILLS.md", "sort/sort.md", "sort/SKILL.md.md"])
@pytest.mark.parametrize("folder", [".claude/skills", ".github/skills"])
def test_the_message_gives_the_right_place(repo, folder, name):
    [found] = skillvow.check(repo.write({f"{folder}/{name}": skill("sort")})).findings
    assert (found.code, found.level, found.path) == ("skill-not-loaded", "warn", f"{folder}/{name}")
    assert found.message.endswith(f"move it to {folder}/sort/SKILL.md")


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/sort.md": "# Sorting\n"},
        {".claude/skills/README.md": skill("readme")},
        {".claude/skills/_draft.md": skill("draft")},
        {".claude/skills/shared/rates.md": skill("rates")},
        {".claude/skills/sort/sort.md": skill("sort"), ".claude/skills/sort/SKILL.md": skill("sort")},
        {"docs/skills/sort.md": skill("sort")},
    ],
)
def test_other_pages_are_left_alone(repo, files):
    assert levels(repo.write(files)) == []


def test_the_agent_may_be_sent_to_the_file(repo):
    repo.write({".claude/skills/sort.md": skill("sort"), "CLAUDE.md": "Read `.claude/skills/sort.md`."})
    assert levels(repo) == [("skill-not-loaded", "note")]


def test_a_plugin_may_be_called_test(repo):
    repo.write({"plugins/test/skills/sort/SKILL.md": skill("sort"), "plugins/test/data/a/SKILL.md": "Sample"})
    assert [each.id for each in skillvow.check(repo).skills] == ["sort"]


def test_a_plugins_skill_needs_a_folder_too(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "skills/sort.md": skill("sort")})
    assert levels(repo) == [("skill-not-loaded", "warn")]


@pytest.mark.parametrize(("name", "expected"), [("weigh", [("skill-not-loaded", "warn")]), ("scales", [])])
def test_a_skill_whose_entry_has_a_name_of_its_own(repo, name, expected):
    repo.write({".codex/skills/sort/SKILL.md": skill("sort"), ".codex/skills/weigh/main.md": skill(name)})
    assert levels(repo) == expected


@pytest.mark.parametrize("name", ["SKILL.src.md", "SKILL.disabled.md"])
def test_a_source_or_a_disabled_entry_is_no_stray(repo, name):
    assert (
        levels(
            repo.write({".codex/skills/sort/SKILL.md": skill("sort"), f".codex/skills/weigh/{name}": skill("weigh")})
        )
        == []
    )
