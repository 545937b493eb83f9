import pytest
from hypothesis import given
from hypothesis import strategies as st

import skillvow
from skillvow.skills.frontmatter import read_frontmatter

from support import codes, levels, places, skill

CLAUDE, CODEX = ".claude/skills/a/SKILL.md", ".agents/skills/a/SKILL.md"


@pytest.mark.parametrize(
    ("path", "text", "code", "line"),
    [
        (CLAUDE, "\n" + skill("a"), "frontmatter-missing", 1),
        (CLAUDE, "---\nname: a\n", "frontmatter-missing", 1),
        (CLAUDE, skill("a", description="Does: this"), "frontmatter-invalid", 3),
        (CLAUDE, skill("a", extra="name: a\n"), "frontmatter-invalid", 4),
        (CLAUDE, skill("12"), "frontmatter-invalid", 2),
        (CLAUDE, skill("A_b"), "name-invalid", 2),
        (CLAUDE, skill("b"), "name-mismatch", 2),
        (CLAUDE, skill("a", description="''"), "description-invalid", 3),
        (CODEX, skill("a", description="é" * 1025), "description-invalid", 3),
        (CLAUDE, skill("a", description="Sorts bin #4"), "description-truncated", 3),
        (CLAUDE, skill("a", description="This --- that"), "description-truncated", 3),
        (CODEX, "\ufeff" + skill("a"), "skill-not-loaded", 1),
        (CLAUDE, "\ufeff" + skill("a"), "host-quirk", 1),
        (CLAUDE, skill("a", extra="disable-model-invocation: true\nuser-invocable: false\n"), "skill-not-loaded", 5),
        (".claude/skills/group/a/SKILL.md", skill("a"), "skill-not-loaded", 1),
        (CLAUDE, skill("a", extra="user-invokable: true\n"), "host-quirk", 4),
        (CLAUDE, skill("a", "It costs $2.\n"), "host-quirk", 5),
        (CLAUDE, skill("a", "Avoid `` !`date` `` here.\n"), "host-quirk", 5),
        (CLAUDE, skill("a", "é\n\n[x][r]\n\n[r]: gone.md\n"), "link-broken", 7),
        (CLAUDE, skill("a", "[x](${CLAUDE_SKILL_DIR}/gone.md)\n"), "link-broken", 5),
        (CLAUDE, skill("a", "[x](../../gone.md)\n"), "link-unresolved", 5),
        (CLAUDE, skill("a", "[x](../gone/SKILL.md)\n"), "unknown-skill-invoked", 5),
    ],
)
def test_one_fault_is_one_finding(repo, path, text, code, line):
    found = skillvow.check(repo.write({path: text})).findings
    assert [(finding.code, finding.path, finding.line) for finding in found] == [(code, path, line)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, skill("a", description="é" * 1000).replace("\n", "\r\n")),
        (CLAUDE, skill("a", description=">\n  Does: this #4", extra="owner: us\nallowed-tools: [Read]\n")),
        (
            CLAUDE,
            skill(
                "a",
                "Use $1, for $20, $2.50, $2,000 or US$2.\n\n```sh\necho $20\n```\n\n!`git status` and `vec!`, `!`, `a !`\n",
            ),
        ),
        (
            CLAUDE,
            skill(
                "a",
                "`[x](gone.md)` [y](<name>.md) [z](url) [u](wiki/some-page) [w](https://example.com/a.md) [v](#top)\n",
            ),
        ),
        (CLAUDE, skill("a", "```markdown\n```sh\nls\n```\n\n![demo](./demo.gif)\n```\n")),
        ("template/SKILL.md", skill("template", "[notes](references/notes.md)\n")),
        (".codex/skills/group/a/SKILL.md", skill("a", "It costs $2.\n")),
    ],
)
def test_never_a_finding(repo, path, text):
    assert skillvow.check(repo.write({path: text})).findings == []


def test_links_in_references_templates_and_ignored_files(repo):
    repo.write({CLAUDE: skill("a", "[built](out/x.md) [spaced](my%20notes.md)"), ".gitignore": "out/"})
    repo.write({".claude/skills/a/my notes.md": "", ".claude/skills/a/templates/t.md": "[x](gone.md)"})
    repo.write({".claude/skills/a/references/r.md": "[me](references/r.md)"})
    assert [(f.code, f.path) for f in skillvow.check(repo).findings] == [
        ("link-unresolved", ".claude/skills/a/references/r.md")
    ]


def test_mirrors_may_name_their_own_host(repo):
    repo.write({CLAUDE: skill("a", "Read CLAUDE.md.\n"), CODEX: skill("a", "Read AGENTS.md.\n")})
    assert not codes(skillvow.check(repo))
    assert places(skillvow.check(repo.edit(CODEX, "Read", "Skip")), "mirror-differs") == [(CODEX, 5)]


def test_a_host_that_leaves_descriptions_out_overflows_with_a_note(repo):
    repo.write({f".agents/skills/s{n}/SKILL.md": skill(f"s{n}", description=f"w{n} " * 250) for n in range(30)})
    assert [found.level for found in skillvow.check(repo).findings if found.code == "listing-overflow"] == ["note"]


def test_the_listing_overflows_once(repo):
    repo.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", description=f"w{n} " * 300) for n in range(36)})
    assert len(places(skillvow.check(repo), "listing-overflow")) == 1


