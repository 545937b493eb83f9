"""What each command prints, and its exit code.

After a change that is meant, run `scripts/test tests/snapshots --snapshot-update -n0` and read the diff.
"""

import json
import os
import re
import shlex
from importlib.metadata import version
from typing import NamedTuple

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from help_pages import all_commands, flags, help_page, subcommands

TEXT = ("text",)
JSON = ("text", "json")
FINDINGS = ("text", "json", "sarif", "github")
EVALS = ".claude/skills/split-epic/evals"
CITED = "--schema given/schema.json --site given/site"
PIPELINE = "run write-epic split-epic build-story --input briefs/holds.md"
SOURCE = "--from git+https://example.com/skillvow.git"


class Case(NamedTuple):
    repository: str
    """The name of a builder in conftest.py."""
    command: str
    formats: tuple[str, ...] = TEXT
    stdin: str = ""
    """Each line is sent to a process of its own when the command is `hook`."""


def tool_event(tool, **given):
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "<repo>"}
    return json.dumps(event | {"tool_name": tool, "tool_input": given}) + "\n"


CASES = {
    "version": Case("empty", "--version"),
    "unknown-command": Case("empty", "verfy"),
    "verify-proven": Case("proven_studio", "verify", JSON),
    "verify-faulty": Case("faulty", "verify", (*FINDINGS, "markdown")),
    "verify-all": Case("adopted", "verify --all"),
    "verify-since": Case("faulty", "verify --since HEAD", (*JSON, "markdown")),
    "verify-empty": Case("empty", "verify"),
    "verify-bad-config": Case("misconfigured", "verify"),
    "check-sound": Case("studio", "check"),
    "check-faulty": Case("faulty", "check", FINDINGS),
    "check-fix": Case("faulty", "check --fix .claude", JSON),
    "check-missing-path": Case("empty", "check nowhere"),
    "explain-skill": Case("proven_studio", "explain split-epic", JSON),
    "explain-code": Case("empty", "explain link-broken", JSON),
    "explain-unknown": Case("post_room", "explain stmap"),
    "new-name": Case("post_room", "new weigh", JSON),
    "new-guide": Case("empty", "new --guide", JSON),
    "new-handoff": Case("post_room", "new --handoff given/settled.json"),
    "new-blocked": Case("post_room", "new --handoff given/blocked.json", FINDINGS),
    "new-taken": Case("post_room", "new stamp"),
    "handoff-check-authoring": Case("post_room", "handoff check given/settled.json"),
    "handoff-check-accepted": Case("post_room", f"handoff check given/cited.json {CITED}"),
    "handoff-check-rejected": Case(
        "post_room", f"handoff check given/miscited.json {CITED} --answer given/answer.txt", FINDINGS
    ),
    "handoff-check-missing-file": Case("empty", "handoff check nowhere.json"),
    "contract-show": Case("studio", "contract show split-epic", JSON),
    "contract-show-none": Case("post_room", "contract show stamp"),
    "contract-check-accepted": Case(
        "studio", f"contract check split-epic --input {EVALS}/epic.md --output {EVALS}/stories.md", JSON
    ),
    "contract-check-rejected": Case("broken_studio", "contract check split-epic --output bad-stories.md", FINDINGS),
    "contract-check-not-ready": Case("unready_studio", "contract check write-epic --ready"),
    "contract-compile": Case("studio", "contract compile split-epic", JSON),
    "contract-diff": Case("broken_studio", "contract diff HEAD", FINDINGS),
    "contract-diff-bad-ref": Case("studio", "contract diff nowhere"),
    "contract-draft": Case("post_room", "contract draft sort-mail", JSON),
    "contract-draft-exists": Case("studio", "contract draft split-epic"),
    "route-table": Case("studio", "route 'fix the rounding in src/fees.py' --why split-epic", JSON),
    "route-description": Case("post_room", "route 'sort these letters'", JSON),
    "route-lines": Case("studio", "route --facts -", JSON, stdin='{"cmis": 60, "das": 30}\n{"cmis": 0}\n'),
    "route-eval": Case("post_room", "route --eval", JSON),
    "route-bad-facts": Case("studio", """route --facts '{"cmis": 900}'"""),
    "test-passing": Case("studio", "test write-epic --runs 2", JSON),
    "test-failing": Case("broken_studio", "test write-epic --runs 1", (*FINDINGS, "junit")),
    "test-file-fails": Case("faulty", "test", ("text", "junit")),
    "test-dry-run": Case("studio", "test --dry-run"),
    "test-bad-shard": Case("studio", "test --shard half"),
    "show-failure": Case("failed_studio", "show write-epic", JSON),
    "show-no-run": Case("studio", "show write-epic"),
    "mutate": Case("studio", "mutate build-story --runs 1 --min-score 1", FINDINGS),
    "list": Case("faulty", "list", JSON),
    "record-begin": Case("post_room", "record --begin"),
    "record-passed": Case("reported", "record passed.xml"),
    "record-failed": Case("reported", "record failed.xml", FINDINGS),
    "record-not-xml": Case("post_room", "record given/cut-short.txt"),
    "run-accepted": Case("studio", PIPELINE, JSON),
    "run-rejected": Case("broken_studio", PIPELINE, FINDINGS),
    "run-no-runner": Case("post_room", "run stamp"),
    "drift-steady": Case("proven_studio", "drift"),
    "drift-alarm": Case("drifted_studio", "drift write-epic", FINDINGS),
    "drift-unknown": Case("post_room", "drift stmap"),
    "docs": Case("post_room", "docs", JSON),
    "docs-bad-config": Case("misconfigured", "docs"),
    "report": Case("studio", "report", JSON),
    "report-onto-folder": Case("post_room", "report -o skills"),
    "init": Case("faulty", f"init {SOURCE}", JSON),
    "init-hooks": Case("post_room", "init --hooks claude"),
    "init-bad-host": Case("empty", "init --hooks nobody"),
    "baseline": Case("adopted", "baseline", JSON),
    "baseline-add": Case("adopted", "baseline --add"),
    "baseline-bad-config": Case("misconfigured", "baseline"),
    "rename": Case("post_room", "rename sort-mail sort-post", JSON),
    "rename-dry-run": Case("post_room", "rename sort-mail sort-post --dry-run"),
    "rename-taken": Case("post_room", "rename sort-mail stamp"),
    "hook-denies": Case(
        "studio", "hook", stdin=tool_event("Skill", skill="write-epic") + tool_event("Write", file_path="src/a.py")
    ),
    "hook-not-json": Case("studio", "hook", stdin="not JSON\n"),
    "mcp-no-client": Case("post_room", "mcp"),
    "completion-bash": Case("empty", "completion bash"),
    "completion-zsh": Case("empty", "completion zsh"),
    "completion-fish": Case("empty", "completion fish"),
    "completion-bad-shell": Case("empty", "completion csh"),
}


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def text_snapshot(snapshot):
    return snapshot.use_extension(TextFile)


