"""Trouble while writing leaves the ledger readable, and loses no earlier evidence."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

import skillvow
from skillvow.api.opening import open_project
from skillvow.core import state
from skillvow.drift_monitor.observations import Observation
from skillvow.evals.recordings import Recording

from support import TOP, codes, row

KILLED_WHILE_WRITING = """
import os, signal, skillvow
os.{} = lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)
skillvow.test()
"""


@pytest.fixture
def proven(bound):
    """Evidence of a pass, and a test that would now replace it with a failure."""
    skillvow.test(path=bound)
    return bound.commit().edit("tests/mail.sh", "true", "false")


def assert_evidence_is_whole(repo):
    repo.git("checkout", "tests")
    verified = skillvow.verify(repo)
    assert row(verified, "sort-mail").tested.state == "current" and "evidence-unreadable" not in codes(verified)


def test_a_full_disk(proven, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # coverage could not write its data either

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = proven.run("test", preexec_fn=no_room)
    assert done.returncode == 2 and "cannot be written" in done.stderr
    assert_evidence_is_whole(proven)
    assert proven.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.geteuid() == 0 and not shutil.which("setpriv"), reason="root can write anywhere")
def test_a_read_only_tree_and_an_unreadable_file(proven):
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []

    def run(*arguments):
        return subprocess.run([*as_a_user, "skillvow", *arguments], cwd=proven, capture_output=True, text=True)

    subprocess.run(["chmod", "-R", "a-w", proven], check=True)
    done, verified = run("test"), run("verify")
    (proven.path / "skills/sort-mail/SKILL.md").chmod(0)
    checked = run("check")
    subprocess.run(["chmod", "-R", "u+rw", proven], check=True)
    assert (done.returncode, verified.returncode) == (2, 0) and "cannot be written: Permission denied" in done.stderr
    assert "SKILL.md:1: cannot be read: Permission denied" in checked.stdout
    assert_evidence_is_whole(proven)


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_kill_9_while_writing(proven, call):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING.format(call)], cwd=proven).returncode == -9
    assert_evidence_is_whole(proven)


def test_two_runs_at_once(studio):
    both = [
        subprocess.Popen(["skillvow", "test", "--jobs", "2"], cwd=studio, stdout=subprocess.DEVNULL) for _ in range(2)
    ]
    assert [process.wait() for process in both] == [0, 0]
    assert {listed.standing for listed in skillvow.verify(studio).skills} == {"proven"}
    assert [len(trend.windows) for trend in skillvow.drift(path=studio).skills] == [2, 2, 2]


def test_every_format_of_version_1_still_opens(repo):
    """tests/fixtures/v1 was written by the first release. Never regenerate it: add a folder for a new version."""
    shutil.copytree(TOP / "tests/fixtures/v1", repo.path, dirs_exist_ok=True)
    verified = skillvow.verify(repo.commit())
    assert [test.state for test in row(verified, "stamp").tested.tests] == ["current"] * 3
    assert codes(verified, "note") == {"unused"} and "evidence-unreadable" not in codes(verified)
    assert {result.outcome for result in skillvow.test(path=repo, replay=True).results if result.tiers} == {"pass"}
    (trend,) = skillvow.drift(path=repo).skills
    assert ([window.asi for window in trend.windows], trend.baseline, trend.unreadable) == ([1, 1], 1, [])
    assert open_project(repo).config.citations.health == ("first_aid",)
    assert state.decode(repo.read("observation.json"), "", Observation).text
    (recording,) = (repo.path / ".skillvow/recordings").iterdir()
    assert state.decode(recording.read_text(), "", Recording).runs[0].changes["out/a.md"].content == b"x\n"


@pytest.fixture
def second_release(repo):
    """Written by the second release. Never regenerate it. The commit before it has the skill's old version."""
    shutil.copytree(TOP / "tests/fixtures/release-2", repo.path, dirs_exist_ok=True)
    repo.edit("skills/stamp/SKILL.md", "Be brief", "Be polite").commit()
    return repo.edit("skills/stamp/SKILL.md", "Be polite", "Be brief").commit()


def test_the_committed_formats_of_the_second_release_still_open(second_release):
    verified = skillvow.verify(second_release)
    assert sorted(test.state for test in row(verified, "stamp").tested.tests) == [*["current"] * 3, "failing"]
    assert "unused" in codes(verified, "note") and "evidence-unreadable" not in codes(verified)
    project = open_project(second_release)
    assert list(project.ledger.get("torn.py").failures) == ["test_torn"]
    assert project.ledger.get("skills/stamp/evals/evals.json", "2").only_forbids
    assert (project.config.tests.inputs, project.config.judge.headers_env) == (("agent.sh",), {"X-Key": "K"})
    (trend,) = skillvow.drift(path=second_release).skills
    assert (len(trend.windows), trend.baseline, trend.unreadable) == (3, 2, [])
    replayed = skillvow.test(["stamp"], case=["1", "2"], path=second_release, replay=True)
    assert [result.outcome for result in replayed.results] == ["pass", "pass"]


def test_the_local_formats_of_the_second_release_still_open(second_release):
    assert skillvow.show("stamp", "1", path=second_release).run.turns[0].answer.strip() == "Stamped"
    mutated = skillvow.mutate("stamp", runs=2, path=second_release)
    assert ([instruction.verdict for instruction in mutated.instructions], mutated.runs) == (["caught", "missed"], 0)
    kept = {file: file.read_text() for file in second_release.path.glob(".skillvow/runs/against/*")}
    for file, text in kept.items():  # only these samples can say that the old version failed
        file.write_text(text.replace('"passed": true', '"passed": false'))
    compared = second_release.run("test", "stamp", "--case", "1", "--against", "HEAD~1", "--runs", "2")
    assert " 0% of runs passed, and now 100% do" in compared.stdout


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot"])
def test_the_hooks_of_the_second_release_are_not_installed_twice(second_release, host):
    assert second_release.run("init", "--hooks", host).returncode == 0
    assert second_release.git("status", "--porcelain") == ""


def test_a_record_that_the_second_release_began_can_be_finished(second_release):
    report = second_release.path.parent / "report.xml"
    report.write_text('<testsuite><testcase file="torn.py" classname="torn" name="test_torn"/></testsuite>')
    assert second_release.run("record", str(report)).returncode == 0
    entry = open_project(second_release).ledger.get("torn.py")
    assert (entry.outcome, entry.basis) == ("pass", "digests")
