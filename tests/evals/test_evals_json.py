"""The dialects of `evals.json`, and the shapes and places of trigger queries."""

import json

import pytest

import skillvow
from skillvow.cases.assertions import SkillsFired
from skillvow.core.snapshot import Snapshot
from skillvow.project import Project

from support import skill

EVALS = "skills/quiz/evals/evals.json"
RUNNER = '[runner]\nkind = "command"\ncommand = ["sh", "-c", "cat > /dev/null; cat notes/*"]\n'


@pytest.fixture
def school(repo):
    return repo.write(
        {
            "skills/quiz/SKILL.md": skill("quiz", description="Writes quiz questions about a topic."),
            "skills/mark/SKILL.md": skill("mark", description="Grades an essay against a rubric."),
        }
    )


def write(repo, files):
    repo.write({path: data if isinstance(data, str) else json.dumps(data) for path, data in files.items()})


def found(repo, files):
    write(repo, files)
    return Project(Snapshot.open(str(repo.path))).cases


def cases(repo, files):
    valid, errors = found(repo, files)
    assert errors == []
    return valid


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (EVALS, {"evals": [{"id": "a", "prompt": "Go", "expectations": [], "assertions": ["Asks"]}]}),
        (EVALS, [{"id": "a", "question": "Go", "ground_truth": "A quiz", "expected_behavior": ["Asks"]}]),
        (EVALS, {"id": "a", "question": "Go", "expected_behavior": ["Asks"]}),
        (EVALS, {"evaluations": [{"id": "a", "prompt": "Go", "expected_behavior": ["Asks"]}]}),
        (EVALS, {"cases": [{"id": "a", "question": "Go", "ground_truth": "Asks"}]}),
        ("skills/quiz/evals/evals.jsonl", '{"id": "a", "question": "Go", "ground_truth": "Asks"}\r\n\r\n'),
        ("skills/quiz/evals/evals.yaml", "- id: a\n  question: Go\n  expected_behavior: [Asks]\n"),
        ("skills/quiz/evals.json", [{"id": "a", "prompt": "Go", "expected_output": "Asks"}]),
        ("skills/quiz/evaluations/one.json", {"name": "a", "query": "Go", "expected_behavior": ["Asks"]}),
        (
            "evaluations/x.json",
            {"skill": "quiz", "output_evals": [{"name": "a", "prompt": "Go", "expected_behaviors": ["Asks"]}]},
        ),
        (
            "testing/quiz/evals/evals.json",
            {"evals": [{"id": "a", "prompt": "Go", "assertions": [{"text": "Asks", "type": "structural"}]}]},
        ),
        (
            "evals/evals.json",
            {
                "evals": [
                    {"id": "a", "skill": "quiz", "prompt": "Go", "assertions": [{"id": "x", "description": "Asks"}]}
                ]
            },
        ),
    ],
)
def test_every_dialect_gives_the_same_case(school, path, data):
    (case,) = cases(school, {path: data})
    assert (case.skill.id, case.id, case.prompt, case.invoke) == ("quiz", "a", "Go", True)
    assert [assertion.criterion for assertion in case.assertions] == ["Asks"]


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (
            "evals/triggers/quiz.json",
            [
                {"query": "Yes", "should_trigger": True},
                {"query": "No", "should_trigger": False, "expected_skill": "mark"},
            ],
        ),
        (
            "testing/quiz/a/trigger-eval.json",
            [{"query": "Yes", "should_trigger": True}, {"query": "No", "should_trigger": False}],
        ),
        (
            "skills/quiz/evals/t.json",
            {"queries": [{"q": "Yes", "expect": "trigger"}, {"q": "No", "expect": "no-trigger"}]},
        ),
        ("skills/quiz/evals/t.json", {"should_trigger": ["Yes"], "should_not_trigger": ["No"]}),
        (
            "tests/tasks/activation/quiz.jsonl",
            '{"prompt": "Yes", "expected_skill": "quiz"}\n{"prompt": "No", "expected_skill": ""}\n',
        ),
        (
            "skills/quiz/routing-eval.jsonl",
            '// ours\n{"intent": "Yes", "expected_skill": "quiz"}\n{"intent": "No", "expected_skill": null}\n',
        ),
        (
            "skills/quiz/eval.yaml",
            "skill: skills/quiz\nscenarios:\n- input: 'Yes'\n  expect_activation: true\n- input: 'No'\n  expect_activation: false\n",
        ),
        (
            "evals/x/trigger_tests.yaml",
            "skill: quiz\nshould_trigger_prompts: [{prompt: 'Yes'}]\nshould_not_trigger_prompts: [{prompt: 'No'}]\n",
        ),
        (
            "evals/cases/quiz.json",
            {"trigger": {"positive": [{"prompt": "Yes"}], "negative": [{"prompt": "No", "owner": "mark"}]}},
        ),
        ("evaluations/quiz.json", {"trigger_evals": {"should_trigger": ["Yes"], "should_not_trigger": ["No"]}}),
    ],
)
def test_every_shape_gives_the_same_queries(school, path, data):
    read = [(case.skill.id, case.id, case.prompt, case.should_trigger) for case in cases(school, {path: data})]
    assert read == [("quiz", "trigger-1", "Yes", True), ("quiz", "trigger-2", "No", False)]
    estimate = skillvow.route_eval(school)
    assert (estimate.should_trigger, estimate.should_not_trigger) == (1, 1)


