"""Text that reads like a missing skill or file and is none, each beside a like text that is."""

import pytest

import skillvow

from support import codes, skill


@pytest.fixture
def post(repo):
    return repo.write({".claude-plugin/plugin.json": '{"name": "post"}', "skills/stamp/SKILL.md": skill("stamp")})


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("Resolve `post:image://v1/a`.", "Resolve `post:image`."),
        ("Keep `<post:address>` and `post:street`.", "Keep `<post:address>`. Run `post:street`."),
        ("Parse `<!-- post:origin -->`.", "Keep `<post:address>`. See `post:stammp`."),
        ("| Agent |\n|---|\n| `post:scout` |", "| Skill |\n|---|\n| `post:scout` |"),
        ("The former `weigh` skill did it.", "The `weigh` skill did it."),
        ("The `weigh` skill has been removed.", "The `weigh` skill has been run."),
        ("A future `weigh` skill will do it.", "In future, use the `weigh` skill."),
        ("## Planned skills\nThe `weigh` skill.", "## Other skills\nThe `weigh` skill."),
        ("Write a\n`weigh` skill.", "Use the\n`weigh` skill."),
        ("Run /weigh-pa…", "Run /weigh-parcel."),
        ("See skill `allowed-tools`.", "See skill `allowed-parcels`."),
        ("Use the `schedule` skill.", "Use the `timetable` skill."),
        ("`shop:weigh`: run the `weigh` skill.", "`post:weigh`: run the `weigh` skill."),
        ("Consider installing the `weigh` skill.", "Consider running the `weigh` skill."),
        ("The `/a-b` /\n`/c/d` endpoints. Then `/a-b`.", "Then `/a-b`."),
    ],
)
def test_a_name_that_is_no_skill(post, sound, broken):
    assert not codes(skillvow.check(post.write({"CLAUDE.md": f"Run `/stamp`.\n\n{sound}\n"})))
    post.write({"CLAUDE.md": f"Run `/stamp`.\n\n{broken}\n"})
    assert codes(skillvow.check(post)) == {"unknown-skill-mentioned"}


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("- **Example**: `references/fees.md`", "- **Fees**: `references/fees.md`"),
        ("Follow acme's\n`references/fees.md`.", "Follow this skill's `references/fees.md`."),
        ("Read acme's `a.md` and `references/fees.md`.", "Read `a.md` and `references/fees.md`."),
        ("## Future guides\n- `references/fees.md`", "## Guides\n- `references/fees.md`"),
    ],
)
def test_a_path_that_is_not_bundled(post, sound, broken):
    assert not codes(skillvow.check(post.write({"skills/stamp/SKILL.md": skill("stamp", sound)})))
    assert codes(skillvow.check(post.write({"skills/stamp/SKILL.md": skill("stamp", broken)}))) == {"file-missing"}


@pytest.mark.parametrize(("plugin", "found"), [("plugin-dev", set()), ("post", {"file-missing"})])
def test_a_sample_in_a_plugin_about_plugins(repo, plugin, found):
    sample = '```json\n{"helper": "${CLAUDE_PLUGIN_ROOT}/scripts/headers.sh"}\n```'
    repo.write({f"{plugin}/.claude-plugin/plugin.json": f'{{"name": "{plugin}"}}'})
    repo.write({f"{plugin}/skills/serve/SKILL.md": skill("serve", sample)})
    assert codes(skillvow.check(repo)) == found


def test_a_command_may_be_called_changelog(post):
    assert codes(skillvow.check(post.write({"CLAUDE.md": "Run `/stamp`.\nRun `/changelog`."})))
    assert not codes(skillvow.check(post.write({"commands/changelog.md": "List the changes."})))


def test_a_blank_template_is_no_skill(post):
    post.write({"templates/skills/skill-template/SKILL.md": skill("Skill Name", "[More](MORE.md)")})
    assert not codes(skillvow.check(post))


@pytest.mark.parametrize(("project", "found"), [(".runs/7", set()), (".", {"skill-not-loaded"})])
def test_a_dead_link_in_a_saved_project(post, project, found):
    folder = post.path / project / ".codex/skills"
    folder.mkdir(parents=True)
    (folder / "weigh").symlink_to("/nowhere/weigh")
    assert codes(skillvow.check(post)) == found
