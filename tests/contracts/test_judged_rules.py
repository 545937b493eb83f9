"""Rules with a `judge` span, decided by a scripted judge."""

from skillvow.api.opening import open_project
from skillvow.contracts.checker import ContractChecker
from skillvow.core.protocols import Judgement

from support import skill

CONTRACT = """## Input rules
- The request is polite `judge`

## Hard constraints
- The reply is kind `judge`
"""


class ScriptedJudge:
    def __init__(self, met):
        self.met = met
        self.questions = []

    def judge(self, claim, text):
        self.questions.append((claim, text))
        return Judgement(met=self.met, reason="It is curt.", quote="No.")


def evaluate(repo, judge, reply):
    project = open_project(repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/CONTRACT.md": CONTRACT}))
    contract = project.contract_index.required(project.catalog.get("a"))
    checker = ContractChecker(project.contract_index, contract, "skillvow check", judge)
    output = checker.read("output", reply, "reply.md") if reply else None
    return checker.evaluate(checker.read("input", "Please?", "request.md"), output)


def test_the_judge_sees_the_output_only_for_a_rule_about_it(repo):
    judge = ScriptedJudge(met=True)
    evaluation = evaluate(repo, judge, "No.")
    assert (evaluation.checks, evaluation.findings, evaluation.unchecked) == (2, [], [])
    assert judge.questions == [
        ("The request is polite", "The input:\nPlease?"),
        ("The reply is kind", "The input:\nPlease?\n\nThe output:\nNo."),
    ]


def test_a_broken_rule_quotes_the_judge(repo):
    fault = evaluate(repo, ScriptedJudge(met=False), "No.").findings[-1]
    assert (fault.code, fault.line) == ("hard-constraint", 5)
    assert fault.message == 'breaks "The reply is kind" (the judge: It is curt. "No.")'


def test_a_rule_is_unchecked_without_an_answer_or_without_its_payload(repo):
    evaluation = evaluate(repo, ScriptedJudge(met=None), None)
    assert evaluation.checks == 0
    assert [item.why for item in evaluation.unchecked] == ["It is curt.", "its judge needs the output"]
