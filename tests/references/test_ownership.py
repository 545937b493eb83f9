"""A warning needs a sign that something is broken. Without one, a finding is a note or is not made."""

import pytest

import skillvow

from support import skill


def levels(repo):
    return [(finding.code, finding.level) for finding in skillvow.check(repo).findings]


@pytest.fixture
def post(repo):
    return repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("mail-sort", "mail-send", "stamp")})


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Use the `draw-charts` skill.", "note"),
        ("Use the `mail-weigh` skill.", "warn"),
        ("Use the `sort-mail` skill.", "warn"),
        ("Use the `stamp-twice` skill.", "warn"),
        ("Use the `stamp` skill.\nThen use the `draw-charts` skill.", "warn"),
        ("Run `/stamp`.\n\n\n\nRun `/draw-charts`.", "warn"),
    ],
)
def test_beside_outside_skills_a_name_must_belong_here(post, text, level):
    post.write({".claude/settings.json": '{"enabledPlugins": {"office@acme": true}}', "CLAUDE.md": text})
    assert levels(post) == [("unknown-skill-mentioned", level)]


def test_without_outside_skills_every_name_belongs_here(post):
    assert levels(post.write({"CLAUDE.md": "Use the `draw-charts` skill."})) == [("unknown-skill-mentioned", "warn")]


def test_headings_that_are_permalinks_show_a_copied_page(post):
    page = "# Rates\n\n## [Abroad](#rates-abroad)\n\nSee [zones](#rates-zones).\n"
    post.write({"skills/stamp/SKILL.md": skill("stamp", "Read [rates](rates.md).\n"), "skills/stamp/rates.md": page})
    assert levels(post) == []
    post.write({"skills/stamp/rates.md": page.replace("[Abroad](#rates-abroad)", "Abroad")})
    assert levels(post) == [("anchor-missing", "warn")]


def test_a_prefix_that_several_names_share_is_a_convention(repo):
    assert levels(repo.write({"skills/stamp/SKILL.md": skill("post-stamp")})) == [("name-mismatch", "warn")]
    assert levels(repo.write({"skills/weigh/SKILL.md": skill("post-weigh")})) == [("name-mismatch", "note")] * 2
