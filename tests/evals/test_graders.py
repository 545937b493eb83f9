"""The graders of the neutral assertions, on a real run of a scripted agent."""

import json
import re

import pytest
from msgspec.structs import replace

import skillvow
from skillvow.cases.assertions import (
    AllOf,
    AnyOf,
    CallPattern,
    Completed,
    ContainsText,
    Dialect,
    IsJson,
    MatchesRegex,
    Measure,
    Not,
    Order,
    Pattern,
    RunPart,
    SkillsFired,
    ToolCalls,
    ToolOrder,
    Unsupported,
    WithinLimit,
)
from skillvow.cases.formats import plugin_eval
from skillvow.cases.model import Scoring
from skillvow.evals.graders.patterns import PatternMatcher

from support import skill

ANSWER = 'Sorted: {"count": 2} ' + "a" * 90 + "b"
CALLS = [("Skill", {"skill": "kit:a"}), ("Read", {"file_path": "in.txt"}), ("Bash", {"command": "ls café"})]
YES = ContainsText(name="yes", text="Sorted")
NO = ContainsText(name="no", text="Lost")
UNKNOWN = Unsupported(name="unknown", type_name="odd")
SLOW = MatchesRegex(name="slow", pattern="(a|aa)+$", flags=re.NOFLAG, target=RunPart.ANSWER, counts=range(1, 9))


def claude_stream():
    for number, (name, arguments) in enumerate(CALLS):
        use = {"type": "tool_use", "id": str(number), "name": name, "input": arguments}
        yield {"type": "assistant", "message": {"content": [use]}}
        result = {"type": "tool_result", "tool_use_id": str(number), "content": "ok"}
        yield {"type": "user", "message": {"content": [result]}}
    yield {"type": "result", "result": ANSWER, "usage": {"input_tokens": 50}}


@pytest.fixture
def result_of(repo, monkeypatch):
    """Runs a case that was read from a file, with the given assertions in place of its own."""
    read = plugin_eval.read

    def run(*assertions, scoring=None, kind="claude", agent=None, runs=1):
        def read_with_assertions(catalog, path):
            return [replace(case, assertions=assertions, scoring=scoring) for case in read(catalog, path)]

        monkeypatch.setattr(plugin_eval, "read", read_with_assertions)
        output = "\n".join(map(json.dumps, claude_stream())) if kind == "claude" else ANSWER
        command = json.dumps(["sh", "-c", agent or f"cat <<'END'\n{output}\nEND"])
        files = {"skills/a/SKILL.md": skill("a"), "skills/a/evals/one/case.yaml": "execution: {prompt: Go}"}
        repo.write({**files, "skillvow.toml": f"[runner]\nkind = '{kind}'\ncommand = {command}"})
        return skillvow.test(path=repo.path, runs=runs).results[0]

    return run


def call(tool, **arguments):
    return CallPattern(tool=Pattern(tool), arguments={name: Pattern(text) for name, text in arguments.items()})


@pytest.mark.parametrize(
    ("assertion", "outcome"),
    [
        (YES, "pass"),
        (NO, "fail"),
        (ContainsText(name="x", text="SORTED"), "fail"),
        (ContainsText(name="x", text="SORTED", ignore_case=True, target=RunPart.ALL_ANSWERS), "pass"),
        (ContainsText(name="x", text='"name":"Read"', target=RunPart.JSON_TRACE), "pass"),
        (replace(YES, turn=1), "pass"),
        (replace(YES, turn=2), "skip"),
        (IsJson(name="x"), "fail"),
        (IsJson(name="x", embedded=True, schema={"required": ["count"]}), "pass"),
        (IsJson(name="x", embedded=True, schema={"required": ["total"]}), "fail"),
        (IsJson(name="x", embedded=True, schema={"type": 3}), "skip"),
        (SkillsFired(name="x", required=("a",), allows_others=False, order=Order.EXACT), "pass"),
        (SkillsFired(name="x", required=("b",)), "fail"),
        (SkillsFired(name="x", forbidden=("a",)), "fail"),
        (ToolCalls(name="x", call=call("Read", path="^in")), "pass"),
        (ToolCalls(name="x", call=call("Bash", command="café"), minimum=2), "fail"),
        (ToolOrder(name="x", calls=(call("Skill"), call("Bash"))), "pass"),
        (ToolOrder(name="x", calls=(call("Skill"), call("Bash")), order=Order.EXACT), "fail"),
        (ToolOrder(name="x", calls=(call("Bash"), call("Read"))), "fail"),
        (WithinLimit(name="x", measure=Measure.TOKENS, maximum=49), "fail"),
        (WithinLimit(name="x", measure=Measure.TOOL_CALLS, maximum=2), "fail"),
        (AllOf(name="x", parts=(YES, NO, UNKNOWN)), "fail"),
        (AllOf(name="x", parts=(YES, UNKNOWN)), "skip"),
        (AnyOf(name="x", parts=(NO, UNKNOWN, YES)), "pass"),
        (AnyOf(name="x", parts=(NO, UNKNOWN)), "skip"),
        (Not(name="x", part=YES), "fail"),
        (Not(name="x", part=SLOW), "fail"),
    ],
)
def test_a_verdict(result_of, assertion, outcome):
    assert result_of(assertion).outcome == outcome


