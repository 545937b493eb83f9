import json
import subprocess
import sys

import pytest

import skillvow
from skillvow.core.errors import SkillvowError
from skillvow.evals import kept_runs

from support import skill

GREETS = {"id": "greets", "prompt": "Write it.", "checks": ["text.contains('hello')"]}
FAILS_SECOND = '[ "$SKILLVOW_RUN" = 2 ] && echo "I fixed a typo." || echo hello'


def memo(repo, agent, *cases):
    return repo.write(
        {
            "skills/memo/SKILL.md": skill("memo"),
            "skills/memo/evals/evals.json": json.dumps({"evals": list(cases or [GREETS])}),
            "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
            "agent.sh": agent,
            "notes.txt": "one\ntwo\n",
            "old.txt": "gone\n",
        }
    ).commit()


def kept_bytes(repo):
    return sum(file.stat().st_size for file in (repo.path / ".skillvow/runs/cases").iterdir())


def test_a_failure_names_its_case_and_run_and_what_was_got(repo):
    text = memo(repo, FAILS_SECOND).run("test", "--runs", 3).stdout
    for part in ("2 of 3 passed", "expected  text.contains('hello')", 'got       text = "I fixed a typo."'):
        assert part in text
    assert "skillvow show memo greets --run 2" in text
    assert ".skillvow/runs" not in repo.git("status", "--porcelain", "-uall")


def test_a_fault_of_several_runs_is_one_finding(repo):
    memo(repo, '[ "$SKILLVOW_RUN" = 1 ] && echo "# hello" || echo "# Typo $SKILLVOW_RUN"')
    result = skillvow.test(runs=3, path=repo)
    assert [(one.code, one.case, one.run) for one in result.findings] == [("hard-constraint", "greets", 2)]
    assert result.results[0].passed == 1


def test_show_has_the_diff_and_the_checks(repo):
    memo(repo, "printf 'one\\n2\\n' > notes.txt; rm old.txt; printf 'a\\0b' > new.bin; echo hello")
    skillvow.test(runs=1, path=repo)
    run = skillvow.show("memo", path=repo).run
    assert [(file.path, file.change, file.diff) for file in run.files] == [
        ("new.bin", "added", "(binary, 3 bytes)"),
        ("notes.txt", "changed", "@@ -1,2 +1,2 @@\n one\n-two\n+2"),
        ("old.txt", "deleted", "@@ -1 +0,0 @@\n-gone"),
    ]
    assert [(check.outcome, check.actual) for check in run.checks] == [("pass", 'text = "hello"')]


def test_the_last_failure_outlives_a_rerun_that_passes(repo):
    skillvow.test(runs=2, path=memo(repo, FAILS_SECOND))
    skillvow.test(runs=1, path=repo)
    run = skillvow.show("memo", path=repo).run
    assert (run.run, run.superseded, run.turns[0].answer.strip()) == (2, True, "I fixed a typo.")
    assert skillvow.show("memo", run=1, path=repo).run.outcome == "pass"


def test_a_transcript_holds_no_key_and_no_control_character(repo, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "sk-1234567890abcdef")
    memo(repo, "echo sk-1234567890abcdef | tee key.txt; printf '\\033[2Jgone\\r'")
    printed = repo.run("test", "--runs", 1).stdout + repo.run("show", "memo").stdout
    (stored,) = (repo.path / ".skillvow/runs/cases").iterdir()
    assert "sk-12345" not in printed + stored.read_text()
    assert "+[MY_API_KEY]" in printed and "\\x1b[2Jgone" in printed and "\x1b" not in printed


def test_a_huge_output_is_graded_whole_and_kept_cut(repo):
    memo(repo, "seq 60000; echo hello; seq 60000; seq 140000 > big.txt")
    assert skillvow.test(runs=1, path=repo).results[0].outcome == "pass"
    assert kept_bytes(repo) < kept_runs.MAX_CASE_BYTES // 8
    assert len(repo.run("show", "memo").stdout.splitlines()) < 120


def test_an_answer_of_one_huge_paragraph_is_graded_and_its_headings_are_compared(repo):
    memo(repo, 'echo "## hello"; [ "$SKILLVOW_RUN" = 2 ] && echo "## More"; head -c 5000000 /dev/zero | tr "\\0" x')
    assert skillvow.test(runs=1, path=repo).results[0].outcome == "pass"
    assert [one.code for one in skillvow.test(runs=2, path=repo).findings] == ["outline-unstable"]


