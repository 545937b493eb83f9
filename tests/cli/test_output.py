import json
import os
import subprocess
import sys
import textwrap

import pytest

import skillvow
from skillvow.reports.evidence_text import result_lines
from skillvow.reports.standing_text import verify_lines
from skillvow.results import TestResult

from support import skill


def test_the_first_screen_is_short_and_ends_with_a_command(repo):
    repo.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", f"[x](x.md) skill://gone{n} $30") for n in range(60)})
    done = repo.run("verify")
    lines = done.stdout.splitlines()
    assert done.returncode == 1 and len(lines) <= 30
    assert lines[0].startswith("60 skills") and lines[-1].startswith("Next: skillvow check")
    assert done.stdout.index("link-broken") < done.stdout.index("untested")
    assert len(repo.run("verify", "--all").stdout.splitlines()) > 400


def test_the_first_screen_says_which_kinds_of_tests_there_are(repo):
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("post", "sort", "stamp", "track")})
    repo.write({"skills/post/TESTS.md": "## One\n### Prompt\nSend it\n### Checks\n- It is sent\n"})
    assert repo.run("verify").stdout.splitlines()[-1].startswith("Next: skillvow test post --dry-run")
    repo.write({"skills/sort/test_a.py": "def test_a():\n    assert 1\n"})
    lines = repo.run("verify").stdout.splitlines()
    assert lines[0] == "4 skills, 2 with tests. No fault was found."
    assert lines[3:5] == ["1 skill has 1 eval case (tests-md)", "1 skill has 1 unit test file (inside a skill)"]
    assert "fail 2 skills have no test: stamp, track [untested]" in lines
    assert lines[-1].startswith("Next: skillvow test sort ")


def test_a_common_fault_does_not_push_a_rare_one_off_the_first_screen(repo):
    repo.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", f"[x](x{n}.md)") for n in range(40)})
    repo.write({".claude/skills/z/SKILL.md": skill("z", "It costs $3 a month.")})
    text = repo.run("verify").stdout
    assert len(text.splitlines()) == 30
    assert text.rindex("[link-broken]") < text.index("[host-quirk]") < text.index("more (link-broken)")


def test_the_first_screen_counts_the_rows_that_wrap_on_a_terminal(repo, monkeypatch):
    name = "a-long-name-" * 4
    repo.write({f".claude/skills/{name}{n}/SKILL.md": skill(f"{name}{n}", f"[x](x{n}.md)") for n in range(40)})
    result = skillvow.verify(repo)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(os, "get_terminal_size", lambda *_: os.terminal_size((100, 30)))
    lines = list(verify_lines(result, show_all=False))
    assert (
        26 <= sum(len(textwrap.wrap(line.replace(" ", "_"), 100, break_on_hyphens=False)) or 1 for line in lines) <= 30
    )
    assert any("[link-broken]" in line for line in lines)


def test_a_repositorys_text_stays_text(repo):
    repo.write({"skills/a,b\n::error/SKILL.md": skill('"x\\e[2J"')})
    (annotation,) = repo.run("check", "--format", "github").stdout.splitlines()
    assert annotation.startswith("::error file=skills/a%2Cb%0A%3A%3Aerror/SKILL.md,line=2,")
    assert "\x1b" not in annotation + repo.run("verify").stdout


def test_a_file_name_that_is_not_utf8(repo):
    repo.write({os.fsdecode(b"skills/caf\xe9/SKILL.md"): "none"})
    assert repo.json("verify")["summary"]["failures"]
    assert repo.run("init").returncode == repo.run("verify").returncode == 0


def test_sarif_places_each_finding(bound):
    bound.write({"my docs/CLAUDE.md": "\nskill://gone"})
    (run,) = json.loads(bound.run("check", "--format", "sarif").stdout)["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "unknown-skill-invoked"
    place = result["locations"][0]["physicalLocation"]
    region = {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 13}
    assert place == {"artifactLocation": {"uri": "my%20docs/CLAUDE.md"}, "region": region}


def test_usage_errors_exit_2_and_suggest(bound):
    for arguments, expected in (
        (["verfy"], "'verify'"),
        (["explain", "sort-mial"], "'sort-mail'"),
        (["check", "x"], "x: no such"),
    ):
        done = bound.run(*arguments)
        assert done.returncode == 2 and expected in done.stderr


@pytest.mark.parametrize("options", [[], *(["--format", form] for form in ("text", "json", "sarif", "github"))])
def test_verify_is_the_same_with_and_without_a_path(bound, options):
    bound.write({"CLAUDE.md": "skill://gone"})
    bare, parsed = bound.run("verify", *options), bound.run("verify", ".", *options)
    assert (bare.returncode, bare.stdout) == (parsed.returncode, parsed.stdout) and "gone" in bare.stdout


def test_a_reader_that_leaves_early_changes_nothing(bound):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "skillvow", "verify"]
    done = subprocess.run(command, cwd=bound, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_test_with_runs_keeps_its_line_when_others_share_its_reason():
    results = [
        TestResult("memo", name, "evals.json", "skip", {}, detail="interrupted", runs=runs)
        for name, runs in (("begun", 2), ("second", 0), ("third", 0))
    ]
    assert list(result_lines(results, []))[:2] == [
        "skip   memo  begun  0 of 2 passed  interrupted",
        "skip   2 tests: interrupted",
    ]
