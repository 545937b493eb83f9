"""What a test's evidence depends on."""

import hashlib
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import skillvow
from skillvow.api.opening import open_project
from skillvow.core.protocols import Reply, ToolCall
from skillvow.evals.observed import observed_inputs
from skillvow.evidence.hashing import stream_digest
from skillvow.execution.executor import Run

from support import Repo, row, skill

MAIL = "skills/sort-mail/SKILL.md"
CASE = {"skills/sort-mail/evals/evals.json": '{"evals": [{"id": 1, "prompt": "Go.", "checks": ["size(text) > 0"]}]}'}


def inputs(repo, index=0):
    """Without the test itself, its skill's folder and the settings."""
    test = skillvow.explain("sort-mail", path=repo).tests[index]
    return {key for key in test.inputs if key not in (test.path, "skills/sort-mail/") and "settings:" not in key}


def state_of(repo):
    return row(skillvow.verify(repo), "sort-mail").tested.state


def with_case(repo, command=("sh", "agent.sh")):
    (repo.path / "tests/mail.sh").unlink()
    config = f'[runner]\nkind = "command"\ncommand = {json.dumps(command)}\n'
    return repo.write(CASE | {"skillvow.toml": config, "agent.sh": "echo sorted\n"})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("See [a](../../docs/a.md#top).", {"docs/a.md", "docs/b.md"}),
        ("See [a][x].\n\n[x]: /docs/b.md", {"docs/b.md"}),
        ("See [it](../../docs/my%20notes.md).", {"docs/my notes.md"}),
        ("Read `docs/my notes.md`.", {"docs/my notes.md"}),
        ("Read **docs/b.md**, or @docs/b.md.", {"docs/b.md"}),
        ("```sh\nsh ${CLAUDE_PROJECT_DIR}/tools/run.sh\n```", {"tools/run.sh", "tools/lib.sh"}),
        ("Apply `rules/*.txt`.", {"rules/one.txt"}),
        ("Apply [the rules](../../rules).", {"rules/"}),
        ("Save it in `rules/`, with the docs and *.md files.", set()),
        ("Run scripts/own.py.", {"tools/shared.py"}),
    ],
)
def test_what_a_skill_names(bound, body, expected):
    files = {"docs/a.md": "[b](b.md)", "docs/b.md": "b", "docs/my notes.md": "c", "rules/one.txt": "d"}
    files |= {"tools/run.sh": '. "$(dirname "$0")/lib.sh"', "tools/lib.sh": "", "tools/shared.py": ""}
    if "own.py" in body:
        files["skills/sort-mail/scripts/own.py"] = "from tools import shared\n"
    assert inputs(bound.write(files | {MAIL: skill("sort-mail", body)})) == expected


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("t.sh", "source tests/lib.sh # and more\n# see data/a.txt", {"tests/lib.sh", "data/b.txt"}),
        ("t.sh", "cd data; cat a.txt", {"data/a.txt"}),
        ("t.sh", 'for f in "$ROOT"/data/*.txt; do cat "$f"; done', {"data/a.txt", "data/b.txt"}),
        ("t.sh", "diff -r data /tmp/x", {"data/"}),
        ("t.sh", "date > data/a.txt; test -s data/a.txt", set()),
        ("t.sh", "python3 -m pkg.util", {"src/pkg/__init__.py", "src/pkg/util.py", "src/pkg/deep.py"}),
        ("t.bats", "load helper", {"tests/helper.bash"}),
        ("t.py", "from pkg import (\n util,\n)", {"src/pkg/__init__.py", "src/pkg/util.py", "src/pkg/deep.py"}),
        ("t.py", 'import json\n(ROOT / "data" / "a.txt").read_text()', {"data/a.txt"}),
        ("t.py", 'open(os.path.join(HERE, "..", "data", "a.txt"))', {"data/a.txt"}),
        ("t.py", 'open("data/a.txt", "w")', set()),
        ("t.mjs", "import {a} from '../web/index.js'", {"web/index.ts", "web/part.js"}),
        ("t.js", "require('../web')", {"web/index.ts", "web/part.js"}),
        ("t.rb", "require_relative 'helper'", {"tests/helper.rb"}),
    ],
)
def test_what_a_test_file_loads(bound, name, source, expected):
    (bound.path / "tests/mail.sh").unlink()
    files = {"tests/lib.sh": "cat data/b.txt", "tests/helper.bash": "", "tests/helper.rb": "", "tests/conftest.py": ""}
    files |= {"src/pkg/__init__.py": "", "src/pkg/util.py": "from .deep import x", "src/pkg/deep.py": ""}
    files |= {"web/index.ts": "export * from './part'", "web/part.js": "", "data/a.txt": "", "data/b.txt": ""}
    bound.write(files | {f"tests/{name}": f"# tests-skill: sort-mail\n{source}\n"})
    if name.endswith(".py"):
        expected = expected | {"tests/conftest.py"}
    assert inputs(bound) == expected


