import json
import runpy
from pathlib import Path

import pytest

import skillvow
from skillvow.core.errors import SkillvowError
from skillvow.evals.against.statistics import Tally, regressed, tail_chances

from support import codes, skill

HOME = ".claude/skills/memo"
simulate = runpy.run_path(str(Path(__file__).parents[2] / "scripts/simulate_comparisons.py"))["simulate"]


def cases(word="hello"):
    return json.dumps({"evals": [{"id": "greets", "prompt": "Go.", "checks": [f"text.contains('{word}')"]}]})


@pytest.fixture
def memo(repo, tmp_path_factory):
    repo.calls = tmp_path_factory.mktemp("calls") / "calls"
    repo.calls.touch()
    repo.write(
        {
            f"{HOME}/SKILL.md": skill("memo", "Say hello.\nBe brief.\nBe kind.\n"),
            f"{HOME}/evals/evals.json": cases(),
            "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
            "agent.sh": f"echo x >> {repo.calls}\ncat .claude/skills/*/*.md .claude/shared/*.md 2>/dev/null\ntrue\n",
        }
    )
    repo.commit()
    return repo


def against(repo, **options):
    result = skillvow.test(against="HEAD", path=repo, **{"runs": 4, **options})
    return result, result.skills[0].comparison if result.skills else None


def calls(repo):
    return len(repo.calls.read_text().split())


def test_a_harmful_edit_is_worse_and_the_old_runs_are_no_evidence(memo):
    memo.edit(f"{HOME}/SKILL.md", "hello", "hi")
    result, comparison = against(memo)
    assert (comparison.verdict, comparison.difference) == ("worse", -1)
    assert [found.case for found in result.findings if found.code == "regressed"] == ["greets"]
    assert [(one.outcome, one.runs) for one in result.results] == [("fail", 4)]
    assert "hello" not in memo.read(f"{HOME}/SKILL.md")
    observations = "".join(path.read_text() for path in memo.path.glob(".skillvow/runs/observations/*/*.json"))
    assert "Say hi" in observations
    assert "Say hello" not in observations


def test_old_runs_are_reused_and_topped_up_until_an_input_changes(memo):
    memo.edit(f"{HOME}/SKILL.md", "hello", "hi")
    _, comparison = against(memo, runs=1)
    assert (comparison.verdict, comparison.difference, comparison.runs_to_settle) == ("unclear", -1, 4)
    memo.edit(f"{HOME}/SKILL.md", "brief", "short")
    plan, _ = against(memo, dry_run=True)
    assert "3 runs at HEAD, where 1 can be reused" in plan.results[0].detail
    assert (against(memo)[1].reused, calls(memo)) == (1, 2 + 4 + 3)
    memo.write({f"{HOME}/evals/evals.json": cases("Say hi")})
    _, comparison = against(memo)
    assert (comparison.reused, comparison.verdict) == (0, "better")


def test_a_file_that_is_new_is_not_in_the_old_version(memo):
    memo.write({f"{HOME}/more.md": "Say welcome.\n", f"{HOME}/evals/evals.json": cases("welcome")})
    assert against(memo)[1].verdict == "better"


def test_a_shared_reference_is_part_of_the_skill(memo):
    memo.write(
        {f"{HOME}/SKILL.md": skill("memo", "See [it](../../shared/tone.md).\n"), ".claude/shared/tone.md": "hello\n"}
    )
    memo.commit()
    memo.write({".claude/shared/tone.md": "hi\n"})
    assert against(memo)[1].verdict == "worse"


def test_a_renamed_skill_is_compared_with_its_old_self(memo):
    (memo.path / HOME).rename(memo.path / ".claude/skills/note")
    memo.edit(".claude/skills/note/SKILL.md", "name: memo", "name: note")
    memo.edit(".claude/skills/note/SKILL.md", "hello", "hi")
    _, comparison = against(memo)
    assert (comparison.verdict, comparison.renamed_from) == ("worse", "memo")


def test_an_unchanged_or_new_skill_costs_no_more_runs(memo):
    memo.write({".claude/skills/new/SKILL.md": skill("new"), ".claude/skills/new/evals/evals.json": cases()})
    result, _ = against(memo, runs=1)
    assert [(one.comparison.verdict, one.comparison.difference) for one in result.skills] == [
        ("unclear", 0),
        ("unclear", None),
    ]
    assert calls(memo) == 2


def test_the_cost_limit_covers_both_versions(memo, monkeypatch):
    from skillvow.core.protocols import Reply
    from skillvow.runners.command import CommandRunner

    monkeypatch.setattr(CommandRunner, "run", lambda _self, _task: Reply("hello", tokens=10, cost=1.0))
    memo.edit(f"{HOME}/SKILL.md", "brief", "short")
    result, comparison = against(memo, max_cost=6)
    assert (result.cost, comparison.cases[0].runs, codes(result)) == (6, 2, {"cost-limit"})
    assert (comparison.tokens.before, comparison.cost.after) == (10, 1)
    result, comparison = against(memo)
    assert (result.cost, comparison.reused, comparison.cases[0].runs) == (6, 2, 4)


def test_a_plugins_skill_is_compared_in_an_empty_workspace(memo):
    home = "kit/skills/note"
    memo.write(
        {
            "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
            f"{home}/SKILL.md": skill("note", "Say welcome.\n"),
            "kit/evals/greets/prompt.md": "Use the note skill.\n",
            "kit/evals/greets/graders/word.md": "---\ntype: regex\npattern: welcome\n---\n",
            "agent.sh": "find . -name SKILL.md -exec cat {} +\n",
        }
    )
    memo.commit()
    memo.edit(f"{home}/SKILL.md", "welcome", "hi")
    assert against(memo, skills=["note"])[1].verdict == "worse"


def test_bad_input_costs_no_runs(memo):
    with pytest.raises(SkillvowError, match="no commit 'nope'"):
        skillvow.test(against="nope", path=memo)
    with pytest.raises(SkillvowError, match="does not go with --against"):
        against(memo, replay=True)
    assert calls(memo) == 0


def test_the_exact_test_gives_known_values():
    assert tail_chances([Tally(4, 1, 3)])[1] == pytest.approx(17 / 70)  # the lady tasting tea
    assert tail_chances([Tally(2, 2, 0), Tally(3, 3, 0), Tally(5, 5, 5)])[0] == pytest.approx(1 / 6 / 20)


def test_regressed_allows_for_the_cases_that_could_have_given_an_alarm():
    assert regressed([Tally(5, 5, 0)] + [Tally(5, 5, 5)] * 19)[0]
    assert not regressed([Tally(5, 5, 0)] + [Tally(5, 3, 2)] * 19)[0]


@pytest.mark.parametrize("size", [1, 5, 20])
def test_equal_versions_rarely_get_a_verdict(size):
    counts = simulate([(0.5, 0.5)] * size, runs=5)
    assert counts["better"] + counts["worse"] <= 50
    assert counts["regressed"] <= 50


def test_a_large_fall_is_usually_caught():
    assert simulate([(0.9, 0.5)] * 5, runs=5)["worse"] >= 700
