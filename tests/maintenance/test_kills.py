"""Commands that get a real SIGKILL just before one of their writes, and are then run again."""

import itertools
import json
import os
import re
import shutil
import signal
import sys
import tempfile
import traceback

import pytest

import skillvow
from skillvow.core import files, state
from skillvow.core.transaction import Transaction

from support import Repo, skill

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

WRITE_EVENTS = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.symlink", "os.chmod"}
CONTRACT = (
    "## Outputs Produced\n### Files Written\n| File | Guaranteed Fields |\n|---|---|\n| `out/%s.md` | `## Summary` |\n"
)
AGENT = 'mkdir -p out; printf "## Summary\\nAll good.\\n" > "out/$SKILLVOW_SKILL.md"; echo good\n'
CASES = {"evals": [{"id": 1, "prompt": "Go.", "checks": ["true"]}]}
COMMANDS = {
    "rename": lambda repo: skillvow.rename("memo", "note", path=repo),
    "new": lambda repo: skillvow.new("letter", path=repo),
    "test": lambda repo: skillvow.test(path=repo, runs=1, record=True),
    "test-five": lambda repo: skillvow.test(path=repo, runs=5),
    "run": lambda repo: skillvow.run(["memo", "post"], path=repo),
}


@pytest.fixture
def office(repo, tmp_path, monkeypatch):
    """Two skills and a scripted agent."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # a killed command leaves its workspace behind
    contents = {
        "skills/memo/SKILL.md": skill("memo"),
        "skills/memo/CONTRACT.md": CONTRACT % "memo",
        "skills/memo/evals/evals.json": json.dumps(CASES),
        "skills/post/SKILL.md": skill("post", "Follow skill://memo first.\n"),
        "skills/post/CONTRACT.md": CONTRACT % "post",
        "AGENTS.md": "Follow skill://memo.\n",
        "agent.sh": AGENT,
        "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
    }
    return repo.write(contents).link(".claude/skills/memo", "../../skills/memo").commit()


def is_write(event, arguments):
    if event == "open":
        return not isinstance(arguments[0], int) and bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
    return event in WRITE_EVENTS


def killed(command, repo, is_fatal):
    """Run the command in a fork that dies before the first write that `is_fatal` accepts. False if it lived."""
    child = os.fork()
    if child == 0:

        def audit(event, arguments):
            if is_write(event, arguments) and is_fatal(event, arguments):
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(audit)
            command(repo)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def at_write(number, repo):
    """The nth write in the repository. Those in a workspace leave no trace in it."""
    counter = itertools.count()

    def is_fatal(event, arguments):
        return any(str(repo.path) in str(argument) for argument in arguments[:2]) and next(counter) == number

    return is_fatal


def before_replacing(path):
    return lambda event, arguments: event == "os.rename" and str(arguments[1]).endswith(path)


def seen_by_git(repo):
    """What `git add --all` would take: the mode and bytes of each path, with times and durations blanked."""
    seen = {}
    for path in repo.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
        file = repo.path / path
        if file.is_symlink():
            seen[path] = os.readlink(file)
        elif file.exists():
            data = re.sub(rb"\d{4}-\d\d-\d\dT[\d:.+Z]+", b"TIME", file.read_bytes())
            if path.startswith(".skillvow/drift/"):  # a window's name is a time
                path = f"window {sum(name.startswith('window ') for name in seen)}"
            seen[path] = (file.stat().st_mode, re.sub(rb'"(seconds|duration\w*)": [\d.e-]+', b"DURATION", data))
    return seen


def copy_of(repo, name):
    copy = repo.path.parent / name / "repo"
    shutil.copytree(repo.path, copy, symlinks=True, ignore=shutil.ignore_patterns("*.sample"))
    return Repo(copy)


@pytest.mark.parametrize("name", COMMANDS)
def test_one_rerun_gives_the_uninterrupted_tree(office, name):
    """Every fifth write point, or with SKILLVOW_ALL_KILLS=1 every one. Five runs close a drift window."""
    command = COMMANDS[name]
    if name == "rename":
        skillvow.test(path=office, runs=1)  # so that there is evidence to carry over
    if name == "test-five":
        skillvow.test(path=office, runs=2)  # so that the window takes in older observations
    before = seen_by_git(office)
    whole = copy_of(office, "whole")
    result = command(whole)
    expected = seen_by_git(whole)
    assert expected != before

    kills = 0
    for number in itertools.count(0, 1 if os.environ.get("SKILLVOW_ALL_KILLS") else 5):
        repo = copy_of(office, f"kill-{number}")
        if not killed(command, repo, at_write(number, repo)):
            break
        kills += 1
        assert not [path for path in seen_by_git(repo) if "skillvow-tmp" in path or ".skillvow/runs" in path], number
        again = command(repo)
        assert seen_by_git(repo) == expected, number
        if name == "test-five":
            assert len(list(repo.path.glob(".skillvow/runs/observations/*/*.json"))) == 2, number
        if name in ("rename", "new"):
            assert again == result
    print(f"{name}: {kills} kills")
    assert kills >= 5


def test_a_test_that_is_still_running_keeps_its_observations(office):
    def run_another(done, total):
        if done == total:
            COMMANDS["test-five"](office)

    skillvow.test(path=office, runs=5, progress=run_another)
    assert len(skillvow.drift("memo", path=office).skills[0].windows) == 2


def test_a_rerun_keeps_an_edit_made_after_the_kill(office):
    assert killed(COMMANDS["rename"], office, before_replacing("AGENTS.md"))
    office.write({"AGENTS.md": "Mine.\n"})
    with pytest.raises(skillvow.SkillvowError, match=r"you changed meanwhile: AGENTS\.md"):
        COMMANDS["rename"](office)
    assert office.read("AGENTS.md") == "Mine.\n"
    assert office.read(".skillvow/runs/kept/AGENTS.md") == "Follow skill://note.\n"
    assert office.read("skills/note/SKILL.md") == skill("note", description="Handles memo.")


def test_a_dry_run_leaves_a_killed_rename_and_another_command_finishes_it(office):
    assert killed(COMMANDS["rename"], office, before_replacing("skills/note"))
    before = office.tree()
    with pytest.raises(skillvow.SkillvowError, match="rename memo note` has not finished"):
        skillvow.rename("memo", "note", dry_run=True, path=office)
    assert office.tree() == before
    COMMANDS["new"](office)
    assert sorted(os.listdir(office.path / "skills")) == ["letter", "note", "post"]


def test_git_takes_nothing_from_a_folder_that_does_not_ignore_itself_yet(office):
    assert killed(lambda repo: state.local_folder(str(repo.path), "runs"), office, before_replacing(".gitignore"))
    assert office.git("add", "--all", "--verbose") == ""
    state.local_folder(str(office.path), "runs")
    assert os.listdir(office.path / ".skillvow/runs") == [".gitignore"]


def test_writers_of_one_file_do_not_break_each_other(tmp_path):
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: files.write(str(tmp_path), "file", f"{number % 10}" * 100), range(100)))
    assert len(set((tmp_path / "file").read_text())) == 1


@pytest.mark.parametrize("name", ["rename", "new"])
def test_a_second_command_is_refused_while_one_is_at_work(office, name):
    before = office.tree()
    with Transaction.begin(str(office.path), ["new", "other"]), pytest.raises(skillvow.SkillvowError, match="at work"):
        COMMANDS[name](office)
    assert office.tree() == before


def test_a_failed_move_undoes_the_edits_and_links(office, monkeypatch):
    before = office.tree()
    rename = os.rename

    def refusing(source, target):
        if target.endswith(".claude/skills/note"):
            raise PermissionError(13, "Permission denied", source)
        rename(source, target)

    monkeypatch.setattr(os, "rename", refusing)
    with pytest.raises(skillvow.SkillvowError, match="Permission denied"):
        COMMANDS["rename"](office)
    assert office.tree() == before and office.git("status", "--porcelain") == ""


@pytest.mark.parametrize("target", ["../escaped", "away/escaped", ".git/escaped"])
@pytest.mark.parametrize("step", ["write", "rename"])
def test_a_shipped_journal_cannot_leave_the_work_tree(office, target, step):
    staged = ".skillvow/runs/change/0"
    entry = {"version": 1, "moves": [{"path": target, "staged": staged, "before": None}]}
    if step == "rename":
        entry = {"version": 1, "moves": [], "renames": [{"source": "agent.sh", "target": target, "before": None}]}
    office.link("away", "..").write({staged: "x", ".skillvow/runs/change.json": json.dumps(entry)})
    with pytest.raises(skillvow.SkillvowError, match="leaves the repository"):
        COMMANDS["new"](office)
    assert not (office.path / target).exists()


def test_a_committed_journal_is_not_carried_out(office):
    entry = {"version": 1, "moves": [], "renames": [{"source": "agent.sh", "target": "moved", "before": None}]}
    before = office.write({".skillvow/runs/change.json": json.dumps(entry)}).commit().tree()
    with pytest.raises(skillvow.SkillvowError, match="is tracked by git"):
        COMMANDS["new"](office)
    assert office.tree() == before


def test_a_journal_in_the_released_format_is_completed(office):
    staged = ".skillvow/runs/journal/0"
    entry = {"version": 1, "moves": [{"path": "out/earlier.md", "staged": staged, "before": None}]}
    COMMANDS["run"](office.write({staged: "Earlier.\n", ".skillvow/runs/journal/journal.json": json.dumps(entry)}))
    assert office.read("out/earlier.md") == "Earlier.\n"


def test_a_sparse_checkout_refuses_what_needs_a_hidden_file(office):
    office.git("sparse-checkout", "set", "skills/memo", ".claude")
    before = office.tree()
    with pytest.raises(skillvow.SkillvowError, match=r"skills/post/SKILL\.md:1: .* sparse checkout"):
        COMMANDS["rename"](office)
    with pytest.raises(skillvow.SkillvowError, match="already"):
        skillvow.rename("memo", "post", path=office)
    with pytest.raises(skillvow.SkillvowError, match="already"):
        skillvow.new("post", path=office)
    assert office.tree() == before


def test_a_sparse_checkout_renames_what_no_hidden_file_names(office):
    office.git("sparse-checkout", "set", "skills/post")
    skillvow.rename("post", "mail", path=office)
    assert os.listdir(office.path / "skills") == ["mail"]
