"""A missing file is found however its path is marked up, and whatever reads or runs it."""

import pytest

import skillvow

from support import skill

GUIDE = "references/knots.md"
SCRIPT = "scripts/tide.py"


def missing(repo, text):
    files = {"skills/a/references/sails.md": "", "skills/a/scripts/wind.py": ""}
    repo.write({"skills/a/SKILL.md": skill("a", text), **files})
    return [each.subject for each in skillvow.check(repo).findings if each.code == "file-missing"]


@pytest.mark.parametrize(
    "text",
    [
        "- **{}** - the knots",
        "See **{}**.",
        "See *{}* for more.",
        "See “{}” for more.",
        "See <code>{}</code>.",
        "Knots→{}",
        "详见{}文件",
        "详见：{}",
        "詳細は「{}」を参照",
        "자세한 내용은 {}를 참고",
        "```sh\ncat {}\n```",
    ],
)
def test_a_guide(repo, text):
    assert missing(repo, text.format(GUIDE)) == [GUIDE]


@pytest.mark.parametrize(
    "text",
    [
        "Call `{}` for the tides.",
        "Copy `{}` to the project.",
        "**Script**: `{}`",
        "### {}\n\nGives the tides.",
        "运行 `{}`",
        "```sh\nuv run --with moon {}\n```",
        "```sh\npy {}\n```",
        "```sh\n$PYTHON {}\n```",
        "```sh\necho Dover | {}\n```",
        "```sh\nsudo {}\n```",
    ],
)
def test_a_script(repo, text):
    assert missing(repo, text.format(SCRIPT)) == [SCRIPT]


@pytest.mark.parametrize("text", ["See references/*knots.md.", "See `references/knots.md*.bak`.", "See `*knots.md`."])
def test_a_pattern_is_no_file(repo, text):
    assert missing(repo, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Generated files\n\n### `{}`\n\nGives the tides.",
        "## Files to create\n\n### {}\n\n```bash\ndate\n```",
        "## What to check in the user's repo\n\n### `{}`\n\nIt must be short.",
        "### `{}`\n\nCreate this file for the user.",
        "The skill creates:\n\n- **{}**",
        "不要运行 `{}`",
        "`{}` を実行しないでください",
        "`{}`를 실행하지 마세요",
        "如果项目中存在 `{0}`，则运行 `{0}`。",
        "在用户项目根目录运行 `{}`。",
    ],
)
def test_a_script_that_is_the_users_or_is_denied(repo, text):
    assert missing(repo, text.format(SCRIPT)) == []


@pytest.mark.parametrize("text", ["## Outputs\n\n- `{}` - the knots", "- **{}** - generated on first run"])
def test_a_guide_that_a_run_makes(repo, text):
    assert missing(repo, text.format(GUIDE)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Example files\n\n- `examples/bay.ts` - a bay", ["examples/bay.ts"]),
        ("## Example files\n\nA typical project has:\n\n- `examples/bay.ts` - a bay", []),
        ("## Example files\n\n- `examples/bay.ts` (in the SDK)", []),
    ],
)
def test_a_list_of_files_may_be_another_projects(repo, text, expected):
    assert missing(repo, text) == expected


def test_two_paths_with_no_space_between_them(repo):
    assert missing(repo, "详见references/sails.md和scripts/wind.py。") == []
    assert missing(repo, "详见references/sails.md和references/knots.md。") == [GUIDE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read `../shared/rules.md`.", ["../shared/rules.md"]),
        ("Read `../../shared/rules.md`.", []),
        ("```sh\nsh ../../../shared/lint.sh\n```", ["../../../shared/lint.sh"]),
        ("Working directory: `apps/web/e2e`.\n\n```sh\nsh ../../../shared/lint.sh\n```", []),
    ],
)
def test_a_path_that_climbs(repo, text, expected):
    repo.write({"shared/rules.md": "", "shared/lint.sh": ""})
    assert missing(repo, text) == expected


def test_a_block_of_code_straight_after_a_tag_is_one(repo):
    assert missing(repo, f"<steps>\n```sh\ncat {GUIDE}\n```\n</steps>") == [GUIDE]
    assert missing(repo, f"<steps>\n```markdown\nSee `{GUIDE}`.\n```\n</steps>") == []
