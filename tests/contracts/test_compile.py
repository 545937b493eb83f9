"""`contract compile`, and the judge's answers. The model is scripted."""

import codecs
import json

import pytest

import skillvow
from skillvow.core.protocols import Reply
from skillvow.providers.judge import ModelJudge

from support import skill

PATH = "skills/a/CONTRACT.md"
RULE = "- The title is calm"
CONTRACT = f"""## Output Contract
### Schema Definition
```json
{{"type": "object", "properties": {{"title": {{"type": "string"}}}}}}
```
### Examples of Valid Output
```json
{{"title": "Tea"}}
```
## Hard Constraints
{RULE}"""
CHECK = '!output.title.contains("!")'
GOOD = {"check": CHECK, "counter_example": {"title": "Tea!"}}


def with_model(repo, answer, contract=CONTRACT):
    files = {
        "skills/a/SKILL.md": skill("a"),
        PATH: contract,
        "answer.txt": answer if isinstance(answer, str) else json.dumps(answer),
        "skillvow.toml": '[judge]\nkind = "command"\ncommand = ["cat", "answer.txt"]\n',
    }
    return repo.write(files)


def compile_all(repo):
    return skillvow.contract_compile("a", write=True, judge=True, path=repo)


@pytest.mark.parametrize(
    ("mark", "codec", "newline"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r"),
    ],
)
def test_writing_changes_no_other_byte_and_happens_once(repo, mark, codec, newline):
    def contract(span):
        text = f"{CONTRACT}\n  like a café{span}  \n  - and quiet{span}\n\n- And kind{span}"
        return mark + text.replace("\n", newline).encode(codec)

    assert compile_all(with_model(repo, GOOD, contract(""))).written
    assert not compile_all(repo).written
    assert (repo.path / PATH).read_bytes() == contract(f" `check: {CHECK}`")


@pytest.mark.parametrize(
    "answer",
    [
        f"Here:\n```json\n{json.dumps(GOOD, indent=2)}\n```",
        {"check": f"`check: {CHECK}`", "counterexample": '{"title": "Tea!"}'},
        {"check": CHECK, "counterExample": "```yaml\ntitle: Tea!\n```"},
        {"check": CHECK, "counter_example": {"output": {"title": "Tea!"}}},
    ],
)
def test_the_answer_may_have_many_shapes_and_only_write_writes(repo, answer):
    result = skillvow.contract_compile("a", judge=True, path=with_model(repo, answer))
    assert [rule.spans for rule in result.rules] == [f"`check: {CHECK}`"]
    assert repo.read(PATH) == CONTRACT


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"check": "output.title +"}, "does not compile"),
        ({"check": "output.title == 'Coffee'"}, "rejects a valid example"),
        ({"check": "size(output.title) > 0"}, "accepts its counter-example"),
        ({"check": "size(changed) == 0"}, "reads `changed`"),
        ({"check": f"{CHECK} && output.title != '```'"}, "cannot hold"),
        ({"check": None}, "gave no check"),
        ({"counter_example": {"name": "Tea!"}}, "fails on its counter-example"),
        ({"counter_example": '{"title": '}, "cannot be read"),
        ({"check": "has(output.title)", "counter_example": "no idea"}, "cannot be read"),
    ],
)
def test_an_unproven_check_is_never_written(repo, change, why):
    assert why in compile_all(with_model(repo, GOOD | change)).rules[0].why
    assert repo.read(PATH) == CONTRACT


def test_no_check_is_kept_without_a_valid_example(repo):
    result = compile_all(with_model(repo, GOOD, f"## Hard Constraints\n{RULE}"))
    assert not result.written
    assert "no valid output example" in result.rules[0].why


def test_a_check_stays_inside_its_span(repo):
    compile_all(with_model(repo, GOOD | {"check": f"{CHECK}\n&& output.title != '` `judge` <!--'"}))
    [rule] = skillvow.contract_show("a", path=repo).rules
    assert (rule.text, rule.judge) == ("The title is calm", False)
    assert rule.check == f"{CHECK} && output.title != '` `judge` <!--'"


class ScriptedRunner:
    def __init__(self, answer):
        self.answer = answer

    def run(self, task):
        return Reply(self.answer)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ('{"pass": null, "quote": "tea"}', "cannot tell"),
        ('{"pass": "unknown", "quote": "tea"}', "cannot tell"),
        ('{"pass": false, "quote": "tea", "reason": "Cannot tell from this output."}', "cannot tell"),
        ("I cannot tell from this output", "cannot tell"),
        ('{"pass": false, "quote": "tea"} {"pass": true, "quote": "tea"}', "more than one verdict"),
        ('{"pass": null} {"pass": true, "quote": "tea"}', "more than one verdict"),
        ('{"pass": false, "pass": true, "quote": "tea"}', "more than one verdict"),
        ('{"pass": true, "passed": false, "quote": "tea"}', "more than one verdict"),
    ],
)
def test_a_judge_without_one_verdict_decides_nothing(answer, why):
    judgement = ModelJudge(ScriptedRunner(answer)).judge("It is a drink", "tea")
    assert judgement.met is None
    assert why in judgement.reason


TASK = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "status": {"type": "string"},
        "points": {"type": "integer"},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
}
SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}, "tasks": {"type": "array", "items": TASK}}}


def with_rules(repo, rules):
    contract = f"## Output Contract\n### Schema Definition\n```json\n{json.dumps(SCHEMA)}\n```\n{rules}"
    return repo.write({"skills/a/SKILL.md": skill("a"), PATH: contract})


def broken_rules(repo, output):
    repo.write({"out.json": json.dumps(output)})
    verdict = skillvow.contract_check("a", output=repo.path / "out.json", path=repo)
    return [(finding.code, finding.line) for finding in verdict.findings]


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("The title is 2 to 4 characters", {"title": "éééé"}, {"title": "T"}),
        ("Points are between 1 and 8", {"tasks": [{"points": 8}, {}]}, {"tasks": [{"points": 9}]}),
        ("Each task has at most 1 tag", {"tasks": [{"tags": ["a"]}]}, {"tasks": [{"tags": ["a", "b"]}]}),
        ("Status is one of open or done", {"tasks": [{"status": "done"}]}, {"tasks": [{"status": "lost"}]}),
        ("Every task has points", {"tasks": [{"points": 0}]}, {"tasks": [{}]}),
        ("No two tasks share an ID", {"tasks": [{"id": "a"}, {}, {}]}, {"tasks": [{"id": "a"}, {"id": "a"}]}),
    ],
)
def test_a_derived_rule_gives_the_same_verdicts_as_its_span(repo, rule, good, bad):
    with_rules(repo, f"## Hard Constraints\n- {rule}\n")
    expected = [[], [], [("hard-constraint", 7)]]
    assert [broken_rules(repo, output) for output in ({}, good, bad)] == expected
    assert skillvow.contract_compile("a", write=True, path=repo).written
    assert [broken_rules(repo, output) for output in ({}, good, bad)] == expected


def test_a_remedy_is_written_and_overlapping_rules_are_left(repo):
    rules = """### Validation Rules
- There are at most 5 tasks
## Soft Constraints
- More than 5 tasks: log a warning and continue
- The title should be under 60 characters; otherwise resample
"""
    hard, soft, title = skillvow.contract_compile("a", path=with_rules(repo, rules)).rules
    assert "overlaps" in hard.why and "overlaps" in soft.why
    assert title.spans == "`check: !has(output.title) || size(output.title) < 60` `recover: resample`"