def test_an_index_and_a_chain_of_skills_do_not_tie_all_skills_together(bound):
    names = ["one", "two", "three", "four"]
    bound.write({f"skills/{name}/SKILL.md": skill(name, "[next](../four/SKILL.md) style.md") for name in names})
    bound.write({"index.md": " ".join(f"skills/{name}/SKILL.md" for name in names), "style.md": ""})
    bound.write({MAIL: skill("sort-mail", "See index.md and [one](../one/SKILL.md).")})
    assert inputs(bound) == {"index.md", "skills/one/SKILL.md", "style.md"}


@pytest.mark.parametrize("command", [["./agent.sh"], ["sh", "-c", "cat >/dev/null; sh ./agent.sh --fast"]])
def test_a_case_depends_on_its_runner_the_instructions_and_the_skills_that_it_invokes(bound, command):
    with_case(bound, command).write({"CLAUDE.md": "@docs/a.md, not `@docs/c.md`", "docs/a.md": "@b.md"})
    bound.write({"docs/b.md": "", "docs/c.md": "", "skills/stamp/SKILL.md": skill("stamp")})
    bound.write({MAIL: skill("sort-mail", "Then follow skill://stamp.")})
    assert inputs(bound) == {"agent.sh", "AGENTS.md", "CLAUDE.md", "docs/a.md", "docs/b.md", "skills/stamp/"}
    bound.write({"skillvow.toml": '[runner]\nkind = "codex"\nargs = ["--config=docs/c.md"]\n'})
    assert inputs(bound) == {"AGENTS.md", "docs/c.md"}


@pytest.mark.parametrize(
    ("source", "files"),
    [
        ("cat data/{a,b}.txt", {"data/a.txt": "", "data/b.txt": ""}),
        ("cat my\\ notes.txt", {"my notes.txt": ""}),
        ('cat "${FILE:-data/a.txt}"', {"data/a.txt": ""}),
        ("grep -fdata/a.txt", {"data/a.txt": ""}),
        ("cat *.txt; echo '*.md'", {"a.txt": ""}),
        ("cat '(shop)/[id].txt'", {"(shop)/[id].txt": ""}),
        ("if make check; then :; fi", {"Makefile": "check:\n\tcat data/a.txt", "data/a.txt": ""}),
        ("npm test", {"package.json": '{"scripts": {"test": "sh a.sh"}}', "a.sh": ""}),
        ("echo we make sure", {}),
    ],
)
def test_what_a_shell_script_reaches(bound, source, files):
    unrelated = {"Makefile": "", "package.json": "{}", "data/other.txt": ""}
    bound.write(unrelated | files | {"tests/mail.sh": f"# tests-skill: sort-mail\n{source}\n"})
    assert inputs(bound) == set(files)


def test_what_pytest_loads_by_itself(bound):
    (bound.path / "tests/mail.sh").unlink()
    loaded = {"pyproject.toml": "[tool.pytest.ini_options]", "conftest.py": 'pytest_plugins = ["fx"]', "fx.py": ""}
    bound.write(loaded | {"setup.cfg": "[flake8]", "tests/t.py": "# tests-skill: sort-mail\n"})
    assert inputs(bound) == set(loaded)


def test_invocations_are_followed_as_far_as_an_index(bound):
    calls = {"sort-mail": ["one"], "one": ["two"], "two": ["one", "menu"], "menu": ["wa", "xa", "ya", "za"]}
    with_case(bound)
    for name in [*calls, *calls["menu"]]:
        body = " ".join(f"Follow skill://{invoked} now." for invoked in calls.get(name, ()))
        bound.write({f"skills/{name}/SKILL.md": skill(name, body)})
    assert inputs(bound) == {"agent.sh", "AGENTS.md", "skills/one/", "skills/two/", "skills/menu/"}
    uncovered = skillvow.explain("sort-mail", path=bound).tests[0].uncovered
    assert [item.path for item in uncovered] == ["skills/menu/SKILL.md"]


def test_a_folder_inside_an_input_is_covered(bound):
    bound.write({MAIL: skill("sort-mail", "Read `notes/`."), "skills/sort-mail/notes/a.md": ""})
    assert skillvow.explain("sort-mail", path=bound).tests[0].uncovered == []


