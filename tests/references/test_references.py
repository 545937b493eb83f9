import json

import pytest

import skillvow

from support import codes, places, row, skill


@pytest.fixture
def two(repo):
    repo.write({".claude-plugin/plugin.json": '{"name": "post"}', "skillvow.toml": "[used]\nmanifests = false"})
    return repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("sort-mail", "stamp")})


@pytest.mark.parametrize(
    "text",
    [
        "skill://sort-mail",
        "majordomus://skill/sort-mail",
        "Run /sort-mail.",
        "Try $sort-mail",
        "post:sort-mail",
        'Skill("sort-mail")',
        "the sort-mail skill",
        "**sort-mail**",
        "`sort-mail`",
        "@skills/sort-mail/SKILL.md",
        "~/.claude/skills/sort-mail",
    ],
)
def test_each_form_is_use(two, text):
    verified = skillvow.verify(two.write({"CLAUDE.md": f"Rules.\n{text}\n"}))
    assert [(use.path, use.line) for use in row(verified, "sort-mail").used.invocations] == [("CLAUDE.md", 2)]
    assert not row(verified, "stamp").used.ok


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@docs/a.md", "docs/a.md": "@b.md", "docs/b.md": "/stamp @a.md"},
        {".claude/agents/clerk.md": "---\nskills:\n  - stamp\n---\n"},
        {".claude/agents/clerk.md": '---\nskills: ["sort\\u002dmail", stamp]\n---\n'},
        {"commands/go.md": "/stamp"},
        {"justfile": "go:\n  claude -p /stamp"},
        {"notes/x.txt": "/stamp", "skillvow.toml": "[used]\nmanifests = false\nsurfaces = ['notes/*']"},
        {"skillvow.toml": ""},
    ],
)
def test_each_surface_counts(two, files):
    assert row(skillvow.verify(two.write(files)), "stamp").used.ok


def test_a_readme_a_route_and_a_ring_are_not_use(two):
    two.write({"README.md": "/stamp", "CLAUDE.md": "POST /stamp and https://example.com/stamp"})
    two.write({"skills/stamp/more.md": "/stamp /sort-mail", "skills/sort-mail/more.md": "/stamp"})
    assert not any(row.used.ok for row in skillvow.verify(two).skills)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("skill://gone", "unknown-skill-invoked"),
        ("Read `skills/gone/SKILL.md`.", "unknown-skill-invoked"),
        ("[it](skills/gone/SKILL.md)", "unknown-skill-invoked"),
        ("Use the `gone` skill.", "unknown-skill-mentioned"),
        ("Skill(gone)", "unknown-skill-mentioned"),
        ("Then `/sort-mial`.", "unknown-skill-mentioned"),
        ("Run `/weigh-parcel`.", "unknown-skill-mentioned"),
        ("If it is not weighed, use `/old-scales`.", "unknown-skill-mentioned"),
        ("- `/weigh` gives grams", "unknown-skill-mentioned"),
        ("When writing to a customer, read skills/gone/SKILL.md.", "unknown-skill-invoked"),
        ("Is it heavy? (Use weigh-parcel skill)", "unknown-skill-mentioned"),
        ("Use the country-specific skill, or see the top-level skill. It is a read-only skill.", None),
        ("See post:gone.", "unknown-skill-mentioned"),
        ("Run `/clear`, `/go`, `/skill-name` or `/usr/bin/x`; call the `/api-docs` endpoint.", None),
        ("Create `skills/gone/SKILL.md`. Read skills/<name>/SKILL.md. Read built/gone/SKILL.md.", None),
        ("Prefer `/late-fees` to `/late-fee-list` or `/fee-list`.", None),
        ("Use the external `gone` skill. Ask the `gone` skill. Read `xlsx/SKILL.md`, or use the `docx` skill.", None),
        ("A `simple`/fast-lane case, as in Aider's `/test-first` loop.", None),
        ("```markdown\n```sh\nls\n```\nRun `/weigh-parcel`.\n```", None),
        ("There is no `gone` skill. Use other:gone and `kebab-case`.", None),
    ],
)
def test_what_dangles(two, text, code):
    two.write({"CLAUDE.md": f"Run `/stamp`.\n{text}\n", "commands/go.md": "", ".gitignore": "built/"})
    assert [(f.code, f.line) for f in skillvow.check(two).findings] == ([(code, 2)] if code else [])


def test_a_page_shows_that_a_name_was_a_skill(two):
    two.write({"CLAUDE.md": "`/weigh`", "docs/skills/weigh.md": "# weigh"})
    assert places(skillvow.check(two), "unknown-skill-invoked") == [("CLAUDE.md", 1)]


def test_a_manifest_entry_that_names_nothing(two):
    manifest = {"plugins": [{"name": "p", "source": "./", "skills": ["./skills/stamp", "./skills/gone"]}]}
    two.write({".claude-plugin/marketplace.json": json.dumps(manifest, indent=1)})
    assert places(skillvow.check(two), "unknown-skill-invoked") == [(".claude-plugin/marketplace.json", 8)]


def test_only_an_order_to_the_model_needs_an_invocable_skill(two):
    two.write({"skills/stamp/SKILL.md": skill("stamp", extra="disable-model-invocation: true\n")})
    assert not codes(skillvow.check(two.write({"skills/sort-mail/x.md": "Ask the user to run `/stamp`."})))
    assert codes(skillvow.check(two.write({"skills/sort-mail/x.md": "Invoke the `stamp` skill."}))) == {
        "skill-not-invocable"
    }


def test_a_skill_in_the_installers_lock_file_lives_elsewhere(two):
    locked = {"weigh": {"sourceType": "github"}, "wrap": {"sourceType": "local"}}
    two.write({"CLAUDE.md": "skill://weigh\nskill://wrap", "skills-lock.json": json.dumps({"skills": locked})})
    assert places(skillvow.check(two), "unknown-skill-invoked") == [("CLAUDE.md", 2)]


def test_a_repository_that_installs_from_itself_still_owns_its_skills(two):
    locked = {name: {"source": "us/post", "sourceType": "github"} for name in ("stamp", "weigh")}
    two.write({"CLAUDE.md": "skill://weigh", "skills-lock.json": json.dumps({"skills": locked})})
    assert places(skillvow.check(two), "unknown-skill-invoked") == [("CLAUDE.md", 1)]


def test_a_certain_reference_shows_what_the_other_mentions_mean(two):
    assert not skillvow.check(two.write({"CLAUDE.md": "Then `weigh-parcel`."})).findings
    two.write({"AGENTS.md": "skill://weigh-parcel"})
    assert places(skillvow.check(two), "unknown-skill-mentioned") == [("CLAUDE.md", 1)]


def test_each_mention_of_a_skill_that_was_just_deleted(two):
    two.write({"CLAUDE.md": "Then `sort-mail`.\nThere is no `sort-mail` on Sundays."}).commit()
    (two.path / "skills/sort-mail/SKILL.md").unlink()
    assert places(skillvow.check(two), "unknown-skill-mentioned") == [("CLAUDE.md", 1)]


def test_a_plugin_does_not_stand_in_for_its_only_skill(repo):
    repo.write(
        {"weigh/.claude-plugin/plugin.json": '{"name": "weigh"}', "weigh/commands/go.md": "The `/weigh` plugin."}
    )
    assert not skillvow.check(repo).findings
    repo.write({"weigh/commands/go.md": "Invoke the `weigh` skill."})
    assert places(skillvow.check(repo), "unknown-skill-mentioned") == [("weigh/commands/go.md", 1)]
