import pytest

import skillvow

from support import codes, row, skill


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n[used]\nsurfases = []\n", "skillvow.toml:3: unknown key 'used.surfases'; did you mean 'surfaces'?"),
        ("[rules]\nuntestd = 'off'\n", "skillvow.toml:2: unknown code 'untestd'; did you mean 'untested'?"),
        ("hosts = ['vim']\n", "use one of claude, codex"),
        ("\nexclude = 'a'\n", "skillvow.toml:2: exclude: expected `array`"),
        ("a = 1\n[[b\n", "skillvow.toml:2: not TOML"),
        ("pages = '../out'\n", "leaves the repository"),
    ],
)
def test_a_bad_config_names_its_line(bound, text, expected):
    with pytest.raises(skillvow.SkillvowError) as caught:
        skillvow.check(bound.write({"skillvow.toml": text}))
    assert expected in str(caught.value)


def test_pyproject_holds_the_same_settings(bound):
    bound.write({"old/a/SKILL.md": "none", "pyproject.toml": "[tool.skillvow]\nexclude = ['old']\n"})
    assert [listed.id for listed in skillvow.check(bound).skills] == ["sort-mail"]
    assert "skillvow.toml" not in skillvow.init(bound).written


@pytest.mark.parametrize("rules", ['[rules."skills/new-*"]\nuntested = "off"', '[rules]\nuntested = {"new-*" = "off"}'])
def test_rules_apply_per_glob(bound, rules):
    bound.write({"skills/new-a/SKILL.md": skill("new-a"), "skills/b/SKILL.md": skill("b"), "skillvow.toml": rules})
    verified = skillvow.verify(bound)
    assert [finding.skill for finding in verified.findings if finding.code == "untested"] == ["b"]
    assert not row(verified, "new-a").enforced.ok and row(verified, "b").enforced.ok


def test_an_ignore_comment_makes_the_next_line_a_note(bound):
    body = "<!-- skillvow: ignore link-broken -- made by the build -->\n[a](a.md)\n"
    checked = skillvow.check(bound.write({"skills/sort-mail/SKILL.md": skill("sort-mail", body)}))
    assert (codes(checked), codes(checked, "note")) == (set(), {"link-broken"})
