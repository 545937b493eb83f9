"""`list` and `check` say the same of a skill, and say what the hosts do."""

import pytest

import skillvow

from support import codes, skill

PATH = ".claude/skills/a/SKILL.md"


def rows(repo, host):
    return skillvow.list_skills(repo, host=host).hosts[0].skills


@pytest.mark.parametrize(("skills", "overflows"), [(22, False), (24, True)])
def test_both_leave_room_for_the_bundled_skills(repo, skills, overflows):
    repo.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", description="w" * 1000) for n in range(skills)})
    assert any(not row.listed for row in rows(repo, "claude")) is overflows
    assert ("listing-overflow" in codes(skillvow.check(repo))) is overflows


@pytest.mark.parametrize(("globs", "listed"), [("[]", True), ('"**"', True), ('["**", "a/*"]', False), ("a/*", False)])
def test_paths_hide_a_skill_only_when_they_narrow_it(repo, globs, listed):
    repo.write({PATH: skill("a", extra=f"paths: {globs}\n")})
    assert [row.listed for row in rows(repo, "claude")] == [listed]


@pytest.mark.parametrize(("tools", "loaded"), [("{a: b}", False), ("[{a: b}]", False), ("", False), ("[Read]", True)])
def test_copilot_drops_tools_that_are_not_text(repo, tools, loaded):
    path = ".github/skills/a/SKILL.md"
    repo.write({path: skill("a", extra=f"allowed-tools: {tools}\n")})
    assert [row.loaded for row in rows(repo, "copilot")] == [loaded]
    findings = skillvow.check(repo).findings
    assert [found.line for found in findings if "Copilot drops" in found.message] == ([] if loaded else [4])


def test_an_override_of_no_known_value_is_named(repo):
    repo.write({PATH: skill("a"), ".claude/settings.json": '{"skillOverrides": {"a": false, "b": "on"}}'})
    assert [each.path for each in skillvow.list_skills(repo, host="claude").unread] == [".claude/settings.json"]