def normalise(text, repo):
    """Replace what differs between machines and days."""
    text = text.replace(str(repo.path), "<repo>")
    text = text.replace(f'"{version("skillvow")}"', '"<version>"')
    text = text.replace(f"skillvow {version('skillvow')}", "skillvow <version>")
    text = re.sub(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|\+00:00)?)?", "<time>", text)
    text = re.sub(r"\b\d{20}-[0-9a-f]{8}(?:-[0-9a-f]{12})?\b", "<window>", text)
    text = re.sub(r'(?<="seconds": )[\d.]+|(?<=· )[\d.]+(?= s\b)', "<seconds>", text)
    commit = repo.git("rev-parse", "HEAD").strip()
    return re.sub(rf"\b{commit[:7]}[0-9a-f]*", "<commit>", text)


def transcript(repo, command, stdin):
    env = os.environ | {"COLUMNS": "80", "NO_COLOR": "1", "LC_ALL": "C"}
    sent = stdin.replace("<repo>", repo.path.as_posix())
    done = repo.run(*shlex.split(command), stdin=sent, env=env)
    text = f"$ skillvow {command}\nexit {done.returncode}\n"
    for name, content in (("stdin", stdin), ("stdout", done.stdout), ("stderr", done.stderr)):
        if content:
            text += f"--- {name}\n{content}"
    return normalise(text, repo)


@pytest.mark.parametrize("name", CASES)
def test_output(name, copy_of, text_snapshot):
    case = CASES[name]
    inputs = case.stdin.splitlines(keepends=True) if case.command == "hook" else [case.stdin]
    transcripts = []
    for form in case.formats:
        command = case.command if form == "text" else f"{case.command} --format {form}"
        repo = copy_of(case.repository)
        transcripts += [transcript(repo, command, stdin) for stdin in inputs]
    assert "\n".join(transcripts) == text_snapshot


def test_help(text_snapshot):
    pages = [f"$ skillvow {command} --help\n{help_page(command)}" for command in all_commands()]
    assert "\n".join(pages).replace("skillvow  --help", "skillvow --help") == text_snapshot


def test_every_command_has_a_snapshot_in_each_of_its_formats():
    """A new command or format fails here until it has an entry in CASES."""
    expected = set()
    for command in all_commands():
        if not subcommands(command):
            expected |= {(command, form) for form in flags(command).get("--format", TEXT)}
    assert ("contract check", "sarif") in expected

    def has_case(command, form):
        return any(f"{case.command} ".startswith(f"{command} ") and form in case.formats for case in CASES.values())

    assert sorted(pair for pair in expected if not has_case(*pair)) == []
