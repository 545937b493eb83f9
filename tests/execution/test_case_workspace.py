"""The workspace that a case asks for, and the graders that look at it. The agents are scripts."""

import json
import sys

import pytest

import skillvow
from skillvow.cases.assertions import (
    AllOf,
    AnyOf,
    CommandSucceeds,
    ContainsText,
    FileExists,
    Not,
    Pattern,
    RunPart,
    WorkspaceFiles,
)
from skillvow.cases.formats import FORMATS
from skillvow.cases.model import Case, Fixture, InlineFile
from skillvow.core.errors import SkillvowError

from support import codes, row, skill

CASE_FILE = "evals/a/one.case"
CASES = []


def claims(catalog, path):
    return path == CASE_FILE


def read(catalog, path):
    for number, fields in enumerate(CASES):
        settings = {"prompt": "Go", "empty_workspace": True, **fields}
        yield Case(format="test", skills=(catalog.get("a"),), path=path, id=str(number), **settings)


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setitem(FORMATS, __name__, ".case")
    CASES.clear()
    files = {
        "skills/a/SKILL.md": skill("a"),
        "skillvow.toml": "[runner]\nkind = 'command'\ncommand = ['sh', 'tools/agent.sh']",
        "tools/agent.sh": "echo done",
        "README.md": "the repository's\n",
        "AGENTS.md": "Be brief.\n",
        CASE_FILE: "one",
        "evals/a/data/topic.txt": "rivers\nlakes\n",
    }
    return repo.write(files).commit()


def run(project, agent, *assertions, options=None, **fields):
    CASES[:] = [{"assertions": assertions, **fields}]
    project.write({"tools/agent.sh": agent}).commit()
    [result] = skillvow.test(path=project, runs=1, **(options or {})).results
    return result


def says(text, target=RunPart.ANSWER):
    return ContainsText(name=text, text=text, target=target)


def shell(line, **fields):
    return CommandSucceeds(name=line, command=("sh", "-c", line), **fields)


TOPIC = (Fixture("evals/a/data/topic.txt", "notes/topic.txt"),)


def test_an_empty_workspace_has_the_skill_the_runner_and_the_fixtures(project):
    listing = "./in.txt ./notes/topic.txt ./set-up.txt ./skills/a/SKILL.md ./tools/agent.sh name: a"
    result = run(
        project,
        'echo $(find . -type f | sort) $(grep name: "$SKILLVOW_SKILL_PATH")',
        says(listing),
        shell("test $(find . -type f | wc -l) = 5"),
        fixtures=TOPIC,
        inline_files=(InlineFile("in.txt", "x"),),
        setup_commands=("cp notes/topic.txt set-up.txt",),
    )
    assert (result.outcome, result.unchecked) == ("pass", [])


@pytest.mark.parametrize("empty", [True, False])
def test_a_fixture_replaces_what_is_at_its_target(project, empty):
    fixtures = (Fixture("evals/a/data/topic.txt", "README.md"), Fixture("evals/a/data", "."))
    result = run(
        project, "cat README.md topic.txt", says("rivers\nlakes\nrivers"), fixtures=fixtures, empty_workspace=empty
    )
    assert result.outcome == "pass"


