"""Reading a repository runs nothing that git's config or attributes name. Each such program would leave a marker."""

import asyncio
import hashlib
import json
import os
import shlex
import subprocess

import pytest
from mcp import Client, StdioServerParameters

import skillvow
from skillvow.core import git
from skillvow.core.errors import SkillvowError
from skillvow.core.history import changed_since, snapshot_at
from skillvow.core.snapshot import Snapshot

from support import Repo, codes, skill

SKILLS = {
    "skills/plan/SKILL.md": skill("plan", "Follow skill://build, and read [the guide](../../guide/style.md).\n"),
    "skills/build/SKILL.md": skill("build"),
    "guide/style.md": "Be brief.\n",
}


class Program:
    """A script that leaves a marker and fails."""

    def __init__(self, folder):
        self.file = folder / "program"
        self.marker = folder / "marker"
        self.file.write_text(f"#!/bin/sh\ntouch {shlex.quote(str(self.marker))}\nexit 1\n")
        self.file.chmod(0o755)
        self.command = shlex.quote(str(self.file))

    @property
    def ran(self):
        return self.marker.exists()


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


def touch(repo, *names):
    for name in names:
        os.utime(repo.path / name, (1_000_000_000, 1_000_000_000), follow_symlinks=False)


def changed(repo):
    return changed_since(str(repo.path), "HEAD")


def arm(repo, program, driver="mark"):
    """Name the program wherever git takes one, in an included file."""
    included = str(program.file.parent / "included")
    keys = [f"filter.{driver}.{kind}" for kind in ("clean", "smudge", "process")]
    keys += ["diff.mark.textconv", "diff.mark.command", "diff.external", "core.pager", "pager.diff-index"]
    keys += ["core.fsmonitor", "core.sshCommand", "core.alternateRefsCommand", "hook.mark.command"]
    settings = dict.fromkeys(keys, program.command)
    settings |= {f"filter.{driver}.required": "true", "hook.mark.event": "post-index-change"}
    for key, value in settings.items():
        repo.git("config", "--file", included, key, value)
    repo.link(".git/hooks/post-index-change", program.file)
    repo.write({".git/info/attributes": f"* filter={driver} diff=mark\n"})
    repo.git("config", "include.path", included)


@pytest.mark.parametrize("driver", ["mark", "a=b.C", ""])
def test_changes_are_found_without_running_anything_or_writing_the_index(repo, program, driver):
    repo.write({"same": "1", "edited": "1", "gone": "1", "mode": "1", 'odd\n"name': "1"}).link("link", "same").commit()
    arm(repo, program, driver)
    repo.write({"edited": "2", "new": "1", 'odd\n"name': "2"})
    (repo.path / "gone").unlink()
    (repo.path / "mode").chmod(0o755)
    touch(repo, "same", "link", "edited")
    index = (repo.path / ".git/index").read_bytes()
    assert changed(repo) == ["edited", "gone", "mode", "new", 'odd\n"name']
    assert (repo.path / ".git/index").read_bytes() == index
    assert not program.ran
    subprocess.run(["git", "status"], cwd=repo.path, capture_output=True, check=False)
    assert program.ran


def test_no_reading_command_runs_anything(studio, program, monkeypatch):
    arm(studio, program)
    monkeypatch.setenv("GIT_CONFIG", os.devnull)
    touch(studio, *Snapshot(str(studio.path)).files)
    name = skillvow.verify(studio).skills[0].id
    for arguments in (
        ["verify", "--since", "HEAD"],
        ["check"],
        ["contract", "check", name, "--since", "HEAD"],
        ["route", "write a story", "--since", "HEAD"],
        ["explain", name],
        ["report"],
    ):
        done = studio.run(*arguments)
        assert done.returncode in (0, 1), done.stderr
        assert not program.ran, arguments


def test_the_hook_finds_a_forbidden_edit_without_running_anything(studio, program):
    arm(studio, program)
    touch(studio, *Snapshot(str(studio.path)).files)
    event = {"session_id": "one", "cwd": str(studio.path)}
    studio.run("hook", stdin=json.dumps(event | {"hook_event_name": "UserPromptSubmit", "prompt": "/split-epic"}))
    studio.write({"briefs/holds.md": "Edited."})
    assert "briefs/holds.md" in studio.run("hook", stdin=json.dumps(event | {"hook_event_name": "Stop"})).stdout
    assert not program.ran


