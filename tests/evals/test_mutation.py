"""`mutate`, with a scripted agent that obeys each "Say WORD." that it can find."""

import json
import os
import runpy
import signal
import subprocess
import sys

import pytest

import skillvow
from skillvow.api.opening import open_project
from skillvow.evals.mutation.instructions import MarkdownFile
from skillvow.evals.mutation.store import latest_mutation

from support import TOP, codes, skill

HOME = ".claude/skills/memo"
BODY = "# Opening\n\n- Say hello.\n- Say welcome.\n\n# Closing\n\nSay goodbye.\n"
OBEY = "grep -rho --include='*.md' 'Say [a-z]*' . ; git grep -ho 'Say [a-z]*' HEAD -- '*.md'; true\n"
GREETS = {"id": "greets", "prompt": "Write it.", "checks": ["text.contains('hello')"]}


def memo(repo, body=BODY, agent=OBEY, cases=(GREETS,)):
    return repo.write(
        {
            f"{HOME}/SKILL.md": skill("memo", body),
            f"{HOME}/evals/evals.json": json.dumps({"evals": list(cases)}),
            "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
            "agent.sh": agent,
        }
    ).commit()


def verdicts(result):
    return {instruction.text: instruction.verdict for instruction in result.instructions}


def test_it_finds_what_is_caught_and_leaves_no_trace(repo):
    result = skillvow.mutate("memo", runs=2, jobs=2, path=memo(repo))
    assert verdicts(result) == {"Say hello.": "caught", "Say welcome.": "missed", "Say goodbye.": "missed"}
    assert (result.score, result.instructions[0].by, result.instructions[0].line) == (0.33, ["greets"], 7)
    planned = skillvow.mutate("memo", runs=2, dry_run=True, path=repo).planned
    assert planned.low <= result.runs <= planned.high
    assert repo.git("status", "--porcelain", "-uall") == ""

    failed = repo.run("mutate", "memo", "--runs", "2", "--min-score", "0.5")
    assert failed.returncode == 1
    assert "untested or unneeded" in failed.stdout
    assert f"0 runs, and {result.runs} from before" in failed.stdout
    assert repo.run("mutate", "memo", "--runs", "2", "--min-score", "0.3").returncode == 0

    project = open_project(repo)
    assert latest_mutation(project.digests, project.catalog.get("memo")).score == 0.33
    project = open_project(repo.edit(f"{HOME}/SKILL.md", "welcome", "thanks"))
    assert latest_mutation(project.digests, project.catalog.get("memo")) is None
    assert skillvow.mutate("memo", runs=1, path=repo).reused == 0


def test_linked_files_and_every_copy_lose_the_instruction(repo):
    body = "Read [the tone](references/tone.md).\n"
    for home in (HOME, ".agents/skills/memo"):
        repo.write(
            {f"{home}/SKILL.md": skill("memo", body), f"{home}/references/tone.md": "- Say hello.\n- Be kind.\n"}
        )
    repo.write({".agents/skills/memo/references/tone.md": "Older.\n\n* Say hello.\n"})
    result = skillvow.mutate("memo", runs=1, path=memo(repo, body))
    assert [one.text for one in result.instructions if one.verdict == "caught"] == ["Say hello."]


def test_a_dry_run_names_vacuous_cases_and_calls_no_agent(repo, tmp_path):
    cases = [
        GREETS,
        {"id": "idle", "prompt": "Write.", "checks": ["!text.contains('rude')"]},
        {"id": "echo", "prompt": "Write a memo.", "checks": ["text.contains('memo')"]},
        {"id": "judged", "prompt": "Write.", "checks": ["!text.contains('rude')"], "expectations": ["It is kind"]},
    ]
    result = skillvow.mutate("memo", dry_run=True, path=memo(repo, agent=f"touch '{tmp_path}/called'", cases=cases))
    assert {finding.case: finding.message.split(" by ")[1] for finding in result.findings} == {
        "idle": "doing nothing",
        "echo": "repeating the prompt",
    }
    assert not (tmp_path / "called").exists()


def test_a_case_that_keeps_failing_catches_nothing(repo):
    result = skillvow.mutate("memo", runs=2, path=memo(repo, agent=f'[ "$SKILLVOW_RUN" = 2 ] && exit\n{OBEY}'))
    assert set(verdicts(result).values()) == {"unclear"}
    assert codes(result) == {"case-cannot-catch"}


def test_an_agent_that_cannot_start_catches_nothing(repo):
    result = skillvow.mutate("memo", path=memo(repo, agent="exit 75"))
    assert (set(verdicts(result).values()), result.runs, result.interrupted) == ({"not_run"}, 1, True)


def test_the_cost_limit_keeps_what_is_done(repo):
    stopped = skillvow.mutate("memo", runs=2, max_cost=1, path=memo(repo))
    assert (stopped.runs, codes(stopped), stopped.score) == (1, {"cost-limit"}, None)
    resumed = skillvow.mutate("memo", runs=2, path=repo)
    assert (resumed.reused, resumed.score) == (1, 0.33)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and a named pipe")
def test_ctrl_c_keeps_what_is_done_and_counts_no_killed_run(repo, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    wait = f"if [ -p '{pipe}' ] && ! grep -q hello {HOME}/SKILL.md; then echo > '{pipe}'; sleep 60; fi\n"
    memo(repo, agent=wait + OBEY)
    command = [sys.executable, "-m", "skillvow", "mutate", "memo", "--runs", "2", "--format", "json"]
    with subprocess.Popen(command, cwd=repo, stdout=subprocess.PIPE) as process:
        pipe.read_text()
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate()[0])["interrupted"]
    pipe.unlink()
    resumed = skillvow.mutate("memo", runs=2, path=repo)
    assert (resumed.reused, resumed.score) == (2, 0.33)


def test_each_kind_of_block_is_one_instruction():
    text = (
        "---\nname: a\n---\n# Title\n\nTwo\nlinés.\n\n1. Outer\n   - Inner\n\n   ```sh\n   a\n\n   b\n   ```\n2. Next\n\n"
        "| Head |\n|---|\n| Row |\n\n<!-- note -->\n\n> Quote.\n\nQuote.\n"
    )
    file = MarkdownFile("a.md", text)
    assert [one.lines for one in file.instructions] == [
        (6, 7), (9,), (10,), (12, 13, 14, 15, 16), (17,), (21,), (25,), (27,),
    ]  # fmt: skip
    assert file.without(file.instructions[-1:]) == text.removesuffix("Quote.\n")


@pytest.mark.parametrize("runs", [1, 2, 5])
def test_four_of_sixty_are_found_cheaply_and_noise_is_no_catch(runs):
    simulate = runpy.run_path(str(TOP / "scripts/simulate_mutation.py"))["simulate"]
    for steady in (simulate(seed, runs, 0) for seed in range(30)):
        assert (steady.found, steady.wrong, steady.unclear) == (4, 0, 0)
        assert steady.runs <= 0.6 * 60 * runs
    flaky = [simulate(seed, runs, 0.1) for seed in range(100)]
    assert sum(one.wrong for one in flaky) <= 0.01 * 56 * 100
    assert sum(one.found for one in flaky) >= 0.95 * 4 * 100
