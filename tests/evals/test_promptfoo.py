import shutil

import pytest
import yaml

import skillvow
from skillvow.evals.graders import code_holds

from support import places, row, skill

AGENT = "[runner]\nkind = 'command'\ncommand = ['sh', '-c', 'grep -o \"say .*\" | cut -c5-']"
CONFIG = "evals/post/promptfooconfig.yaml"
HAS_A = {"type": "contains", "value": "a"}
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs node")


@pytest.fixture
def project(repo):
    return repo.write({"skills/post/SKILL.md": skill("post"), "skillvow.toml": AGENT}).commit()


def config(tests, **more):
    return yaml.safe_dump({"prompts": ["say {{word}}"], "providers": ["openai:gpt"], "tests": tests, **more})


def outcomes(project):
    return {result.test: result.outcome for result in skillvow.test(path=project, runs=1).results}


def write_check(project, check):
    project.write({CONFIG: config([{"description": "t", "vars": {"word": "ab"}, "assert": [check]}])}).commit()


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("contains", "b"),
        ("not-contains", "B"),
        ("contains-all", "a, b"),
        ("contains-any", ["b", "z"]),
        ("regex", "^ab$"),
        ("not-regex", "^aB$"),
        ("equals", "ab"),
        ("python", "output == 'ab'"),
        ("not-python", "return_value = output\nreturn {'pass': 'B' in return_value}"),
        pytest.param("javascript", "const last = output[1]; last === 'b'", marks=needs_node),
    ],
)
def test_a_list_of_values_makes_a_case_of_each(project, kind, value):
    test = {"description": "t", "vars": {"word": ["ab", "aB"]}, "assert": [HAS_A, {"type": kind, "value": value}]}
    project.write({CONFIG: config([test])}).commit()
    assert outcomes(project) == {"t": "pass", "t (2)": "fail"}


def test_a_word_count_can_be_negated(project):
    test = {"vars": {"word": ["a", "a b"]}, "assert": [HAS_A, {"type": "not-word-count", "value": 2}]}
    project.write({CONFIG: config([test])}).commit()
    assert outcomes(project) == {"test 1": "pass", "test 1 (2)": "fail"}


def test_a_score_from_code_counts_toward_the_threshold(project):
    checks = [HAS_A, {"type": "python", "value": "len(output) / 4"}]
    tests = [{"description": word, "vars": {"word": word}} for word in ("abc", "ab")]
    project.write({CONFIG: config(tests, defaultTest={"threshold": 0.8, "assert": checks})}).commit()
    assert outcomes(project) == {"abc": "pass", "ab": "fail"}


def test_tests_in_other_files_name_their_skill(project):
    files = {
        "promptfooconfig.yaml": config(["file://cases/*.yaml", "file://cases/post.csv"]),
        "cases/a.yaml": yaml.safe_dump([{"vars": {"word": "a", "skill": "post"}, "assert": [HAS_A]}]),
        "cases/app.yaml": yaml.safe_dump([{"vars": {"word": "a"}, "assert": [HAS_A]}]),
        "cases/post.csv": "word,__expected,__description\nab,icontains: B,first\nab,a,second\n",
    }
    project.write(files).commit()
    assert outcomes(project) == {"test 1": "pass", "first": "pass", "second": "fail"}


def test_code_runs_only_under_test_and_is_an_input(project, tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w').close()\ndef get_assert(output, context):\n    return True\n"
    project.write({"evals/post/check.py": code})
    write_check(project, {"type": "python", "value": "file://check.py"})
    skillvow.verify(project)
    assert not mark.exists()
    assert outcomes(project) == {"t": "pass"}
    assert mark.exists()
    project.write({"evals/post/check.py": code.replace("True", "False")})
    assert row(skillvow.verify(project), "post").tested.state == "stale"


@pytest.mark.parametrize("kind", ["python", "not-python"])
def test_code_that_never_ends_fails(project, monkeypatch, kind):
    monkeypatch.setattr(code_holds, "SECONDS", 0.5)
    write_check(project, {"type": kind, "value": "while True:\n    pass"})
    assert outcomes(project) == {"t": "fail"}


@pytest.mark.parametrize(
    "check",
    [
        {"type": "python", "value": "not context.get('providerResponse')"},
        {"type": "javascript", "value": "!context.providerResponse"},
        {"type": "python", "value": "import no_such_package\nreturn True"},
        {"type": "similar", "value": "ab"},
        {**HAS_A, "transform": "output.trim()"},
        {"type": "contains", "value": "{{ word | upper }}"},
    ],
)
def test_what_cannot_be_run_is_unchecked(project, check):
    write_check(project, check)
    result = skillvow.test(path=project, runs=1).results[0]
    assert result.outcome == "skip"


def test_a_template_with_logic_is_not_run(project):
    tests = [{"description": "t", "assert": [HAS_A]}]
    project.write({CONFIG: config(tests, prompts=["{% if x %}say a{% endif %}"])}).commit()
    assert outcomes(project) == {"t": "skip"}


@pytest.mark.parametrize(
    ("table", "outcome"),
    [("word;__expected\nab;contains: a\n \n", "pass"), ("Word,__expected\nab,contains: a\n", "skip")],
)
def test_a_table_is_not_misread(project, table, outcome):
    project.write({CONFIG: config("file://t.csv"), "evals/post/t.csv": table}).commit()
    assert outcomes(project) == {"test 1": outcome}


def test_a_malformed_assertion_is_found_at_its_line(project):
    project.write(
        {CONFIG: "prompts: [x]\ntests:\n  - assert:\n      - type: contains\n        weight: lots\n"}
    ).commit()
    assert places(skillvow.check(path=project), "case-invalid") == [(CONFIG, 5)]


def test_a_config_that_a_skill_ships_as_a_sample_is_no_test(project):
    project.write({"skills/post/assets/promptfooconfig.yaml": config([{"assert": [HAS_A]}])}).commit()
    assert not row(skillvow.verify(project), "post").tested.tests


def test_a_spreadsheet_may_write_a_threshold_with_an_exponent(project):
    rows = "word,__expected,__expected2,__threshold\na,a,b,5.00E-01\na,a,b,6.00E-01\n"
    project.write({CONFIG: config("file://rows.csv"), "evals/post/rows.csv": rows}).commit()
    assert outcomes(project) == {"test 1": "pass", "test 2": "fail"}


@pytest.mark.parametrize("pattern", ["(?:a{3000}){3000}", "a{999999999}"])
def test_a_pattern_that_would_fill_the_memory_is_refused(project, pattern):
    write_check(project, {"type": "regex", "value": pattern})
    (result,) = skillvow.test(path=project, runs=1).results
    assert result.outcome != "pass" and "more than 500,000 times" in repr(result)
