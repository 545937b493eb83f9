import pytest

import skillvow

from support import levels, skill

CLAUDE = ".claude/skills/a/SKILL.md"
LONG = skill("a", description="Sorts mail. " * 100)
YES = skill("a", extra="disable-model-invocation: yes\n")
HINT = skill("a", extra="argument-hint: [file]\n")
GROUPED = {".agents/skills/group/a/SKILL.md": skill("a")}
USES_COPILOT = {".github/copilot-instructions.md": "Be brief.\n"}
NAMES_COPILOT = {"skillvow.toml": 'hosts = ["copilot"]\n'}


@pytest.mark.parametrize(
    ("files", "host", "level", "code"),
    [
        ({CLAUDE: LONG}, "Copilot", "note", "host-quirk"),
        ({CLAUDE: LONG} | USES_COPILOT, "Copilot", "warn", "host-quirk"),
        ({CLAUDE: LONG} | NAMES_COPILOT, "Copilot", "fail", "description-invalid"),
        ({".github/skills/a/SKILL.md": LONG}, "Copilot", "fail", "description-invalid"),
        ({CLAUDE: YES}, "Copilot", "note", "host-quirk"),
        ({CLAUDE: YES} | USES_COPILOT, "Copilot", "warn", "host-quirk"),
        ({CLAUDE: YES} | NAMES_COPILOT, "Copilot", "fail", "skill-not-loaded"),
        ({CLAUDE: HINT}, "Copilot", "warn", "host-quirk"),
        ({".github/skills/a/SKILL.md": HINT}, "Copilot", "fail", "skill-not-loaded"),
        ({CLAUDE: skill("a", description="Sorts: mail")} | USES_COPILOT, "Copilot", "fail", "frontmatter-invalid"),
        ({".claude/skills/café/SKILL.md": skill("café")}, "Copilot", "note", "host-quirk"),
        (GROUPED, "Gemini CLI", "note", "host-quirk"),
        (GROUPED | {"GEMINI.md": "Be brief.\n"}, "Gemini CLI", "warn", "host-quirk"),
        (GROUPED | {"skillvow.toml": 'hosts = ["gemini"]\n'}, "Gemini CLI", "fail", "skill-not-loaded"),
    ],
)
def test_the_level_depends_on_the_host_that_drops_the_skill(repo, files, host, level, code):
    (found,) = skillvow.check(repo.write(files)).findings
    assert (found.level, found.code) == (level, code)
    assert found.message.endswith(f"; {host} drops this skill")


@pytest.mark.parametrize(
    "files",
    [
        {CLAUDE: YES, ".github/skills/a/SKILL.md": skill("a")},
        GROUPED | {".gemini/skills/a/SKILL.md": skill("a")},
        {".codex/skills/a/SKILL.md": YES} | USES_COPILOT,
        {".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/a/b/SKILL.md": skill("b"), "GEMINI.md": "Hi.\n"},
    ],
    ids=["another copy loads", "a flat copy loads", "the host does not read the folder", "part of a skill"],
)
def test_a_host_that_loses_nothing_gives_no_finding(repo, files):
    assert not skillvow.check(repo.write(files)).findings


def test_a_linked_skill_is_reported_once(repo):
    repo.write({"skills/a/SKILL.md": YES}).link(".claude/skills", "../skills").link(".agents/skills", "../skills")
    assert [(found.level, found.path) for found in skillvow.check(repo).findings] == [("note", "skills/a/SKILL.md")]


@pytest.mark.parametrize("argument", [".claude", ".claude/skills"])
def test_a_personal_folder_takes_its_host_from_its_path(repo, tmp_path, argument):
    home = type(repo)(tmp_path / "home")
    home.write({".claude/skills/work/a/SKILL.md": skill("a"), ".claude/skills/b/SKILL.md": skill("b")})
    (found,) = skillvow.check(home.path / argument).findings
    assert (found.level, found.code, found.skill) == ("fail", "skill-not-loaded", "a")
    assert "Claude Code looks only at" in found.message


@pytest.mark.parametrize(("readme", "level"), [("For Claude Code.", "note"), ("Add it to Cowork.", "warn")])
def test_angle_brackets_in_a_description_matter_to_claudes_apps(repo, readme, level):
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', "README.md": readme})
    repo.write({"skills/a/SKILL.md": skill("a", description="Writes <name>.md.")})
    assert levels(repo) == [("host-quirk", level)]
