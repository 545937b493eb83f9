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
