"""Each text that must be quiet has a twin that must be reported."""

import pytest

import skillvow

from support import skill

USE = "Use the `weigh-parcel` skill"
RUN = "Then `/weigh-parcel`."


@pytest.fixture
def post(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "post"}', "CLAUDE.md": "Run `/stamp`."})
    return repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("sort-mail", "stamp", "seal-bag")})


def unknown(repo, text="", files=None):
    repo.write({"skills/stamp/SKILL.md": f"{skill('stamp')}\nRun `/sort-mail`.\n\n{text}\n", **(files or {})})
    return {(f.level, f.subject) for f in skillvow.check(repo).findings if f.code.startswith("unknown-skill")}


@pytest.mark.parametrize(
    ("quiet", "reported"),
    [
        (f"{USE} from `acme/skills`.", f"{USE} from `skills/stamp`."),
        (f"{USE} from the scales plugin.", f"{USE} from the post plugin."),
        (f"{USE}.\nIf it is not installed, guess.", f"- {USE}.\n- Run jq if installed."),
        (f"{USE}.\nGet it with `npx skills add acme/skills`.", f"{USE}.\nGet a box."),
        (f"## Optional skills\n\n{USE}.", f"## Optional steps\n\n{USE}."),
        (f"{RUN}\n\n```\nGET /weigh-parcel\n```", f"{RUN}\n\n```\nGET /\n```"),
        (f"## Endpoints\n\n{RUN}", f"## Next\n\n{RUN}"),
        (
            f"Find skills (e.g. {'`seal-bag`, `sort-mail`, ' * 4}`weigh-parcel`).",
            "Find skills (by name): `seal-bag`, `sort-mail`, `weigh-parcel`.",
        ),
        ("In Slack, type `/weigh-parcel`.", "Now type `/weigh-parcel`."),
        ("Pass the `weigh-parcel` skill argument.", "Pass the `weigh-parcel` skill a box."),
        (f"```\n---\nname: weigh-parcel\n---\n```\n\n{USE}.", f"{USE}."),
        ("Run `/recap`, then use the `keybindings-help` skill.", "Run `/weigh-parcel`."),
        (
            "| Need | Tool |\n|---|---|\n| a | `seal-bag` |\n| b | `weigh-parcel` |",
            "| Need | Skill |\n|---|---|\n| a | `seal-bag` |\n| b | `weigh-parcel` |",
        ),
        (
            "| Skill | Note |\n|---|---|\n| `seal-bag` | `weigh-parcel` |",
            "| Skill | Note |\n|---|---|\n| `seal-bag`, `weigh-parcel` | a |",
        ),
        ("Steps: `seal-bag`, `sort-mail`, `weigh-parcel`", "Related skills: `seal-bag`, `sort-mail`, `weigh-parcel`"),
    ],
)
def test_the_text_decides(post, quiet, reported):
    assert unknown(post, quiet) == set()
    assert unknown(post, reported) == {("warn", "weigh-parcel")}


@pytest.mark.parametrize(
    ("path", "content", "is_excused"),
    [
        ("skills/stamp/references/weigh-parcel.md", "Weigh.", True),
        ("skills/stamp/references/weigh-parcel/overview.md", "Weigh.", True),
        ("skills/seal-bag/references/weigh-parcel.md", "Weigh.", False),
        (".claude/settings.json", '{"enabledPlugins": {"weigh-parcel@team": true}}', True),
        (".claude/settings.json", '{"enabledPlugins": {"weigh-parcel@team": false}}', False),
        (".claude/settings.json", '{"enabledPlugins": ["weigh-parcel"]}', False),
        (".claude/settings.json", "{", False),
    ],
)
def test_another_file_decides(post, path, content, is_excused):
    assert unknown(post, f"{USE}.", {path: content}) == (set() if is_excused else {("warn", "weigh-parcel")})


def test_a_resource_uri_is_no_reference(post):
    assert unknown(post, "Read `skill://index.json` and `skill://gone/SKILL.md`.") == set()
    assert unknown(post, "Load skill://gone.") == {("fail", "gone")}


def test_a_key_with_the_plugins_prefix_is_no_skill(post):
    assert unknown(post, "Save it under the prefix `post:state:`.") == set()
    assert unknown(post, "Then `post:state`.") == {("warn", "post:state")}


def test_a_command_is_not_the_skill_that_it_calls(post):
    assert unknown(post, f"{USE}.", {".claude/commands/weigh-parcel.md": "Usage: `/weigh-parcel BOX`"}) == set()
    assert unknown(post, files={".claude/commands/weigh-parcel.md": f"{USE}."}) == {("warn", "weigh-parcel")}


def test_a_disclaimer_does_not_excuse_a_deleted_skill(post):
    assert unknown(post, "Use the `seal-bag` skill.\nIf it is not installed, use tape.") == set()
    post.commit()
    (post.path / "skills/seal-bag/SKILL.md").unlink()
    assert [f.subject for f in skillvow.check(post).findings if f.code.startswith("unknown-skill")] == ["seal-bag"]