def test_a_label_on_an_ordinary_case_is_one_more_check(school):
    items = [
        {"id": "a", "prompt": "Go", "assertions": ["Asks"], "should_trigger": True},
        {"id": "b", "prompt": "Go", "assertions": ["Asks"], "expected_skill": None},
        {"id": "c", "prompt": "Go", "assertions": ["Asks"]},
        {"id": "d", "query": "Go", "should_trigger": False},
    ]
    wanted, unwanted, plain, query = cases(school, {EVALS: {"evals": items}})
    assert wanted.assertions[1:] == (SkillsFired(name="quiz fires", required=("quiz",)),)
    assert unwanted.assertions[1:] == (SkillsFired(name="quiz does not fire", forbidden=("quiz",)),)
    assert [case.invoke for case in (wanted, unwanted, plain)] == [False, False, True]
    assert (query.id, query.should_trigger) == ("trigger-1", False)


def test_shared_negatives_do_not_make_a_skill_tested(school):
    files = {
        EVALS: {"evaluations": [{"id": "a", "prompt": "Go", "skill_should_trigger": True}]},
        "eval/negatives.json": {"evaluations": [{"id": "b", "prompt": "Tea?", "skill_should_trigger": False}]},
        "eval/TEMPLATE.json": {"evaluations": [{"id": "c", "prompt": "Yours", "skill_should_trigger": True}]},
    }
    read = [(case.id, [one.id for one in case.skills], case.forbids_all_skills) for case in cases(school, files)]
    assert read == [("b", ["quiz"], True), ("a", ["quiz"], False)]


@pytest.mark.parametrize(
    ("assertion", "outcome"),
    [
        ({"type": "contains_phrase", "phrase": "volcanoes", "text": "Names it"}, "pass"),
        ({"type": "contains_phrase", "phrase": "deserts"}, "fail"),
        ({"kind": "contains", "value": "deserts"}, "fail"),
        ({"kind": "validator-passes"}, "skip"),
        ({"type": "not_contains", "phrase": "Rivers"}, "fail"),
        ({"type": "contains_pattern", "pattern": "Riv[a-z]+"}, "pass"),
        ({"type": "not_contains_pattern", "pattern": "Riv[a-z]+"}, "fail"),
        ("response_contains:Rivers", "pass"),
        ("response_contains:rivers", "fail"),
        ({"type": "screenshot_diff"}, "skip"),
    ],
)
def test_typed_assertions_see_inline_and_copied_files(school, assertion, outcome):
    files = [{"path": "notes/a.txt", "content": "Volcanoes\n"}, {"path": "notes/b.txt", "source": "evals/files/b.txt"}]
    case = {"prompt": "Go", "files": files, "assertions": [assertion]}
    write(school, {EVALS: {"evals": [case]}, "skills/quiz/evals/files/b.txt": "Rivers\n", "skillvow.toml": RUNNER})
    assert [result.outcome for result in skillvow.test(path=school.commit().path, runs=1).results] == [outcome]


@pytest.mark.parametrize(
    ("path", "text", "line", "words"),
    [
        (
            EVALS,
            '{"evals": [{"prompt": "Go",\n"files": [{"path": "../x", "content": ""}]}]}',
            2,
            "outside the workspace",
        ),
        (
            EVALS,
            '{"evals": [{"prompt": "Go",\n"files": [{"path": "x", "source": "../../../x"}]}]}',
            2,
            "outside the repository",
        ),
        (EVALS, '{"evals": [{"prompt": "Go", "should_trigger": true,\n"asertions": ["Asks"]}]}', 2, "`assertions`"),
        (EVALS, '{"evals": [\n3]}', 2, "needs a `prompt`"),
        ("evals/triggers/quiz.json", '[{"query": "A", "should_trigger": true},\n{"query": "B"}]', 2, "should_trigger"),
        ("evals/triggers/quiz.json", '[\n{"query": "A", "should_trigger": "maybe"}]', 2, "should_trigger"),
        ("skills/quiz/routing-eval.jsonl", '// ours\n\n{"intent": "A", "expected_skill": "quiz"\n', 3, "not JSON"),
    ],
)
def test_a_malformed_file_is_refused_at_its_line(school, path, text, line, words):
    valid, (error,) = found(school, {path: text})
    assert (valid, error.path, error.line) == ([], path, line)
    assert words in error.message


