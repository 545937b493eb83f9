"""What a slip with git leaves in a repository."""

import subprocess

import pytest

from support import Repo, levels, skill

MEMO = ".claude/skills/memo/SKILL.md"


def test_a_merge_was_committed_with_its_conflict(repo):
    repo.write({MEMO: skill("memo", "Sort by town.\n")}).commit().git("checkout", "-b", "streets")
    repo.write({MEMO: skill("memo", "Sort by street.\n")}).commit().git("checkout", "-")
    repo.write({MEMO: skill("memo", "Sort by weight.\n")}).commit()
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "streets")
    assert levels(repo.commit()) == [("file-unreadable", "warn")]


@pytest.mark.parametrize("path", [".claude/skills/memo/steps.md", "CLAUDE.md"])
@pytest.mark.parametrize(("lead", "expected"), [("A conflict looks so:", []), ("Run:", [("file-unreadable", "warn")])])
def test_markers_in_a_block(repo, path, lead, expected):
    repo.write({MEMO: skill("memo"), path: f"{lead}\n\n```\n<<<<<<< HEAD\na\n======= \nb\n>>>>>>> main\n```\n"})
    assert levels(repo) == expected


def test_a_cloned_skill_was_added_without_its_files(repo):
    repo.write({MEMO: skill("memo")})
    clone = Repo(repo.path / ".claude/skills/sort")
    clone.git("init", "--quiet")
    clone.write({"SKILL.md": skill("sort")}).commit()
    assert levels(repo.commit()) == [("skill-not-loaded", "warn")]
    declaration = '[submodule "sort"]\n\tpath = .claude/skills/sort\n\turl = ../sort\n'
    assert levels(repo.write({".gitmodules": declaration})) == []


@pytest.mark.parametrize(("mark", "expected"), [("", []), ("# ", [("skill-not-loaded", "warn")])])
def test_the_top_of_the_repository_declares_a_subprojects_submodule(repo, mark, expected):
    path = "app/.claude/skills/group/sort"
    repo.write({f"app/{MEMO}": skill("memo"), "app/skillvow.toml": ""})
    repo.write({".gitmodules": f'[submodule "sort"]\n{mark}path = {path}\n'})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    (repo.path / path).mkdir(parents=True)
    assert levels(repo.path / "app") == expected


@pytest.mark.parametrize(
    ("name", "lead", "expected"),
    [
        ("stamp.py", "", [("file-unreadable", "warn")]),
        ("stamp.py", "# Solves a conflict.", []),
        ("test_stamp.py", "", []),
    ],
)
def test_markers_in_a_script(repo, name, lead, expected):
    script = f"{lead}\n<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> main\n"
    assert levels(repo.write({MEMO: skill("memo"), f".claude/skills/memo/scripts/{name}": script})) == expected


def test_markers_in_a_hooks_script(repo):
    repo.write({MEMO: skill("memo"), ".claude/hooks/latest.sh": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"})
    assert levels(repo) == [("file-unreadable", "warn")]
