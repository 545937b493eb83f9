import pytest

import skillvow

from support import row, skill

TEST = "def test_it():\n    assert True\n"


@pytest.fixture
def mail(repo):
    return repo.write({"skills/sort-mail/SKILL.md": skill("sort-mail"), "skills/post/SKILL.md": skill("post")})


def bindings(repo):
    return [(test.path, test.format) for test in row(skillvow.verify(repo), "sort-mail").tested.tests]


@pytest.mark.parametrize(
    ("path", "text", "how"),
    [
        ("skills/sort-mail/tests/test_a.py", TEST, "unit"),
        ("skills/sort-mail/scripts/a_test.py", TEST, "unit"),
        ("skills/sort-mail/test/a.test.ts", "it('sorts', () => {})", "unit"),
        ("tests/test_sort_mail.py", TEST, "named"),
        ("tests/skills/sort-mail/test_a.py", TEST, "named"),
        ("tests/test_sort_mail.py", f"# tests-skill: sort-mail\n{TEST}", "marker"),
        ("tests/test_sort_mail.py", f"# tests-skill: post\n{TEST}", None),
        ("skills/sort-mail/scripts/test_maker.py", f'TEMPLATE = """\n{TEST}"""\n', None),
        ("skills/sort-mail/scripts/test_host.py", "def test_host(name):\n    print(name)\n", None),
        ("skills/sort-mail/assets/test_sample.py", TEST, None),
        ("tests/sort-mail/test-it.sh", "true\n", None),
        ("src/test_sort_mail.py", TEST, None),
    ],
)
def test_which_files_bind(mail, path, text, how):
    assert bindings(mail.write({path: text})) == ([(path, how)] if how else [])


def test_a_test_of_a_module_with_the_skills_name_does_not_bind(mail):
    assert bindings(mail.write({"tests/test_sort_mail.py": TEST, "src/sort_mail.py": "x = 1\n"})) == []


def test_discovery_can_be_turned_off(mail):
    assert bindings(mail.write({"tests/test_sort_mail.py": TEST, "skillvow.toml": "[tests]\ndiscover = false\n"})) == []


def test_unit_tests_run_and_a_jest_file_waits_for_its_runner(mail):
    mail.write({"skills/sort-mail/tests/test_a.py": TEST, "skills/post/a.test.js": "it('posts', () => {})"}).commit()
    assert mail.run("test").returncode == 0
    assert [each.tested.state for each in skillvow.verify(mail).skills] == ["unrunnable", "current"]
    assert "current  1 unit test file" in mail.run("explain", "sort-mail").stdout


def test_a_missing_pytest_plugin_is_not_the_skills_failure(mail):
    mail.write({"skills/sort-mail/tests/test_a.py": TEST, "pytest.ini": "[pytest]\naddopts = --of-a-plugin\n"})
    assert "unrecognized arguments: --of-a-plugin" in mail.commit().run("test").stdout
    assert row(skillvow.verify(mail), "sort-mail").tested.state == "not_run"


def test_explain_suggests_a_test_that_mentions_the_path(mail):
    mail.write({"tests/test_a.py": 'ROOT / "skills" / "post"\n', "tests/test_b.py": '"skills/post-it/SKILL.md"\n'})
    assert skillvow.explain("post", path=mail).suggested_tests == ["tests/test_a.py"]
    assert "add `# tests-skill: post`" in mail.run("explain", "post").stdout


@pytest.mark.parametrize("page", ["docs/guide/post.md", "skills/post/README.md", "skills/post/skill-card.md"])
def test_a_tracked_page_documents_a_skill(mail, page):
    assert not row(skillvow.verify(mail.write({page: "# Post\n"})), "post").documented.ok
    result = skillvow.verify(mail.commit())
    assert [(each.documented.ok, each.documented.page) for each in result.skills] == [
        (True, page),
        (False, "docs/skills/sort-mail.md"),
    ]


def test_instructions_count_at_any_depth(mail):
    assert row(skillvow.verify(mail.write({"apps/web/AGENTS.md": "Use /sort-mail.\n"})), "sort-mail").used.ok


@pytest.mark.parametrize(
    "catalogue", [{"README.md": "[Post](skills/post/)\n"}, {"tile.json": '{"skills": {"post": {}}}'}]
)
def test_a_loaded_or_published_skill_is_used_only_when_the_config_says(mail, catalogue):
    mail.write({".claude/skills/stamp/SKILL.md": skill("stamp"), **catalogue})
    assert not any(each.used.ok for each in skillvow.verify(mail).skills)
    mail.write({"skillvow.toml": "[used]\nlisted = true\n"})
    assert {each.id for each in skillvow.verify(mail).skills if each.used.ok} == {"post", "stamp"}


def test_init_counts_listed_skills_where_most_are_unused(mail):
    mail.write({"README.md": "`post` and `sort-mail`\n"})
    assert "`[used] listed` is on" in mail.run("init").stdout
    assert "unused" not in mail.read(".skillvow/baseline.json")
    assert all(each.used.ok for each in skillvow.verify(mail).skills)


def test_init_leaves_listing_off_where_most_are_used(mail):
    assert not skillvow.init(mail.write({"AGENTS.md": "Use /sort-mail.\n"})).listed
    assert "listed" not in mail.read("skillvow.toml")