def test_results_and_examples_are_not_cases(school):
    queries = [{"query": "Go", "should_trigger": True}]
    files = {
        "evals/quiz/last.json": {"results": [{**queries[0], "trigger_rate": 1}]},
        "skills/quiz/references/trigger-example.json": queries,
        "skills/quiz/evals/files/triggers.json": queries,
        "skills/quiz/evals/data.json": [{"question": "2 + 2?", "ground_truth": "4"}],
    }
    assert cases(school, files) == []


def test_the_estimate_says_which_skills_are_confused(school):
    texts = ["grade my essay", "an essay and its rubric", "quiz questions"]
    write(school, {"evals/triggers/quiz.json": {"should_trigger": texts}, "evals/mark/eval.yaml": "stimuli: [\n"})
    estimate = skillvow.route_eval(school)
    assert [(pair.skill, pair.won, pair.queries) for pair in estimate.confusions] == [("quiz", "mark", 2)]
    assert estimate.unread == ["evals/mark/eval.yaml"]


@pytest.mark.parametrize(
    ("invoice", "weather", "request_", "unrelated"),
    [
        (
            "根据订单生成发票并发送给客户。",
            "查询城市未来三天的天气预报。",
            "请帮我给这个订单开一张发票",
            "我想学习弹钢琴",
        ),
        (
            "注文から請求書を作成して顧客に送ります。",
            "都市の天気予報を調べます。",
            "この注文の請求書をお願いします",
            "ピアノを練習します",
        ),
        (
            "주문에서 청구서를 만들어 고객에게 보냅니다.",
            "도시의 일기 예보를 조회합니다.",
            "이 주문의 청구서가 필요해요",
            "피아노 연습",
        ),
    ],
)
def test_ranking_splits_chinese_japanese_and_korean(repo, invoice, weather, request_, unrelated):
    repo.write(
        {"skills/a/SKILL.md": skill("a", description=weather), "skills/b/SKILL.md": skill("b", description=invoice)}
    )
    assert [selected.skill for selected in skillvow.route(request_, path=repo).selected] == ["b"]
    assert skillvow.route(unrelated, path=repo).selected == []


@pytest.mark.parametrize(
    ("item", "outcome"),
    [
        ({"expected_skill": "quiz"}, "fail"),
        ({"expected_skill": "quiz", "ambiguous_with": ["mark"]}, "pass"),
        ({"expected_skill": ["school:quiz", "school:mark"]}, "pass"),
        ({"expected_skill": None}, "pass"),
        ({"expected_skill": ""}, "fail"),
    ],
)
def test_a_query_on_which_another_skill_fires(school, tmp_path, item, outcome):
    call = {"type": "tool_use", "id": "1", "name": "Skill", "input": {"skill": "mark"}}
    events = [
        {"type": "assistant", "message": {"content": [call]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "1", "content": "Loaded"}]}},
        {"type": "result", "subtype": "success", "result": "Done", "num_turns": 2},
    ]
    stream = tmp_path / "stream.jsonl"
    stream.write_text("".join(json.dumps(event) + "\n" for event in events))
    stand_in = json.dumps(["sh", "-c", f"cat > /dev/null; cat '{stream}'", "stand-in"])
    files = {
        "skills/quiz/routing-eval.jsonl": {"intent": "Go", **item},
        "skillvow.toml": f'[runner]\nkind = "claude"\ncommand = {stand_in}\n',
    }
    write(school, files)
    assert [result.outcome for result in skillvow.test(path=school.commit().path, runs=1).results] == [outcome]


def test_a_teams_own_kinds_of_case_may_lie_among_the_queries(school):
    items = [
        {"id": "yes", "type": "activation", "query": "Quiz me", "expect_activation": True},
        {"id": "on", "type": "routing", "query": "Mark this", "expect_handoff": "mark"},
        {"id": "run", "type": "script", "command": "python quiz.py"},
    ]
    assert [case.id for case in cases(school, {"skills/quiz/evals/evals.json": {"evals": items}})] == ["yes"]


def test_a_case_with_only_turns_is_skipped(school):
    items = [{"id": "talk", "turns": [{"prompt": "Quiz me"}]}, {"id": "one", "prompt": "Go", "expectations": ["Asks"]}]
    talk, one = cases(school, {EVALS: {"evals": items}})
    assert "`turns`" in talk.skip_reason
    assert one.skip_reason is None
