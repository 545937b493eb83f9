import importlib
import json
import sys

import pytest

import skillvow
from skillvow.cases import assertions
from skillvow.cases.formats import FORMATS
from skillvow.cases.model import Assertion
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evals.graders import GRADERS
from skillvow.evals.graders.base import RunToGrade
from skillvow.evals.graders.targets import target_text
from skillvow.execution.executor import Run
from skillvow.execution.workspace import FileChange

from support import codes, row, skill

AGENT = "[runner]\nkind = 'command'\ncommand = ['sh', '-c', 'echo one parcel, two parcels | tee out.txt']"
NEW_FORMAT = """
from skillvow.cases.assertions import FileExists
from skillvow.cases.model import Case
from skillvow.cases.owners import skills_under_test


def claims(catalog, path):
    return path.endswith(".case")


def read(catalog, path):
    prompt, file = catalog.snapshot.text(path).splitlines()
    assertions = (FileExists(name="writes", glob=file),)
    yield Case(format="added", skills=skills_under_test(catalog, path), path=path, id="only", prompt=prompt, assertions=assertions)
"""
NEW_GRADER = """
from skillvow.cases.model import Assertion, Case
from skillvow.cases.owners import skills_under_test
from skillvow.evals.graders.base import Grader


class MaxWords(Assertion, frozen=True):
    limit: int


class MaxWordsGrader(Grader[MaxWords]):
    def grade(self, subject):
        words = len(subject.run.reply.answer.split())
        return self.verdict(words <= self.assertion.limit, f"it has {words} words")


def claims(catalog, path):
    return True


def read(catalog, path):
    assertions = (MaxWords(name="is brief", limit=int(catalog.snapshot.text(path))),)
    yield Case(format="added", skills=skills_under_test(catalog, path), path=path, id="only", prompt="Go", assertions=assertions)
"""


@pytest.fixture
def project(repo):
    return repo.write({"skills/a/SKILL.md": skill("a"), "skillvow.toml": AGENT}).commit()


@pytest.fixture
def new_module(tmp_path_factory, monkeypatch):
    def write(source):
        folder = tmp_path_factory.mktemp("modules")
        (folder / "added_module.py").write_text(source)
        monkeypatch.syspath_prepend(folder)
        return importlib.import_module("added_module")

    yield write
    del sys.modules["added_module"]


def test_a_format_is_one_file_and_one_line(project, new_module, monkeypatch):
    monkeypatch.setitem(FORMATS, new_module(NEW_FORMAT).__name__, ".case")
    project.write({"skills/a/good.case": "Go\nout.txt"}).commit()
    assert [result.outcome for result in skillvow.test(path=project, runs=1).results] == ["pass"]
    assert row(skillvow.verify(project), "a").tested.state == "current"
    project.write({"skills/a/good.case": "Go\nother.txt"})
    assert "expectation-unmet" in codes(skillvow.test(path=project, runs=1))


def test_a_grader_is_one_file_and_one_line(project, new_module, monkeypatch):
    module = new_module(NEW_GRADER)
    monkeypatch.setitem(FORMATS, module.__name__, ".limit")
    monkeypatch.setitem(GRADERS, module.MaxWords, module.MaxWordsGrader)
    run = skillvow.test(path=project.write({"skills/a/3.limit": "3", "skills/a/4.limit": "4"}).commit(), runs=1)
    assert [result.outcome for result in run.results] == ["fail", "pass"]
    assert [finding.message for finding in run.findings] == ["case 'only': \"is brief\": it has 4 words"]


def test_every_type_of_assertion_has_a_grader():
    types = {kind for kind in Assertion.__subclasses__() if kind.__module__.startswith("skillvow.")}
    assert types == set(GRADERS)


@pytest.mark.parametrize(
    ("grader", "outcome"),
    [
        ({"type": "regex", "pattern": "parcel", "match": "count:2"}, "pass"),
        ({"type": "regex", "pattern": "parcel", "match": "count:1"}, "fail"),
        ({"type": "regex", "pattern": "parcel", "match": "not_contains"}, "fail"),
        ({"type": "regex", "pattern": "parcel", "match": "often"}, "skip"),
        ({"type": "regex", "pattern": "PARCEL"}, "fail"),
        ({"type": "regex", "pattern": "("}, "skip"),
        ({"type": "regex", "pattern": "^out.txt$", "target": "files"}, "pass"),
        ({"type": "regex", "pattern": "parcel", "target": {"path": "other.txt"}}, "fail"),
        ({"type": "regex", "pattern": "parcel", "target": "elsewhere"}, "skip"),
        ({"type": "file_exists", "path": "out.txt", "exists": False}, "fail"),
        ({"type": "llm", "criteria": "It is kind", "focus": {"path": "other.txt"}}, "fail"),
        ({"type": "tool_used", "tool": "Read"}, "skip"),
    ],
)
def test_the_graders_of_plugin_eval(project, grader, outcome):
    case = json.dumps({"execution": {"prompt": "Go"}, "graders": [grader]})
    (result,) = skillvow.test(path=project.write({"skills/a/evals/one/case.yaml": case}), runs=1).results
    assert result.outcome == outcome


def test_the_judge_is_shown_the_text_that_recordings_were_made_with():
    reply = Reply("Done.", tools=(ToolCall("Read", "x" * 301), ToolCall("Bash", "ls")))
    run = Run(reply, {"a.md": FileChange(b"A"), "empty.md": FileChange(b""), "gone.md": FileChange(None)})
    subject = RunToGrade(run=run, prompt="Go", input=None, output=None, observes=True)
    assert target_text(assertions.RunPart.TRANSCRIPT, subject) == (
        f"The request:\nGo\n\nThe answer:\nDone.\n\nThe file a.md:\nA\n\nThe tool calls:\nRead {'x' * 300}\nBash ls"
    )
