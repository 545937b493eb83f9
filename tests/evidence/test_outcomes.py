import json
import shutil

import pytest

import skillvow
from skillvow.core.errors import SkillvowError
from skillvow.evidence import attribution
from skillvow.evidence.junit import JUnitCase, read_report
from skillvow.evidence.source import MarkedSource

from support import skill

FAIL = "<failure/>"
SKIP = "<skipped/>"
PYTHON = "# tests-skill: a\ndef test_x(): pass\ndef test_y(): assert 0\n"


@pytest.fixture
def one(repo):
    return repo.write({"skills/a/SKILL.md": skill("a"), "test_a.py": PYTHON, ".gitignore": "__pycache__"})


def read(tmp_path, data):
    (tmp_path / "r.xml").write_bytes(data)
    return read_report(str(tmp_path / "r.xml"), "r.xml")


def record(repo, cases, place='classname="test_a"'):
    body = "".join(f'<testcase {place} name="{name}">{child}</testcase>' for name, child in cases.items())
    repo.write({"../r.xml": f"<testsuite>{body}</testsuite>"})
    return skillvow.record(repo.path.parent / "r.xml", path=repo).results[0].outcome


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ('<testcase status="notrun"/><testcase status="disabled"/><testcase status="run"/>', ["skip", "skip", "pass"]),
        ("<testcase><skipped/><error/></testcase><testcase><skipped/><failure/></testcase>", ["error", "fail"]),
        ("<testcase/><error/>", ["error", "error"]),
        ("", ["skip"]),
        ("<testcase><system-out><![CDATA[<!ENTITY a 'b'>]]></system-out></testcase>", ["pass"]),
    ],
)
def test_outcomes_in_a_report(tmp_path, body, outcomes):
    assert [case.outcome for case in read(tmp_path, f"<testsuite>{body}</testsuite>".encode())] == outcomes


def test_a_declared_encoding_holds(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><testsuite><testcase name="café"/></testsuite>'
    assert read(tmp_path, text.encode("latin-1"))[0].name == "café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_entities_are_refused_in_any_encoding(tmp_path, encoding):
    with pytest.raises(SkillvowError, match="entities"):
        read(tmp_path, '<!DOCTYPE x [<!ENTITY a "b">]><testsuite>&a;</testsuite>'.encode(encoding))


@pytest.mark.parametrize(
    ("path", "text", "holds_code"),
    [
        ("a.sh", "#!/bin/sh\n# x\nset -euo pipefail # strict\n", False),
        ("a.sh", "set -e; false\n", True),
        ("a.sh", "set -e\nfalse\n", True),
        ("a.ts", "// x\n/* y\n */\n", False),
        ("a.ts", "/* x */ check() /* y */", True),
        ("a.py", '"""Later."""\n# x', False),
        ("a.lua", "-- x\n", False),
    ],
)
def test_a_file_of_comments_holds_no_code(path, text, holds_code):
    assert MarkedSource(path, text).holds_code is holds_code


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize(
    ("code", "outcome"), [("test('Node.js', () => {})", "pass"), ("describe('x', () => {})", "skip")]
)
def test_what_node_counts_as_a_test(one, code, outcome):
    one.write(
        {"test_a.py": "", "a.test.mjs": f"// tests-skill: a\nimport {{test, describe}} from 'node:test';\n{code}"}
    )
    assert [result.outcome for result in skillvow.test(path=one).results] == [outcome]


def test_a_failure_stays_until_that_test_passes(one):
    assert record(one, {"test_x": "", "test_y": FAIL}) == "fail"
    assert record(one, {"test_x": ""}) == "fail"
    assert record(one, {"test_x": "", "test_y": SKIP}) == "fail"
    assert record(one.edit("test_a.py", "assert 0", "pass"), {"test_x": ""}) == "fail"
    assert record(one, {"test_y": ""}) == "pass"


def test_a_renamed_test_does_not_fail_for_ever(one):
    record(one, {"test_y": FAIL})
    one.edit("test_a.py", "test_y", "test_z")
    assert record(one, {"test_x": ""}) == "fail"
    assert record(one, {"test_x": "", "test_z": ""}) == "pass"


def test_a_namesake_in_another_class_clears_nothing(one):
    record(one, {"test_y": FAIL}, 'classname="test_a.TestOne"')
    assert record(one, {"test_y": ""}, 'classname="test_a.TestTwo"') == "fail"


def test_a_failure_from_the_test_command_stays(one):
    skillvow.test(path=one)
    assert record(one, {"test_x": ""}) == "fail"
    assert record(one, {"test_y": ""}) == "pass"


def test_a_failure_that_names_no_test_needs_the_whole_file(one):
    record(one, {"test_y": FAIL})
    (file,) = (one.path / ".skillvow/evidence").glob("*.json")
    entry = json.loads(file.read_text())
    del entry["failures"]
    file.write_text(json.dumps(entry))
    assert record(one, {"test_x": ""}) == "fail"
    assert record(one, {"test_x": "", "test_y": SKIP}) == "fail"
    assert record(one, {"test_x": "", "test_y": ""}) == "pass"


def test_an_import_error_is_cleared_by_the_tests_passing(one):
    assert record(one, {"test_a": "<error/>"}, "") == "error"
    assert record(one, {"test_x": "", "test_y": ""}) == "pass"


def test_a_case_is_compared_with_its_own_file_only(monkeypatch):
    sources = [MarkedSource(f"t/{n}.test.js", f"describe('g{n}', () => it('works'))") for n in range(200)]
    compared = []
    holds = attribution._holds
    monkeypatch.setattr(attribution, "_holds", lambda source, case: compared.append(source) or holds(source, case))
    holders = attribution.SourceIndex(sources).holders(JUnitCase("g7 works", "pass", ("g7",)))
    assert list(holders) == compared == [sources[7]]
