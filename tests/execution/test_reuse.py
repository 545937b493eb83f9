"""A reused workspace is the same as a fresh one, whatever the run before it did."""

import contextlib
import os
import random
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from skillvow.core.snapshot import Snapshot
from skillvow.execution import pool as pools
from skillvow.execution import scanning
from skillvow.execution.frozen import FrozenRepository
from skillvow.execution.workspace import Workspace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workspaces are reused only on Linux")

FILES = ["top.txt", "a/one.txt", "a/b/two.txt", "a/b/c/three.txt", "skill/SKILL.md", "skill/notes/n.md", "z/.keep"]
FOLDERS = [".", "a", "a/b", "a/b/c", "skill", "z", "new"]
NOTHING = frozenset()
WITHOUT = [NOTHING, frozenset(FILES[4:6]), frozenset(["a/b/c/three.txt", "link", "never/there"])]
GIT = "git -c user.name=a -c user.email=a@example.com"
EDIT_IN_SECRET = 'cp -p "$F" ../was && printf X | dd of="$F" conv=notrunc && touch -r ../was "$F"'
ACTIONS = [
    'echo new > "$D/new.txt"',
    'echo more >> "$F"',
    'rm "$F"',
    'echo ignored > "$D/x.log"',
    'chmod 755 "$F"',
    'chmod 0 "$F"',
    'chmod 711 "$D"',
    'ln -sfn "$OUTSIDE/kept" "$F"',
    "ln -sfn z link",
    'ln "$F" "$D/hard"',
    'mkdir -p "$D/empty/er"',
    'mkdir "$D/shut" && echo x > "$D/shut/x" && chmod 0 "$D/shut"',
    'mkfifo "$D/pipe"',
    'rm "$F" && mkdir "$F" && echo x > "$F/x"',
    'rm -r a/b && ln -s "$OUTSIDE" a/b',
    "rm -r skill && echo x > skill",
    "mv a moved && mv z a",
    "mv a/b b && mv b a/b",
    "mkdir -p skill && echo forged > skill/SKILL.md",
    EDIT_IN_SECRET,
    f"git add -A && {GIT} commit -m more && git tag t && git checkout -b other",
    f"echo more >> top.txt && {GIT} stash",
    'git rm --cached "$F"',
    "git config alias.x status",
    "mkdir .git/hooks && echo x > .git/hooks/pre-commit",
    'git init "$D/"',
    'rm -rf .git && ln -s "$OUTSIDE" .git',
    "echo x > ../beside",
]


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "MIN_FILES_TO_REUSE", 0)
    root = tmp_path / "repository"
    for path in FILES:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"the text of {path}\n")
    (root / ".gitignore").write_text("*.log\n")
    (root / "link").symlink_to("a/one.txt")
    (root / "folder-link").symlink_to("a/b")
    shell(root, f"git init && git add -A && {GIT} commit -m start")
    with FrozenRepository(Snapshot(str(root))) as frozen:
        yield frozen


@pytest.fixture
def pool(repository):
    with contextlib.closing(pools.WorkspacePool(repository)) as made:
        yield made


def shell(folder, script, **variables):
    subprocess.run(["sh", "-c", script], cwd=folder, env=os.environ | variables, capture_output=True, check=False)


def contents(workspace):
    """All that is in it or beside it, with git's own files."""
    root = Path(workspace.folder)
    found = {"..": [path == root for path in root.parent.iterdir()], ".": root.lstat().st_mode}
    for path in root.rglob("*"):
        status = path.lstat()
        facts = [status.st_mode]
        if stat.S_ISLNK(status.st_mode):
            facts.append(os.readlink(path))
        if stat.S_ISREG(status.st_mode):
            facts += [path.read_bytes(), status.st_mtime_ns, status.st_nlink]
        if stat.S_ISDIR(status.st_mode):
            facts.append(os.listxattr(path))
        found[str(path.relative_to(root))] = facts
    found["git's objects"] = found.pop(".git/objects/info/alternates")[:2]
    return found


def assert_fresh(workspace):
    with Workspace.open(workspace.repository, workspace.without) as fresh:
        assert contents(workspace) == contents(fresh)
        assert workspace.paths() == fresh.paths()


def mark(workspace):
    """It stays the same for as long as the file is not copied again."""
    return os.lstat(f"{workspace.folder}/.gitignore").st_ctime_ns