def test_the_mcp_server_runs_nothing(studio, program):
    async def verify():
        server = StdioServerParameters(command="skillvow", args=["mcp"], cwd=studio.path, env=dict(os.environ))
        async with Client(server) as client:
            return await client.call_tool("verify", {})

    arm(studio, program)
    touch(studio, "AGENTS.md")
    assert asyncio.run(verify()).structured_content["skills"]
    assert not program.ran


def test_fix_renames_in_the_index_without_running_anything(repo, program):
    repo.write({"skills/plan/skill.md": skill("plan"), "other": "1"}).commit()
    arm(repo, program)
    touch(repo, ".git/index")  # now git doubts every entry, and would filter each as it writes the index
    skillvow.check(repo, fix=True)
    assert Snapshot(str(repo.path)).listing.tracked == {"other", "skills/plan/SKILL.md"}
    assert not program.ran


def test_a_submodule_is_compared_without_running_what_its_own_config_names(repo, program):
    inner = Repo(repo.path / "lib")
    inner.git("init", "--quiet")
    inner.write({"a": "1"}).commit()
    repo.commit()
    arm(inner, program)
    touch(inner, "a")
    assert changed(repo) == []
    inner.write({"a": "2"})
    assert changed(repo) == ["lib"]
    assert not program.ran


@pytest.mark.parametrize("project", ["", "below/"])
def test_converted_line_ends_are_no_change(repo, project):
    repo.write({f"{project}as-committed": "a\r\n"}).commit()
    repo.write(
        {".gitattributes": f"/{project}* text=auto eol=crlf\n", f"{project}same": "a\r\n", f"{project}edited": "a\r\n"}
    )
    repo.commit().write({f"{project}edited": "b\r\n"})
    touch(repo, f"{project}same", f"{project}as-committed")
    assert changed_since(str(repo.path / project), "HEAD") == ["edited"]


def test_a_large_file_is_compared_with_its_lfs_pointer(repo, program):
    pointer = f"version 1\noid sha256:{hashlib.sha256(b'large').hexdigest()}\nsize 5\n"
    repo.write(dict.fromkeys(["same", "edited", "not-downloaded"], pointer)).commit()
    arm(repo, program)
    repo.write({"same": "large", "edited": "LARGE"})
    touch(repo, "not-downloaded")
    assert changed(repo) == ["edited"]
    assert not program.ran


def test_a_file_behind_another_filter_is_unchanged_until_it_is_touched(repo):
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.write({".gitattributes": "*.txt filter=upper\n", "same.txt": "a", "edited.txt": "a"}).commit()
    touch(repo, ".git/index")  # as in a fresh clone, where the index is no newer than the files
    repo.write({"edited.txt": "bb"})
    assert changed(repo) == ["edited.txt"]


def test_an_edit_that_was_staged_and_then_undone_is_no_change(repo):
    repo.write({"a": "1"}).commit().write({"a": "22"}).git("add", "a")
    assert changed(repo) == ["a"]
    repo.write({"a": "1"})
    assert changed(repo) == []


@pytest.mark.parametrize("marker", [{}, {"tools/skillvow.toml": ""}])
@pytest.mark.parametrize("core", ["bare = true", "bare = false\nworktree = ."])
def test_a_committed_git_directory_is_an_ordinary_folder(repo, program, core, marker):
    config = f"[core]\nrepositoryformatversion = 0\n{core}\n[filter.mark]\nclean = {program.command}\n"
    layout = {"HEAD": "ref: refs/heads/main\n", "config": config, "objects/keep": "", "refs/keep": ""}
    layout |= {".gitattributes": "* filter=mark\n", "skills/plan/SKILL.md": skill("plan")}
    repo.write({f"tools/{name}": text for name, text in layout.items()} | marker).commit()
    repo.write({"tools/skills/plan/SKILL.md": skill("plan", "Edited.\n")})
    snapshot = Snapshot.open(str(repo.path / "tools"))
    prefix = "" if marker else "tools/"
    assert snapshot.is_tracked(f"{prefix}skills/plan/SKILL.md")
    assert changed_since(snapshot.root, "HEAD") == [f"{prefix}skills/plan/SKILL.md"]
    assert [row["id"] for row in Repo(repo.path / "tools").json("verify", "--since", "HEAD")["skills"]] == ["plan"]
    assert not program.ran