def test_a_binary_file_that_starts_like_utf_16_is_shown_by_its_size(repo):
    memo(repo, r"echo hello; printf '\000\001\002\003' > a.bin; printf '\377\376h\000i\000' > b.txt")
    skillvow.test(runs=1, path=repo)
    binary, text = skillvow.show("memo", path=repo).run.files
    assert binary.diff == "(binary, 4 bytes)"
    assert "+hi" in text.diff


def test_a_mean_that_falls_short_is_blamed_on_the_runs_that_do(repo):
    graders = [{"type": "output-contains", "config": {"substring": word}} for word in ("hello", "never")]
    cases = {"scoring": {"threshold": 0.5}, "stimuli": [{"name": "mean", "prompt": "Go.", "graders": graders}]}
    memo(repo, FAILS_SECOND).write({"evals/memo/eval.yaml": json.dumps(cases)}).commit()
    result = skillvow.test(case=["mean"], runs=3, path=repo)
    assert [(one.code, one.run) for one in result.findings] == [("expectation-unmet", 2)] * 2
    assert result.results[0].failure.checks[0].actual == "0.00 in this run"


def test_a_comparison_says_which_version_ended_in_an_error(repo):
    memo(repo, "exit 3").write({"skills/memo/SKILL.md": skill("memo") + "Be brief.\n"})
    assert "greets ended in an error on today's version" in repo.run("test", "--against", "HEAD").stdout


def test_a_run_with_very_many_files_is_still_kept(repo):
    skillvow.test(runs=1, path=memo(repo, "for n in $(seq 1500); do seq 150 > f$n; done"))
    run = skillvow.show("memo", path=repo).run
    assert (len(run.files), run.left_out) == (100, 1400)


def test_parallel_processes_stay_within_the_cap(repo):
    memo(repo, "seq 3000", *({**GREETS, "id": f"c{number}"} for number in range(9)))
    program = (
        "import sys, skillvow; from skillvow.evals import kept_runs; kept_runs.MAX_TOTAL_BYTES = 100_000;"
        "skillvow.test(case=sys.argv[1:], runs=2, jobs=2)"
    )
    groups = [[f"c{number}" for number in range(start, 9, 3)] for start in range(3)]
    processes = [subprocess.Popen([sys.executable, "-c", program, *group], cwd=repo) for group in groups]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert 50_000 < kept_bytes(repo) <= 100_000


def test_a_folder_that_cannot_be_written_loses_no_result(repo):
    memo(repo, "echo no").write({".skillvow/runs/cases": "a file"})
    (result,) = skillvow.test(runs=1, path=repo).results
    assert (result.outcome, result.failure.command) == ("fail", None)


def test_chosen_cases_are_evidence_and_no_drift_observations(repo):
    memo(repo, "echo hello", GREETS, {**GREETS, "id": "other"})
    assert [result.test for result in skillvow.test(case="other", path=repo).results] == ["other"]
    assert len(list((repo.path / ".skillvow/evidence").rglob("*.json"))) == 1
    assert not (repo.path / ".skillvow/runs/observations").exists() and not (repo.path / ".skillvow/drift").exists()


def test_what_is_not_there_is_an_error(repo):
    memo(repo, "echo hello")
    with pytest.raises(SkillvowError, match="no run is kept"):
        skillvow.show("memo", path=repo)
    with pytest.raises(SkillvowError, match="did you mean 'greets'"):
        skillvow.test(case="greet", path=repo)
    skillvow.test(runs=2, path=repo)
    with pytest.raises(SkillvowError, match="the kept runs are 1, 2"):
        skillvow.show("memo", run=3, path=repo)


def test_a_missing_output_is_one_finding(studio):
    studio.write({"agent.sh": "echo I fixed a typo."})
    result = skillvow.test("split-epic", case="holds", runs=2, path=studio)
    assert [(one.code, one.run) for one in result.findings] == [("output-missing", 1)]
    assert result.results[0].failure.checks[0].expected == "the output that the contract guarantees"


def test_a_case_that_is_cut_short_keeps_its_runs(repo):
    (result,) = skillvow.test(runs=3, max_cost=1, path=memo(repo, "echo no")).results
    assert (result.outcome, skillvow.show("memo", path=repo).run.outcome) == ("skip", "fail")


def test_the_golden_and_the_contract_are_among_the_checks(studio):
    skillvow.test("write-epic", case="holds", runs=1, path=studio)
    checks = {check.expected: check for check in skillvow.show("write-epic", path=studio).run.checks}
    assert checks["the golden"].outcome == "pass"
    assert checks["One run writes one epic."].actual == 'changed = ["epics/holds/EPIC.md"]'
