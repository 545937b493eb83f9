"""The same cases and scripted answers, through `claude plugin eval` and through `skillvow test`."""

import json
import subprocess

import pytest

from support import skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)

SCRIPT = [
    ("skill", "kit:demo"),
    ("tool", "Read", {"file_path": "notes.txt"}),
    ("tool", "Read", {"file_path": "draft.txt"}),
    ("write", "draft.txt", "second draft\n"),
    ("write", "sub/a.txt", "café " + "x" * 2500 + " END\n"),
    ("say", "é done\nTwo files, two writes.\n"),
]


def regex(pattern, **settings):
    return {"type": "regex", "pattern": pattern, **settings}


def in_file(path):
    return {"source": "file", "path": path}


def used(tool, **settings):
    return {"type": "tool_used", "tool": tool, **settings}


def exists(path, **settings):
    return {"type": "file_exists", "path": path, **settings}


def order(before, after):
    return {"type": "tool_order", "before": before, "after": after}


PASSING = {
    "word": regex("done"),
    "any case": regex("DONE", flags="i"),
    "line start": regex("^Two", flags="m"),
    "dot all": regex("done.Two", flags="s"),
    "count": regex("two", flags="i", match="count:2"),
    "absent": regex("sorry", match="not_contains"),
    "named group": regex(r"(?<n>wo).*\k<n>"),
    "property": regex(r"^\p{L} done", flags="u"),
    "any character": regex("done[^]Two"),
    "unchanged file": regex("kept", target=in_file("notes.txt")),
    "edited file": regex("second", target=in_file("draft.txt")),
    "created paths": regex(r"^sub/a\.txt$", flags="m", target="files"),
    "call in trace": regex('"name":"Write"', target="trace"),
    "result in trace": regex("kept as it is", target="trace"),
    "created": exists("sub/a.txt"),
    "created anywhere": exists("**/*.txt"),
    "not at the root": exists("a.txt", exists=False),
    "compact input": used("Skill", input_match='"skill":"kit:demo"'),
    "accent in input": used("Write", input_match="café"),
    "long input": used("Write", input_match="END"),
    "twice": used("Write", min=2, max=2),
    "never": used("Grep", min=0, max=0),
    "read first": order("Read", "Write"),
    "order by input": order({"tool": "Write", "input_match": "draft"}, {"tool": "Write", "input_match": "sub"}),
}
FAILING = {
    "other case": regex("DONE"),
    "ascii word": regex(r"^\w+ done$", flags="m"),
    "end of text": regex("done$"),
    "wrong count": regex("two", flags="i", match="count:1"),
    "property without u": regex(r"^\p{L} done"),
    "present in unchanged file": regex("kept", match="not_contains", target=in_file("notes.txt")),
    "absent from missing file": regex("kept", match="not_contains", target=in_file("missing.txt")),
    "file at the root": regex("café", target=in_file("a.txt")),
    "edited path": regex("draft", target="files"),
    "other folder": exists("a.txt"),
    "only edited": exists("draft.txt"),
    "one level": exists("*.txt"),
    "unwanted file": exists("sub/*", exists=False),
    "spaced input": used("Skill", input_match='"skill": "kit:demo"'),
    "part of a name": used("Writ"),
    "too often": used("Write", max=1),
    "max without min": used("Grep", max=0),
    "write first": order("Write", "Read"),
    "never called": order("Read", "Grep"),
}


def write_plugin(repo, graders, **execution):
    case = {
        "schema_version": "1.1",
        "name": "one",
        "runs": 1,
        "execution": {"prompt": "Go", "allowed_tools": ["Skill", "Read", "Write"], **execution},
        "context": {"scaffold_script": "setup.sh"},
        "graders": [{"name": name, **grader} for name, grader in graders.items()],
    }
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit", "experimental": {"evals": "trials"}}',
        "skills/demo/SKILL.md": skill("demo"),
        "trials/one/case.yaml": json.dumps(case),
        "trials/one/setup.sh": "echo 'kept as it is' > notes.txt\necho 'first draft' > draft.txt\n",
    }
    repo.write(files).commit()


def run_both(repo, model, script, tmp_path):
    """Claude Code's verdict on each grader, and skillvow's result."""
    model.script = script
    ours = repo.json("test", "--runner", "claude")["results"][0]
    model.requests.clear()
    report = tmp_path / "report.json"
    options = ["--trust-plugin", "--scaffold", "--no-publish", "--ablation", "none", "--output-dir", tmp_path / "out"]
    command = ["claude", "plugin", "eval", ".", *options, "--json", report, "--allow-tools", "Write"]
    process = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert report.exists(), process.stdout + process.stderr
    [run] = json.loads(report.read_text())["cases"][0]["arms"]["with"]
    return {grader["name"]: grader["passed"] for grader in run["graders"]}, ours


def test_each_grader_gives_the_verdict_of_claude_code(repo, model, tmp_path):
    write_plugin(repo, PASSING | FAILING)
    theirs, ours = run_both(repo, model, SCRIPT, tmp_path)
    assert theirs == dict.fromkeys(PASSING, True) | dict.fromkeys(FAILING, False)
    assert (ours["outcome"], ours["unchecked"]) == ("fail", []), ours
    assert {finding["message"].split('"')[1] for finding in ours["findings"]} == set(FAILING)


def test_a_case_that_passes_there_passes_here(repo, model, tmp_path):
    write_plugin(repo, PASSING)
    theirs, ours = run_both(repo, model, SCRIPT, tmp_path)
    assert all(theirs.values())
    assert ours["outcome"] == "pass", ours


def test_the_workspace_is_empty_and_other_tools_are_refused(repo, model, tmp_path):
    write_plugin(repo, {"shell": exists("made.txt"), "repository": regex("BODY", target=in_file("README.md"))})
    repo.write({"README.md": "BODY"}).commit()
    theirs, ours = run_both(repo, model, [("shell", "touch made.txt"), ("say", "Done.")], tmp_path)
    assert theirs == {"shell": False, "repository": False}
    assert {finding["message"].split('"')[1] for finding in ours["findings"]} == set(theirs)


def test_a_run_that_uses_up_its_turns_is_graded(repo, model, tmp_path):
    write_plugin(repo, {"fired": used("Skill"), "made": exists("sub/a.txt")}, max_turns=2)
    theirs, ours = run_both(repo, model, SCRIPT, tmp_path)
    assert theirs == {"fired": True, "made": False}
    assert [finding["message"].split('"')[1] for finding in ours["findings"]] == ["made"]
