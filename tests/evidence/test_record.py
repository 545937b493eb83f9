import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import skillvow

from support import row, skill

PYTEST = ["pytest", "-q", "-p", "no:cacheprovider", "--junitxml=../r.xml"]
NODE = ["node", "--test", "--test-reporter=junit", "--test-reporter-destination=../r.xml"]


@pytest.fixture
def two(repo):
    return repo.write({f"skills/{name}/SKILL.md": skill(name) for name in "ab"} | {".gitignore": "__pycache__"})


def states(repo):
    skillvow.record(repo.path.parent / "r.xml", path=repo)
    return [row(skillvow.verify(repo), name).tested.state for name in "ab"]


def test_a_report_that_pytest_wrote(two):
    two.write({"t/test_a.py": "# tests-skill: a\nclass TestA:\n  def test_x(self): pass"})
    two.write({"t/test_b.py": "# tests-skill: b\ndef test_x(): pass\ndef test_y(): assert 0"})
    subprocess.run(PYTEST, cwd=two, capture_output=True)
    assert states(two) == ["current", "failing"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_report_that_node_wrote(two):
    head = "import {test, describe, it} from 'node:test';\n// tests-skill: "
    two.write({"a.test.mjs": head + "a\ndescribe('mail', () => { it('sorts', () => {}) })"})
    two.write({"b.test.mjs": head + "b\ntest('stamps', () => { throw 1 })"})
    subprocess.run(NODE, cwd=two, capture_output=True)
    assert states(two) == ["current", "failing"]


@pytest.mark.parametrize(
    ("path", "text", "suite", "case"),
    [
        ("pkg/a_test.go", "func TestX(t *T) {}", "example.com/m/pkg", 'classname="example.com/m/pkg" name="TestX/sub"'),
        ("tests/mail.rs", "fn sorts() {}", "m::mail", 'classname="m::mail" name="inner::sorts"'),
        ("a.test.ts", "describe('mail', () => it('sorts'))", "mail", 'classname="mail sorts" name="mail sorts"'),
        ("src/a.test.ts", "check()", "x", 'file="/ci/work/src/a.test.ts" name="x"'),
    ],
)
def test_each_runner_locates_a_file_its_own_way(two, path, text, suite, case):
    two.write({path: f"// tests-skill: a\n{text}"})
    two.write({"../r.xml": f'<testsuite name="{suite}"><testcase {case}/></testsuite>'})
    assert states(two) == ["current", "untested"]


@pytest.mark.parametrize(
    ("failing", "state"),
    [
        ("test.each([1])('weighs %i kg', f)", "failing"),
        ("it(`weighs ${n} kg`, f)", "failing"),
        ("it(title, f)", "not_run"),
        ("it('weighs ' + n, f)", "not_run"),
        ("", "current"),
    ],
)
def test_a_failure_under_a_computed_title_is_not_lost(two, failing, state):
    two.write({"a.test.js": f"// tests-skill: a\ndescribe('mail', () => {{ it('sorts', f); {failing} }})"})
    cases = '<testcase name="mail sorts"/><testcase name="mail weighs 1 kg"><failure/></testcase>'
    assert states(two.write({"../r.xml": f"<testsuite>{cases}</testsuite>"})) == [state, "untested"]


def test_one_function_name_in_a_library_and_in_a_test_binary(two):
    two.write({"src/lib.rs": "// tests-skill: a\nfn sorts() {}", "tests/mail.rs": "// tests-skill: b\nfn sorts() {}"})
    unit = '<testcase classname="m" name="tests::sorts"/>'
    binary = '<testcase classname="m::mail" name="sorts::case_1"><failure/></testcase>'
    assert states(two.write({"../r.xml": f"<testsuite>{unit}{binary}</testsuite>"})) == ["current", "failing"]


def test_an_old_report_is_refused_unless_the_digests_came_first(two):
    two.write({"test_a.py": "# tests-skill: a\ndef test_x(): pass"})
    subprocess.run(PYTEST, cwd=two, capture_output=True)
    os.utime(two.path.parent / "r.xml", (1, 1))
    with pytest.raises(skillvow.SkillvowError, match="is older than"):
        states(two)
    skillvow.record(begin=True, path=two)
    subprocess.run(PYTEST, cwd=two, capture_output=True)
    assert states(two.edit("skills/a/SKILL.md", "Do", "Redo"))[0] == "stale"


@pytest.mark.parametrize(
    "text", ["<testsuite>\n<oops", "<html/>", "", "<testsuite/>", '<!DOCTYPE x [<!ENTITY a "b">]><x/>']
)
def test_a_bad_report_is_one_line(two, text):
    done = two.write({"r.xml": text}).run("record", "r.xml")
    assert (done.returncode, done.stderr[:6], done.stderr.count("\n")) == (2, "r.xml:", 1)


REPORT = '<?xml version="1.0" encoding="{}"?>\n<testsuite><testcase file="test_a.py" name="é"/></testsuite>'


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(REPORT.format("utf-8").encode("utf-16"), id="UTF-16 that declares UTF-8"),
        pytest.param(REPORT.format("utf-16").encode(), id="UTF-8 that declares UTF-16"),
        pytest.param(REPORT.format("utf-32").encode("utf-32"), id="UTF-32"),
        pytest.param(REPORT.format("utf-8").encode("latin-1"), id="a byte that is not UTF-8"),
        pytest.param(b"\n" + REPORT.format("utf-8").encode(), id="a blank line first"),
    ],
)
def test_a_report_whose_bytes_an_xml_parser_refuses_is_read(two, data):
    with pytest.raises((ElementTree.ParseError, ValueError)):
        ElementTree.fromstring(data)
    two.write({"test_a.py": "# tests-skill: a\ndef test_x(): pass"})
    assert states(two.write({"../r.xml": data})) == ["current", "untested"]