def test_the_files_that_an_agent_read(bound):
    project = open_project(bound.write(CASE | dict.fromkeys(["a/1.md", "a/2.md", "a/3.md", "a/4.md"], "")))
    tools = (
        ToolCall("Read", '{"file_path": "/tmp/some copy/a/1.md"}'),
        ToolCall("Bash", json.dumps("bash -lc 'ls\ncat a/2.md'")),
        ToolCall("Write", '{"file_path": "a/3.md", "content": "a/4.md"}'),
    )
    runs = [Run(Reply(tools=tools), {})]
    assert observed_inputs(project.cases.valid[0], runs, project.digests) == {"a/1.md", "a/2.md"}


def make_executable(repo):
    repo.git("update-index", "--chmod=+x", "far/deep.txt")


def move_submodule(repo):
    Repo(repo.path / "skills/sort-mail/vendor").commit()


EDITS = {
    "behind two links": lambda repo: repo.write({"far/deep.txt": "other"}),
    "execute bit": make_executable,
    "submodule": move_submodule,
    "a named file appears": lambda repo: repo.write({"later.md": ""}),
    "a named file disappears": lambda repo: (repo.path / "now.md").unlink(),
    "a configured input appears": lambda repo: repo.write({"data/new.csv": ""}),
    "the runner's entry": lambda repo: repo.edit("skillvow.toml", '"sh"', '"bash"'),
    "the runner's script": lambda repo: repo.write({"run.sh": "false"}),
}


@pytest.fixture
def tested(bound):
    config = '[tests]\ninputs = ["data/*.csv"]\nrunners = [{glob = "*.sh", command = ["sh", "run.sh", "{path}"]}]\n'
    bound.write({MAIL: skill("sort-mail", "Read now.md, later.md, local.md and docs/skills/sort-mail.md.")})
    bound.write({"skillvow.toml": config, "run.sh": 'sh "$1"', "now.md": "", "near/a.txt": "", "far/deep.txt": ""})
    bound.write({".gitignore": "local.md\n", "local.md": ""})
    bound.link("skills/sort-mail/near", "../../near").link("near/far", "../far").link("far/back", "../near")
    vendor = Repo(bound.path / "skills/sort-mail/vendor")
    vendor.git("init", "--quiet")
    vendor.commit()
    skillvow.test(path=bound.commit())
    assert state_of(bound) == "current"
    return bound.commit()


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_makes_evidence_stale_and_selects_the_test(tested, edit):
    assert skillvow.test(path=tested, since="HEAD", dry_run=True).results == []
    EDITS[edit](tested)
    assert state_of(tested) == "stale"
    assert len(skillvow.test(path=tested, since="HEAD", dry_run=True).results) == 1


