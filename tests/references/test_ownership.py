"""A warning needs a sign that something is broken. Without one, a finding is a note or is not made."""

import pytest

from support import levels, skill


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


@pytest.mark.parametrize(
    ("folder", "text", "level"),
    [
        ("skills", "Use the `draw-charts` skill.", "note"),
        (".claude/skills", "Use the `draw-charts` skill.", "warn"),
        ("skills", "Use the `stamp` skill.\nThen use the `draw-charts` skill.", "warn"),
        ("skills", "Use the `mail-weigh` skill.", "warn"),
        ("skills", "Sort.\n\n## Changelog\n\n- Use the `mail-weigh` skill.", "note"),
        ("skills", "Sort.\n\n## 📜 Update history\n\n- Use the `mail-weigh` skill.", "note"),
        ("skills", "Sort.\n\n## 变更历史\n\n- Use the `mail-weigh` skill.", "note"),
    ],
)
def test_a_published_skill_may_name_what_its_users_have(post, folder, text, level):
    assert levels(post.write({f"{folder}/deliver/SKILL.md": skill("deliver", text)})) == [
        ("unknown-skill-mentioned", level)
    ]


def test_many_unrelated_names_come_from_elsewhere(post):
    names = ("draw-charts", "crop-photos", "cut-video", "mix-sound", "print-maps", "mail-weigh")
    post.write({"CLAUDE.md": "".join(f"Use the `{name}` skill.\n" for name in names)})
    assert [level for _, level in levels(post)] == ["warn"] + ["note"] * 5


@pytest.mark.parametrize(
    ("links", "level"),
    [("[a](#x81f)", "note"), ("[a](#abroads)", "warn"), ("[a](#x81f) [b](#abroad) [c](#rates)", "warn")],
)
def test_in_a_page_that_the_skill_does_not_name_an_anchor_needs_evidence(post, links, level):
    post.write({"skills/stamp/rates.md": f"# Rates\n\n## Abroad\n\n{links}\n"})
    assert levels(post) == [("anchor-missing", level)]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- Offer:\n  - Run the `stamp` skill.", 0),
        ('End with "Run the `stamp` skill next".', 0),
        ("- Then:\n  - Run the `stamp` skill.", 1),
    ],
)
def test_words_for_the_user_are_no_order_to_the_model(post, text, count):
    user_only = skill("stamp").replace("\nname:", "\ndisable-model-invocation: true\nname:")
    post.write({"skills/stamp/SKILL.md": user_only, "skills/mail-sort/SKILL.md": skill("mail-sort", text)})
    assert levels(post) == [("skill-not-invocable", "warn")] * count