def test_what_a_refusal_would_meet_passes_and_proves_nothing(result_of, repo):
    checks = [
        Completed(name="x"),
        WithinLimit(name="x", measure=Measure.TOKENS, maximum=50),
        replace(NO, expected=False),
        Not(name="x", part=NO),
        SkillsFired(name="x", forbidden=("b",)),
        ToolCalls(name="x", call=call("Write"), minimum=0, maximum=0),
    ]
    alone = result_of(*checks)
    assert (alone.outcome, alone.unchecked) == ("pass", [])
    assert skillvow.verify(repo).skills[0].tested.state == "untested"
    assert result_of(*checks, YES).outcome == "pass"
    assert skillvow.verify(repo).skills[0].tested.state == "current"


def test_what_a_runner_cannot_see_is_unchecked(result_of):
    checks = [
        SkillsFired(name="skills", forbidden=("b",)),
        ToolCalls(name="calls", call=call("Write"), minimum=0, maximum=0),
        WithinLimit(name="tokens", measure=Measure.TOKENS, maximum=50),
        ContainsText(name="trace", text="rm", target=RunPart.JSON_TRACE, expected=False),
    ]
    assert [item.text for item in result_of(*checks, kind="command").unchecked] == [check.name for check in checks]


@pytest.mark.parametrize(
    ("other", "threshold", "outcome"),
    [(NO, 0.75, "pass"), (NO, 0.8, "fail"), (UNKNOWN, 0.75, "pass"), (UNKNOWN, 0.8, "skip")],
)
def test_a_weighted_score(result_of, other, threshold, outcome):
    result = result_of(replace(YES, weight=3), other, scoring=Scoring(threshold=threshold))
    assert (result.outcome, bool(result.findings)) == (outcome, outcome == "fail")


@pytest.mark.parametrize(("averages_runs", "outcome"), [(True, "pass"), (False, "fail")])
def test_the_mean_of_the_runs(result_of, averages_runs, outcome):
    agent = "echo Sorted; [ $SKILLVOW_RUN = 1 ] || echo Lost"
    scoring = Scoring(threshold=0.75, averages_runs=averages_runs)
    assert result_of(YES, NO, scoring=scoring, kind="command", agent=agent, runs=2).outcome == outcome


@pytest.mark.parametrize(
    ("dialect", "source", "matched", "unmatched"),
    [
        (Dialect.JAVASCRIPT, r"^\w+$", "abc", "é"),
        (Dialect.JAVASCRIPT, r"a$", "a", "a\n"),
        (Dialect.JAVASCRIPT, r"(?m)a$", "a\r\nb", "ab"),
        (Dialect.JAVASCRIPT, r"\bcaf\b", "café", "cafe"),
        (Dialect.JAVASCRIPT, r"(?i)^[\W\d]+$", "é1", "k"),
        (Dialect.JAVASCRIPT, r"^[^\Wb]$", "a", "b"),
        (Dialect.JAVASCRIPT, r"^[\w-.]+$", "a-.", "/"),
        (Dialect.JAVASCRIPT, r"[+-\d]", "5", "."),
        (Dialect.JAVASCRIPT, r"(?<n>\p{L})\k<n>", "éé", "11"),
        (Dialect.JAVASCRIPT, r"a[^]b|[]", "a\nb", "ab"),
        (Dialect.JAVASCRIPT, r"\Aa{,2}", "Aa{,2}", "aa"),
        (Dialect.JAVASCRIPT, r"\u{1F600}\uD83D\uDE00", "😀😀", "😀"),
        (Dialect.GO, r"\Qa.b\E\d\z", "a.b1", "a.b٣"),
        (Dialect.GO, r"(?s:a.)[[:digit:]]\pL.", "a\n1éx", "a\n1é\n"),
        (Dialect.DOTNET, r"^\w\Z", "é\n", "é\n\n"),
        (Dialect.DOTNET, r"a\z", "a", "a\n"),
    ],
)
def test_a_dialect(dialect, source, matched, unmatched):
    assert PatternMatcher().count(Pattern(source, dialect), [matched, unmatched]) == [1, 0]