@pytest.mark.parametrize("seed", range(6))
def test_a_reused_workspace_equals_a_fresh_one(pool, tmp_path, seed):
    chance = random.Random(seed)
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "kept").write_text("kept")
    actions = chance.sample(ACTIONS * 2, k=2 * len(ACTIONS))
    marks = []
    folders = []
    while actions:
        with pool.workspace(chance.choice(WITHOUT)) as workspace:
            assert_fresh(workspace)
            assert not any(map(os.path.exists, folders))
            marks.append(mark(workspace))
            folders.append(os.path.dirname(workspace.folder))
            workspace.write(chance.choice(["top.txt", "folder-link/given.txt", "given/in.txt"]), b"a fixture")
            workspace.install("skill/SKILL.md", ".claude/skills/skill/SKILL.md")
            workspace.start_tracking()
            assert workspace.touched_paths() == []
            for _ in range(min(len(actions), chance.randint(1, 5))):
                place = {"F": chance.choice(FILES), "D": chance.choice(FOLDERS)}
                shell(workspace.folder, actions.pop(), OUTSIDE=str(outside), **place)
            left_outside = sorted(outside.rglob("*"))
        assert sorted(outside.rglob("*")) == left_outside
    assert len(set(marks)) < len(marks)
    pool.close()
    assert not any(map(os.path.exists, folders))


def test_an_edit_with_the_time_set_back_is_a_write_and_a_new_link_to_a_file_is_not(pool):
    with pool.workspace(NOTHING) as workspace:
        workspace.start_tracking()
        shell(workspace.folder, f"{EDIT_IN_SECRET}; ln a/one.txt ../hard", F="top.txt")
        assert workspace.touched_paths() == ["top.txt"]


@pytest.mark.parametrize(
    "hold", ["os.chdir('a')", "kept = open('top.txt', 'a'); os.chdir('/')", "kept = os.open('a', 0); os.chdir('/')"]
)
def test_a_workspace_that_a_process_still_holds_is_thrown_away(pool, hold):
    program = [sys.executable, "-c", f"import os; {hold}; print(flush=True); input()"]
    with contextlib.ExitStack() as stack:
        with pool.workspace(NOTHING) as first:
            before = mark(first)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            child = stack.enter_context(subprocess.Popen(program, cwd=first.folder, start_new_session=True, **pipes))
            child.stdout.readline()
        with pool.workspace(NOTHING) as second:
            assert mark(second) != before
        child.communicate(b"\n")


def test_a_workspace_that_became_a_link_is_not_followed(pool, tmp_path):
    (tmp_path / "kept").write_text("kept")
    with pool.workspace(NOTHING) as first:
        os.rename(first.folder, f"{first.folder}-moved")
        os.symlink(tmp_path, first.folder)
    with pool.workspace(NOTHING) as second:
        assert_fresh(second)
    assert (tmp_path / "kept").read_text() == "kept"


def test_runs_at_the_same_time_have_a_workspace_each(pool):
    together = threading.Barrier(4, timeout=60)

    def run(number):
        with pool.workspace(NOTHING) as workspace:
            workspace.write(f"runs/{number}", b"")
            together.wait()
            return os.listdir(f"{workspace.folder}/runs")

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(run, range(12))) == [[str(number)] for number in range(12)]


def test_files_that_change_places_with_their_folders_are_written_and_put_back(repo, monkeypatch):
    """Moving a folder changes no time of its files, and files that were copied together have equal times."""
    exact = scanning.FileStatus

    def with_coarse_clock(mode, size, modified_ns, changed_ns, *rest):  # as Linux has before 6.13
        return exact(mode, size, modified_ns, changed_ns // 10**7, *rest)

    monkeypatch.setattr(scanning, "FileStatus", with_coarse_clock)
    monkeypatch.setattr(pools, "MIN_FILES_TO_REUSE", 0)
    versions = {f"{pair}/{side}/VERSION": side for pair in range(10, 30) for side in "ab"}
    snapshot = Snapshot(str(repo.write(versions).commit().path))
    with FrozenRepository(snapshot) as frozen, contextlib.closing(pools.WorkspacePool(frozen)) as pool:
        with pool.workspace(NOTHING) as first:
            first.start_tracking()
            shell(first.folder, "for d in */; do mv $d/a $d/c; mv $d/b $d/a; mv $d/c $d/b; done")
            touched = first.touched_paths()
        with pool.workspace(NOTHING) as second:
            assert_fresh(second)
    assert touched == sorted(versions)
