"""Frontmatter that parses, and that one host still cannot use."""

import pytest

import skillvow

from support import levels, skill

RUNS_ON = skill("memo", description='"Sorts mail\n\nby: town"')


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".claude/skills/memo/SKILL.md", ("frontmatter-invalid", "fail")),
        ("skills/memo/SKILL.md", ("host-quirk", "warn")),
        (".agents/skills/memo/SKILL.md", ("host-quirk", "note")),
        (".claude/agents/memo.md", ("agent-invalid", "warn")),
        (".claude/commands/memo.md", ("agent-invalid", "warn")),
    ],
)
def test_a_quotation_runs_on_without_an_indent(repo, path, expected):
    [found] = skillvow.check(repo.write({path: RUNS_ON})).findings
    assert (found.code, found.level, found.line) == (*expected, 5)


@pytest.mark.parametrize(
    ("value", "is_sound"),
    [
        ('"One\n two"', True),
        ("[\n  a,\n  b\n]", True),
        ('{\n  "a": ["b"]\n}', True),
        ('\n- "a\n  b"\n- [c]', True),
        ('|\n  "One\n  [two', True),
        ("[a,\nb]", False),
        ('"One\n  two\n"', False),
        ("\n  a: 'b\n  c'", False),
    ],
)
def test_a_later_line_starts_right_of_its_key(repo, value, is_sound):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", extra=f"notes: {value}\n")})
    assert levels(repo) == ([] if is_sound else [("frontmatter-invalid", "fail")])


@pytest.mark.parametrize(
    ("folder", "value", "expected"),
    [
        (".agents/skills", "post", [("skill-not-loaded", "fail")]),
        (".agents/skills", "\n  - team: post", [("skill-not-loaded", "fail")]),
        (".agents/skills", "", []),
        ("skills", """'{"team": "post"}'""", [("host-quirk", "warn")]),
    ],
)
def test_codex_needs_metadata_to_be_a_mapping(repo, folder, value, expected):
    assert levels(repo.write({f"{folder}/memo/SKILL.md": skill("memo", extra=f"metadata: {value}\n")})) == expected


@pytest.mark.parametrize(("folder", "expected"), [(".claude", [("agent-invalid", "warn")]), ("kit", [])])
def test_a_colon_in_an_agents_name(repo, folder, expected):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', f"{folder}/agents/clerk.md": skill("post:clerk")})
    assert levels(repo) == expected