def test_fix_changes_no_other_byte(repo):
    before = "\ufeff--- \r\nname: a  # ours\r\n"
    before += 'description: Say "hi": twice\r\n  in bin #4 \r\nargument-hint: [x] [y]\r\n---\r\nB \r\n'
    after = "---\r\nname: a  # ours\r\n"
    after += 'description: "Say \\"hi\\": twice\r\n  in bin #4" \r\nargument-hint: "[x] [y]"\r\n---\r\nB \r\n'
    checked = skillvow.check(repo.write({".claude/skills/a/skill.md": before}).commit(), fix=True)
    assert checked.findings == []
    assert repo.read(CLAUDE) == after


def test_fix_leaves_a_generated_file_alone(repo):
    text = skill("a", "<!-- AUTO-GENERATED, do not edit -->\n", "Does: this")
    assert repo.write({CLAUDE: text}).run("check", "--fix").returncode == 1
    assert repo.read(CLAUDE) == text


@given(st.text("ab:#-\n \t\"'[{&*|>", max_size=40))
def test_any_frontmatter_keeps_the_name_above_it(rest):
    assert read_frontmatter(f"---\nname: a\nx: {rest}\n---\n", "f").data["name"] == "a"


def test_fix_says_why_it_leaves_a_generated_file(repo):
    done = repo.write({CLAUDE: skill("a", "<!-- Generated by make -->", description="a: b")}).run("check", "--fix")
    assert done.returncode == 1 and "mend its source" in done.stdout and "--fix" not in done.stdout


def test_an_agent_whose_frontmatter_is_too_deep_is_reported(repo):
    repo.write({".claude/agents/a.md": "---\nname: " + "[" * 500 + "]" * 500 + "\n---\n"})
    assert [(found.code, found.path) for found in skillvow.check(repo).findings] == [
        ("too-large", ".claude/agents/a.md")
    ]


@pytest.mark.parametrize(
    ("folder", "name_line", "level"),
    [
        (".claude/skills", "", "note"),
        ("post/skills", "", "warn"),
        (".gemini/skills", "", "fail"),
        ("other/skills", "", "fail"),
        ("post/skills", "name: post:a\n", "warn"),
        (".claude/skills", "name: our:mail:a\n", "warn"),
        (".claude/skills", "name: Mail:a\n", "fail"),
        ("other/skills", "name: mail:a\n", "fail"),
    ],
)
def test_a_name_that_the_skills_host_takes_is_no_failure(repo, folder, name_line, level):
    files = {
        "post/.claude-plugin/plugin.json": '{"name": "post"}',
        f"{folder}/a/SKILL.md": f"---\n{name_line}description: Sorts mail.\n---\nSort it.\n",
    }
    findings = skillvow.check(repo.write(files)).findings
    assert [found.level for found in findings if found.code == "name-invalid"] == [level]


def test_a_list_with_a_stray_comma_is_not_turned_into_text(repo):
    text = skill("a", extra="allowed-tools: [Read, Grep],\n")
    agent = "---\nname: b\ndescription: Sorts.\ntools: [Read],\n---\nSort.\n"
    result = skillvow.check(repo.write({CLAUDE: text, ".claude/agents/b.md": agent}), fix=True)
    assert repo.read(CLAUDE) == text
    assert any(found.message.endswith("remove the comma after the list of `tools`") for found in result.findings)


@pytest.mark.parametrize(
    "line",
    [
        'metadata: {"emoji": "\\ud83c", "bins": ["npm"]}',
        "allowed-tools: [Read, @Grep]",
        "allowed-tools: [Read, Grep",
        "allowed-tools: - Read\n  - Grep",
        "  allowed-tools: Read",
    ],
)
def test_data_or_a_key_with_a_fault_is_not_turned_into_text(repo, line):
    text = skill("a", extra=f"{line}\n")
    [found] = skillvow.check(repo.write({CLAUDE: text}), fix=True).findings
    assert (found.code, found.fix, repo.read(CLAUDE)) == ("frontmatter-invalid", "skillvow check", text)


def test_a_title_on_the_closing_line_is_named_as_the_cause(repo):
    repo.write({CLAUDE: "---\nname: a\ndescription: Sorts.\ntags: []\n---# Sort\n\nSort it:\n---\n"})
    [found] = skillvow.check(repo).findings
    assert (found.line, found.fix) == (5, "skillvow check")
    assert found.message.startswith("has text after the closing `---`")


def test_an_alias_outlasts_the_repair_of_another_line(repo):
    repo.write({CLAUDE: skill("a", extra="when_to_use: Use when: a bug\nallowed-tools: &t [Read]\ntools: *t\n")})
    skillvow.check(repo, fix=True)
    assert '"Use when: a bug"\nallowed-tools: &t [Read]\ntools: *t\n' in repo.read(CLAUDE)


@pytest.mark.parametrize(
    ("folder", "model", "expected"),
    [(".claude", "sonnet-4-5", [("host-quirk", "warn")]), (".claude", "sonnet", []), (".agents", "sonnet-4-5", [])],
)
def test_a_skills_model_lacks_its_prefix(repo, folder, model, expected):
    assert levels(repo.write({f"{folder}/skills/memo/SKILL.md": skill("memo", extra=f"model: {model}\n")})) == expected


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (skill("a", extra="metadata:\n  note: b: c\n"), "`metadata.note` is not YAML"),
        (skill("a", extra="model:opus\nlicense: MIT\n"), "`model` is not YAML: a colon needs a space"),
        (skill("a", extra="tags: [b, c\nmodel: opus\n"), "`tags` is not YAML"),
        ("", "is empty"),
        ("name: a\ndescription: Sorts.\n---\nSort.", "has no frontmatter, since its keys lack the `---` lines"),
    ],
)
def test_a_fault_in_the_frontmatter_names_its_own_key_and_cause(repo, text, start):
    [found] = skillvow.check(repo.write({"skills/a/SKILL.md": text})).findings
    assert found.message.startswith(start)