@pytest.mark.parametrize(
    ("assertion", "outcome"),
    [
        (FileExists(name="n", glob="notes/topic.txt"), "pass"),
        (FileExists(name="n", glob="notes/*.txt", created_only=True), "fail"),
        (FileExists(name="n", glob="sub/new.txt", created_only=True), "pass"),
        (FileExists(name="n", glob="new.txt"), "fail"),
        (FileExists(name="n", glob="**/*.md"), "fail"),
        (FileExists(name="n", glob="sub/*", expected=False), "fail"),
        (FileExists(name="n", glob="../*"), "fail"),
        (says("kept", WorkspaceFiles("kept.txt")), "pass"),
        (says("lakes", WorkspaceFiles("**/*.txt")), "fail"),
        (
            says(
                "--- a/notes/topic.txt\n+++ b/notes/topic.txt\n@@ -1,2 +1,2 @@\n rivers\n-lakes\n+seas\n", RunPart.DIFF
            ),
            "pass",
        ),
        (says("--- a/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-old", RunPart.DIFF), "pass"),
        (says("kept", RunPart.DIFF), "fail"),
        (says("sub/new.txt", RunPart.CREATED_PATHS), "pass"),
        (says("topic", RunPart.CREATED_PATHS), "fail"),
        (shell("cat notes/topic.txt", stdout=(Pattern("seas"),)), "pass"),
        (shell("cat notes/topic.txt", stdout=(Pattern("lakes"),)), "fail"),
        (shell("exit 3", status=3), "pass"),
        (shell("exit 3"), "fail"),
        (shell('grep -q done && test -f "$HERE/kept.txt"', answer_on_stdin=True, workspace_variable="HERE"), "pass"),
        (Not(name="n", part=shell("sleep 60", timeout=0.05)), "fail"),
        (CommandSucceeds(name="n", command=("no-such-program",)), "skip"),
        (AllOf(name="n", parts=(shell("touch x"), Not(name="n", part=FileExists(name="n", glob="x")))), "pass"),
        (AnyOf(name="n", parts=(shell("false"), says("+seas", RunPart.DIFF))), "pass"),
    ],
)
def test_a_grader_of_the_workspace_live_and_replayed(project, assertion, outcome):
    agent = "mkdir sub; echo new > sub/new.txt; printf 'rivers\\nseas\\n' > notes/topic.txt; rm gone.txt; echo done"
    inline = (InlineFile("kept.txt", "kept"), InlineFile("gone.txt", "old\n"))
    live = run(project, agent, assertion, fixtures=TOPIC, inline_files=inline, options={"record": True})
    [replayed] = skillvow.test(path=project, replay=True).results
    assert (live.outcome, replayed.outcome) == (outcome, outcome)


def test_a_replay_leaves_unchecked_what_was_not_recorded(project):
    run(project, "echo done", says("done"), options={"record": True})
    CASES[0]["assertions"] = (says("done"), shell("true"), says("x", RunPart.DIFF), FileExists(name="n", glob="x"))
    [result] = skillvow.test(path=project, replay=True).results
    assert len(result.unchecked) == 3
    CASES[0]["setup_commands"] = ("true",)
    assert "no recording" in skillvow.test(path=project, replay=True).results[0].detail


def test_a_recording_without_an_end_state_still_knows_the_new_files(project):
    made = FileExists(name="made", glob="new.txt", created_only=True)
    edited = FileExists(name="edited", glob="README.md", created_only=True, expected=False)
    run(project, "echo x | tee new.txt README.md", made, edited, empty_workspace=False, options={"record": True})
    [file] = (project.path / ".skillvow/recordings").glob("*.json")
    recording = json.loads(file.read_text())
    del recording["runs"][0]["end"]
    file.write_text(json.dumps(recording))
    CASES[0]["empty_workspace"] = True
    [result] = skillvow.test(path=project, replay=True).results
    assert (result.outcome, result.unchecked) == ("pass", [])


def test_grading_fixtures_are_hidden_replace_the_agents_and_are_inputs(project):
    project.write({"evals/a/checks/check.sh": "grep -qx unseen out.txt"})
    result = run(
        project,
        "{ cat evals/a/checks/* || echo unseen; } > out.txt; mkdir t; echo false > t/check.sh",
        shell("sh t/check.sh"),
        grading_fixtures=(Fixture("evals/a/checks", "t"),),
        empty_workspace=False,
    )
    assert result.outcome == "pass"
    assert row(skillvow.verify(project), "a").tested.state == "current"
    project.write({"evals/a/checks/check.sh": "true"})
    assert row(skillvow.verify(project), "a").tested.state == "stale"