def test_a_git_directory_outside_any_repository_is_not_a_repository(repo, tmp_path):
    repo.write(SKILLS).commit().git("config", "core.worktree", ".")
    unpacked = Repo((repo.path / ".git").rename(tmp_path / "unpacked")).write(SKILLS)
    assert Snapshot.open(str(unpacked.path)).listing.tracked is None
    with pytest.raises(SkillvowError, match="knows no commit"):
        changed(unpacked)


@pytest.fixture
def partial(repo, program, tmp_path):
    """A sparse clone of a local repository, which lacks the hidden files and would run the program to fetch them."""
    repo.write(SKILLS)
    skillvow.docs(repo)
    repo.commit().write({"skills/plan/SKILL.md": SKILLS["skills/plan/SKILL.md"] + "More.\n"}).commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", "--filter=blob:none", "--sparse", repo.path.as_uri(), str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    clone.git("sparse-checkout", "set", "docs", "skills/plan")
    clone.git("config", "remote.origin.uploadpack", program.command)
    clone.git("config", "protocol.file.allow", "always")
    return clone


@pytest.mark.parametrize("knows_no_lazy_fetch", [True, False])
def test_a_partial_clone_fetches_nothing_and_says_what_it_lacks(partial, program, monkeypatch, knows_no_lazy_fetch):
    if not knows_no_lazy_fetch:
        monkeypatch.setitem(git._OFFLINE, "GIT_NO_LAZY_FETCH", "0")
    snapshot = Snapshot(str(partial.path))
    assert snapshot.listing.unfetched == {"guide/style.md", "skills/build/SKILL.md"}
    with pytest.raises(SkillvowError, match="partial clone"):
        snapshot.read("guide/style.md")
    with snapshot_at(snapshot, "HEAD~") as before:
        with pytest.raises(SkillvowError, match="partial clone"):
            before.read("skills/plan/SKILL.md")
        assert before.read("docs/skills/build.md") == snapshot.read("docs/skills/build.md")
    assert changed_since(snapshot.root, "HEAD~") == ["skills/plan/SKILL.md"]
    assert codes(skillvow.verify(partial), "fail") == {"file-unreadable", "untested", "unused"}
    skillvow.verify(partial, since="HEAD~")
    assert not program.ran


def test_docs_refuses_where_a_partial_clone_lacks_a_skill(partial):
    before = partial.tree()
    with pytest.raises(SkillvowError, match=r"skills/build/SKILL\.md.*partial clone"):
        skillvow.docs(partial)
    assert partial.tree() == before


def test_a_sparse_checkout_is_verified_as_a_full_one_is(studio):
    full = skillvow.verify(studio)
    studio.git("sparse-checkout", "set", "nothing")
    assert skillvow.verify(studio) == full
    assert changed(studio) == []


@pytest.mark.parametrize("visible", [["docs", "skills/plan"], ["skills"]])
def test_docs_and_fix_leave_alone_what_a_sparse_checkout_hides(repo, visible):
    repo.write(SKILLS | {"other/skills/old/SKILL.md": skill("old")})
    skillvow.docs(repo)
    repo.write({"other/skills/old/SKILL.md": "\ufeff" + skill("old")})
    repo.commit().git("sparse-checkout", "set", *visible)
    before = repo.tree()
    skillvow.docs(repo)
    skillvow.check(repo, fix=True)
    assert repo.tree() == before


def test_a_missing_ignore_file_does_not_make_hidden_skills_look_deleted(repo, partial):
    repo.write({"guide/.gitignore": "*.tmp\n"}).commit()
    partial.git("config", "--unset", "remote.origin.uploadpack")
    partial.git("fetch", "--quiet")
    partial.git("reset", "--quiet", "--hard", "origin/main")
    partial.write({"guide/left.tmp": ""})
    with pytest.raises(SkillvowError, match="fetch"):
        skillvow.docs(partial)
    assert (partial.path / "docs/skills/build.md").exists()
