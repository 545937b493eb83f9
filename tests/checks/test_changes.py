"""`--since` reports what a change did, and nothing that it only moved or told of."""

import json

import pytest

import skillvow

from support import codes, skill

MARKETPLACE = ".claude-plugin/marketplace.json"
SORT = "kit/skills/sort-mail/SKILL.md"


def marketplace(*names):
    entries = [{"name": name, "source": f"./{name}"} for name in names]
    return json.dumps({"name": "post", "owner": {"name": "A"}, "plugins": entries}, indent=1)


@pytest.fixture
def kit(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', SORT: skill("sort-mail")})
    return repo.write({"kit/skills/weigh-mail/SKILL.md": skill("weigh-mail")}).commit()


def new_faults(repo):
    return [found.message for found in skillvow.check(repo, since="HEAD").findings if found.level != "note"]


def test_a_namesake_in_another_plugin_leaves_a_skill_as_it_was(kit):
    kit.write(
        {
            "box/.claude-plugin/plugin.json": '{"name": "box"}',
            "box/skills/sort-mail/SKILL.md": skill("sort-mail", "Other."),
        }
    )
    result = skillvow.verify(kit, since="HEAD")
    assert (result.changes.added, result.changes.removed) == (["box:sort-mail"], [])
    assert {found.skill for found in result.findings} == {"box:sort-mail"}

    kit.commit().git("rm", "-r", "box")
    result = skillvow.verify(kit, since="HEAD")
    assert (result.changes.added, result.changes.removed, codes(result)) == ([], ["box:sort-mail"], set())
    assert result.changes.affected == []  # its only caller was its own manifest


def test_an_entry_above_a_faulty_one_is_no_new_fault(kit):
    kit.write({MARKETPLACE: marketplace("gone")}).commit()
    assert new_faults(kit.write({MARKETPLACE: marketplace("kit", "gone")})) == []
    [message] = new_faults(kit.write({MARKETPLACE: marketplace("kit", "lost", "gone")}))
    assert "./lost" in message


@pytest.mark.parametrize(
    ("line", "is_a_fault"),
    [
        ("Renamed from `weigh-mail`.", False),
        ("Formerly `weigh-mail`.", False),
        ("Use `/sort-mail` (was `/weigh-mail`).", False),
        ("Merged from the `weigh-mail` skill.", False),
        ("No `/weigh-mail` command exists.", False),
        ("The `stamp-mail` and `weigh-mail` skills were retired.", False),
        ("v2 dropped `weigh-mail`.", False),
        ("Get `weigh-mail` with `npx skills add acme/post@weigh-mail`.", False),
        ("Run `/weigh-mail`.", True),
    ],
)
def test_a_new_line_may_tell_of_the_skill_that_the_change_removes(kit, line, is_a_fault):
    kit.git("rm", "-r", "kit/skills/weigh-mail")
    assert bool(new_faults(kit.write({SORT: skill("sort-mail", line)}))) == is_a_fault


def test_an_old_line_counted_on_the_skill_however_it_is_worded(kit):
    kit.write({SORT: skill("sort-mail", "With no scales run `/weigh-mail`.")}).commit()
    kit.git("rm", "-r", "kit/skills/weigh-mail")
    assert new_faults(kit) == ["invokes skill 'weigh-mail', which does not exist any more"]


def test_a_page_is_split_with_its_old_dead_link(kit):
    guide = "kit/skills/sort-mail/references/rates.md"
    kit.write({SORT: skill("sort-mail", "See [rates](references/rates.md)."), guide: "See [zones](zones.md).\n"})
    for _ in range(21):
        kit.commit()
    kit.write({guide: "See [more](more.md).\n", guide.replace("rates", "more"): "See [zones](zones.md).\n"})
    assert new_faults(kit) == []


def test_a_plugin_is_renamed_and_its_callers_are_not(kit):
    kit.write({"kit/agents/clerk.md": skill("clerk")})
    kit.write({SORT: skill("sort-mail", "Use the `kit:weigh-mail` skill.\n\nsubagent_type: kit:clerk\n")}).commit()
    assert new_faults(kit.write({"kit/.claude-plugin/plugin.json": '{"name": "post"}'})) == [
        "invokes skill 'kit:weigh-mail', which does not exist; did you mean 'post:weigh-mail'?",
        "names agent 'kit:clerk', which is 'post:clerk' once the plugin is installed",
    ]


def test_what_is_lost_is_called_what_it_was_and_reported_once(kit):
    kit.write({"kit/agents/clerk.md": skill("clerk"), "kit/commands/publish.md": "Do it."})
    kit.write({SORT: skill("sort-mail", "`subagent_type: kit:clerk` or `kit:clerk`.\n\nRun `/kit:publish`.\n")})
    kit.commit().git("rm", "kit/agents/clerk.md", "kit/commands/publish.md")
    assert new_faults(kit) == [
        "names agent 'kit:clerk', which does not exist",
        "mentions command 'kit:publish', which does not exist any more",
    ]


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        ('```json\n{"weigh": "$weigh"}\n```', []),
        ("```js\nroute('x', /weigh)\n```", []),
        ("```\n/weigh parcel\n```", ["fail"]),
        ("Name it with a verb (e.g., `/weigh`).", ["warn"]),
    ],
)
def test_a_lost_name_of_one_word_in_code_or_an_example(kit, text, levels):
    kit.write({SORT: skill("sort-mail", text), "kit/skills/weigh/SKILL.md": skill("weigh")}).commit()
    kit.git("rm", "-r", "kit/skills/weigh")
    assert [found.level for found in skillvow.check(kit, since="HEAD").findings] == levels


@pytest.mark.parametrize(
    ("line", "path", "level"),
    [
        ("Run `kit/skills/sort-mail/sort.sh`.", "kit/skills/sort-mail/sort.sh", "fail"),
        ("@docs/style.md", "docs/style.md", "warn"),
    ],
)
def test_the_projects_instructions_name_a_file_that_the_change_removes(kit, line, path, level):
    kit.write({"CLAUDE.md": f"{line}\n\nSee `src/post.py`.\n", path: "1", "src/post.py": "2"}).commit()
    kit.git("rm", path, "src/post.py")
    assert [(found.level, found.line) for found in skillvow.check(kit, since="HEAD").findings] == [(level, 1)]