@pytest.mark.parametrize(("empty", "state"), [(True, "current"), (False, "stale")])
def test_root_instructions_are_inputs_only_where_the_agent_has_them(project, empty, state):
    run(project, "echo done", says("done"), empty_workspace=empty)
    assert row(skillvow.verify(project.write({"AGENTS.md": "Be long.\n"})), "a").tested.state == state


def test_a_failed_setup_or_a_skipped_case_does_not_stop_the_others(project):
    passing = {"assertions": (says("done"),)}
    CASES[:] = [{"setup_commands": ("exit 4",)}, {"skip_reason": "it needs mocks"}, passing]
    failed, skipped, passed = skillvow.test(path=project, runs=1).results
    assert (failed.outcome, skipped.outcome, passed.outcome) == ("error", "skip", "pass")
    assert "`exit 4` failed" in failed.detail
    assert skipped.detail == "it needs mocks"


def test_only_a_real_test_runs_commands_and_a_dry_run_prints_them(project, tmp_path_factory):
    mark = tmp_path_factory.mktemp("marks") / "ran"
    CASES[:] = [{"setup_commands": (f"touch {mark}",), "assertions": (Not(name="n", part=shell(f"rm {mark}")),)}]
    skillvow.verify(project)
    [plan] = skillvow.test(path=project, dry_run=True).results
    assert not mark.exists()
    assert plan.detail.endswith(f"; setup: `touch {mark}`; grader: `rm {mark}`")


@pytest.mark.parametrize("target", ["../x", "a/../../x", "/x", "..\\x"])
@pytest.mark.parametrize("field", ["fixtures", "grading_fixtures", "inline_files"])
def test_a_target_outside_the_workspace_is_refused(project, field, target):
    CASES[:] = [{field: (InlineFile(target, "x") if field == "inline_files" else Fixture("README.md", target),)}]
    assert "case-invalid" in codes(skillvow.check(project))
    with pytest.raises(SkillvowError, match="leaves the workspace"):
        skillvow.test(path=project)


@pytest.mark.parametrize("broken", ['{"evals": [', '{"evals": [{"id": 1, "prompt": "Go", "files": ["none.txt"]}]}'])
def test_the_others_run_beside_a_broken_file(project, broken):
    good = '{"evals": [{"id": 1, "prompt": "Go", "checks": ["true"]}]}'
    files = {"skills/b/SKILL.md": skill("b"), "skills/b/evals/evals.json": broken, "skills/a/evals/evals.json": good}
    done = project.write(files).commit().run("test", "--runs", "1", "--format", "json")
    printed = json.loads(done.stdout)
    assert done.returncode == 2
    assert done.stderr.startswith("skills/b/evals/evals.json:1: ")
    assert [one["runs"] for one in printed["results"] if one["skill"] == "a"] == [1]
    assert [one["path"] for one in printed["findings"] if one["code"] == "case-invalid"] == [
        "skills/b/evals/evals.json"
    ]


FAKE_CLAUDE = """
import json, os, sys
plugins = [sys.argv[index + 1] for index, word in enumerate(sys.argv) if word == "--plugin-dir"]
seen = {
    "workspace": sorted(set(os.listdir()) - {"tools"}),
    "plugins": [sorted(os.listdir(folder)) for folder in plugins],
    "skill": os.path.isfile(os.environ["SKILLVOW_SKILL_PATH"]),
}
print(json.dumps({"type": "result", "subtype": "success", "result": str(seen)}))
"""


@pytest.mark.parametrize(
    ("files", "seen"),
    [
        ({}, "'workspace': ['.claude'], 'plugins': [], 'skill': True"),
        ({".claude-plugin/plugin.json": '{"name": "kit"}'}, "'workspace': [], 'plugins': [['.claude-plugin', "),
    ],
)
def test_a_host_finds_the_skill_in_an_empty_workspace(project, files, seen):
    config = f"[runner]\nkind = 'claude'\ncommand = ['{sys.executable}', 'tools/claude.py']"
    project.write({"skillvow.toml": config, "tools/claude.py": FAKE_CLAUDE, **files})
    assert run(project, "", says(seen), says("'skill': True"), invoke=False).outcome == "pass"