def test_evidence_holds_with_new_pages_in_a_fresh_clone_and_in_a_sparse_one(tested, tmp_path):
    skillvow.docs(path=tested)
    tested.commit().git("clone", "--quiet", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert state_of(clone) == "current"
    clone.git("sparse-checkout", "set", "skills", ".skillvow")
    assert state_of(clone) == "current"


def test_what_a_run_writes_is_no_input(bound):
    contract = "## Outputs Produced\n### Files Written\n| File | Guaranteed Fields |\n|---|---|\n| `b.md` | `## B` |\n"
    bound.write({MAIL: skill("sort-mail", "Write a.md and b.md."), "skills/sort-mail/CONTRACT.md": contract})
    skillvow.test(path=bound.write({"tests/mail.sh": "# tests-skill: sort-mail\ndate > a.md; test -s a.md\n"}))
    assert state_of(bound.write({"b.md": "## B"})) == "current"


def test_a_hidden_test_still_counts(bound):
    skillvow.test(path=bound.write({"tests/mail.sh": "# tests-skill: sort-mail\nfalse\n"}))
    bound.commit().git("sparse-checkout", "set", "skills", ".skillvow")
    assert skillvow.test(path=bound).results[0].outcome == "skip"
    assert state_of(bound) == "failing"


def test_explain_names_what_cannot_be_covered(bound):
    body = "[a](../../../a.md), [b](https://example.com/b), local.md and `tests/`."
    bound.write({MAIL: skill("sort-mail", body), ".gitignore": "local.md\n", "local.md": ""})
    bound.link("skills/sort-mail/out", "../../../out")
    uncovered = skillvow.explain("sort-mail", path=bound).tests[0].uncovered
    assert {item.target: item.reason for item in uncovered} == {
        "../../../a.md": "it is outside the repository",
        "../out": "it is outside the repository",
        "https://example.com/b": "it is on the network",
        "local.md": "git ignores it",
        "tests/": "a folder counts only where it is linked",
    }
    assert f"local.md, in {MAIL}: git ignores it" in bound.run("explain", "sort-mail").stdout


def test_a_replay_vouches_only_for_the_recorded_inputs(bound):
    skillvow.test(path=with_case(bound), runs=1, record=True)
    assert skillvow.test(path=bound, replay=True).results[0].outcome == "pass"
    bound.write({"CLAUDE.md": "Answer in French."})
    (result,) = skillvow.test(path=bound, replay=True).results
    assert result.outcome == "skip"
    assert "CLAUDE.md changed after the recording" in result.detail
    assert state_of(bound) == "stale"


def test_an_entry_of_the_first_method_is_judged_by_it_until_the_test_runs_again(bound):
    skillvow.test(path=bound.write({MAIL: skill("sort-mail", "Read style.md."), "style.md": ""}))

    def digest(path):
        return hashlib.sha256(f"{path}\0{hashlib.sha256(bound.read(path).encode()).hexdigest()}\n".encode()).hexdigest()

    ledger = open_project(bound).ledger
    digests = {"skills/sort-mail/": digest(MAIL), "tests/mail.sh": digest("tests/mail.sh")}
    ledger.put(replace(ledger.get("tests/mail.sh"), digest="sha256-v1", inputs=digests))
    bound.write({"style.md": "new"}).git("update-index", "--chmod=+x", "tests/mail.sh")
    assert state_of(bound) == "current"
    assert state_of(bound.edit(MAIL, "Read", "See")) == "stale"
    skillvow.test(path=bound)
    assert state_of(bound.write({"style.md": "newer"})) == "stale"


def test_digests_that_the_first_method_began_are_recorded_under_it(bound, tmp_path):
    project = open_project(bound)
    digests = project.digests.first.take(project.tests[0].first_inputs(project.digests))
    bound.write({".skillvow/runs/record.json": json.dumps({"version": 1, "inputs": {"tests/mail.sh": digests}})})
    (tmp_path / "report.xml").write_text('<testsuite><testcase name="a" file="tests/mail.sh"/></testsuite>')
    skillvow.record(tmp_path / "report.xml", path=bound)
    assert open_project(bound).ledger.get("tests/mail.sh").digest == "sha256-v1"
    assert state_of(bound) == "current"


def test_a_recording_of_the_first_method_replays_under_it(bound):
    skillvow.test(path=with_case(bound), runs=1, record=True)
    (file,) = bound.path.glob(".skillvow/recordings/*.json")
    recording = json.loads(file.read_text())
    del recording["digest"], recording["inputs"]
    file.write_text(json.dumps(recording))
    bound.write({"CLAUDE.md": "Answer in French."})
    assert skillvow.test(path=bound, replay=True).results[0].outcome == "pass"
    assert state_of(bound) == "stale"
    next(bound.path.glob(".skillvow/evidence/*.json")).unlink()
    skillvow.test(path=bound, replay=True)
    assert [entry.digest for entry in open_project(bound).ledger.entries.values()] == ["sha256-v1"]
    assert state_of(bound) == "current"


def test_with_no_ledger_verify_looks_for_no_inputs(bound, monkeypatch):
    monkeypatch.setitem(sys.modules, "skillvow.evidence.dependencies", None)
    assert state_of(bound) == "not_run"


@given(st.lists(st.sampled_from([b"", b"\r", b"\n", b"\r\n", b"\0", b"a" * 7999]), max_size=8))
def test_a_digest_does_not_depend_on_where_the_chunks_end(chunks):
    data = b"".join(chunks)
    normal = data if b"\0" in data[:8000] else data.replace(b"\r\n", b"\n")
    assert stream_digest(chunks) == hashlib.sha256(normal).hexdigest()


def test_explain_names_a_ci_step_that_could_not_be_followed(bound):
    bound.edit(".github/workflows/ci.yml", "skillvow verify", "eval skillvow verify")
    (step,) = bound.json("explain", "sort-mail")["unfollowed"]
    assert (step["path"], step["line"]) == (".github/workflows/ci.yml", 5)
    assert f"ci.yml:5  {step['reason']}" in bound.run("explain", "sort-mail").stdout


def test_names_too_long_for_a_path_are_passed_over(bound):
    source = "# tests-skill: sort-mail\npython -m " + "a." * 50_000 + "b " + "tests/" * 50_000 + "mail.sh AGENTS.md"
    assert inputs(bound.link("link", "tests").write({"tests/mail.sh": source})) == {"AGENTS.md"}
