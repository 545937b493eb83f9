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


def test_a_page_about_git_shows_the_markers(repo):
    assert levels(repo.write({MEMO: skill("memo", "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n")})) == []


def test_a_cloned_skill_was_added_without_its_files(repo):
    repo.write({MEMO: skill("memo")})
    clone = Repo(repo.path / ".claude/skills/sort")
    clone.git("init", "--quiet")
    clone.write({"SKILL.md": skill("sort")}).commit()
    assert levels(repo.commit()) == [("skill-not-loaded", "warn")]
    declaration = '[submodule "sort"]\n\tpath = .claude/skills/sort\n\turl = ../sort\n'
    assert levels(repo.write({".gitmodules": declaration})) == []
