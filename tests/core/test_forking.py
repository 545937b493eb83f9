"""Work on a second core. Each test has a process of its own, because a process with threads does not fork."""

import os
import subprocess
import sys
import textwrap

import pytest

from skillvow.checks.audit import MANY_PAGES

from support import skill

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def printed(script):
    start = "import os, signal, threading, time\nfrom skillvow.core.forking import *\nparent = os.getpid()\n"
    command = [sys.executable, "-c", start + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert not done.stderr
    return done.stdout.strip()


def test_a_result_larger_than_a_pipe_comes_from_another_process():
    script = """
        with in_background(lambda: (os.getpid(), "\\udcff" * 1_000_000)) as result:
            pid, text = result()
        print(pid != parent, text == "\\udcff" * 1_000_000)
    """
    assert printed(script) == "True True"


def test_the_work_of_a_killed_copy_is_done_again():
    script = """
        def work():
            if os.getpid() != parent:
                os.kill(os.getpid(), signal.SIGKILL)
            return "done"
        with in_background(work) as result:
            print(result())
    """
    assert printed(script) == "done"


def test_an_error_is_raised_once_and_in_the_caller():
    script = """
        with in_background(lambda: 1 / 0) as result:
            try:
                result()
            except ZeroDivisionError:
                print("raised")
    """
    assert printed(script) == "raised"


def test_no_process_outlives_the_block():
    script = """
        with in_background(lambda: time.sleep(1000)):
            pass
        try:
            os.wait()
        except ChildProcessError:
            print("none left")
    """
    assert printed(script) == "none left"


def test_a_process_with_threads_does_the_work_itself():
    script = """
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        with in_background(os.getpid) as result:
            print(result() == parent)
    """
    assert printed(script) == "True"


def test_the_caller_takes_the_work_that_a_busy_copy_has_not_reached():
    script = """
        started, has_started = os.pipe()
        released, release = os.pipe()
        def work(name):
            if name == "first":
                os.write(has_started, b".")
                os.read(released, 1)
            if name == "last":
                os.write(release, b".")
            return os.getpid() == parent
        with in_two_processes(work, ["first", "second", "last"]) as finish:
            os.read(started, 1)
            print(sorted(finish().items()))
    """
    assert printed(script) == "[('first', False), ('last', True), ('second', True)]"


def test_shared_work_that_a_killed_copy_took_is_done_again():
    script = """
        started, has_started = os.pipe()
        def work(name):
            if name == "b" and os.getpid() != parent:
                os.write(has_started, b".")
                os.kill(os.getpid(), signal.SIGKILL)
            return name.upper()
        with in_two_processes(work, ["a", "b", "c"]) as finish:
            os.read(started, 1)
            print(sorted(finish().values()))
    """
    assert printed(script) == "['A', 'B', 'C']"


@pytest.fixture
def large(repo):
    body = (
        "See [a](references/gone.md) and [b](#nowhere).\nRun `${CLAUDE_SKILL_DIR}/scripts/gone.sh` and skill://gone.\n"
    )
    return repo.write({f"skills/job-{n}/SKILL.md": skill(f"job-{n}", body) for n in range(MANY_PAGES)}).commit()


def test_two_cores_report_what_one_does(large):
    one_core = {min(os.sched_getaffinity(0))}
    alone = large.json("verify", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert {"link-broken", "anchor-missing", "file-missing"} <= {found["code"] for found in alone["findings"]}
    assert large.json("verify") == alone


def test_a_large_sparse_checkout_reports_what_a_whole_one_does(large):
    whole = large.json("verify")
    large.git("sparse-checkout", "set", "skills/job-0")
    assert large.json("verify") == whole
